#include "connection.h"

#include "exchange.h"
#include "mcp/protocol.h"

#include <QUrl>

namespace graft::mcp {
namespace {

constexpr size_t maxInstructionBytes = 64 << 10;

bool offersModern(const Json &versions)
{
    return versions.is_array()
           && std::find(versions.begin(), versions.end(), modernVersion) != versions.end();
}

} // namespace

Connection::Connection(Surroundings around, OnNotification onNotification)
    : m_around(std::move(around))
    , m_onNotification(std::move(onNotification))
    , m_peer([this](const Json &message) { m_link->send(message); },
             {.request = std::bind_front(&Connection::serve, this),
              .notification = std::bind_front(&Connection::receive, this),
              .noise = std::bind_front(&ServerLog::writeLine, m_around.log),
              .cancelMethod = cancelMethod})
{}

Task<> Connection::open(Stop stop)
{
    if (m_around.server->config().url.empty())
        m_link = co_await openStdioLink(m_around, &m_peer, std::move(stop));
    else
        m_link = openHttpLink(m_around, &m_peer);
}

Task<> Connection::run(Stop stop)
{
    std::stop_source serving;
    std::vector<Task<>> peer;
    peer.push_back(m_peer.run(serving.get_token()));
    try {
        co_await m_link->run(std::move(stop));
    } catch (...) {
        m_failure = std::current_exception();
    }
    serving.request_stop();
    co_await allSettled(std::move(peer));
    std::rethrow_exception(m_failure);
}

bool Connection::isModern() const
{
    return m_introduction.version == modernVersion;
}

// A server that is slow to answer the probe gets `initialize` as well. If it takes that, it is bound to it.
Task<> Connection::greet(bool probes)
{
    if (!probes)
        co_return co_await initialize();
    std::stop_source probing;
    std::stop_source waiting;
    bool isModern = false;
    const auto probe = [](Connection *self, Stop stop, std::stop_source *done, bool *outcome) -> Task<> {
        const auto wake = qScopeGuard([done] { done->request_stop(); });
        *outcome = co_await self->discover(std::move(stop));
    };
    std::vector<Task<>> pending;
    pending.push_back(probe(this, probing.get_token(), &waiting, &isModern));
    std::vector<Task<>> patience;
    patience.push_back(m_link->untilProbeIsOverdue(waiting.get_token()));
    co_await allSettled(std::move(patience));

    if (waiting.stop_requested()) {
        co_await pending.front();
        if (!isModern)
            co_await initialize();
        co_return;
    }
    std::exception_ptr refusal;
    try {
        co_await initialize();
        probing.request_stop();
    } catch (...) {
        refusal = std::current_exception();
    }
    const Timeout limit(Milliseconds(5000), {});
    const std::stop_callback giveUp(limit.stop(), [&] { probing.request_stop(); });
    co_await allSettled(std::move(pending));
    if (refusal && !isModern)
        std::rethrow_exception(refusal);
}

Task<bool> Connection::discover(Stop stop)
{
    for (bool mayRepeat = true;; mayRepeat = false) {
        try {
            const Json result = co_await ask("server/discover", {{"_meta", modernMeta()}}, stop);
            if (!offersModern(at(result, {"supportedVersions"})) || !m_link->legacyVersion.empty())
                co_return false;
            introduce(std::string(modernVersion), result);
            co_return true;
        } catch (const McpSignInNeeded &) {
            throw;
        } catch (const RpcError &error) {
            if (!mayRepeat || error.code != UnsupportedVersion
                || !offersModern(at(error.data, {"supported"})))
                co_return false;
        } catch (const Error &) {
            if (hasEnded())
                throw;
            co_return false;
        }
    }
}

Task<> Connection::initialize()
{
    const Json result = co_await ask("initialize",
                                     {{"protocolVersion", legacyVersions.front()},
                                      {"capabilities", ownCapabilities(false)},
                                      {"clientInfo", implementation()}},
                                     {});
    const std::string version = textAt(result, {"protocolVersion"});
    if (!isLegacyVersion(version))
        throw Error(Tr::tr("It speaks the version \"%1\" of MCP, which Graft does not."),
                    firstBytes(version, 40));
    m_link->legacyVersion = version;
    introduce(version, result);
    m_peer.notify("notifications/initialized", {});
}

void Connection::introduce(std::string version, const Json &result)
{
    const Json &capabilities = at(result, {"capabilities"});
    m_introduction = {std::move(version), capabilities.is_object() ? capabilities : Json::object(),
                      std::string(firstBytes(textAt(result, {"instructions"}), maxInstructionBytes))};
}

Json Connection::ownCapabilities(bool isForModern) const
{
    Json capabilities = m_around.ctx.get<Mcp>().capabilities();
    capabilities["roots"] = Json::object();
    if (isForModern)
        capabilities["extensions"][tasksExtension] = Json::object();
    return capabilities;
}

Json Connection::modernMeta() const
{
    Json meta{{versionKey, modernVersion},
              {clientCapabilitiesKey, ownCapabilities(true)},
              {clientInfoKey, implementation()}};
    if (m_introduction.capabilities.contains("logging"))
        meta[logLevelKey] = "info";
    return meta;
}

Task<Json> Connection::send(std::string method, Json params, Stop stop)
{
    if (isModern())
        params["_meta"].update(modernMeta());
    // Its streams cannot be resumed, so a request that broke off is made anew. A tool might then act twice.
    if (isModern() && method != "tools/call" && method != "subscriptions/listen") {
        try {
            co_return co_await ask(method, params, stop);
        } catch (const StreamBroken &error) {
            m_around.log->writeLine(fill("%1: %2", method, error.what()));
        }
    }
    co_return co_await ask(std::move(method), std::move(params), std::move(stop));
}

Task<Json> Connection::ask(std::string method, Json params, Stop stop)
{
    try {
        Json result = co_await m_peer.request(std::move(method), std::move(params), std::move(stop));
        if (!result.is_object())
            throw Error(Tr::tr("Its answer is not a JSON object."));
        co_return result;
    } catch (const Unavailable &) {
        if (m_failure)
            std::rethrow_exception(m_failure);
        throw;
    }
}

Task<Json> Connection::serve(std::string method, Json params, Peer::SendItem, Stop stop)
{
    if (method == "ping")
        co_return Json::object();
    const Exchange *cause = causeOf(params);
    const LinkedStop either(stop, cause && method != "roots/list" ? cause->stop() : Stop());
    ++m_openQuestions;
    const auto resume = qScopeGuard([this] {
        --m_openQuestions;
        for (const auto &[token, exchange] : m_exchanges)
            exchange->noteLife();
    });
    co_return co_await answer(std::move(method), std::move(params), cause ? cause->caller() : McpCaller(),
                              either.stop());
}

// Over stdio a server does not say which call a question is for. It is plain if one session alone is calling.
Exchange *Connection::causeOf(const Json &params) const
{
    if (const auto found = m_exchanges.find(m_link->deliveringFor); found != m_exchanges.end())
        return found->second;
    const std::string task = textAt(params, {"_meta", "io.modelcontextprotocol/related-task", "taskId"});
    Exchange *latest = nullptr;
    bool isPlain = true;
    for (const auto &[token, exchange] : m_exchanges) {
        if (!task.empty() && exchange->taskId() == task)
            return exchange;
        if (!exchange->caller().agent)
            continue;
        isPlain &= !latest || latest->caller().agent == exchange->caller().agent;
        latest = exchange;
    }
    return isPlain ? latest : nullptr;
}

Task<Json> Connection::answer(std::string method, Json params, McpCaller caller, Stop stop) const
{
    if (method == "roots/list") {
        Path folder = m_around.server->config().options.folder;
        // A server with a handshake keeps its roots for all sessions, so it gets none of any one.
        if (folder.empty() && caller.agent && isModern())
            folder = caller.agent->cwd();
        Json roots = Json::array();
        if (!folder.empty())
            roots.push_back({{"uri", QUrl::fromLocalFile(qs(folder.native())).toEncoded().toStdString()},
                             {"name", folder.filename().string()}});
        co_return Json{{"roots", std::move(roots)}};
    }
    if (method != "elicitation/create")
        throw Unavailable("Graft does not offer %1", firstBytes(method, 100));
    const Context ctx = caller.agent ? m_around.ctx.within(caller.agent->scope()) : m_around.ctx;
    const auto given = co_await ctx.serial<McpElicit>(m_around.server, std::move(params), caller, stop);
    co_return given.value_or(Json{{"action", "decline"}});
}

void Connection::receive(const std::string &method, const Json &params)
{
    if (method == "notifications/progress") {
        if (const auto found = m_exchanges.find(at(params, {"progressToken"})); found != m_exchanges.end())
            found->second->noteProgress(params);
    } else if (method == "notifications/message") {
        const Json &data = at(params, {"data"});
        m_around.log->writeLine(fill("%1: %2", textAt(params, {"level"}),
                                     data.is_string() ? data.get<std::string>() : dumpJson(data)));
    } else if (method == cancelMethod) {
        // This is how a server without a handshake ends a subscription.
        if (isModern())
            m_peer.fail(at(params, {"requestId"}),
                        std::make_exception_ptr(Error(Tr::tr("The server has cancelled it."))));
    } else {
        m_onNotification(method, params);
    }
}

} // namespace graft::mcp
