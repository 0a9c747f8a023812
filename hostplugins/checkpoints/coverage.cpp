#include "coverage.h"

#include "host/gitconfig.h"
#include "host/gitlayout.h"
#include "host/paths.h"
#include "host/workspace.h"
#include "ignorerules.h"

#include <dirent.h>
#include <fcntl.h>

namespace graft::checkpoints {
namespace {

constexpr size_t maxIgnoreBytes = 256 << 10;
constexpr std::array<std::string_view, 6> neverWalked{".", "..", ".git", ".hg", ".jj", ".svn"};

IgnoreRules::Ptr withFile(const Path &file, const Path &folder, IgnoreRules::Ptr outer)
{
    const auto text = readStart(file, maxIgnoreBytes);
    return text ? std::make_shared<const IgnoreRules>(*text, folder, std::move(outer)) : outer;
}

// See gitignore(5).
Path excludesFileOf(const Path &top, const Path &home)
{
    const Path chosen = qgetenv("XDG_CONFIG_HOME").toStdString();
    const Path folder = (chosen.is_absolute() ? chosen : home / ".config") / "git";
    for (const Path &config :
         {commonGitFolderOf(top).value_or(top / ".git") / "config", home / ".gitconfig", folder / "config"}) {
        if (const std::string file = GitConfig::read(config).valueOf("core.excludesfile"); !file.empty())
            return expandPath(file, top);
    }
    return folder / "ignore";
}

// A repository starts afresh from `common`, whatever the one around it ignores.
IgnoreRules::Ptr rulesIn(const Path &folder, const IgnoreRules::Ptr &outer, const IgnoreRules::Ptr &common)
{
    if (!statusOf(folder / ".git"))
        return withFile(folder / ".gitignore", folder, outer);
    const std::optional<Path> git = commonGitFolderOf(folder);
    return withFile(folder / ".gitignore", folder,
                    git ? withFile(*git / "info/exclude", folder, common) : common);
}

// A workspace that its repository ignores is a project of its own.
IgnoreRules::Ptr rulesAround(const Path &workspace, const IgnoreRules::Ptr &common)
{
    IgnoreRules::Ptr rules = common;
    Path folder = projectRootOf(workspace);
    if (folder == workspace)
        return common;
    for (const Path &part : workspace.lexically_relative(folder)) {
        rules = rulesIn(folder, rules, common);
        if (rules->ignores(folder /= part, true))
            return common;
    }
    return rules;
}

std::vector<std::string> namesIn(const Descriptor &folder)
{
    std::vector<std::string> names;
    alignas(dirent64) char buffer[32 << 10];
    for (ssize_t size = 0; (size = ::getdents64(folder.number(), buffer, sizeof buffer)) > 0;) {
        for (ssize_t at = 0; at < size; at += reinterpret_cast<dirent64 *>(buffer + at)->d_reclen)
            names.emplace_back(buffer + at + offsetof(dirent64, d_name));
    }
    std::erase_if(names, [](const std::string &name) { return std::ranges::count(neverWalked, name) > 0; });
    return names;
}

} // namespace

Coverage::Coverage(Config config, Policy policy)
    : m_config(std::move(config))
    , m_policy(std::move(policy))
{
    // What a session with full access may read is still not for copying.
    m_policy.permissions.mode = api::SandboxMode::WorkspaceWrite;
}

bool Coverage::isOffLimits(const std::string &path) const
{
    const Path whole = absolute(path);
    return m_policy.isProtected(whole, Access::Read) || enclosingGitFolder(whole);
}

bool Coverage::isProject() const
{
    return !isWithin(m_policy.userHome, m_policy.workspace) && m_policy.workspace != "/tmp"
           && !isOffLimits(m_policy.workspace);
}

bool Coverage::wasIgnored(const std::string &path) const
{
    for (Path place = path; place.has_relative_path(); place = place.parent_path()) {
        if (m_ignoredAtFirst.contains(place))
            return true;
    }
    return false;
}

std::optional<std::vector<FoundFile>> Coverage::walk(std::set<std::string> &ignored, const Stop &stop) const
{
    const std::string &root = m_policy.workspace.native();
    std::set<std::string> hidden{m_policy.scratch};
    for (const PathRule &rule : m_policy.rules) {
        if (isWithin(rule.path, root) && isOffLimits(rule.path))
            hidden.insert(rule.path);
    }
    const Path top = projectRootOf(root);
    const IgnoreRules::Ptr common =
        withFile(excludesFileOf(top, m_policy.userHome), top,
                 std::make_shared<const IgnoreRules>(join(m_config.ignore, "\n"), top, nullptr));

    std::vector<FoundFile> found;
    std::vector<std::pair<std::string, IgnoreRules::Ptr>> pending{{root, rulesAround(root, common)}};
    while (!pending.empty()) {
        throwIfStopped(stop);
        const auto [place, outer] = std::move(pending.back());
        pending.pop_back();
        const Descriptor folder = openResolved(place, O_RDONLY | O_DIRECTORY);
        const IgnoreRules::Ptr rules = rulesIn(place, outer, common);
        for (const std::string &name : namesIn(folder)) {
            std::string path = std::string(place).append("/").append(name);
            const auto status = lookAt(folder, name.c_str());
            if (!status || !(S_ISREG(status->mode) || S_ISDIR(status->mode) || S_ISLNK(status->mode))
                || hidden.contains(path))
                continue;
            if (rules->ignores(path, S_ISDIR(status->mode))) {
                ignored.insert(path.substr(root.size() + 1));
                continue;
            }
            if (std::cmp_greater_equal(found.size(), m_config.maxFiles))
                return std::nullopt;
            found.push_back({path.substr(root.size() + 1), *status});
            if (S_ISDIR(status->mode))
                pending.emplace_back(std::move(path), rules);
        }
    }
    return found;
}

} // namespace graft::checkpoints
