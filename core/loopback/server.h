#pragma once

#include "kernel/task.h"

#include <map>

namespace graft {

/// Whether `host`, which has no port, is `localhost`, a name under it or a loopback address.
bool isLoopbackHost(std::string_view host);

struct LoopbackRequest
{
    /// Empty if there is none. `name` is in lower case.
    std::string header(const std::string &name) const;

    std::string method;
    /// The path and the query are decoded. Of a repeated parameter, the first counts.
    std::string path;
    std::map<std::string, std::string> query;
    /// Names are in lower case, and the values of a repeated one are joined with commas.
    std::map<std::string, std::string> headers;
    std::string body;
};

/// The answer to one request: `send`, or `begin` and any number of `write`. A streamed body ends when the
/// handler returns. Once the client has left, these do nothing.
class LoopbackReply
{
public:
    using Headers = std::vector<std::pair<std::string, std::string>>;
    virtual ~LoopbackReply() = default;

    /// These two throw Error for a second answer, or for a header that holds a line break.
    virtual void send(int status, const Headers &headers = {}, std::string_view body = {}) = 0;
    virtual void begin(int status, const Headers &headers) = 0;
    virtual bool hasBegun() const = 0;

    virtual void write(std::string_view piece) = 0;
    /// Waits until the client has taken what was written.
    virtual Task<> drain(Stop stop) = 0;
};
using LoopbackReplyPtr = std::shared_ptr<LoopbackReply>;

struct LoopbackOptions
{
    /// Zero takes a free one.
    uint16_t port = 0;
    /// A longer request body is refused with 413.
    size_t maxBodyBytes = size_t(1) << 20;
};

/// An HTTP server on 127.0.0.1 that runs in the event loop. A request whose Host is not a loopback host is
/// refused with 403, which keeps out web pages that rebind their name. Any local user or page can still
/// connect, so a handler must ask for a secret.
class LoopbackServer
{
public:
    /// Its Stop is requested when the client leaves before the answer is whole, or the server stops. If it
    /// throws or gives no answer, the client gets 500, or a stream that breaks off.
    using Handler = std::function<Task<>(LoopbackRequest request, LoopbackReplyPtr reply, Stop stop)>;

    /// Listens at once. Throws Error if the port is taken.
    LoopbackServer(LoopbackOptions options, Handler handler);
    ~LoopbackServer();

    uint16_t port() const;
    /// "http://127.0.0.1:PORT"
    std::string origin() const;

    /// Serves until `stop`; then waits for every handler, closes the port and returns. The server must
    /// outlive this, so get it from Context::make and give this to Context::spawn.
    Task<> run(Stop stop);

private:
    class Daemon;
    std::unique_ptr<Daemon> m_daemon;
};

} // namespace graft
