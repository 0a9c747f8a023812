#pragma once

#include "loopback/server.h"

#include <microhttpd.h>

namespace graft {

/// One request and its answer, as libmicrohttpd sees them. The connection is suspended whenever it waits for
/// the handler.
class LoopbackExchange final : public LoopbackReply
{
public:
    /// `wake` has the daemon run again soon.
    LoopbackExchange(MHD_Connection *connection, std::function<void()> wake);

    void send(int status, const Headers &headers, std::string_view body) override;
    void begin(int status, const Headers &headers) override;
    bool hasBegun() const override { return m_status != 0; }
    void write(std::string_view piece) override;
    Task<> drain(Stop stop) override;

    /// Hands the answer to libmicrohttpd, or has it wait for one.
    MHD_Result answer();
    /// The handler has returned.
    void finish(bool succeeded);
    /// The client has left.
    void abandon();
    /// libmicrohttpd has done with the connection.
    void detach();
    Stop stop() const { return m_left.get_token(); }

    LoopbackRequest request;
    bool isTooLarge = false;
    bool isDispatched = false;

private:
    enum class State { Open, Ended, Broken };
    using Response = std::unique_ptr<MHD_Response, decltype(&MHD_destroy_response)>;

    void offer(int status, const Headers &headers, MHD_Response *created);
    ssize_t take(char *buffer, size_t capacity);
    void suspend();
    void resume();

    MHD_Connection *m_connection;
    std::function<void()> m_wake;
    Response m_response{nullptr, MHD_destroy_response};
    int m_status = 0;
    State m_state = State::Open;
    bool m_isSuspended = false;
    std::string m_unsent;
    size_t m_taken = 0;
    Condition m_drained;
    std::stop_source m_left;
};

} // namespace graft
