#include "host/packagetools.h"
#include "kernel/plugin.h"

// Packages copied from a folder, without its repository, its installed dependencies or its npm login.
namespace graft {
namespace {

std::optional<std::string> recognise(const std::string &written)
{
    const auto path = pathWrittenAs(written);
    std::error_code ignored;
    return path && is_directory(*path, ignored) ? std::optional(path->string()) : std::nullopt;
}

void copyFiles(const Path &from, const Path &to, const Stop &stop)
{
    if (isWithin(to, from))
        throw Error(Tr::tr("%1 holds the profile itself"), from);
    create_directory(to);
    PackageTally tally;
    for (auto entry = std::filesystem::recursive_directory_iterator(from); entry != end(entry); ++entry) {
        throwIfStopped(stop);
        const Path name = entry->path().filename();
        const Path target = to / entry->path().lexically_relative(from);
        const auto status = entry->symlink_status();
        if (name == ".git" || name == ".npmrc" || (name == "node_modules" && entry.depth() == 0)) {
            entry.disable_recursion_pending();
            continue;
        }
        tally.add(is_regular_file(status) ? entry->file_size() : 0, size_t(entry.depth()) + 1);
        if (is_symlink(status))
            copy_symlink(*entry, target);
        else if (is_directory(status))
            create_directory(target);
        else if (is_regular_file(status))
            copy_file(*entry, target);
        else
            throw Error(Tr::tr("%1 is not a file, a folder or a link"), entry->path());
    }
}

Task<> copyFolder(PackageFetch fetch, Stop stop)
{
    co_await offThread([&] { copyFiles(fetch.source, fetch.folder, stop); });
}

void apply(Context ctx, Packages &packages)
{
    packages.addSource(ctx, "folder", {20, recognise, copyFolder});
}

GRAFT_PLUGIN("package-source-folder", apply)

} // namespace
} // namespace graft
