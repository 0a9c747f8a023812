#include "changes.h"
#include "host/paths.h"
#include "host/picture.h"
#include "host/sandboxpolicy.h"
#include "host/textfile.h"
#include "host/workspace.h"
#include "remote/remote.h"
#include "textparts.h"

#include <fcntl.h>

// Shows the user a workspace's folders and files, as they change.
namespace graft {
namespace {

constexpr size_t maxFolderEntries = 5000;

struct Place
{
    bool isHidden(const Path &resolved) const { return policy.isProtected(resolved, Access::Read); }

    Policy policy;
    Path path;
};

Place locate(const SandboxPolicy &policies, const std::string &cwd, const std::string &written)
{
    Place place{policies.readingPolicy(resolveWorkspace(cwd))};
    place.path = resolvePath(expandPath(written, place.policy.workspace));
    if (place.isHidden(place.path))
        throw Error(Tr::tr("%1 is among the paths that Graft keeps private, such as credentials"), written);
    return place;
}

// A number's length goes before its digits, which puts f2 before f10 in any locale.
QString sortKeyOf(const std::string &name)
{
    QString key = qs(name).toCaseFolded();
    for (qsizetype end = key.size(), start = end; end > 0; end = --start) {
        while (start > 0 && key[start - 1].isDigit())
            --start;
        if (start < end)
            key.insert(start, QString(u'0') + QChar(char16_t(end - start)));
    }
    return key;
}

api::FileList entriesOf(const Place &place)
{
    api::FileList list;
    std::vector<std::tuple<bool, QString, std::string>> sorted;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(place.path, error); !error && entry != end(entry);
         entry.increment(error)) {
        if ((list.isCut = sorted.size() == maxFolderEntries))
            break;
        const std::string name = entry->path().filename();
        if (std::error_code unknown; name != ".git" && isUtf8(name) && !place.isHidden(entry->path()))
            sorted.emplace_back(!entry->is_directory(unknown), sortKeyOf(name), name);
    }
    if (error)
        throw Error(Tr::tr("cannot open the folder %1: %2"), place.policy.show(place.path), error.message());
    std::ranges::sort(sorted);
    for (auto &[isFile, key, name] : sorted)
        list.entries.push_back({std::move(name), !isFile});
    return list;
}

bool looksLikeImage(std::string_view start)
{
    return start.starts_with("\x89PNG") || start.starts_with("\xff\xd8\xff") || start.starts_with("GIF8")
           || start.starts_with("BM") || (start.starts_with("RIFF") && start.ends_with("WEBP"));
}

// Returns the bytes of an image, which is left to be decoded.
std::string readFile(const Path &path, const api::FileParams &params, api::FileView &view, const Stop &stop)
{
    const auto status = statusOf(path);
    if (!status)
        throw Error(Tr::tr("there is no file %1"), view.path);
    if (!S_ISREG(status->st_mode))
        throw Error(S_ISDIR(status->st_mode) ? Tr::tr("%1 is a folder")
                                             : Tr::tr("%1 is a pipe, a socket or a device"),
                    view.path);
    const Descriptor file = openResolved(path, O_RDONLY | O_NONBLOCK);
    if (!file)
        throw systemError(fill(Tr::tr("cannot read %1"), view.path));
    view.size = status->st_size;
    readTextPart(file, params, view, stop);
    if (view.text || !looksLikeImage(readAt(file, 0, 12)))
        return {};
    if (size_t(view.size) > api::maxImageBytes)
        throw Error(Tr::tr("%1 is over the limit of %2 MiB for an image"), view.path,
                    api::maxImageBytes >> 20);
    return readAt(file, 0, size_t(view.size));
}

// What tells a file from what it was.
auto stampOf(const Path &path)
{
    const struct stat status = statusOf(path).value_or<struct stat>({});
    return std::tuple(status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

struct Viewer
{
    Task<> watchFolder(api::FolderParams params, Sink<api::FileList> send, Stop stop)
    {
        const Place place =
            co_await offThread([&] { return locate(policies, params.cwd, "./" + params.path); });
        for (std::optional<std::vector<api::FileEntry>> sent;;) {
            const Changes::Watch watch(changes, {place.path});
            const api::FileList list = co_await offThread([&] { return entriesOf(place); });
            if (std::exchange(sent, list.entries) != list.entries)
                co_await send(list);
            co_await watch.wait(stop);
        }
    }

    Task<> watchFile(api::FileParams params, Sink<api::FileView> send, Stop stop)
    {
        const Place place = co_await offThread([&] { return locate(policies, params.cwd, params.path); });
        for (std::optional<decltype(stampOf({}))> sent;;) {
            // Only its folder learns that a file was made or replaced.
            const Changes::Watch watch(changes, {place.path, place.path.parent_path()});
            const auto stamp = co_await offThread([&] { return stampOf(place.path); });
            if (std::exchange(sent, stamp) != stamp)
                co_await send(co_await view(place, params, stop));
            co_await watch.wait(stop);
        }
    }

    Task<api::FileView> view(Place place, api::FileParams params, Stop stop) const
    {
        api::FileView view{place.policy.show(place.path)};
        try {
            std::string image = co_await offThread([&] { return readFile(place.path, params, view, stop); });
            if (!image.empty())
                view.picture = co_await pictureOf(&subprocess, std::move(image), stop);
        } catch (const Error &error) {
            view.problem = error.what();
        }
        co_return view;
    }

    SandboxPolicy &policies;
    Subprocess &subprocess;
    Changes changes;
};

void apply(Context ctx, Remote &remote, SandboxPolicy &policies, Subprocess &subprocess)
{
    auto &viewer = ctx.make<Viewer>(policies, subprocess);
    remote.serve<api::WatchFolder>(ctx, std::bind_front(&Viewer::watchFolder, &viewer));
    remote.serve<api::WatchFile>(ctx, std::bind_front(&Viewer::watchFile, &viewer));
}

} // namespace

GRAFT_PLUGIN("file-view", apply)

} // namespace graft
