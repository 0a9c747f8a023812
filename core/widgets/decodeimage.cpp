#include "decodeimage.h"

#include "kernel/installation.h"

#include <QDeadlineTimer>
#include <QProcess>

namespace graft {

QImage decodeImage(const QByteArray &bytes, QSize largest, const Stop &stop)
{
    constexpr int patienceMs = 15'000;
    constexpr int memoryBytes = 1 << 30;
    constexpr int stopCheckMs = 50;
    if (stop.stop_requested())
        return {};
    QProcess decoder;
    decoder.start("prlimit", {qs(fill("--as=%1", memoryBytes)), "--core=0", "--",
                              qs(privateFile("graft-image").native()), QString::number(largest.width()),
                              QString::number(largest.height())});
    decoder.write(bytes);
    decoder.closeWriteChannel();
    const qint64 mostBytes = 32 + 4LL * largest.width() * largest.height();
    const QDeadlineTimer deadline(patienceMs);
    while (decoder.state() != QProcess::NotRunning && decoder.bytesAvailable() <= mostBytes
           && !deadline.hasExpired() && !stop.stop_requested())
        decoder.waitForReadyRead(stopCheckMs);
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
