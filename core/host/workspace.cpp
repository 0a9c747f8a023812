#include "host/workspace.h"

#include "host/paths.h"

#include <QDir>

namespace graft {

Path resolveWorkspace(const Path &path)
{
    std::error_code error;
    // A client on another machine does not know this one's home.
    const bool isInHome = !path.empty() && *path.begin() == "~";
    Path resolved =
        canonical(isInHome ? Path(QDir::homePath().toStdString() + path.native().substr(1)) : path, error);
    if (error)
        throw Error(Tr::tr("cannot open the folder %1: %2"), path, error.message());
    if (!is_directory(resolved))
        throw Error(Tr::tr("%1 is not a folder"), path);
    return resolved;
}

Path projectRootOf(const Path &folder)
{
    for (Path place = folder; place.has_relative_path(); place = place.parent_path()) {
        if (std::error_code unreadable; exists(place / ".git", unreadable))
            return place;
    }
    return folder;
}

Path worktreesIn(const Path &graftHome)
{
    return resolvePath(graftHome) / "worktrees";
}

Path originLinkOf(const Path &worktree)
{
    return worktree.string() + ".origin";
}

std::optional<Path> originOf(const Path &folder, const Path &graftHome)
{
    const Path all = worktreesIn(graftHome);
    if (folder == all || !isWithin(folder, all))
        return std::nullopt;
    const Path worktree = all / *folder.lexically_relative(all).begin();
    std::error_code absent;
    const Path origin = read_symlink(originLinkOf(worktree), absent);
    if (absent)
        return std::nullopt;
    return folder == worktree ? origin : origin / folder.lexically_relative(worktree);
}

} // namespace graft
