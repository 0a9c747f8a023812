#include "endpoint.h"
#include "eventstream.h"
#include "frames.h"
#include "mcp/protocol.h"
#include "paramheaders.h"

#include <QDeadlineTimer>

// Streamable HTTP: each message is a POST, whose response carries what the server says to it.
namespace graft::mcp {
namespace {

constexpr Milliseconds farewellLimit(500);
constexpr int maxFruitlessResumptions = 3;

bool isEventStream(const HttpResponse &response)
{
    return response.isSuccess()
           && qs(response.header("Content-Type").value_or(""))
                  .startsWith(u"text/event-stream", Qt::CaseInsensitive);
}

Json parseOrNull(std::string_view text)
{
    try {
        return parseJson(text);
    } catch (const Error &) {
        return {};
    }
}

class HttpLink final : public Link
{
public:
    HttpLink(Surroundings around, Peer &peer)
        : m_around(std::move(around))
        , m_peer(peer)
        , m_endpoint(m_around)
    {}

    void send(const Json &message) override
    {
        if (m_ended.stop_requested())
            return;
        if (at(message, {"method"}) == cancelMethod) {
            if (const auto found = m_requests.find(at(message, {"params", "requestId"}));
                found != m_requests.end())
                found->second->cancel();
            // Without a handshake, to close the stream is to cancel.
            if (legacyVersion.empty())
                return;
        }
        carry(message);
    }

    Task<> run(Stop stop) override
    {
        const std::stop_callback leave(stop, [this] { end(std::make_exception_ptr(Cancelled())); });
        while (!m_failure || m_carrying > 0)
            co_await m_changed.wait({});
        if (!m_session.empty() && stop.stop_requested()) {
            const Timeout limit(farewellLimit, {});
            try {
                co_await m_endpoint.send({.headers = sessionHeaders(), .method = "DELETE"}, limit.stop());
            } catch (const std::exception &error) {
                m_around.log->writeLine(fill(Tr::tr("The session was not closed: %1"), error.what()));
            }
        }
        std::rethrow_exception(m_failure);
    }

    Task<> untilProbeIsOverdue(Stop stop) override { return sleep(Milliseconds(3000), std::move(stop)); }

private:
    using Headers = std::map<std::string, std::string>;

    void end(std::exception_ptr failure)
    {
        if (!m_failure)
            m_failure = std::move(failure);
        m_ended.request_stop();
        m_changed.notifyAll();
    }

    // Never throws, and run() waits for it through m_carrying.
    Task<> carry(Json message)
    {
        const Json id = message.contains("method") ? at(message, {"id"}) : Json();
        LinkedStop own(m_ended.get_token());
        ++m_carrying;
        if (!id.is_null())
            m_requests[id] = &own;
        try {
            if (at(message, {"method"}) == "notifications/initialized")
                co_await beginSession(std::move(message), own.stop());
            else
                co_await post(std::move(message), id, own.stop());
        } catch (const std::exception &error) {
            if (!id.is_null() && !own.stop().stop_requested())
                m_peer.fail(id, std::current_exception());
            else if (!own.stop().stop_requested())
                m_around.log->writeLine(error.what());
        }
        m_requests.erase(id);
        --m_carrying;
        m_changed.notifyAll();
    }

    Task<> beginSession(Json message, Stop stop)
    {
        {
            // Requests travel side by side, and none may overtake this.
            m_isBeginning = true;
            const auto begun = qScopeGuard([this] {
                m_isBeginning = false;
                m_changed.notifyAll();
            });
            co_await post(std::move(message), {}, stop);
        }
        co_await listen(std::move(stop));
    }

