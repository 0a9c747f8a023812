#include "api/attachments.h"

#include "host/paths.h"
#include "host/picture.h"
#include "host/sessionarchive.h"
#include "host/sessions.h"
#include "host/sessionstore.h"
#include "loader/launch.h"

#include <fcntl.h>

// Keeps the files that a user attaches, in the one folder of Graft's home that the policy lets tools read.
namespace graft {
namespace {

constexpr size_t maxNameBytes = 200;
/// In the folder of a deleted session, while other sessions still name some of its files.
constexpr std::string_view deletedMark = ".deleted";

// Whatever a client says, one part of a path.
std::string asName(std::string_view text)
{
    std::string name(lastBytes(text, maxNameBytes));
    std::ranges::replace_if(name, [](unsigned char byte) { return byte == '/' || byte < ' '; }, '_');
    return name.find_first_not_of('.') == std::string::npos ? "_" : name;
}

void writePiece(const Path &path, size_t offset, std::string_view bytes)
{
    if (offset + bytes.size() > api::maxAttachmentBytes)
        throw Error(Tr::tr("it is over the limit of %1 MiB"), api::maxAttachmentBytes >> 20);
    makeResolvedFolder(path.parent_path());
    const Descriptor file = openResolved(path, O_WRONLY | O_CREAT, 0600);
    if (!file || ::lseek(file.number(), off_t(offset), SEEK_SET) < 0 || !writeAll(file, bytes))
        throw systemError(fill(Tr::tr("cannot write %1"), path));
}

Task<> removeFolder(Path folder)
{
    return offThread([folder = std::move(folder)] {
        if (std::error_code error; remove_all(folder, error), error)
            throw Error(Tr::tr("cannot delete %1: %2"), folder, error.message());
    });
}

std::vector<Path> foldersIn(const Path &folder)
{
    std::vector<Path> folders;
    std::error_code absent;
    for (std::filesystem::directory_iterator entry(folder, absent); entry != end(entry);
         entry.increment(absent)) {
        if (entry->is_directory(absent))
            folders.push_back(entry->path());
    }
    return folders;
}

struct Uploads
{
    Path pathOf(const api::Upload &upload) const
    {
        return root / asName(upload.sessionId) / asName(upload.id) / asName(upload.name);
    }

    Task<std::string> write(api::UploadParams params, Stop) const
    {
        const Path path = pathOf(params.upload);
        co_await offThread([&] {
            writePiece(path, params.offset,
                       QByteArray::fromBase64(QByteArray::fromStdString(params.data)).toStdString());
        });
        co_return path.string();
    }

    Task<std::string> writeSession(api::SessionUploadParams params, Stop stop) const
    {
        const Path path = pathOf(params.upload);
        size_t offset = 0;
        const auto append = [&](const std::string &piece) {
            return offThread([&path, piece, at = std::exchange(offset, offset + piece.size())] {
                writePiece(path, at, piece);
            });
        };
        co_await archive.exportTo({params.sourceId}, append, stop);
        co_return path.string();
    }

    Task<api::Picture> takePicture(api::Upload upload, Stop stop) const
    {
        std::string bytes = co_await offThread(
            [&] { return readStart(pathOf(upload), api::maxImageBytes + 1).value_or(""); });
        co_await discard(upload, stop);
        if (bytes.size() > api::maxImageBytes)
            throw Error(Tr::tr("it is over the limit of %1 MiB"), api::maxImageBytes >> 20);
        co_return co_await pictureOf(&subprocess, std::move(bytes), stop);
    }

    Task<> discard(const api::Upload &upload, const Stop &) const
    {
        return removeFolder(pathOf(upload).parent_path());
    }

    // A fork's messages name its source's copies, so each goes with the last session that names it.
    Task<> release(std::string sessionId, Stop) const
    {
        const std::vector<Path> orphans = co_await offThread([&] {
            if (const Path own = root / asName(sessionId); statusOf(own))
                writePiece(own / deletedMark, 0, {});
            std::vector<Path> folders = foldersIn(root);
            std::erase_if(folders, [](const Path &folder) { return !statusOf(folder / deletedMark); });
            return folders;
        });
        for (const Path &orphan : orphans) {
            bool isNamed = false;
            const std::vector<Path> copies = co_await offThread([&] { return foldersIn(orphan); });
            for (const Path &copy : copies) {
                const api::SearchParams naming{
                    .query = copy.lexically_relative(root), .exceptSession = sessionId, .limit = 1};
                if (const auto hits = co_await store.search(naming); hits.empty())
                    co_await removeFolder(copy);
                else
                    isNamed = true;
            }
            if (!isNamed)
                co_await removeFolder(orphan);
        }
    }

    Path root;
    SessionStore &store;
    SessionArchive &archive;
    Subprocess &subprocess;
};

void apply(Context ctx, Launch &launch, Remote &remote, SessionStore &store, SessionArchive &archive,
           Subprocess &subprocess)
{
    const auto &uploads =
        ctx.make<Uploads>(resolvePath(launch.home) / "attachments", store, archive, subprocess);
    // A sandbox shows only the folders that exist when it starts.
    makeResolvedFolder(uploads.root);
    remote.handle<api::UploadPiece>(ctx, std::bind_front(&Uploads::write, &uploads));
    remote.handle<api::UploadSession>(ctx, std::bind_front(&Uploads::writeSession, &uploads));
    remote.handle<api::TakePicture>(ctx, std::bind_front(&Uploads::takePicture, &uploads));
    remote.handle<api::DiscardUpload>(ctx, std::bind_front(&Uploads::discard, &uploads));
    ctx.on<SessionRemoving>(std::bind_front(&Uploads::release, &uploads));
}

GRAFT_PLUGIN("attachments", apply)

} // namespace
} // namespace graft
