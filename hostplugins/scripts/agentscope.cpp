#include "agentscope.h"

#include "host/scriptservice.h"

namespace graft {

ScriptRegistration acceptForAgent(Runtime &runtime, const std::string &agentId, const std::string &kind,
                                  const ScriptObject &object, const Json &params)
{
    // There it could take the place of any tool.
    requireGrants(*object.script, {.agents = true}, "agent.ctx");
    const auto placed = std::make_shared<std::vector<Effect>>();
    const auto remove = [placed] { std::ranges::for_each(std::exchange(*placed, {}), &Effect::dispose); };
    const auto place = [=, &runtime](const AgentPtr &agent) {
        const auto acceptor = runtime.acceptors.find(kind);
        if (acceptor && agent->id() == agentId)
            *placed =
                acceptor->value({object.script, object.handle, object.ctx.within(agent->scope())}, params)
                    .effects;
    };
    std::ranges::for_each(runtime.ctx.get<Agents>().list(), place);
    const auto release = [=](const AgentPtr &agent) {
        if (agent->id() == agentId)
            remove();
    };
    return {{object.ctx.on<AgentCreated>(place, {.global = true}),
             object.ctx.on<AgentDisposed>(release, {.global = true}), object.ctx.defer(kind, remove)}};
}

} // namespace graft
