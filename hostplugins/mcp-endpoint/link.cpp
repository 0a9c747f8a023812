#include "link.h"

#include "mcp/protocol.h"
#include "mcp/serving.h"

#include <QScopedValueRollback>

namespace graft {
namespace {

constexpr size_t maxSubscriptions = 1024;
constexpr size_t maxBatchSize = 1000;

Json serverCapabilities()
{
    return {{"tools", {{"listChanged", true}}},
            {"prompts", {{"listChanged", true}}},
            {"resources", {{"listChanged", true}, {"subscribe", true}}},
            {"completions", Json::object()},
            {"logging", Json::object()}};
}

Json parseOrNull(const std::string &frame)
{
    try {
        return parseJson(frame);
    } catch (const Error &) {
        return {};
    }
}

} // namespace

CallerLink::CallerLink(Offers &offers, Calls &calls, ScopePtr scope, McpSend send)
    : m_offers(offers)
    , m_calls(calls)
    , m_scope(std::move(scope))
    , m_send(std::move(send))
    , m_peer(std::bind_front(&CallerLink::route, this),
             {.request =
                  [this](std::string method, Json params, const Peer::SendItem &, Stop stop) {
                      return serve(std::move(method), std::move(params), std::move(stop));
                  },
              .cancelMethod = mcp::cancelMethod})
{}

Task<> CallerLink::run(Stop caller, Stop endpoint)
{
    const LinkedStop either(caller, endpoint);
    const std::stop_callback mute(either.stop(), [this] { m_send = [](const Json &) {}; });
    co_await m_peer.run(either.stop());
}

Task<> CallerLink::receive(std::string frame, McpSend send)
{
    Json whole = parseOrNull(frame);
    if (m_legacy && whole.is_array() && !whole.empty() && whole.size() <= maxBatchSize)
        return receiveBatch(std::move(whole), std::move(send));
    return receiveOne(std::move(frame), mcp::at(whole, {"id"}), std::move(send));
}

Task<> CallerLink::receiveBatch(Json messages, McpSend send)
{
    const auto replies = std::make_shared<Json>();
    const McpSend gather = [replies, send](const Json &message) {
        if (message.contains("method"))
            send(message);
        else
            replies->push_back(message);
    };
    std::vector<Task<>> parts;
    for (const Json &message : messages)
        parts.push_back(receiveOne(dumpJson(message), mcp::at(message, {"id"}), gather));
    co_await allSettled(std::move(parts));
    if (!replies->empty())
        send(*replies);
}

Task<> CallerLink::receiveOne(std::string frame, Json id, McpSend send)
{
    const auto incoming = std::make_shared<Incoming>(std::move(id), std::move(send));
    {
        const QScopedValueRollback current(m_current, incoming);
        m_peer.receive(frame);
    }
    if (!incoming->isRequest)
        co_return;
    // The peer has replied by the time that this resumes.
    co_await incoming->served.wait({});
    if (const auto open = m_open.find(incoming->id); open != m_open.end() && open->second == incoming)
        m_open.erase(open);
}

void CallerLink::route(const Json &message) const
{
    const auto open = message.contains("method") ? m_open.end() : m_open.find(mcp::at(message, {"id"}));
    (m_current ? m_current->send : open != m_open.end() ? open->second->send : m_send)(message);
}

Task<Json> CallerLink::serve(std::string method, Json params, Stop stop)
{
    const IncomingPtr incoming = m_open[m_current->id] = m_current;
    incoming->isRequest = true;
    const auto finish = qScopeGuard([&] { incoming->served.resolve(); });
    if (!mcp::isModernRequest(params) && (m_legacy || method == "initialize" || method == "ping"))
        co_return co_await serveLegacy(incoming, std::move(method), std::move(params), stop);
    co_return co_await serveModern(incoming, std::move(method), std::move(params), stop);
}

Task<Json> CallerLink::serveLegacy(IncomingPtr incoming, std::string method, Json params, Stop stop)
{
    if (method == "initialize")
        co_return initialize(params);
    if (method == "logging/setLevel") {
        if (!severityOf(mcp::textAt(params, {"level"})))
            throw RpcError(RpcError::InvalidParams, Error("there is no such level"));
        m_legacy->logLevel = mcp::textAt(params, {"level"});
    } else if (method == "resources/subscribe") {
        if (m_legacy->subscriptions.size() >= maxSubscriptions)
            throw Error("there are too many subscriptions");
        m_offers.find("resources/read", params, m_scope);
        m_legacy->subscriptions.insert(mcp::textAt(params, {"uri"}));
    } else if (method == "resources/unsubscribe") {
        m_legacy->subscriptions.erase(mcp::textAt(params, {"uri"}));
    } else if (method != "ping") {
        Leg leg{incoming->send, m_legacy->capabilities, {}, m_legacy->logLevel};
        leg.request = [this, incoming](std::string asked, Json question, Stop askStop) {
            const QScopedValueRollback current(m_current, incoming);
            return m_peer.request(std::move(asked), std::move(question), std::move(askStop));
        };
        co_return co_await serveEither(std::move(method), std::move(params), std::move(leg), stop);
    }
    co_return Json::object();
}

Json CallerLink::initialize(const Json &params)
{
    m_legacy = Legacy{mcp::at(params, {"capabilities"})};
    m_legacy->listening = m_offers.listen([this](const std::string &method, const std::string &uri) {
        if (uri.empty())
            m_send(mcp::notification(method, Json::object()));
        else if (m_legacy->subscriptions.contains(uri))
            m_send(mcp::notification(method, {{"uri", uri}}));
    });
    const std::string version = mcp::textAt(params, {"protocolVersion"});
    return {{"protocolVersion", mcp::isLegacyVersion(version) ? version : mcp::legacyVersions.front()},
            {"capabilities", serverCapabilities()},
            {"serverInfo", mcp::implementation()}};
}

Task<Json> CallerLink::serveModern(IncomingPtr incoming, std::string method, Json params, Stop stop)
{
    mcp::checkModernRequest(params);
    if (method == "subscriptions/listen")
        co_await listen(incoming, mcp::at(params, {"notifications"}), stop);
    Json result;
    if (method == "server/discover") {
        result = {{"supportedVersions", mcp::supportedVersions()}, {"capabilities", serverCapabilities()}};
    } else {
        Leg leg{incoming->send,
                mcp::at(params, {"_meta", mcp::clientCapabilitiesKey}),
                {},
                mcp::textAt(params, {"_meta", mcp::logLevelKey})};
        result = co_await serveEither(method, std::move(params), std::move(leg), stop);
    }
    const bool isComplete = result.emplace("resultType", "complete").second;
    if (isComplete
        && (method.ends_with("/list") || method == "resources/read" || method == "server/discover")) {
        result.emplace("ttlMs", 0);
        result.emplace("cacheScope", "private");
    }
    result["_meta"][mcp::serverInfoKey] = mcp::implementation();
    co_return result;
}

Task<Json> CallerLink::serveEither(std::string method, Json params, Leg leg, Stop stop)
{
    if (auto list = m_offers.list(method, m_scope))
        co_return std::move(*list);
    if (method == "completion/complete")
        co_return m_offers.complete(params, m_scope);
    auto match = m_offers.find(method, params, m_scope);
    if (!match)
        throw Unavailable("there is no method %1", method);
    leg.progressToken = mcp::at(params, {"_meta", "progressToken"});
    co_return co_await m_calls.serve(std::move(*match), std::move(params), std::move(leg), stop);
}

// Ends only by being stopped.
Task<> CallerLink::listen(IncomingPtr incoming, Json filter, Stop stop)
{
    Json agreed = Json::object();
    std::set<std::string> wanted;
    for (const std::string family : {"tools", "prompts", "resources"}) {
        if (mcp::at(filter, {family + "ListChanged"}) == true) {
            agreed[family + "ListChanged"] = true;
            wanted.insert(fill("notifications/%1/list_changed", family));
        }
    }
    const Json &uris = mcp::at(filter, {"resourceSubscriptions"});
    if (uris.is_array())
        agreed["resourceSubscriptions"] = uris;

    const auto tell = [&](const std::string &method, Json params) {
        params["_meta"][mcp::subscriptionKey] = incoming->id;
        incoming->send(mcp::notification(method, std::move(params)));
    };
    tell("notifications/subscriptions/acknowledged", {{"notifications", agreed}});
    const auto listening = m_offers.listen([&](const std::string &method, const std::string &uri) {
        if (wanted.contains(method))
            tell(method, Json::object());
        else if (!uri.empty() && std::count(uris.begin(), uris.end(), uri) > 0)
            tell(method, {{"uri", uri}});
    });
    co_await Promise<>().wait(stop);
}

} // namespace graft
