#pragma once

#include "kernel/task.h"

#include <map>

namespace graft {

struct HttpRequest
{
    /// With the scheme http or https.
    std::string url;
    std::map<std::string, std::string> headers;
    /// A request with a body is a POST.
    std::optional<std::string> body;
    /// The longest silence. There is no limit on the total time.
    Milliseconds idleLimit{60'000};
    /// Refuses, on connecting, an address that is not on the public internet. A proxy resolves names itself,
    /// so through one only a numeric address can be checked.
    bool publicOnly = false;
    /// For any other than GET and POST.
    std::string method;
};

/// The server could not be reached, broke off or fell silent.
struct NetworkError : Error
{
    using Error::Error;
};

/// Destroying it aborts the transfer.
class HttpResponse
{
public:
    virtual ~HttpResponse() = default;

    virtual int status() const = 0;
    bool isSuccess() const { return status() / 100 == 2; }
    virtual std::optional<std::string> header(const std::string &name) const = 0;
    /// Where a redirect points, as an absolute URL.
    virtual std::optional<std::string> redirect() const = 0;

    /// The next piece of the body, decompressed; empty at its end. The transfer waits for a slow reader.
    /// Throws NetworkError.
    virtual Task<std::string> read(Stop stop) = 0;
    /// The rest of the body, cut after `maxBytes`.
    Task<std::string> readUpTo(size_t maxBytes, Stop stop);
};
using HttpResponsePtr = std::unique_ptr<HttpResponse>;

/// Outgoing HTTP. It uses the proxy that the usual variables name, except for loopback.
class Http
{
public:
    static constexpr std::string_view serviceName = "http";
    virtual ~Http() = default;

    /// Returns when the headers have come, whatever the status. Redirects are left to the caller. Throws
    /// NetworkError, or Error for a request that may not be made or a server that is not trusted.
    virtual Task<HttpResponsePtr> send(HttpRequest request, Stop stop) = 0;
};

} // namespace graft
