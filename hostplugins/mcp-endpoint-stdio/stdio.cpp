#include "host/mcpendpoint.h"
#include "kernel/plugin.h"
#include "remote/channel.h"

#include <fcntl.h>
#include <unistd.h>

namespace graft {
namespace {

/// Takes a standard stream for the protocol alone, and puts another in its place while this lives.
class TakenStream
{
public:
    TakenStream(int number, int substitute)
        : m_number(number)
        , m_flags(::fcntl(number, F_GETFL))
        , m_original(::fcntl(number, F_DUPFD_CLOEXEC, 0))
    {
        ::dup2(substitute, number);
    }
    ~TakenStream()
    {
        ::fcntl(m_original.number(), F_SETFL, m_flags);
        ::dup2(m_original.number(), m_number);
    }
    Q_DISABLE_COPY_MOVE(TakenStream)

    Descriptor copy() const { return Descriptor(::fcntl(m_original.number(), F_DUPFD_CLOEXEC, 0)); }

private:
    int m_number;
    int m_flags;
    Descriptor m_original;
};

class StdioTransport final : public McpStdioTransport
{
public:
    StdioTransport(Context ctx, McpEndpoint &endpoint)
        : m_ctx(std::move(ctx))
        , m_endpoint(endpoint)
    {}

    Task<> serve(Stop stop) override
    {
        Work work(m_ctx, "MCP on stdio", stop);
        const auto end = qScopeGuard([&] { work.cancel(); });
        const TakenStream input(STDIN_FILENO, Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC)).number());
        const TakenStream output(STDOUT_FILENO, STDERR_FILENO);
        // Requests that are being cancelled may outlast this call.
        const auto channel = std::make_shared<Channel>(input.copy(), output.copy());
        const McpSend send = [channel](const Json &message) { channel->send(dumpJson(message)); };
        const McpLinkPtr link = m_endpoint.connect({}, send, work.stop());
        const auto receive = [&](std::string_view frame) {
            m_ctx.spawn("MCP message",
                        [link, send, text = std::string(frame)](Stop) { return link->receive(text, send); });
        };
        co_await channel->run(receive, work.stop());
    }

private:
    Context m_ctx;
    McpEndpoint &m_endpoint;
};

void apply(const Context &ctx, McpEndpoint &endpoint)
{
    ctx.provide<McpStdioTransport>(ctx.make<StdioTransport>(ctx, endpoint));
}

GRAFT_PLUGIN("mcp-endpoint-stdio", apply)

} // namespace
} // namespace graft
