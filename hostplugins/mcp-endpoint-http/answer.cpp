#include "answer.h"

#include "mcp/protocol.h"

namespace graft {
namespace {

// Clients give up on a response that is silent for some minutes.
constexpr Milliseconds keepAliveInterval(15'000);

void sendJson(LoopbackReply &reply, int status, LoopbackReply::Headers headers, const Json &message)
{
    headers.emplace_back("Content-Type", "application/json");
    reply.send(status, headers, dumpJson(message));
}

} // namespace

Answer::Answer(LoopbackReplyPtr reply, bool isModern, LoopbackReply::Headers headers)
    : m_reply(std::move(reply))
    , m_isModern(isModern)
    , m_headers(std::move(headers))
{
    m_keepAlive.callOnTimeout([this] { beginStream(); });
    m_keepAlive.start(keepAliveInterval);
}

void Answer::send(const Json &message)
{
    if (!m_reply->hasBegun() && !message.contains("method"))
        return sendJson(*m_reply, statusOf(message), m_headers, message);
    if (!m_reply->hasBegun())
        beginStream();
    m_reply->write(fill("data: %1\n\n", dumpJson(message)));
}

void Answer::beginStream()
{
    if (!m_reply->hasBegun()) {
        m_headers.insert(m_headers.end(),
                         {{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-store"}});
        m_reply->begin(200, m_headers);
    }
    m_reply->write(":\n\n");
}

void Answer::accept() const
{
    if (!m_reply->hasBegun())
        m_reply->send(202);
}

int Answer::statusOf(const Json &reply) const
{
    const Json &code = mcp::at(reply, {"error", "code"});
    if (code == RpcError::InvalidRequest || (m_isModern && code == mcp::MissingCapability))
        return 400;
    return m_isModern && code == RpcError::MethodNotFound ? 404 : 200;
}

void refuse(LoopbackReply &reply, int status, const RpcError &error, const Json &id,
            LoopbackReply::Headers headers)
{
    Json message{
        {"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", error.code}, {"message", error.what()}}}};
    if (!error.data.is_null())
        message["error"]["data"] = error.data;
    sendJson(reply, status, std::move(headers), message);
}

} // namespace graft
