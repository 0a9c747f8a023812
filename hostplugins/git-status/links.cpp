#include "links.h"

#include "host/gitlayout.h"
#include "host/paths.h"

namespace graft::git {
namespace {

// People link these. The sandbox guards the first three; the others git only reads, or fills with new names.
bool mayBeLinked(const Path &name)
{
    constexpr std::array names{"hooks", "config", "config.worktree", "info", "description", "objects", "lfs"};
    return std::ranges::count(names, name.native()) > 0;
}

// `mayBeGitFolder` is false in a folder such as `logs`, whose entries have the names of branches.
void refuseLinksIn(const Path &folder, bool mayBeGitFolder)
{
    const bool isGitFolder = mayBeGitFolder && statusOf(folder / "HEAD");
    std::error_code gone;
    for (const auto &entry : std::filesystem::directory_iterator(folder, gone)) {
        const Path name = entry.path().filename();
        if (isGitFolder && mayBeLinked(name))
            continue;
        if (entry.is_symlink())
            throw Error(Tr::tr("%1 is a link, through which git could write anywhere. Remove it, or use git "
                               "in your terminal if you made it."),
                        entry.path());
        if (entry.is_directory())
            refuseLinksIn(entry, isGitFolder ? name == "modules" || name == "worktrees" : mayBeGitFolder);
    }
    if (gone && gone != std::errc::no_such_file_or_directory)
        throw Error(Tr::tr("cannot read %1: %2"), folder, gone.message());
}

} // namespace

void refuseLinksInGitFolder(const Path &gitFolder)
{
    refuseLinksIn(isOfWorktree(gitFolder) ? gitFolder.parent_path().parent_path() : gitFolder, true);
}

} // namespace graft::git
