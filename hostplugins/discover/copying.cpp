#include "copying.h"

#include "host/packagetools.h"
#include "host/paths.h"

namespace graft::discover {
namespace {

struct Copier
{
    void copy(const Path &from, const Path &to, size_t depth)
    {
        throwIfStopped(stop);
        const Path real = resolvePath(from);
        if (!isWithin(real, policy.workspace) && policy.isProtected(real, Access::Read))
            throw Error(Tr::tr("%1 is a link to a private path"), from);
        bytes += is_regular_file(real) ? file_size(real) : 0;
        if (bytes > maxPackageBytes || ++files > maxPackageFiles || depth > maxPackageDepth)
            throw packageTooLarge();
        if (is_regular_file(real))
            copy_file(real, to);
        if (!is_directory(real))
            return;
        create_directory(to);
        for (const Path &entry : entriesIn(real)) {
            const Path name = entry.filename();
            if (name != ".git" && name != ".npmrc" && (depth > 0 || name != "node_modules"))
                copy(entry, to / name, depth + 1);
        }
    }

    Policy policy;
    Stop stop;
    size_t bytes = 0;
    size_t files = 0;
};

} // namespace

void copyFollowingLinks(const Path &from, const Path &to, const SandboxPolicy &policies, const Stop &stop)
{
    create_directories(to.parent_path());
    Copier{policies.readingPolicy(resolvePath(from)), stop}.copy(from, to, 0);
}

} // namespace graft::discover
