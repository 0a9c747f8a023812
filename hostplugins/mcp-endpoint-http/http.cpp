#include "answer.h"
#include "api/messages.h"
#include "host/mcpendpoint.h"
#include "kernel/digest.h"
#include "kernel/plugin.h"
#include "mcp/protocol.h"
#include "mcp/serving.h"

#include <QUrl>

namespace graft {
namespace {

constexpr std::string_view endpointPath = "/mcp";
constexpr size_t maxSessions = 256;

std::string headerOf(const LoopbackRequest &request, const char *name)
{
    return request.header(QByteArray(name).toLower().toStdString());
}

RpcError invalid(const char *why)
{
    return {RpcError::InvalidRequest, Error(why)};
}

void checkHeader(const LoopbackRequest &request, const char *name, const std::string &inBody)
{
    try {
        if (mcp::decodeHeaderValue(headerOf(request, name)) != inBody)
            throw Error("it does not match the body");
    } catch (const Error &error) {
        throw RpcError(mcp::HeaderMismatch, Error("the header %1 is wrong: %2", name, error.what()));
    }
}

void checkModernHeaders(const LoopbackRequest &request, const Json &message)
{
    const Json &params = mcp::at(message, {"params"});
    if (const std::string version = mcp::textAt(params, {"_meta", mcp::versionKey}); !version.empty())
        checkHeader(request, mcp::versionHeader, version);
    mcp::checkModernRequest(params);
    const std::string method = mcp::textAt(message, {"method"});
    checkHeader(request, mcp::methodHeader, method);
    if (const auto name = mcp::routingName(method, params))
        checkHeader(request, mcp::nameHeader, *name);
}

/// Of a legacy caller.
struct HttpSession
{
    McpLinkPtr link;
    std::stop_source ended;
    /// The answer to its newest GET.
    std::weak_ptr<Answer> stream;
    std::stop_source streamReplaced;
    uint64_t lastUse = 0;
};

class Site
{
public:
    Site(McpEndpoint &endpoint, McpHttpTransport::Options options)
        : m_endpoint(endpoint)
        , m_options(std::move(options))
    {}

    Task<> handle(LoopbackRequest request, LoopbackReplyPtr reply, Stop stop)
    {
        if (!admits(request, *reply))
            co_return;
        Json message;
        try {
            if (request.method == "POST")
                message = parseJson(request.body);
        } catch (const Error &error) {
            co_return refuse(*reply, 400, {RpcError::Parse, error});
        }
        const std::string version = headerOf(request, mcp::versionHeader);
        const bool isModern = mcp::isModernRequest(mcp::at(message, {"params"}))
                              || (!version.empty() && !mcp::isLegacyVersion(version));
        if (isModern && request.method == "POST")
            co_await serveModern(std::move(request), std::move(message), reply, stop);
        else
            co_await serveLegacy(std::move(request), std::move(message), reply, stop);
    }

    void endSessions()
    {
        for (const auto &[id, session] : std::exchange(m_sessions, {}))
            session->ended.request_stop();
    }

private:
    bool admits(const LoopbackRequest &request, LoopbackReply &reply) const
    {
        const std::string origin = request.header("origin");
        const std::string authorization = request.header("authorization");
        const std::string_view scheme = "Bearer ";
        // Digests are compared, so that the time taken says nothing about the token.
        const bool bearsToken = qs(authorization).startsWith(qs(scheme), Qt::CaseInsensitive)
                                && digestName(trimmed(authorization.substr(scheme.size())), 64)
                                       == digestName(m_options.token, 64);
        if (!origin.empty() && !isLoopbackHost(QUrl(qs(origin)).host().toStdString()))
            refuse(reply, 403, invalid("this origin is not allowed"));
        else if (request.path != endpointPath)
            reply.send(404);
        else if (!bearsToken || m_options.token.empty())
            refuse(reply, 401, invalid("the bearer token is missing or wrong"), {},
                   {{"WWW-Authenticate", "Bearer"}});
        return !reply.hasBegun();
    }

