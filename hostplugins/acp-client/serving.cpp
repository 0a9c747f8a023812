#include "host/approval.h"
#include "host/elicit.h"
#include "host/lineage.h"
#include "permission.h"
#include "seat.h"

// How a Seat answers the agent's own requests.
namespace graft::external {

Task<Json> Seat::serve(std::string method, Json params, Stop stop)
{
    const SeatPtr alive = shared_from_this();
    const AgentPtr agent = m_agent.lock();
    if (!agent || !agent->context().isLive())
        throw Cancelled();
    const Work work(agent->context(), method, stop);
    if (method == "elicitation/create") {
        const auto result = co_await m_ctx.within(agent->scope())
                                .serial<Elicit>(m_link->config().name, params, agent, work.stop());
        co_return result.value_or(Json{{"action", "decline"}});
    }
    if (method.starts_with("terminal/") && method != "terminal/create")
        co_return co_await m_terminals.serve({}, method, params, work.stop());
    if (method == "session/request_permission")
        co_return co_await permit(agent, params, work.stop());
    if (method != "terminal/create" && method != "fs/read_text_file" && method != "fs/write_text_file")
        throw RpcError(RpcError::MethodNotFound, Error("%1 is not known", method));

    if (!m_scribe)
        throw Error("%1 is served only during a turn", method);
    const LinkedStop inTurn(work.stop(), m_exchangeOver.get_token());
    throwIfStopped(inTurn.stop());
    m_scribe->announce({});
    // Full access must not lead a confined agent out of its sandbox.
    const PolicyPtr given = m_ctx.get<SandboxPolicy>().policyOf(agent);
    const std::optional<Policy> &walls = m_link->placement().walls;
    const PolicyPtr limit = walls && !given->isConfined() ? std::make_shared<const Policy>(*walls) : nullptr;
    if (method == "terminal/create")
        co_return co_await m_terminals.serve(limit ? limit : given, method, params, inTurn.stop());
    if (method == "fs/read_text_file")
        co_return co_await readFileFor(m_ctx, agent, limit, params, inTurn.stop());
    co_return co_await write(agent, limit, params, inTurn.stop());
}

Task<Json> Seat::permit(AgentPtr agent, Json params, Stop stop)
{
    const acp::Version version = m_link->version();
    Permission permission{m_ctx, agent, m_link->config().name, m_link->placement().walls.has_value(),
                          acp::decode<acp::PermissionRequest>(params, version)};
    while (!m_scribe && m_isBusy) {
        wake();
        co_await m_changed.wait(stop);
    }
    acp::PermissionReply reply;
    try {
        const LinkedStop inTurn(stop, m_exchangeOver.get_token());
        if (m_scribe && !inTurn.stop().stop_requested()) {
            permission.request.toolCall = m_scribe->announce(permission.request.toolCall);
            reply = co_await permission.decide(inTurn.stop());
            std::ranges::move(permission.grantedWrites, std::back_inserter(m_grantedWrites));
        }
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    co_return acp::encode(reply, version);
}

// The user is not asked again about a write that they have just allowed the agent.
Task<Json> Seat::write(AgentPtr agent, PolicyPtr limit, Json params, Stop stop)
{
    std::optional<Effect> granted;
    if (!m_grantedWrites.empty())
        granted = m_ctx.get<Approval>().allow(m_ctx.within(rootOf(agent)->scope()),
                                              join(std::exchange(m_grantedWrites, {}), "\n"));
    const auto revoke = qScopeGuard([&] {
        if (granted)
            granted->dispose();
    });
    co_return co_await writeFileFor(m_ctx, agent, limit, params, stop);
}

} // namespace graft::external
