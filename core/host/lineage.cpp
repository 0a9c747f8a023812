#include "host/lineage.h"

#include "api/rewind.h"
#include "api/turns.h"

namespace graft {

AgentPtr rootOf(AgentPtr agent)
{
    while (AgentPtr parent = agent->parent())
        agent = std::move(parent);
    return agent;
}

std::string nameOfSubagent(const Agent &agent)
{
    return fill(Tr::tr("sub-agent “%1”"), agent.session().info().title);
}

std::string callIdAtRoot(const Agent &agent, const std::string &callId)
{
    return agent.parent() ? fill("%1/%2", agent.id(), callId) : callId;
}

Aside::Aside(const Context &ctx, AgentPtr asker, std::string_view type, Json request)
    : m_ctx(ctx.within(asker->scope()))
    , m_asker(std::move(asker))
    , m_repeating(
          ctx.on<SessionAppended>([root = &rootOf(m_asker)->session(), type, request = std::move(request)](
                                      Session *session, const api::SessionEvent &event) {
              if (session == root
                  && (event.type == api::TurnStart::type || event.type == api::SessionRewound::type))
                  root->appendEvent(std::string(type), request);
          }))
{
    m_ctx.emit<AgentWaiting>(m_asker, true);
}

Aside::~Aside()
{
    m_repeating.dispose();
    m_ctx.emit<AgentWaiting>(m_asker, false);
}

} // namespace graft