    // Each request has a link of its own, which ends when the caller leaves.
    Task<> serveModern(LoopbackRequest request, Json message, LoopbackReplyPtr reply, Stop stop)
    {
        try {
            if (message.contains("id"))
                checkModernHeaders(request, message);
        } catch (const RpcError &error) {
            co_return refuse(*reply, 400, error, message["id"]);
        }
        LinkedStop ended(stop);
        const auto end = qScopeGuard([&] { ended.cancel(); });
        Answer answer(reply, true);
        const McpSend send = std::bind_front(&Answer::send, &answer);
        const McpLinkPtr link = m_endpoint.connect(m_options.scope, send, ended.stop());
        co_await link->receive(std::move(request.body), send);
        answer.accept();
    }

    // Here a caller that leaves has not cancelled.
    Task<> serveLegacy(LoopbackRequest request, Json message, LoopbackReplyPtr reply, Stop stop)
    {
        const bool begins = mcp::textAt(message, {"method"}) == "initialize";
        const std::string id = begins ? openSession() : headerOf(request, mcp::sessionHeader);
        if (request.method != "POST"
            && (id.empty() || (request.method != "GET" && request.method != "DELETE")))
            co_return reply->send(405, {{"Allow", "POST"}});
        if (!m_sessions.contains(id))
            co_return refuse(*reply, id.empty() ? 400 : 404,
                             invalid("there is no such session: begin with initialize"),
                             mcp::at(message, {"id"}));
        const std::shared_ptr<HttpSession> session = m_sessions[id];
        session->lastUse = ++m_uses;
        if (request.method == "DELETE") {
            closeSession(id);
            co_return reply->send(200);
        }
        const auto answer =
            std::make_shared<Answer>(reply, false, LoopbackReply::Headers{{mcp::sessionHeader, id}});
        if (request.method == "GET")
            co_return co_await keepStream(session, answer, stop);
        co_await session->link->receive(std::move(request.body),
                                        std::bind_front(&Answer::send, answer.get()));
        answer->accept();
    }

    static Task<> keepStream(std::shared_ptr<HttpSession> session, std::shared_ptr<Answer> answer, Stop stop)
    {
        std::exchange(session->streamReplaced, {}).request_stop();
        session->stream = answer;
        answer->beginStream();
        const LinkedStop over(session->ended.get_token(), session->streamReplaced.get_token());
        const Promise<> ended;
        const std::stop_callback wake(over.stop(), [&] { ended.resolve(); });
        co_await ended.wait(stop);
    }

    // Callers seldom end their sessions, so the one that has been unused for longest makes room.
    std::string openSession()
    {
        if (m_sessions.size() >= maxSessions) {
            const auto rank = [](const auto &entry) {
                return std::pair(entry.second.use_count() > 1, entry.second->lastUse);
            };
            closeSession(auto(std::ranges::min_element(m_sessions, {}, rank)->first));
        }
        const auto session = std::make_shared<HttpSession>();
        const auto send = [own = session.get()](const Json &message) {
            if (const auto stream = own->stream.lock())
                stream->send(message);
        };
        session->link = m_endpoint.connect(m_options.scope, send, session->ended.get_token());
        return m_sessions.emplace(api::newId(), session).first->first;
    }

    void closeSession(const std::string &id) { m_sessions.extract(id).mapped()->ended.request_stop(); }

    McpEndpoint &m_endpoint;
    McpHttpTransport::Options m_options;
    std::map<std::string, std::shared_ptr<HttpSession>> m_sessions;
    uint64_t m_uses = 0;
};

class HttpTransport final : public McpHttpTransport
{
public:
    HttpTransport(Context ctx, McpEndpoint &endpoint)
        : m_ctx(std::move(ctx))
        , m_endpoint(endpoint)
    {}

    Task<> serve(Options options, std::function<void(const std::string &url)> listening, Stop stop) override
    {
        const Work work(m_ctx, "MCP over HTTP", stop);
        Site site(m_endpoint, options);
        LoopbackServer server({options.port, maxFrameBytes}, std::bind_front(&Site::handle, &site));
        const std::stop_callback end(work.stop(), [&] { site.endSessions(); });
        listening(fill("%1%2", server.origin(), endpointPath));
        co_await server.run(work.stop());
    }

private:
    Context m_ctx;
    McpEndpoint &m_endpoint;
};

void apply(const Context &ctx, McpEndpoint &endpoint)
{
    ctx.provide<McpHttpTransport>(ctx.make<HttpTransport>(ctx, endpoint));
}

GRAFT_PLUGIN("mcp-endpoint-http", apply)

} // namespace
} // namespace graft
