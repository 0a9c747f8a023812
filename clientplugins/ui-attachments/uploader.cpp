#include "uploader.h"

#include "client/machines.h"
#include "client/wording.h"
#include "kernel/files.h"
#include "widgets/decodeimage.h"

#include <QBuffer>
#include <QDir>
#include <QMimeData>
#include <QRegularExpression>

namespace graft {
namespace {

constexpr size_t maxAttachments = 10;
constexpr qint64 pieceBytes = 256 << 10;
/// Longer text goes as a file, which the model reads a part at a time.
constexpr qsizetype longestInlineText = 100'000;
constexpr size_t maxWaitingImageBytes = maxFrameBytes / 2;

std::unique_ptr<QIODevice> deviceOver(const QByteArray &bytes)
{
    auto buffer = std::make_unique<QBuffer>();
    buffer->setData(bytes);
    buffer->open(QIODevice::ReadOnly);
    return buffer;
}

std::unique_ptr<QIODevice> openLocalFile(const QString &path)
{
    auto file = std::make_unique<QFile>(path);
    const QFileInfo info(path);
    if (info.isDir())
        throw Error(Tr::tr("it is a folder outside the workspace"));
    if (info.exists() && !info.isFile())
        throw Error(Tr::tr("it is a pipe, a socket or a device"));
    if (!file->open(QIODevice::ReadOnly))
        throw Error("%1", file->errorString());
    return file;
}

size_t imageBytesIn(const std::vector<api::ContentBlock> &content)
{
    size_t bytes = 0;
    for (const api::ImageBlock *image : api::blocksOf<api::ImageBlock>(content))
        bytes += image->data.size();
    return bytes;
}

} // namespace

Uploader::Uploader(Context ctx, CurrentSession &current)
    : m_ctx(std::move(ctx))
    , m_current(current)
{
    const auto forget = [this] {
        m_problems.clear();
        m_copies.clear();
        m_waitingSend.reset();
        m_ctx.emit<UploadsChange>();
    };
    m_ctx.connect(&current, &CurrentSession::opened, forget);
    m_ctx.connect(&current, &CurrentSession::promptSent, forget);
}

void Uploader::addFile(const QString &path)
{
    const Path file = QDir::cleanPath(path).toStdString();
    const QString name = baseName(file);
    const bool isImage = QStringList{"png", "jpg", "jpeg", "gif", "webp", "bmp"}.contains(
        name.section('.', -1), Qt::CaseInsensitive);
    if (isImage || !farMachineOf(m_ctx).empty() || !isWithin(file, m_current.folder()))
        start(name, std::bind_front(&Uploader::send, this, std::bind_front(openLocalFile, path), isImage));
    else if (hasRoomFor(name))
        m_current.attach(m_current.id(), api::attachedFile(file.lexically_relative(m_current.folder())));
}

void Uploader::addImage(const QMimeData &data)
{
    // Another program's bytes go as they are, for the host to decode or refuse. Only this one offers pixels.
    QByteArray offered;
    const QStringList known(imageMediaTypes.begin(), imageMediaTypes.end());
    for (const QString &type : known + data.formats().filter(QRegularExpression("^image/"))) {
        if (offered.isEmpty())
            offered = data.data(type);
    }
    const auto encode = [offered, image = offered.isEmpty() ? data.imageData().value<QImage>() : QImage()] {
        if (!offered.isEmpty())
            return deviceOver(offered);
        constexpr int lightCompression = 80;
        QBuffer png;
        image.save(&png, "png", lightCompression);
        return deviceOver(png.data());
    };
    start(Tr::tr("Pasted image"), std::bind_front(&Uploader::send, this, encode, true));
}

void Uploader::addText(const QString &text)
{
    if (text.size() > longestInlineText)
        start("pasted.txt",
              std::bind_front(&Uploader::send, this, [text] { return deviceOver(text.toUtf8()); }, false));
    else if (hasRoomFor(Tr::tr("Pasted text")))
        m_current.attach(m_current.id(), api::TextBlock{text.toStdString()});
}

void Uploader::addSession(const api::SessionInfo &session)
{
    start(titleText(session.title) + ".md",
          [this, id = session.id](api::Upload upload, Stop stop) -> Task<api::ContentBlock> {
              co_return api::attachedFile(
                  co_await m_ctx.get<Connection>().call<api::UploadSession>({upload, id}, stop));
          });
}

void Uploader::addFetched(const QString &name, const Fetch &fetch)
{
    start(name, [this, name, fetch](api::Upload upload, Stop stop) -> Task<api::ContentBlock> {
        const Fetched fetched = co_await fetch(stop);
        if (fetched.kind == Fetched::Kind::Text && fetched.bytes.size() <= longestInlineText)
            co_return api::attachedText(name, fetched.bytes.toStdString());
        co_return co_await send(std::bind_front(deviceOver, fetched.bytes),
                                fetched.kind == Fetched::Kind::Image, upload, stop);
    });
}

bool Uploader::hasRoomFor(const QString &name)
{
    const bool hasRoom = m_current.attachments().size() + uploads().size() < maxAttachments;
    if (!hasRoom)
        complain(name, Tr::tr("a message takes at most %1 attachments").arg(maxAttachments));
    return hasRoom;
}

void Uploader::start(const QString &name, const Job &job)
{
    if (uploads().empty())
        m_problems.clear();
    if (!hasRoomFor(name))
        return;
    const api::Upload upload{m_current.id(), api::newId(), name.toStdString()};
    QObject *lifetime = m_running.emplace_back(upload).lifetime.get();
    m_ctx.emit<UploadsChange>();
    spawnFor(
        m_ctx, lifetime, "attaching",
        [this, job, upload](Stop stop) -> Task<> {
            api::ContentBlock block = co_await job(upload, stop);
            throwIfStopped(stop);
            if (const auto path = api::attachedFileIn(block))
                m_copies[*path] = upload;
            m_current.attach(upload.sessionId, std::move(block));
            finish(upload.id);
        },
        [this, upload](const std::string &failure) {
            complain(qs(upload.name), qs(failure));
            cancel(upload.id);
        });
}

Task<api::ContentBlock> Uploader::send(std::function<std::unique_ptr<QIODevice>()> open, bool isImage,
                                       api::Upload upload, Stop stop)
{
    const std::unique_ptr<QIODevice> device = co_await offThread([&] {
        std::unique_ptr<QIODevice> opened = open();
        opened->moveToThread(qApp->thread());
        return opened;
    });
    const size_t limit = isImage ? api::maxImageBytes : api::maxAttachmentBytes;
    if (size_t(device->size()) > limit)
        throw Error(Tr::tr("it is over the limit of %1 MiB"), limit >> 20);
    // An image becomes part of the message. This computer's host shrinks it, as a far one may have no
    // decoder.
    auto &connection = isImage ? m_ctx.get<Machines>().local().connection : m_ctx.get<Connection>();
    std::string path;
    for (size_t offset = 0; path.empty() || !device->atEnd(); offset += pieceBytes) {
        std::string piece =
            co_await offThread([&] { return device->read(pieceBytes).toBase64().toStdString(); });
        if (piece.empty() && !device->atEnd())
            throw Error("%1", device->errorString());
        path = co_await connection.call<api::UploadPiece>({upload, offset, std::move(piece)}, stop);
    }
    if (!isImage)
        co_return api::attachedFile(path);
    api::Picture picture = co_await connection.call<api::TakePicture>(upload, stop);
    co_return api::ImageBlock{std::move(picture.mediaType), std::move(picture.data)};
}

std::vector<api::Upload> Uploader::uploads() const
{
    std::vector<api::Upload> uploads;
    for (const Running &running : m_running) {
        if (running.upload.sessionId == m_current.id())
            uploads.push_back(running.upload);
    }
    return uploads;
}

void Uploader::finish(const std::string &uploadId)
{
    m_running.remove_if([&](const Running &one) { return one.upload.id == uploadId; });
    m_ctx.emit<UploadsChange>();
    if (const auto delivery = std::exchange(m_waitingSend, {}); delivery && !holdsBack(*delivery))
        m_current.sendDraft(*delivery);
}

void Uploader::cancel(const std::string &uploadId)
{
    m_waitingSend.reset();
    for (const Running &running : m_running) {
        if (running.upload.id == uploadId)
            discard(running.upload);
    }
    finish(uploadId);
}

void Uploader::remove(size_t index)
{
    if (const auto copy = m_copies.extract(api::attachedFileIn(m_current.attachments()[index]).value_or("")))
        discard(copy.mapped());
    m_problems.clear();
    m_current.detach(index);
}

void Uploader::discard(const api::Upload &upload)
{
    // An image would be with this computer's host.
    for (Connection *connection :
         std::set{&m_ctx.get<Connection>(), &m_ctx.get<Machines>().local().connection}) {
        m_ctx.spawn("discarding an attachment", [connection, upload](Stop stop) -> Task<> {
            co_await connection->call<api::DiscardUpload>(upload, stop);
        });
    }
}

void Uploader::complain(const QString &name, const QString &reason)
{
    constexpr qsizetype shownProblems = 3;
    m_problems = m_problems.mid(m_problems.size() < shownProblems ? 0 : 1)
                 << Tr::tr("%1 was not attached: %2.").arg(name, reason);
    m_ctx.emit<UploadsChange>();
}

bool Uploader::holdsBack(api::Delivery delivery)
{
    if (!uploads().empty()) {
        m_waitingSend = delivery;
        return true;
    }
    // All the waiting messages travel in one event, which must fit a message of Remote.
    size_t bytes = imageBytesIn(m_current.attachments());
    for (const api::QueuedMessage &queued :
         bytes > 0 ? m_current.queued() : std::vector<api::QueuedMessage>())
        bytes += imageBytesIn(queued.message.content);
    if (bytes <= maxWaitingImageBytes)
        return false;
    m_problems = {Tr::tr("Too many images are waiting. Send these once the model has taken the others.")};
    m_ctx.emit<UploadsChange>();
    return true;
}

} // namespace graft