    // The stream for what the server says unasked, which it need not have.
    Task<> listen(Stop stop)
    {
        StreamPosition position;
        const auto onMessage = [this](std::string_view frame) {
            deliver(frame, {});
            return true;
        };
        for (int doublings = 0;; doublings = std::min(doublings + 1, 6)) {
            const QDeadlineTimer steady(10'000);
            const std::string before = position.lastEventId;
            try {
                const HttpResponsePtr response = co_await reopen(position, stop);
                if (isEventStream(*response))
                    co_await readMessages(response.get(), &position, onMessage, stop);
                else if (response->status() < 500)
                    co_return;
            } catch (const NetworkError &error) {
                m_around.log->writeLine(error.what());
            }
            if (steady.hasExpired() || position.lastEventId != before)
                doublings = 0;
            co_await sleep(position.retry * (1 << doublings), stop);
        }
    }

    Task<> post(Json message, Json id, Stop stop)
    {
        while (m_isBeginning && !id.is_null())
            co_await m_changed.wait(stop);
        HttpResponsePtr response;
        try {
            response =
                co_await m_endpoint.send({.headers = headersFor(message), .body = dumpJson(message)}, stop);
        } catch (const NetworkError &) {
            end(std::current_exception());
            throw Cancelled();
        }
        if (at(message, {"method"}) == "initialize")
            m_session = response->header(sessionHeader).value_or("");
        const Json token = at(message, {"params", "_meta", "progressToken"});
        if (!id.is_null() && isEventStream(*response)) {
            co_await follow(std::move(response), id, token, stop);
            co_return;
        }
        const std::string body = co_await response->readUpTo(maxFrameBytes + 1, stop);
        if (!response->isSuccess())
            throwRefusal(response->status(), body, id);
        if (id.is_null())
            co_return;
        if (body.size() > maxFrameBytes)
            throw Error(Tr::tr("a message is larger than the limit of %1 MiB"), maxFrameBytes >> 20);
        deliver(body, token);
        // This does nothing if that was the answer.
        m_peer.fail(id, std::make_exception_ptr(Error(Tr::tr("Its answer is not MCP. Check its URL."))));
    }

    // A server with sessions may close a stream at any time, to be asked for the rest.
    Task<> follow(HttpResponsePtr response, Json id, Json token, Stop stop)
    {
        StreamPosition position;
        bool isOpen = true;
        const auto onMessage = [&](std::string_view frame) {
            deliver(frame, token);
            const auto isAnswer = [&](const Json &one) {
                return !one.contains("method") && at(one, {"id"}) == id;
            };
            const Json whole = parseOrNull(frame);
            isOpen &= whole.is_array() ? std::ranges::none_of(whole, isAnswer) : !isAnswer(whole);
            return isOpen;
        };
        int fruitless = 0;
        while (isOpen) {
            const std::string before = position.lastEventId;
            try {
                if (!response) {
                    co_await sleep(position.retry, stop);
                    response = co_await reopen(position, stop);
                }
                if (isEventStream(*response))
                    co_await readMessages(response.get(), &position, onMessage, stop);
                if (!isOpen) {
                    // Only a response that is read to its end leaves its connection for the next request.
                    const Timeout limit(farewellLimit, stop);
                    co_await response->readUpTo(4096, limit.stop());
                }
            } catch (const NetworkError &error) {
                m_around.log->writeLine(error.what());
            }
            response.reset();
            fruitless = position.lastEventId == before ? fruitless + 1 : 0;
            const bool canResume = !legacyVersion.empty() && !position.lastEventId.empty();
            if (isOpen && (!canResume || fruitless == maxFruitlessResumptions))
                throw StreamBroken(Tr::tr("The connection broke before the answer came."));
        }
    }

    Task<HttpResponsePtr> reopen(const StreamPosition &position, Stop stop)
    {
        Headers headers = sessionHeaders();
        headers["Accept"] = "text/event-stream";
        if (!position.lastEventId.empty())
            headers["Last-Event-ID"] = position.lastEventId;
        return m_endpoint.send({.headers = std::move(headers)}, std::move(stop));
    }

    void deliver(std::string_view frame, const Json &token)
    {
        deliveringFor = token;
        unpack(frame, std::bind_front(&Peer::receive, &m_peer));
        deliveringFor = {};
    }

    [[noreturn]] void throwRefusal(int status, const std::string &body, const Json &id)
    {
        const Json reply = parseOrNull(body);
        const std::string words = textAt(reply, {"error", "message"});
        // Many servers say 400 where the protocol wants 404.
        if (!m_session.empty()
            && (status == 404 || (status == 400 && qs(body).contains(u"session", Qt::CaseInsensitive)))) {
            const auto lost = std::make_exception_ptr(SessionLost(Tr::tr("It has ended the session.")));
            m_peer.fail(id, lost);
            end(std::make_exception_ptr(Error("%1", messageOf(lost))));
            std::rethrow_exception(lost);
        }
        if (const Json &code = at(reply, {"error", "code"}); code.is_number_integer())
            throw RpcError(code.get<int>(), Error("%1", words), at(reply, {"error", "data"}));
        const std::string refusal =
            fill(Tr::tr("It answered with HTTP status %1. %2"), status,
                 trimmed(body).starts_with('<') ? "" : firstBytes(trimmed(body), 300));
        if (status >= 500 || status == 429)
            throw NetworkError("%1", refusal);
        throw Error("%1", refusal);
    }

    Headers sessionHeaders() const
    {
        Headers headers;
        if (!legacyVersion.empty())
            headers[versionHeader] = legacyVersion;
        if (!m_session.empty())
            headers[sessionHeader] = m_session;
        return headers;
    }

    Headers headersFor(const Json &message) const
    {
        Headers headers = sessionHeaders();
        headers["Content-Type"] = "application/json";
        headers["Accept"] = "application/json, text/event-stream";
        const Json &params = at(message, {"params"});
        const std::string version = textAt(params, {"_meta", versionKey});
        if (version.empty())
            return headers;
        const std::string method = textAt(message, {"method"});
        headers[versionHeader] = version;
        headers[methodHeader] = method;
        const auto name = routingName(method, params);
        if (name)
            headers[nameHeader] = encodeHeaderValue(*name);
        const McpTools tools = m_around.server->tools();
        if (const auto tool = std::ranges::find(*tools, name, &McpTool::name);
            method == "tools/call" && tool != tools->end())
            headers.merge(paramHeaders(at(tool->definition, {"inputSchema"}), at(params, {"arguments"})));
        return headers;
    }

    Surroundings m_around;
    Peer &m_peer;
    Endpoint m_endpoint;
    std::string m_session;
    std::map<Json, LinkedStop *> m_requests;
    int m_carrying = 0;
    bool m_isBeginning = false;
    std::exception_ptr m_failure;
    std::stop_source m_ended;
    Condition m_changed;
};

} // namespace

LinkPtr openHttpLink(Surroundings around, Peer *peer)
{
    return std::make_unique<HttpLink>(std::move(around), *peer);
}

} // namespace graft::mcp
