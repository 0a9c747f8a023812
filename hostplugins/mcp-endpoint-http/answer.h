#pragma once

#include "loopback/server.h"
#include "remote/peer.h"

namespace graft {

/// The HTTP response to one message: JSON if the reply comes first and soon, and otherwise an event stream.
class Answer
{
public:
    Answer(LoopbackReplyPtr reply, bool isModern, LoopbackReply::Headers headers = {});

    void send(const Json &message);
    void beginStream();
    /// For a message that got nothing.
    void accept() const;

private:
    int statusOf(const Json &reply) const;

    LoopbackReplyPtr m_reply;
    bool m_isModern;
    LoopbackReply::Headers m_headers;
    QTimer m_keepAlive;
};

void refuse(LoopbackReply &reply, int status, const RpcError &error, const Json &id = {},
            LoopbackReply::Headers headers = {});

} // namespace graft
