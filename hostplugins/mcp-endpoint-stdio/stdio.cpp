#include "host/mcpendpoint.h"
#include "kernel/plugin.h"
#include "loader/takenstdio.h"
#include "remote/channel.h"

namespace graft {
namespace {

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
        const TakenStdio stdio;
        // Requests that are being cancelled may outlast this call.
        const auto channel = std::make_shared<Channel>(stdio.input.copy(), stdio.output.copy());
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
