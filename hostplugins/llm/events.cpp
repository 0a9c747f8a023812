#include "events.h"

#include "host/llm/failure.h"
#include "host/llm/lines.h"

namespace graft::llm {
namespace {

constexpr size_t maxStrayBytes = 16 << 10;
constexpr Milliseconds closingTime(100);

class EventReader
{
public:
    explicit EventReader(Decoder &decoder)
        : m_decoder(decoder)
    {}

    bool hasEnded() const { return m_hasEnded; }

    void feed(std::string_view bytes)
    {
        m_lines.feed(bytes, [this](std::string_view line) { onLine(line); });
        if (bytes.empty())
            onClose();
    }

private:
    void onLine(std::string_view line)
    {
        constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
        constexpr std::string_view dataField = "data:";
        if (m_hasEnded)
            return;
        if (line.starts_with(byteOrderMark))
            line.remove_prefix(byteOrderMark.size());
        if (line.empty()) {
            endEvent();
        } else if (line.starts_with(dataField)) {
            onData(trimmed(line.substr(dataField.size())));
        } else if (line.starts_with("event:")) {
            m_isError = line.ends_with("error");
        } else if (line.starts_with("error:")) {
            throw LlmError(failureFrom(line.substr(line.find(':') + 1)));
        } else if (!m_hasEvents && !line.starts_with(':')) {
            m_stray += line.substr(0, maxStrayBytes - m_stray.size());
        }
    }

    // A line that is whole JSON does not wait for the blank line, which some servers leave out.
    void onData(std::string_view data)
    {
        if (data == "[DONE]") {
            m_hasEnded = true;
        } else if (!m_data.empty() || (data.starts_with('{') && !dispatch(data))) {
            if (m_data.size() + data.size() > maxEventBytes)
                throw Error(Tr::tr("an event of the reply is larger than the limit of %1 bytes"),
                            maxEventBytes);
            m_data.append(data).append("\n");
        } else if (m_isError) {
            throw LlmError(failureFrom(data));
        } else if (!data.starts_with('{')) {
            m_words = firstBytes(data, maxStrayBytes);
        }
    }

    // To skip an event that cannot be read would silently drop a piece of a file or a command.
    void endEvent()
    {
        if (!m_data.empty() && !dispatch(std::exchange(m_data, {})))
            throw LlmError(
                {fill(Tr::tr("the reply holds an event that is not JSON")), api::FailureCode::Server});
        // An event's type may come after its data.
        if (m_isError && !m_words.empty())
            throw LlmError(failureFrom(m_words));
        m_words.clear();
        m_isError = false;
    }

    bool dispatch(std::string_view data)
    {
        const JsonView event = m_parser.parseLeniently(data);
        if (!event)
            return false;
        if (const JsonView error = event["error"]; m_isError || error.isObject() || !error.text().empty())
            throw LlmError(failureFrom(data));
        m_hasEvents = true;
        m_hasEnded = m_decoder.decode(event);
        return true;
    }

    void onClose()
    {
        if (!m_data.empty())
            dispatch(m_data);
        if (m_hasEvents || m_stray.empty())
            return;
        if (m_parser.parseLeniently(m_stray)["error"])
            throw LlmError(failureFrom(m_stray));
        throw Error(
            Tr::tr("the server did not answer with a stream of events; check the provider's address"));
    }

    Decoder &m_decoder;
    LineSplitter m_lines;
    JsonParser m_parser;
    std::string m_data;
    /// The event's data, if it is not JSON.
    std::string m_words;
    std::string m_stray;
    bool m_isError = false;
    bool m_hasEvents = false;
    bool m_hasEnded = false;
};

} // namespace

Task<> readEvents(HttpResponse *response, Decoder *decoder, Stop stop)
{
    EventReader reader(*decoder);
    while (!reader.hasEnded()) {
        const std::string bytes = co_await response->read(stop);
        reader.feed(bytes);
        if (bytes.empty())
            co_return;
    }
    // Only a response that is read to its end leaves its connection for the next step.
    try {
        const Timeout limit(closingTime, stop);
        co_await response->readUpTo(maxStrayBytes, limit.stop());
    } catch (const std::exception &) {
        throwIfStopped(stop);
    }
}

} // namespace graft::llm
