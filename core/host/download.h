#pragma once

#include "host/http.h"
#include "kernel/files.h"

namespace graft {

/// A GET that follows redirects, though never from https to http. Throws unless it ends in a success.
Task<HttpResponsePtr> requestFollowing(Http *http, std::string url, Stop stop);

/// `total` is zero if the server does not say.
using DownloadProgress = std::function<Task<>(size_t bytes, size_t total)>;
/// Into a new file, of at most maxPackageBytes. `progress` may be empty.
Task<> download(Http *http, std::string url, Path target, DownloadProgress progress, Stop stop);

} // namespace graft
