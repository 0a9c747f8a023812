#include "server.h"

#include "exchange.h"
#include "host/http.h"
#include "host/secrets.h"
#include "mcp/protocol.h"
#include "toollist.h"

#include <QRegularExpression>

namespace graft::mcp {
namespace {

using enum api::McpState;

constexpr Milliseconds listPatience(1000);

struct NeverGreeted : Error
{
    using Error::Error;
};

// A reason may quote the server, and is shown on a terminal.
std::string asPlainLine(std::string_view text)
{
    static const QRegularExpression codes(R"(\x1b\[[0-9;?]*[A-Za-z]|\p{Cc})");
    return qs(firstBytes(text, 1000)).replace(codes, " ").simplified().toStdString();
}

// A list that is slow or fails holds nothing up for long.
Task<> brieflyAwait(std::shared_ptr<Lists> lists, std::vector<std::string> methods, Stop stop)
{
    const Timeout patience(listPatience, stop);
    std::vector<Task<>> waits;
    for (const std::string &method : methods)
        waits.push_back(lists->untilFresh(method, patience.stop()));
    co_await allSettled(std::move(waits));
}

Task<> endingWith(Task<> task, LinkedStop *life, std::exception_ptr *firstFailure)
{
    try {
        co_await task;
    } catch (...) {
        if (!*firstFailure)
            *firstFailure = std::current_exception();
    }
    life->cancel();
}

template<class Kind>
bool isKind(const std::exception &error)
{
    return dynamic_cast<const Kind *>(&error) != nullptr;
}

} // namespace

Server::Server(Context ctx, api::McpServerConfig config)
    : m_ctx(std::move(ctx))
    , m_config(std::move(config))
    , m_state(m_config.options.enabled ? Starting : Off)
{}

Task<> Server::supervise(Stop stop)
{
    while (true) {
        m_restart = {};
        const LinkedStop either(stop, m_restart.get_token());
        try {
            co_await keepConnected(either.stop());
            co_await Promise<>().wait(either.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
    }
}

void Server::reconnect()
{
    if (state() == Off)
        return;
    m_restart.request_stop();
    m_connection.reset();
    m_setAside.clear();
    m_probes = true;
    setState(Starting);
}

// A server that has never worked is tried again only if it could not be reached: the rest will not mend.
Task<> Server::keepConnected(Stop stop)
{
    const api::McpReconnect policy = m_config.reconnect;
    bool hasWorked = false;
    for (int failures = 0;; ++failures) {
        try {
            co_await connect(stop);
        } catch (const Cancelled &) {
            throwIfStopped(stop);
            co_return giveUp(Failed, fill(Tr::tr("A plugin that it needs was unloaded.")));
        } catch (const std::exception &error) {
            throwIfStopped(stop);
            hasWorked |= m_connectedFor.isValid();
            if (m_connectedFor.isValid() && m_connectedFor.hasExpired(policy.maxDelayMs))
                failures = 0;
            const bool needsSignIn = isKind<McpSignInNeeded>(error);
            const bool isLast = needsSignIn || !policy.enabled || failures >= policy.maxAttempts
                                || (!hasWorked && !isKind<NetworkError>(error));
            if (isLast || !hasWorked)
                giveUp(needsSignIn ? NeedsSignIn : Failed, error.what());
            else
                setState(Starting, error.what());
            if (isLast)
                co_return;
        }
        const double delay = std::min(std::ldexp(policy.initialDelayMs, failures), double(policy.maxDelayMs));
        co_await sleep(Milliseconds(int(delay)), stop);
    }
}

// Some servers exit or hang on any request before `initialize`.
Task<> Server::connect(Stop stop)
{
    m_connectedFor.invalidate();
    if (m_probes) {
        try {
            co_await liveOnce(true, stop);
        } catch (const ServerExited &) {
            if (m_connectedFor.isValid())
                throw;
        } catch (const NeverGreeted &error) {
            m_log.writeLine(error.what());
        }
    }
    const auto remember = qScopeGuard([&] { m_probes = !m_connectedFor.isValid() || stop.stop_requested(); });
    co_await liveOnce(false, stop);
}

// Ends by throwing why the connection is over.
Task<> Server::liveOnce(bool probes, Stop stop)
{
    LinkedStop life(stop);
    const Timeout startLimit(Milliseconds(m_config.options.startTimeoutMs), {});
    const std::stop_callback enforce(startLimit.stop(), [&] {
        if (!m_connectedFor.isValid())
            life.cancel();
    });
    const auto connection = std::make_shared<Connection>(Surroundings{m_ctx, shared_from_this(), &m_log},
                                                         std::bind_front(&Server::noteNotification, this));
    // Whichever half ends first ends the other, and gives the reason.
    std::exception_ptr failure;
    const auto half = [&](Task<> task) { return endingWith(std::move(task), &life, &failure); };
    try {
        co_await connection->open(life.stop());
        Task<> link = half(connection->run(life.stop()));
        co_await half(talk(connection, probes, life.stop()));
        co_await link;
    } catch (...) {
        failure = std::current_exception();
    }
    throwIfStopped(stop);
    if (startLimit.hasExpired() && probes && connection->introduction().version.empty())
        throw NeverGreeted(Tr::tr("It did not answer, and is tried again without server/discover."));
    if (startLimit.hasExpired() && !m_connectedFor.isValid())
        throw Error(Tr::tr("It was not ready within %1 ms, its startTimeoutMs."),
                    m_config.options.startTimeoutMs);
    std::rethrow_exception(failure);
}

Task<> Server::talk(ConnectionPtr connection, bool probes, Stop stop)
{
    co_await connection->greet(probes);
    const auto lists = m_lists =
        std::make_shared<Lists>(connection, std::bind_front(&Server::noteList, this));
    LinkedStop listing(stop);
    Task<> upkeep = lists->run(listing.stop());
    std::exception_ptr failure;
    try {
        co_await lists->untilFresh(toolList, stop);
        co_await brieflyAwait(lists, {promptList, resourceList, templateList}, stop);
        throwIfStopped(stop);
        m_connection = connection;
        m_introduction = connection->introduction();
        m_connectedFor.start();
        noteList(toolList);
        setState(Connected);
        co_await Promise<>().wait(stop);
    } catch (...) {
        failure = std::current_exception();
    }
    m_connection.reset();
    m_lists.reset();
    listing.cancel();
    co_await upkeep;
    std::rethrow_exception(failure);
}

void Server::noteNotification(const std::string &method, const Json &params)
{
    if (m_lists)
        m_lists->noteNotification(method, params);
    m_ctx.emit<McpNotification>(shared_from_this(), method, params);
}

void Server::noteList(const std::string &method)
{
    if (!m_connection)
        return;
    const auto isForPeople = [](const Json &item) { return !textAt(item, {"uri"}).starts_with("ui://"); };
    m_resourceCount = int(std::ranges::count_if(m_lists->items(resourceList), isForPeople)
                          + std::ssize(m_lists->items(templateList)));
    m_promptCount = int(m_lists->items(promptList).size());
    if (method == toolList) {
        m_definitions = m_lists->items(toolList);
        publishTools();
    } else {
        m_ctx.emit<McpChange>();
    }
}

void Server::publishTools()
{
    std::vector<McpTool> tools =
        readTools(m_config, m_definitions, !m_config.url.empty() && m_introduction.version == modernVersion);
    for (McpTool &tool : tools) {
        if (const auto found = m_setAside.find(tool.name);
            found != m_setAside.end() && found->second.first == tool.definition)
            tool.problem = found->second.second;
    }
    m_tools = std::make_shared<const std::vector<McpTool>>(std::move(tools));
    m_ctx.emit<McpChange>();
}

void Server::giveUp(api::McpState state, const std::string &reason)
{
    m_introduction = {};
    m_definitions.clear();
    m_tools = std::make_shared<const std::vector<McpTool>>();
    m_resourceCount = m_promptCount = 0;
    setState(state, reason);
    if (!std::exchange(m_hasWarned, true) && !m_config.failOnStartupError)
        logWarning(fill(Tr::tr("the MCP server %1 is not available: %2"), asPlainLine(name()), m_reason));
}

void Server::setState(api::McpState state, const std::string &reason)
{
    m_state = state;
    m_reason = asPlainLine(withoutSecrets(m_ctx, reason));
    if (state == Connected)
        m_log.writeLine(fill(Tr::tr("Connected with MCP %1."), m_introduction.version));
    else if (!m_reason.empty())
        m_log.writeLine(m_reason);
    m_stateChanged.notifyAll();
    m_ctx.emit<McpChange>();
}

bool Server::adopt(const api::McpServerConfig &config)
{
    api::McpServerConfig adopted = m_config;
    adopted.options.disabledTools = config.options.disabledTools;
    if (adopted != config)
        return false;
    m_config.options.disabledTools = config.options.disabledTools;
    publishTools();
    return true;
}

api::McpServerStatus Server::status() const
{
    return {.name = name(),
            .folder = m_config.options.folder,
            .origin = m_config.options.origin,
            .transport = m_config.url.empty() ? api::McpTransport::Stdio : api::McpTransport::StreamableHttp,
            .state = state(),
            .reason = m_reason,
            .protocolVersion = m_introduction.version,
            .tools = {m_tools->begin(), m_tools->end()},
            .resourceCount = m_resourceCount,
            .promptCount = m_promptCount};
}

std::string Server::aliasOf(std::string_view tool) const
{
    return toolAlias(name(), tool);
}

void Server::setAside(const std::string &tool, std::string problem)
{
    const auto found = std::ranges::find(*m_tools, tool, &McpTool::name);
    if (found == m_tools->end() || !m_ctx.isLive())
        return;
    m_setAside[tool] = {found->definition, asPlainLine(problem)};
    publishTools();
}

Task<> Server::untilConnected(Stop stop) const
{
    const Timeout limit(2 * (Milliseconds(m_config.options.startTimeoutMs) + listPatience), stop);
    try {
        // Between the end of a connection and the news of it, the state is still Connected.
        while (m_state == Starting || (m_state == Connected && (!m_connection || m_connection->hasEnded())))
            co_await m_stateChanged.wait(limit.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    if (m_state == NeedsSignIn && !m_connection)
        throw McpSignInNeeded(Tr::tr("The MCP server %1 needs a sign-in."), name());
    if (!m_connection)
        throw Error(Tr::tr("The MCP server %1 is not connected. %2"), name(), m_reason);
}

template<class Result>
Task<Result> Server::serve(std::function<Task<Result>(Stop)> job, Stop stop)
{
    if (state() == Off)
        throw Error(Tr::tr("The MCP server %1 is off."), name());
    const Work work(m_ctx, "MCP request", stop);
    for (bool mayRepeat = true;; mayRepeat = false) {
        ConnectionPtr used;
        try {
            if (!m_connection || m_connection->hasEnded())
                co_await untilConnected(work.stop());
            used = m_connection;
            co_return co_await job(work.stop());
        } catch (const SessionLost &) {
            if (!mayRepeat)
                throw;
            if (m_connection == used)
                m_connection.reset();
        } catch (const McpSignInNeeded &error) {
            if (used && m_connection == used)
                setState(NeedsSignIn, error.what());
            throw;
        } catch (const ServerExited &error) {
            throw Error(Tr::tr("The MCP server %1 stopped before it answered. %2"), name(),
                        asPlainLine(error.what()));
        } catch (const Cancelled &) {
            throwIfStopped(stop);
            throw Error(Tr::tr("The MCP server %1 was stopped before it answered."), name());
        }
    }
}

Task<Json> Server::request(std::string method, Json params, McpCaller caller, Stop stop)
{
    return serve<Json>(std::bind_front(&Server::call, shared_from_this(), std::move(method),
                                       std::move(params), std::move(caller)),
                       std::move(stop));
}

Task<Json> Server::call(std::string method, Json params, McpCaller caller, Stop stop)
{
    const ConnectionPtr connection = m_connection;
    const auto lists = m_lists;
    for (bool mayRepeat = true;; mayRepeat = false) {
        try {
            Exchange exchange(connection, caller, stop);
            Json result = co_await exchange.run(method, params);
            // The model's next step should see the tools that this call has added.
            co_await brieflyAwait(lists, {toolList}, stop);
            co_return result;
        } catch (const RpcError &error) {
            if (!mayRepeat || error.code != HeaderMismatch || !connection->isModern())
                throw;
        }
        lists->markStale(toolList);
        co_await lists->untilFresh(toolList, stop);
    }
}

Task<std::vector<Json>> Server::list(std::string method, Stop stop)
{
    return serve<std::vector<Json>>([self = shared_from_this(), method = std::move(method)](
                                        Stop inner) { return self->m_lists->get(method, std::move(inner)); },
                                    std::move(stop));
}

} // namespace graft::mcp
