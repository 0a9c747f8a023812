#include "decodeimage.h"

#include "kernel/converterlimits.h"

#include <QDeadlineTimer>
#include <QProcess>

namespace graft {

QImage decodeImage(const QByteArray &bytes, QSize largest, const Stop &stop)
{
    constexpr int stopCheckMs = 50;
    if (stop.stop_requested())
        return {};
    QStringList words;
    for (const std::string &word :
         converterCommand({"graft-image", std::to_string(largest.width()), std::to_string(largest.height())}))
        words << qs(word);
    QProcess decoder;
    decoder.start(words.first(), words.mid(1));
    decoder.write(bytes);
    decoder.closeWriteChannel();
    const qint64 mostBytes = 32 + 4LL * largest.width() * largest.height();
    const QDeadlineTimer deadline(converterPatience);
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
