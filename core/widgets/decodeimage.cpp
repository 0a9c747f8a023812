#include "decodeimage.h"

#include "kernel/installation.h"

#include <QDeadlineTimer>
#include <QProcess>

namespace graft {

QImage decodeImage(const QByteArray &bytes, QSize largest)
{
    constexpr int patienceMs = 15'000;
    constexpr int memoryBytes = 1 << 30;
    QProcess decoder;
    decoder.start("prlimit", {qs(fill("--as=%1", memoryBytes)), "--core=0", "--",
                              qs(privateFile("graft-image").native()), QString::number(largest.width()),
                              QString::number(largest.height())});
    decoder.write(bytes);
    decoder.closeWriteChannel();
    const qint64 mostBytes = 32 + 4LL * largest.width() * largest.height();
    const QDeadlineTimer deadline(patienceMs);
    while (decoder.bytesAvailable() <= mostBytes && !deadline.hasExpired()
           && decoder.waitForReadyRead(int(deadline.remainingTime())))
        ;
    decoder.kill();
    decoder.waitForFinished();

    const QByteArrayList sides = decoder.readLine(32).trimmed().split(' ');
    const QSize size(sides.first().toInt(), sides.last().toInt());
    if (size.isEmpty() || size.boundedTo(largest) != size
        || decoder.bytesAvailable() != 4LL * size.width() * size.height())
        return {};
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    decoder.read(reinterpret_cast<char *>(image.bits()), image.sizeInBytes());
    return image;
}

} // namespace graft
