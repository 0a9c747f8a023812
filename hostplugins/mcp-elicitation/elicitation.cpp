#include "host/elicitation.h"

#include "host/elicit.h"
#include "host/mcp.h"
#include "host/waiting.h"
#include "remote/remote.h"

// Holds the servers' questions until a window answers, so one may attach, or attach again, at any time.
namespace graft {
namespace {

constexpr size_t maxOpenPerServer = 10;

class Elicitations
{
public:
    explicit Elicitations(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Task<std::optional<Json>> ask(bool isAgent, std::string asker, Json params, AgentPtr caller, Stop stop)
    {
        Open asked;
        try {
            asked.request = elicitation::requestOf(asker, params);
            asked.request.isFromAgent = isAgent;
            if (std::ranges::count(list(), asker, &api::Elicitation::server) >= int(maxOpenPerServer))
                throw Error("%1 requests are open already", maxOpenPerServer);
        } catch (const Error &error) {
            throw RpcError(RpcError::InvalidParams, error);
        }
        for (AgentPtr agent = caller; agent; agent = agent->parent()) {
            asked.request.sessionIds.push_back(agent->id());
            m_ctx.emit<WaitingBegan>(agent->session().info(), fill("%1: %2", asker, asked.request.message));
        }
        const auto place = m_open.insert(m_open.end(), asked);
        const auto close = qScopeGuard([&] {
            m_open.erase(place);
            m_changed.notifyAll();
            for (const std::string &id : asked.request.sessionIds)
                m_ctx.emit<WaitingEnded>(id);
        });
        m_changed.notifyAll();
        co_return std::make_optional(co_await asked.result.wait(stop));
    }

    void answer(const api::ElicitationAnswer &answer) const
    {
        const auto open =
            std::ranges::find_if(m_open, [&](const Open &one) { return one.request.id == answer.id; });
        if (open == m_open.end() || open->result.isSettled())
            throw Error(Tr::tr("The server no longer waits for this answer."));
        open->result.resolve(elicitation::resultOf(open->request, answer));
    }

    void cancelFor(const AgentPtr &agent) const
    {
        for (const Open &open : m_open) {
            if (std::ranges::count(open.request.sessionIds, agent->id()) > 0)
                open.result.resolve({{"action", "cancel"}});
        }
    }

    std::vector<api::Elicitation> list() const
    {
        std::vector<api::Elicitation> requests;
        std::ranges::transform(m_open, std::back_inserter(requests), &Open::request);
        return requests;
    }
    const Condition &changed() const { return m_changed; }

private:
    struct Open
    {
        api::Elicitation request;
        Promise<Json> result;
    };

    Context m_ctx;
    std::list<Open> m_open;
    Condition m_changed;
};

void apply(Context ctx, Mcp &mcp, Remote &remote)
{
    auto &elicitations = ctx.make<Elicitations>(ctx);
    mcp.addCapabilities(ctx, {{"elicitation", {{"form", Json::object()}, {"url", Json::object()}}}});
    ctx.on<Elicit>(std::bind_front(&Elicitations::ask, &elicitations, true));
    ctx.on<McpElicit>([&](const McpServerPtr &server, Json params, const McpCaller &caller, Stop stop) {
        return elicitations.ask(false, server->name(), std::move(params), caller.agent, std::move(stop));
    });
    ctx.on<AgentCancelled>(std::bind_front(&Elicitations::cancelFor, &elicitations));
    remote.serveValue<api::WatchElicitations>(ctx, elicitations.changed(),
                                              [&] { return elicitations.list(); });
    remote.handle<api::AnswerElicitation>(ctx, std::bind_front(&Elicitations::answer, &elicitations));
}

GRAFT_PLUGIN("mcp-elicitation", apply)

} // namespace
} // namespace graft
