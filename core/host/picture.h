#pragma once

#include "api/files.h"
#include "host/converter.h"

namespace graft {

/// Decodes and shrinks an image, outside the host. Throws an Error with a clause that says why it cannot.
inline Task<api::Picture> pictureOf(Subprocess *subprocess, std::string bytes, Stop stop)
{
    co_return fromJson<api::Picture>(
        parseJson(co_await runConverter(subprocess, {"graft-image"}, std::move(bytes), std::move(stop))));
}

} // namespace graft
