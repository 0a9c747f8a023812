#include "host/commands.h"

#include "host/agentevents.h"
#include "host/workspace.h"
#include "remote/remote.h"

// The registry of slash commands. Agents run them, between turns.
namespace graft {
namespace {

Task<CommandResult> runAsWork(Context owner, Command command, AgentPtr agent, std::string args, Stop stop)
{
    if (!owner.isLive())
        throw Cancelled();
    const Work work(owner, "command " + command.info.name, stop);
    co_return co_await command.run(std::move(agent), std::move(args), work.stop());
}

Command ownedBy(const Context &owner, const Command &command)
{
    return {command.info, std::bind_front(runAsWork, owner, command)};
}

// NAME for PACKAGE:NAME, as people called it in the agent that it came from.
std::optional<Command> byShortName(const std::map<std::string, Command> &commands, const std::string &name)
{
    std::vector<std::string> fitting;
    for (const auto &[whole, command] : commands) {
        if (whole.ends_with(':' + name))
            fitting.push_back(whole);
    }
    if (fitting.size() < 2)
        return fitting.empty() ? std::nullopt : std::optional(commands.at(fitting.front()));
    const auto refuse = [name, fitting](const AgentPtr &, const std::string &,
                                        const Stop &) -> Task<CommandResult> {
        throw Error(Tr::tr("Several commands are named %1. Use the whole name: %2"), name,
                    '/' + join(fitting, ", /"));
    };
    return Command{{name}, refuse};
}

class CommandService final : public Commands
{
public:
    CommandService(Context ctx, Agents &agents)
        : m_ctx(std::move(ctx))
        , m_agents(agents)
    {}

    Effect add(const Context &ctx, Command command) override
    {
        const std::string name = command.info.name;
        if (const auto call = commandIn(api::userMessage("/" + name)); !call || call->name != name)
            throw Error(Tr::tr("\"%1\" cannot name a command: use one word without a slash"), name);
        return m_commands.add(ctx, name, std::move(command));
    }

    Effect addSource(const Context &ctx, std::string name, CommandSource source) override
    {
        return m_sources.add(ctx, std::move(name), std::move(source));
    }

    Task<std::optional<Command>> find(std::string name, AgentPtr agent, Stop stop) override
    {
        if (const auto entry = m_commands.find(name, agent->scope()))
            co_return ownedBy(entry->owner, entry->value);
        const auto commands = co_await gather(agent->cwd(), agent->scope(), stop);
        co_return commands.contains(name) ? commands.at(name) : byShortName(commands, name);
    }

    Task<std::vector<api::CommandInfo>> list(api::Whereabouts place, Stop stop)
    {
        const Path cwd = co_await offThread([&] { return resolveWorkspace(place.cwd); });
        const ScopePtr scope = co_await scopeOf(m_ctx, std::move(place), stop);
        std::vector<api::CommandInfo> infos;
        for (auto &[name, command] : co_await gather(cwd, scope, stop))
            infos.push_back(std::move(command.info));
        co_return infos;
    }

    Task<api::CommandDone> execute(api::RunCommandParams params, Stop stop)
    {
        const AgentPtr agent = co_await m_agents.open(params.sessionId, params.cwd, stop);
        const api::Message message = api::userMessage(params.line);
        const auto call = commandIn(message);
        co_await agent->context().parallel<AgentComposing>(agent, stop);
        if (!call || !co_await find(call->name, agent, stop))
            throw Error(Tr::tr("There is no command %1."), firstBytes(params.line, 80));

        const Promise<api::CommandDone> done;
        const Effect untilDone = m_ctx.on<SessionAppended>([=](Session *, const api::SessionEvent &event) {
            if (const auto result = event.as<api::CommandDone>(); result && result->commandId == message.id)
                done.resolve(*result);
        });
        const Effect untilIdle = m_ctx.on<AgentStatus>([=](const AgentPtr &changed) {
            if (changed == agent && !agent->isRunning())
                done.reject(std::make_exception_ptr(Error(Tr::tr(
                    "The command has not run: the turn before it was cut short, or it was taken back."))));
        });
        const auto forget = qScopeGuard([&] {
            untilDone.dispose();
            untilIdle.dispose();
        });
        agent->send(message);
        co_return co_await done.wait(stop);
    }

    Task<> inspect(AgentPtr agent, std::vector<Offer> *offers, Stop stop) const
    {
        const auto add = [&](const api::CommandInfo &info, const Context &owner) {
            offers->push_back({Offer::Kind::Command, info.name, info.description, {}, owner});
        };
        auto sources = m_sources.list(agent->scope());
        std::ranges::reverse(sources);
        for (const auto &source : sources) {
            if (!source->owner.isLive())
                continue;
            const Work work(source->owner, "listing commands", stop);
            for (const Command &command : co_await source->value(agent->cwd(), agent->scope(), work.stop()))
                add(command.info, source->owner);
        }
        for (const auto &entry : m_commands.listWithShadowed(agent->scope()))
            add(entry->value.info, entry->owner);
    }

private:
    Task<std::map<std::string, Command>> gather(Path cwd, ScopePtr scope, Stop stop) const
    {
        const Work gathering(m_ctx, "listing commands", stop);
        std::map<std::string, Command> commands;
        for (const auto &entry : m_commands.list(scope))
            commands.emplace(entry->name, ownedBy(entry->owner, entry->value));
        for (const auto &source : m_sources.list(scope)) {
            if (!source->owner.isLive())
                continue;
            const Work work(source->owner, "listing commands", gathering.stop());
            for (const Command &command : co_await source->value(cwd, scope, work.stop()))
                commands.emplace(command.info.name, ownedBy(source->owner, command));
        }
        co_return commands;
    }

    Context m_ctx;
    Agents &m_agents;
    Registry<Command> m_commands{"command"};
    Registry<CommandSource> m_sources{"source of commands"};
};

void apply(Context ctx, Agents &agents, Remote &remote)
{
    auto &commands = ctx.make<CommandService>(ctx, agents);
    ctx.provide<Commands>(commands);
    ctx.on<AgentInspect>(std::bind_front(&CommandService::inspect, &commands));
    remote.handle<api::ListCommands>(ctx, std::bind_front(&CommandService::list, &commands));
    remote.handle<api::RunCommand>(ctx, std::bind_front(&CommandService::execute, &commands));
}

GRAFT_PLUGIN("commands", apply)

} // namespace
} // namespace graft
