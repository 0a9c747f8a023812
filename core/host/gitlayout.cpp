#include "host/gitlayout.h"

#include "host/gitconfig.h"
#include "host/paths.h"

#include <QtEndian>
#include <dirent.h>

namespace graft {
namespace {

// See gitformat-index(5).
std::vector<std::string> parseIndexLinks(std::string_view index, size_t hashSize)
{
    std::vector<std::string> links;
    if (index.size() < 12)
        return links;
    const bool sharesPrefixes = qFromBigEndian<uint32_t>(&index[4]) == 4;
    std::string name;
    size_t entry = 12;
    for (uint32_t left = qFromBigEndian<uint32_t>(&index[8]);
         left > 0 && entry + hashSize + 45 < index.size(); --left) {
        const size_t flags = entry + 40 + hashSize;
        size_t at = flags + ((index[flags] & 0x40) != 0 ? 4 : 2);
        size_t dropped = name.size();
        if (sharesPrefixes) {
            for (dropped = index[at] & 0x7f; (index[at] & 0x80) != 0 && at + 1 < index.size(); ++at)
                dropped = ((dropped + 1) << 7) | (index[at + 1] & 0x7f);
            ++at;
        }
        const size_t end = index.find('\0', at);
        if (end == std::string_view::npos)
            break;
        name.resize(name.size() - std::min(dropped, name.size()));
        name.append(index.substr(at, end - at));
        if ((qFromBigEndian<uint32_t>(&index[entry + 24]) & S_IFMT) == 0160000 && name.size() < PATH_MAX)
            links.push_back(name);
        entry = sharesPrefixes ? end + 1 : entry + ((end - entry + 8) & ~size_t(7));
    }
    return links;
}

// Quicker than entriesIn where most entries are files.
std::vector<Path> listFolders(const Path &folder)
{
    std::vector<Path> folders;
    const std::unique_ptr<DIR, int (*)(DIR *)> listing(::opendir(folder.c_str()), ::closedir);
    while (const dirent *entry = listing ? ::readdir(listing.get()) : nullptr) {
        const std::string_view name = entry->d_name;
        if ((entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN) && name != "." && name != "..")
            folders.push_back(folder / name);
    }
    return folders;
}

// Where a path leads that a repository's own files give, which may be nonsense.
std::optional<Path> destinationOf(std::string_view written, const Path &base)
{
    try {
        return written.empty() ? std::nullopt : std::optional(resolvePath(expandPath(written, base)));
    } catch (const Error &) {
        return std::nullopt;
    }
}

std::optional<Path> pathInFile(const Path &file, std::string_view prefix = {})
{
    const std::string text = readStart(file, PATH_MAX).value_or("");
    return text.starts_with(prefix) ? destinationOf(trimmed(text.substr(prefix.size())), file.parent_path())
                                    : std::nullopt;
}

std::optional<Path> gitFolderOf(const Path &tree)
{
    std::error_code error;
    return is_directory(tree / ".git", error) ? destinationOf(".git", tree)
                                              : pathInFile(tree / ".git", "gitdir: ");
}

// Anyone can point at a repository, so one elsewhere counts only if it points back.
std::optional<Path> outerFolderOf(const Path &tree)
{
    std::optional<Path> folder = gitFolderOf(tree);
    if (!folder || *folder == tree / ".git")
        return folder;
    if (isWithin(*folder, tree))
        return std::nullopt;
    if (isOfWorktree(*folder) && pathInFile(*folder / "gitdir") == tree / ".git")
        return folder->parent_path().parent_path();
    if (destinationOf(GitConfig::read(*folder / "config").valueOf("core.worktree"), *folder) == tree)
        return folder;
    return std::nullopt;
}

struct GitSearch
{
    void addTree(const Path &tree)
    {
        const auto status = statusOf(tree / ".git");
        if (!status || !trees.insert(tree).second)
            return;
        if (!S_ISDIR(status->st_mode))
            guard(tree / ".git", GitGuard::Kind::Pointer, inodeOf(tree));
        const std::optional<Path> folder = gitFolderOf(tree);
        if (!folder || (*folder != tree / ".git" && !statusOf(*folder / "HEAD")))
            return;
        const Path common = isOfWorktree(*folder) ? folder->parent_path().parent_path() : *folder;
        addFolder(common);
        addFolder(*folder);

        const GitConfig config = GitConfig::read(common / "config");
        if (const auto hooks = destinationOf(config.valueOf("core.hookspath"), tree);
            hooks && !isWithin(tree, *hooks))
            guard(*hooks, GitGuard::Kind::Hooks);
        const size_t hashSize = config.valueOf("extensions.objectformat") == "sha256" ? 32 : 20;
        std::vector indexes{*folder / "index"};
        std::ranges::copy_if(entriesIn(*folder), std::back_inserter(indexes),
                             [](const Path &path) { return path.stem() == "sharedindex"; });
        for (const Path &index : indexes) {
            for (const std::string &link : finder.linksIn(index, hashSize)) {
                if (const auto inner = destinationOf("./" + link, tree))
                    addTree(*inner);
            }
        }
    }

