#include "bridge/copying.h"

#include "host/packagetools.h"
#include "host/paths.h"

namespace graft {
namespace {

struct Copier
{
    bool isLeftOut(const Path &path) const
    {
        return path.filename() == ".git" || path.filename() == ".npmrc" || path == root / "node_modules";
    }

    void copy(const Path &from, const Path &to, size_t depth)
    {
        throwIfStopped(stop);
        const Path real = resolvePath(from);
        const bool isOwn = isWithin(real, root);
        if (!isOwn)
            check(from, real);
        tally.add(is_regular_file(real) ? file_size(real) : 0, depth);
        // A script that is called through a link finds its neighbours by its real path.
        if (isOwn && real != from && !isWithin(real, root / "node_modules"))
            return create_symlink(
                (target / real.lexically_relative(root)).lexically_relative(to.parent_path()), to);
        if (is_regular_file(real))
            copy_file(real, to);
        if (!is_directory(real))
            return;
        create_directory(to);
        for (const Path &entry : entriesIn(from)) {
            if (!isLeftOut(entry))
                copy(entry, to / entry.filename(), depth + 1);
        }
    }

    Path root;
    Path target;
    LinkCheck check;
    Stop stop;
    PackageTally tally;
};

} // namespace

void copyFollowingLinks(const Path &from, const Path &to, const LinkCheck &check, const Stop &stop)
{
    create_directories(to.parent_path());
    const Path root = resolvePath(from);
    Copier{root, to, check, stop}.copy(root, to, 0);
}

} // namespace graft
