#pragma once

#include "kernel/text.h"

#include <algorithm>
#include <array>

namespace graft {

/// Whether a confined program that failed with this output may have been stopped by its sandbox.
inline bool looksLikeDenial(std::string_view output)
{
    const QString text = qs(output);
    return std::ranges::any_of(
        std::array{"Read-only file system", "Permission denied", "Operation not permitted",
                   "Device or resource busy", "Network is unreachable", "Could not resolve",
                   "name resolution", "EAI_AGAIN", "EROFS", "EACCES", "out of pty devices"},
        [&](const char *sign) { return text.contains(QLatin1String(sign), Qt::CaseInsensitive); });
}

} // namespace graft
