#pragma once

#include "kernel/task.h"

#include <QImage>
#include <array>

namespace graft {

/// Those that decodeImage takes.
inline constexpr std::array imageMediaTypes{"image/png", "image/jpeg", "image/gif", "image/webp",
                                            "image/bmp"};

/// The picture, shrunk to fit; null unless it is PNG, JPEG, GIF, WebP or BMP of up to 64 million pixels. A
/// script or a far host may have chosen the bytes, so a confined program decodes them. Blocks, and is null
/// once stopped.
QImage decodeImage(const QByteArray &bytes, QSize largest, const Stop &stop);

} // namespace graft
