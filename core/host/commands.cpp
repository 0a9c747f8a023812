#include "host/commands.h"

#include "host/agentevents.h"
#include "host/phrases.h"

namespace graft {

std::optional<api::CommandRun> commandIn(const api::Message &message)
{
    const auto texts = api::blocksOf<api::TextBlock>(message.content);
    if (message.source.kind != "user" || texts.empty())
        return std::nullopt;
    std::string_view rest = texts.front()->text;
    const std::string word = takeWord(rest);
    if (word.size() < 2 || word.rfind('/') != 0)
        return std::nullopt;
    return api::CommandRun{message.id, word.substr(1), std::string(rest)};
}

Task<ScopePtr> scopeOf(Context ctx, api::Whereabouts place, Stop stop)
{
    if (!place.sessionId)
        co_return ScopePtr();
    if (const auto scope = co_await ctx.serial<AgentScope>(place, std::move(stop)))
        co_return *scope;
    for (const AgentPtr &agent : ctx.get<Agents>().list()) {
        if (agent->id() == place.sessionId)
            co_return agent->scope();
    }
    co_return ScopePtr();
}

} // namespace graft
