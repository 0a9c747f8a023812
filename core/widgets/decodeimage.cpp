#include "decodeimage.h"

#include <QBuffer>
#include <QImageReader>

namespace graft {

QImage decodeImage(QByteArray bytes, QSize largest)
{
    constexpr qint64 mostPixels = 64'000'000;
    QBuffer buffer(&bytes);
    QImageReader reader(&buffer);
    reader.setAutoTransform(true);
    if (!QByteArrayList{"png", "jpeg", "gif", "webp", "bmp"}.contains(reader.format())
        || qint64(reader.size().width()) * reader.size().height() > mostPixels)
        return {};
    QImage image = reader.read();
    if (image.width() <= largest.width() && image.height() <= largest.height())
        return image;
    return image.scaled(image.size().scaled(largest, Qt::KeepAspectRatio).expandedTo({1, 1}),
                        Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

} // namespace graft
