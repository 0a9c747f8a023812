#include "kernel/plugin.h"
#include "link.h"

// The server's side of MCP. Other plugins add what it offers, and carry its messages.
namespace graft {
namespace {

struct Config
{
    /// A request whose modern caller does not come back with the answers is cancelled after this long.
    int answerTimeoutMs = 30 * 60'000;
};

class Endpoint final : public McpEndpoint
{
public:
    Endpoint(const Context &ctx, Config config)
        : m_ctx(ctx)
        , m_calls(ctx, Milliseconds(config.answerTimeoutMs))
    {}

    Effect add(const Context &ctx, McpOffer offer) override { return m_offers.add(ctx, std::move(offer)); }

    void resourceChanged(const std::string &uri) override
    {
        m_offers.announce("notifications/resources/updated", uri);
    }

    McpLinkPtr connect(ScopePtr scope, McpSend send, Stop stop) override
    {
        throwIfStopped(m_ctx.stop());
        const auto link = std::make_shared<CallerLink>(m_offers, m_calls, std::move(scope), std::move(send));
        m_ctx.spawn("MCP caller", std::bind_front(&CallerLink::run, link, std::move(stop)));
        return link;
    }

private:
    Context m_ctx;
    Offers m_offers;
    Calls m_calls;
};

void apply(const Context &ctx, Config config)
{
    ctx.provide<McpEndpoint>(ctx.make<Endpoint>(ctx, config));
}

GRAFT_PLUGIN("mcp-endpoint", apply)

} // namespace
} // namespace graft
