#include "host/scriptbridge.h"
#include "host/skills.h"
#include "kernel/plugin.h"

#include <QRegularExpression>

// Offers `skills` to scripts.
namespace graft {
namespace {

// The user's own skills win their names.
constexpr int rankOfScripts = 100;

struct Definition
{
    std::string name;
    std::string description;
};

void checkName(const std::string &name)
{
    const QRegularExpression kebabCase(QRegularExpression::anchoredPattern("[a-z0-9]+(-[a-z0-9]+)*"));
    if (name.size() > 64 || !kebabCase.match(qs(name)).hasMatch())
        throw Error(Tr::tr("\"%1\" cannot name a skill: use up to 64 small letters, digits and -"),
                    firstBytes(name, 100));
}

Task<SkillCatalog> listSkills(ScriptObject object, Path cwd, Stop stop)
{
    SkillCatalog catalog;
    for (Skill &skill :
         fromJson<std::vector<Skill>>(co_await object.call("list", cwd.string(), std::move(stop)))) {
        skill.info.source = fill("%1 (%2)", skill.info.name, object.script->package());
        skill.info.description = qs(skill.info.description).simplified().toStdString();
        try {
            checkName(skill.info.name);
            catalog.skills.push_back(std::move(skill));
        } catch (const Error &error) {
            catalog.skipped.push_back({object.script->package(), error.what()});
        }
    }
    co_return catalog;
}

void apply(Context ctx, ScriptBridges &bridges, Skills &skills)
{
    const auto add = [&skills](const std::string &kind, const ScriptObject &object,
                               const Json &params) -> ScriptRegistration {
        const auto [name, description] = fromJson<Definition>(params);
        if (kind == "skill")
            checkName(name);
        const std::string provider = fill("%1 %2 of %3", kind, name, object.script->package());
        return {
            {skills.addProvider(object.ctx, {provider, rankOfScripts, std::bind_front(listSkills, object)})},
            {{api::Contribution::Kind::Skill, name, description}}};
    };
    for (const std::string kind : {"skill", "skill provider"})
        bridges.accept(ctx, kind, std::bind_front(add, kind));
    // Not those of a workspace, and no bodies: they are the user's files.
    bridges.handle(ctx, "skills/list", [&skills](ScriptPtr, Json, Stop stop) -> Task<Json> {
        Json summaries = Json::array();
        for (const Skill &skill : (co_await skills.list("/", {}, stop)).skills)
            summaries.push_back(toJson(skill.info));
        co_return summaries;
    });
    bridges.offer(ctx, "skills");
}

} // namespace

GRAFT_PLUGIN("script-skills", apply)

} // namespace graft
