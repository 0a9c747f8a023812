#pragma once

#include "linkprocess.h"
#include "remote/peer.h"
#include "remote/socket.h"

namespace graft {

/// Puts ssh's questions to the user during one attempt at a link.
class Login
{
public:
    /// Gives nothing if the user declines, or may not be asked.
    using Ask = std::function<Task<std::optional<std::string>>(LoginQuestion, Stop)>;
    /// Must end the attempt. It is called when a question gets no answer, or the machine stays silent.
    using GiveUp = std::function<void(const LinkFailure &)>;

    Login(std::string machine, Ask ask, GiveUp giveUp);

    /// Answers graft-askpass, and times the machine's silence, until `stop`.
    Task<> serve(SocketListener *listener, Stop stop);

private:
    Task<Json> answer(std::string method, Json params, Peer::SendItem, Stop stop);

    std::string m_machine;
    Ask m_ask;
    GiveUp m_giveUp;
    QTimer m_silence;
    std::string m_lastAsked;
};

} // namespace graft
