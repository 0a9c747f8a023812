#include "loopback/exchange.h"

namespace graft {

LoopbackExchange::LoopbackExchange(MHD_Connection *connection, std::function<void()> wake)
    : m_connection(connection)
    , m_wake(std::move(wake))
{}

void LoopbackExchange::send(int status, const Headers &headers, std::string_view body)
{
    offer(
        status, headers,
        MHD_create_response_from_buffer(body.size(), const_cast<char *>(body.data()), MHD_RESPMEM_MUST_COPY));
    if (m_state == State::Open)
        m_state = State::Ended;
}

void LoopbackExchange::begin(int status, const Headers &headers)
{
    constexpr size_t pieceBytes = size_t(32) << 10;
    const auto read = [](void *self, uint64_t, char *buffer, size_t capacity) {
        return static_cast<LoopbackExchange *>(self)->take(buffer, capacity);
    };
    offer(status, headers,
          MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, pieceBytes, read, this, nullptr));
}

void LoopbackExchange::offer(int status, const Headers &headers, MHD_Response *created)
{
    Response response(created, MHD_destroy_response);
    if (hasBegun())
        throw Error(Tr::tr("The request has been answered already."));
    for (const auto &[name, value] : headers) {
        if (MHD_add_response_header(created, name.c_str(), value.c_str()) == MHD_NO)
            throw Error(Tr::tr("The header \"%1\" cannot be sent with that value."), name);
    }
    m_status = status;
    m_response = std::move(response);
    resume();
}

void LoopbackExchange::write(std::string_view piece)
{
    if (m_state != State::Open)
        return;
    m_unsent += piece;
    resume();
}

Task<> LoopbackExchange::drain(Stop stop)
{
    while (m_connection && !m_unsent.empty())
        co_await m_drained.wait(stop);
}

MHD_Result LoopbackExchange::answer()
{
    if (m_response)
        return MHD_queue_response(m_connection, unsigned(m_status), m_response.get());
    if (m_state == State::Broken)
        return MHD_NO;
    suspend();
    return MHD_YES;
}

void LoopbackExchange::finish(bool succeeded)
{
    if (!hasBegun())
        send(MHD_HTTP_INTERNAL_SERVER_ERROR, {}, {});
    if (m_state == State::Open)
        m_state = succeeded ? State::Ended : State::Broken;
    resume();
}

void LoopbackExchange::abandon()
{
    m_state = State::Broken;
    resume();
    m_left.request_stop();
}

void LoopbackExchange::detach()
{
    m_connection = nullptr;
    m_state = State::Broken;
    m_drained.notifyAll();
}

ssize_t LoopbackExchange::take(char *buffer, size_t capacity)
{
    if (m_unsent.empty()) {
        if (m_state != State::Open)
            return m_state == State::Ended ? MHD_CONTENT_READER_END_OF_STREAM
                                           : MHD_CONTENT_READER_END_WITH_ERROR;
        suspend();
        return 0;
    }
    const size_t count = m_unsent.copy(buffer, capacity, m_taken);
    m_taken += count;
    if (m_taken * 2 >= m_unsent.size())
        m_unsent.erase(0, std::exchange(m_taken, 0));
    if (m_unsent.empty())
        m_drained.notifyAll();
    return ssize_t(count);
}

void LoopbackExchange::suspend()
{
    if (!std::exchange(m_isSuspended, true))
        MHD_suspend_connection(m_connection);
}

void LoopbackExchange::resume()
{
    if (std::exchange(m_isSuspended, false) && m_connection) {
        MHD_resume_connection(m_connection);
        m_wake();
    }
}

} // namespace graft
