#pragma once

#include <QImage>

namespace graft {

/// The picture, shrunk to fit; null unless it is PNG, JPEG, GIF, WebP or BMP of up to 64 million pixels. A
/// host may have chosen the bytes, and Qt's readers of other formats, such as SVG, open the files that they
/// name.
QImage decodeImage(QByteArray bytes, QSize largest);

} // namespace graft
