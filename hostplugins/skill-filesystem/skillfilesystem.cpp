#include "host/paths.h"
#include "host/sandboxpolicy.h"
#include "host/skillfile.h"
#include "host/workspace.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QDir>

// Skills on disk: NAME/SKILL.md or NAME.md in a folder of skills.
namespace graft {
namespace {

constexpr size_t maxTotalBytes = size_t(32) << 20;
constexpr qsizetype maxEntries = 1000;

/// Empty for a folder of skills that is the user's own.
struct Project
{
    Path root;
    std::function<bool(const Path &)> isPrivate;
};

/// `target` is where `file` leads.
Skill readSkill(const Path &file, const Path &target, const Project &project)
{
    // Otherwise a cloned repository or a command could have any file sent to the provider.
    const bool isForeign = !isWithin(target, project.root);
    const Error notASkill(Tr::tr("a link leads out of the project to something that is not a skill"));
    if (isForeign && !isSkillFile(target))
        throw Error(notASkill);
    if (target != file && project.isPrivate && project.isPrivate(target))
        throw Error(Tr::tr("%1 is a link to a private file"), file);
    const MarkdownFile markdown = MarkdownFile::parse(readResolvedText(target, maxSkillBytes));
    if (markdown.fields["description"].isEmpty() && isForeign)
        throw Error(notASkill);
    if (markdown.fields["description"].isEmpty() && !isSkillFile(target))
        throw Error(Tr::tr("it has no description in its front matter"));
    return skillFrom(markdown, file);
}

class Scan
{
public:
    void add(const Path &folder, const Project &project = {})
    {
        if (std::error_code ignored; !is_directory(folder, ignored))
            return;
        const QDir directory(qs(folder.native()));
        const QStringList names =
            directory.entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot, QDir::Name);
        if (!directory.isReadable())
            skip(folder, Tr::tr("the folder cannot be read"));
        if (names.size() > maxEntries)
            skip(folder, fill(Tr::tr("only its first %1 entries are read"), maxEntries));
        for (const QString &name : names.mid(0, maxEntries)) {
            const Path entry = folder / name.toStdString();
            try {
                addEntry(entry, project);
            } catch (const std::filesystem::filesystem_error &error) {
                skip(entry, error.code().message());
            } catch (const Error &error) {
                skip(entry, error.what());
            }
        }
    }

    SkillCatalog take() { return std::move(m_catalog); }

private:
    void addEntry(const Path &entry, const Project &project)
    {
        Path file = entry;
        if (std::error_code ignored; is_regular_file(entry / "SKILL.md", ignored)) {
            file /= "SKILL.md";
        } else if (is_directory(canonical(entry))) {
            // In another letter case, or a link that leads nowhere.
            const QStringList found =
                QDir(qs(entry.native())).entryList({"SKILL.md"}, QDir::Files | QDir::System);
            if (found.isEmpty())
                throw Error(Tr::tr("it has no SKILL.md"));
            file /= found.front().toStdString();
        } else if (entry.extension() != ".md" || qs(entry.stem().native()).toLower() == "readme") {
            return;
        }
        // People link one skill into several of these folders.
        if (const Path target = canonical(file); !m_found.contains(target)) {
            if (m_bytes > maxTotalBytes)
                throw Error(Tr::tr("the skills before it already have %1 MiB"), maxTotalBytes >> 20);
            m_bytes += m_catalog.skills.emplace_back(readSkill(file, target, project)).body.size();
            m_found.insert(target);
        }
    }

    void skip(const Path &path, const Text &reason) { m_catalog.skipped.push_back({path, reason.value}); }

    SkillCatalog m_catalog;
    std::set<Path> m_found;
    size_t m_bytes = 0;
};

SkillCatalog findSkills(const Launch &launch, const SandboxPolicy &policies, const Path &workspace)
{
    const Path userHome = QDir::homePath().toStdString();
    std::optional<Policy> policy;
    const auto isPrivate = [&](const Path &target) {
        if (!policy)
            policy = policies.readingPolicy(workspace);
        return policy->isProtected(target, Access::Read);
    };
    const Project project{projectRootOf(workspace), isPrivate};
    Scan scan;
    for (Path folder = workspace;; folder = folder.parent_path()) {
        if (folder != userHome)
            scan.add(folder / ".agents/skills", project);
        if (folder == project.root)
            break;
    }
    for (const Path &folder : {launch.profileFolder(), launch.home, userHome / ".agents"})
        scan.add(folder / "skills");
    return scan.take();
}

struct Config
{
    /// An absolute path. If set, the row offers this folder's skills beside those of any other row.
    std::optional<std::string> folder;
};

SkillCatalog skillsIn(const Path &folder)
{
    Scan scan;
    scan.add(folder);
    return scan.take();
}

void apply(Context ctx, const Config &config, Launch &launch, Skills &skills, SandboxPolicy &policies)
{
    if (config.folder) {
        skills.addProvider(ctx, {*config.folder, 0, [folder = *config.folder](const Path &, Stop) {
                                     return offThread(std::bind_front(skillsIn, folder));
                                 }});
        return;
    }
    skills.addProvider(ctx, {"filesystem", 0, [&launch, &policies](const Path &cwd, Stop) {
                                 return offThread(
                                     [&launch, &policies, cwd] { return findSkills(launch, policies, cwd); });
                             }});
}

GRAFT_PLUGIN("skill-filesystem", apply)

} // namespace
} // namespace graft