    void addFolder(const Path &folder)
    {
        if (!layout.folders.insert(folder).second)
            return;
        const uint64_t owner = inodeOf(folder);
        guard(folder / "hooks", GitGuard::Kind::Hooks, owner);
        guard(folder / "commondir", GitGuard::Kind::Redirect, owner);
        addConfig(folder / "config", owner);
        addConfig(folder / "config.worktree", owner);
        addFoldersBelow(folder / "worktrees");
        addFoldersBelow(folder / "modules");
    }

    void addFoldersBelow(const Path &parent)
    {
        if (const auto status = statusOf(parent); !status || !S_ISDIR(status->st_mode))
            return;
        for (const Path &folder : listFolders(parent)) {
            if (statusOf(folder / "HEAD") || statusOf(folder / "config"))
                addFolder(folder);
            else
                addFoldersBelow(folder);
        }
    }

    void addConfig(const Path &file, std::optional<uint64_t> owner = {})
    {
        if (!guard(file, GitGuard::Kind::Config, owner))
            return;
        for (const GitSetting &setting : GitConfig::read(file).settings) {
            if (!setting.section.starts_with("include"))
                continue;
            if (const auto included = destinationOf(setting.value, file.parent_path()))
                addConfig(*included);
        }
    }

    bool guard(const Path &path, GitGuard::Kind kind, std::optional<uint64_t> owner = {})
    {
        if (!guarded.insert(path).second)
            return false;
        layout.guards.push_back({path, kind, owner});
        // What a link leads to is as much in force as the link.
        if (const auto own = statusOf(path);
            own && S_ISLNK(own->st_mode) && kind != GitGuard::Kind::Pointer) {
            if (const auto target = destinationOf(path.native(), "/"))
                guard(*target, kind);
        }
        return true;
    }

    GitFinder &finder;
    GitLayout layout;
    std::set<Path> trees;
    std::set<Path> guarded;
};

} // namespace

std::vector<Path> GitFinder::foldersIn(const Path &root)
{
    using namespace std::chrono;
    const auto status = statusOf(root);
    if (!status)
        return {};
    const timespec changed = status->st_ctim;
    const Version version{int64_t(status->st_ino), status->st_size, changed.tv_sec, changed.tv_nsec};
    const std::scoped_lock lock(m_mutex);
    Listing &listing = m_listings[root];
    if (listing.version != version) {
        // A second change within one tick of the file system's clock would leave the same time.
        const auto age =
            system_clock::now().time_since_epoch() - seconds(changed.tv_sec) - nanoseconds(changed.tv_nsec);
        const bool isSettled = age > (changed.tv_nsec == 0 ? 3000ms : 50ms);
        listing = {isSettled ? version : Version(), listFolders(root)};
    }
    return listing.folders;
}

GitLayout GitFinder::find(const Path &root)
{
    GitSearch search{*this};
    Path tree = root;
    while (tree != "/" && !statusOf(tree / ".git"))
        tree = tree.parent_path();
    search.addTree(tree);
    // A repository of the whole home is not the project's.
    if (tree != "/" && tree != destinationOf("~", "/")) {
        if (const auto outer = outerFolderOf(tree); outer && !isWithin(*outer, root))
            search.layout.outerFolder = outer;
    }
    if (statusOf(root / "HEAD") && (statusOf(root / "objects") || statusOf(root / "commondir")))
        search.addFolder(root);
    for (const Path &folder : foldersIn(root))
        search.addTree(folder);
    return std::move(search.layout);
}

std::vector<std::string> GitFinder::linksIn(const Path &index, size_t hashSize)
{
    struct stat status{};
    ::stat(index.c_str(), &status);
    const std::array<int64_t, 4> version{int64_t(status.st_ino), status.st_size, status.st_ctim.tv_sec,
                                         status.st_ctim.tv_nsec};
    const std::scoped_lock lock(m_mutex);
    Index &known = m_indexes[index];
    if (known.version != version)
        known = {version, parseIndexLinks(readStart(index, 256 << 20).value_or(""), hashSize)};
    return known.links;
}

bool isOfWorktree(const Path &gitFolder)
{
    const Path common = gitFolder.parent_path().parent_path();
    return gitFolder.parent_path().filename() == "worktrees" && statusOf(gitFolder / "commondir")
           && statusOf(common / "HEAD") && statusOf(common / "objects");
}

std::optional<Path> commonGitFolderOf(const Path &tree)
{
    const std::optional<Path> folder = gitFolderOf(tree);
    return folder && isOfWorktree(*folder) ? folder->parent_path().parent_path() : folder;
}

std::optional<Path> enclosingGitFolder(const Path &path)
{
    Path prefix;
    for (const Path &part : path) {
        prefix /= part;
        if (qstricmp(part.c_str(), ".git") == 0)
            return prefix;
    }
    return std::nullopt;
}

} // namespace graft
