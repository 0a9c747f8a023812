#include "bridge/parts.h"
#include "host/skillfile.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

// One skill of another agent's package.
namespace graft {
namespace {

SkillCatalog readSkill(const SkillPart &part, const PackageAtHand &package)
{
    const Path file = pathInPackage(package.root, part.file);
    Skill skill = skillFrom(MarkdownFile::read(file), file);
    Placeholders values = package.placeholders;
    values["CLAUDE_SKILL_DIR"] = skill.folder;
    skill.info.name = part.name;
    // Pi's name for the folder.
    skill.body =
        qs(filledIn(skill.body, values)).replace("{baseDir}", qs(skill.folder.native())).toStdString();
    return {{std::move(skill)}};
}

void apply(Context ctx, SkillPart part, Launch &launch, Skills &skills)
{
    const auto &package =
        ctx.make<PackageAtHand>(launch.profileFolder(), part.package, ctx.find<PackageOptions>());
    const auto list = [part, &package](const Path &, const Stop &) {
        return offThread([part, &package] { return readSkill(part, package); });
    };
    skills.addProvider(ctx, {part.name, 1, list});
}

GRAFT_PLUGIN("part-skill", apply)

} // namespace
} // namespace graft
