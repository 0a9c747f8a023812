#include "seal/seal.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QFile>
#include <QImageReader>
#include <QJsonDocument>
#include <QJsonObject>
#include <QPainter>
#include <QThreadPool>
#include <malloc.h>

// graft-image: reads an image from standard input, and prints JSON with a copy that every provider takes, or
// else why there is none. Given a WIDTH and a HEIGHT to fit, it prints a line with the size, and then pixels
// in QImage::Format_ARGB32_Premultiplied. It is a program of its own so that host and window survive a
// faulty codec.
namespace {

constexpr qint64 maxMegapixels = 64;
constexpr int maxSide = 2000;
constexpr qsizetype maxEncodedBytes = 1 << 20;
constexpr int jpegQuality = 85;
constexpr int mostThreads = 8;

const QByteArrayList formats{"png", "jpeg", "gif", "webp", "bmp"};

bool isDamaged = false;

// The JPEG decoder fills in what is missing, and only warns.
void noteDamage(QtMsgType, const QMessageLogContext &, const QString &message)
{
    isDamaged |= message.contains("premature end", Qt::CaseInsensitive);
}

QImage decode(QImageReader &reader)
{
    if (!formats.contains(reader.format()))
        throw std::runtime_error("it is not a PNG, JPEG, GIF, WebP or BMP image");
    if (const QSize size = reader.size(); qint64(size.width()) * size.height() > maxMegapixels * 1'000'000) {
        throw std::runtime_error(QString("it has %1x%2 pixels, and the limit is %3 million")
                                     .arg(size.width())
                                     .arg(size.height())
                                     .arg(maxMegapixels)
                                     .toStdString());
    }
    QImageReader::setAllocationLimit(int(maxMegapixels) * 8);
    reader.setAutoTransform(true);
    const QImage image = reader.read();
    if (image.isNull() || isDamaged)
        throw std::runtime_error("it is damaged or cut short");
    return image;
}

QImage shrunk(const QImage &image, QSize largest)
{
    QSize size = image.size();
    if (size.boundedTo(largest) != size)
        size = size.scaled(largest, Qt::KeepAspectRatio).expandedTo({1, 1});
    QImage scaled = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    if (scaled.isNull())
        throw std::runtime_error("it needs too much memory to shrink");
    return scaled;
}

// Pixels alone: none of the file's text, and no more than 8 bits a channel.
QImage plainCopy(const QImage &image, int side, bool keepsAlpha)
{
    const QImage scaled = shrunk(image, {side, side});
    QImage copy(scaled.size(), keepsAlpha ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    copy.fill(keepsAlpha ? Qt::transparent : Qt::white);
    QPainter(&copy).drawImage(copy.rect(), scaled);
    return copy;
}

QJsonObject convert(QImageReader &reader)
{
    // PNG keeps text sharp, so all but photographs try that first.
    bool isPng = reader.format() != "jpeg";
    const QImage image = decode(reader);
    for (int side = std::min(maxSide, std::max(image.width(), image.height()));;) {
        const QImage copy = plainCopy(image, side, isPng && image.hasAlphaChannel());
        QBuffer output;
        if (!copy.save(&output, isPng ? "png" : "jpeg", isPng ? -1 : jpegQuality))
            throw std::runtime_error("it cannot be encoded");
        if (output.size() <= maxEncodedBytes) {
            return {{"mediaType", isPng ? "image/png" : "image/jpeg"},
                    {"data", QString::fromLatin1(output.data().toBase64())},
                    {"width", copy.width()},
                    {"height", copy.height()},
                    {"fullWidth", image.width()},
                    {"fullHeight", image.height()}};
        }
        if (!std::exchange(isPng, false))
            side = side * 3 / 4;
    }
}

void printPixels(const QImage &image)
{
    const QImage pixels = image.convertToFormat(QImage::Format_ARGB32_Premultiplied);
    std::printf("%d %d\n", pixels.width(), pixels.height());
    std::fwrite(pixels.constBits(), 1, size_t(pixels.sizeInBytes()), stdout);
}

// No plugin can be opened once the process is sealed.
void loadCodecs()
{
    for (const QByteArray &format : formats) {
        QBuffer nothing;
        QImageReader reader(&nothing, format);
        reader.setAutoDetectImageFormat(false);
        reader.canRead();
    }
}

} // namespace

int main(int argc, char **argv)
{
    qInstallMessageHandler(noteDamage);
    const QCoreApplication application(argc, argv);
    // Qt scales on every core, and each thread's stack and arena count against the limit on address space.
    ::mallopt(M_ARENA_MAX, 1);
    QThreadPool::globalInstance()->setMaxThreadCount(std::min(QThread::idealThreadCount(), mostThreads));
    try {
        QFile input;
        if (!input.open(stdin, QIODevice::ReadOnly) || !std::freopen("/dev/null", "w", stderr))
            throw std::runtime_error("it cannot be read");
        QByteArray bytes = input.readAll();
        loadCodecs();
        graft::sealProcess();
        QBuffer buffer(&bytes);
        QImageReader reader(&buffer);
        if (argc == 3)
            printPixels(shrunk(decode(reader), {std::atoi(argv[1]), std::atoi(argv[2])}));
        else
            std::puts(QJsonDocument(convert(reader)).toJson(QJsonDocument::Compact).constData());
        return 0;
    } catch (const std::exception &error) {
        std::puts(error.what());
        return 1;
    }
}
