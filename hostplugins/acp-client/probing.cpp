#include "probing.h"

#include "agentsession.h"

namespace graft::external {
namespace {

// Each takes a request, and some agents list hundreds. The rest are read when they are first used.
constexpr size_t maxProbedModels = 64;

Task<Json> answerFor(AcpOwner owner, std::string method, Json params, Stop stop)
{
    if (method != "elicitation/create")
        throw RpcError(RpcError::MethodNotFound, Error("%1 needs a conversation", method));
    if (!owner.elicit)
        co_return Json{{"action", "decline"}};
    co_return co_await owner.elicit(std::move(params), std::move(stop));
}

class Probe final : public AcpConnection
{
public:
    Probe(Context ctx, Catalog &catalog, LinkPtr link, const AcpOwner &owner)
        : m_ctx(std::move(ctx))
        , m_catalog(catalog)
        , m_link(std::move(link))
        , m_discovery(m_link->discovery())
    {
        m_link->listener.notification = [this, notified = owner.notified](const std::string &method,
                                                                          const Json &params) {
            if (const auto update = updateIn(*m_link, method, params); update && m_session)
                m_session->read(*update);
            else if (!update && notified)
                notified(method, params);
        };
    }

    const api::AcpDiscovery &discovery() const override { return m_discovery; }

    Task<api::AcpDiscovery> probe(Stop stop) override
    {
        if (!m_ctx.isLive())
            throw Cancelled();
        const Work work(m_ctx, "discovery", stop);
        const auto session = m_session = std::make_shared<AgentSession>(m_link);
        co_await session->open({}, {}, work.stop());
        api::AcpDiscovery found = session->describe();
        for (api::AcpModel &model :
             std::span(found.models).first(std::min(found.models.size(), maxProbedModels))) {
            if (model.id != found.defaultModel && co_await tryModel(session, model.id, work.stop())) {
                api::AcpModel present = session->presentModel();
                model.reasoning = std::move(present.reasoning);
                model.options = std::move(present.options);
            }
        }
        // An agent may remember the last choice.
        co_await tryModel(session, found.defaultModel, work.stop());
        found.commands = session->commands();
        co_await session->close(work.stop());
        co_await m_catalog.store(m_link->config(), m_discovery = found, work.stop());
        co_return found;
    }

    Task<> authenticate(std::string methodId, Stop stop) override
    {
        co_await m_link->call(acp::loginMethod(m_link->version()), {{"methodId", methodId}}, stop);
    }

    Task<> logout(Stop stop) override
    {
        co_await m_link->ask(acp::logoutMethod(m_link->version()), Json::object(), stop);
    }

    Task<> close() override { return m_link->close(); }

private:
    Task<bool> tryModel(std::shared_ptr<AgentSession> session, std::string model, Stop stop) const
    {
        try {
            co_await session->chooseModel(model, stop);
            co_return true;
        } catch (const Error &) {
            if (!m_link->isOpen())
                throw;
        }
        co_return false;
    }

    Context m_ctx;
    Catalog &m_catalog;
    LinkPtr m_link;
    api::AcpDiscovery m_discovery;
    std::shared_ptr<AgentSession> m_session;
};

} // namespace

Task<AcpConnectionPtr> openConnection(Context ctx, Catalog *catalog, api::AcpAgentConfig config,
                                      Milliseconds patience, AcpOwner owner, Stop stop)
{
    const Placement placement = co_await Placement::alone(ctx, std::move(config));
    LinkPtr link = co_await Link::open(
        ctx, placement, patience, {std::bind_front(answerFor, owner), owner.notified, owner.output}, stop);
    co_return AcpConnectionPtr(std::make_shared<Probe>(ctx, *catalog, std::move(link), owner));
}

} // namespace graft::external
