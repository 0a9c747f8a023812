#include "host/mcp.h"

#include "host/systemprompt.h"
#include "kernel/registry.h"
#include "loader/catalog.h"

// The list of servers. What works with them is loaded with the first one.
namespace graft {
namespace {

struct Config
{
    /// The config of "mcp-tools".
    Json tools;
};

class ServerList final : public Mcp
{
public:
    ServerList(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_config(std::move(config))
    {}

    std::vector<McpServerPtr> servers() const override
    {
        std::vector<McpServerPtr> all;
        for (const Entry &entry : m_entries) {
            if (entry.owner.isLive())
                all.push_back(entry.server);
        }
        return all;
    }

    std::vector<McpServerPtr> serversIn(const Path &folder, const ScopePtr &scope) const override
    {
        std::vector<McpServerPtr> seen;
        if (Scope::isHiddenFrom(scope.get(), m_ctx))
            return seen;
        for (const Entry &entry : m_entries) {
            if (!entry.owner.isLive() || !Scope::isWithin(scope.get(), entry.owner.scope().get())
                || Scope::isHiddenFrom(scope.get(), entry.owner)
                || (!entry.folder().empty() && !isWithin(folder, entry.folder())))
                continue;
            if (!seen.empty() && seen.back()->name() == entry.server->name())
                seen.pop_back();
            seen.push_back(entry.server);
        }
        return seen;
    }

    Effect add(const Context &ctx, McpServerPtr server) override
    {
        const Entry added{server, ctx};
        for (const Entry &entry : m_entries) {
            if (entry.owner.isLive() && entry.owner.scope() == ctx.scope() && entry.rank() == added.rank())
                throw Error(Tr::tr("there is already an MCP server named \"%1\""), server->name());
        }
        loadHelpers(server->config());
        const Effect effect = ctx.defer("MCP server " + server->name(), [this, own = m_ctx, server] {
            if (!own.isLive())
                return;
            m_entries.remove_if([&](const Entry &entry) { return entry.server == server; });
            m_ctx.emit<McpChange>();
        });
        m_entries.insert(std::ranges::upper_bound(m_entries, added.rank(), {}, &Entry::rank), added);
        m_ctx.emit<McpChange>();
        return effect;
    }

    Effect addCapabilities(const Context &ctx, Json capabilities) override
    {
        return m_capabilities.add(ctx, ctx.fiber().name(), std::move(capabilities));
    }

    Json capabilities() const override
    {
        Json all = Json::object();
        for (const auto &part : m_capabilities.list())
            all.update(part->value, true);
        return all;
    }

private:
    struct Entry
    {
        const std::string &folder() const { return server->config().options.folder; }
        /// Of one name, the nearest sorts last.
        std::tuple<std::string_view, size_t, std::string_view> rank() const
        {
            return {server->name(), Scope::chainTo(owner.scope().get()).size(), folder()};
        }

        McpServerPtr server;
        Context owner;
    };

    void loadHelpers(const api::McpServerConfig &server)
    {
        if (!m_tools) {
            m_tools = m_ctx.mount(shippedPlugin("mcp-tools"), m_config.tools);
            // The first server may come with the very turn that needs it.
            m_ctx.on<SystemPromptAssemble>(
                [this](AgentPtr, Next<PromptSections> next, Stop stop) -> Task<PromptSections> {
                    co_await m_tools->settled(std::move(stop));
                    co_return co_await next();
                });
        }
        if (!m_auth && !server.url.empty() && !m_ctx.find<McpAuth>() && isShippedPlugin("mcp-oauth"))
            m_auth = m_ctx.mount(shippedPlugin("mcp-oauth"));
    }

    Context m_ctx;
    Config m_config;
    std::list<Entry> m_entries;
    Registry<Json> m_capabilities{"MCP capabilities"};
    FiberPtr m_tools;
    FiberPtr m_auth;
};

void apply(Context ctx, Config config)
{
    if (!config.tools.is_null())
        shippedPlugin("mcp-tools").validate(config.tools);
    ctx.provide<Mcp>(ctx.make<ServerList>(ctx, std::move(config)));
}

GRAFT_PLUGIN("mcp", apply)

} // namespace
} // namespace graft
