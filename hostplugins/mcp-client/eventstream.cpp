#include "eventstream.h"

#include "host/llm/lines.h"

namespace graft::mcp {

Task<> readMessages(HttpResponse *response, StreamPosition *position,
                    std::function<bool(std::string_view)> onMessage, Stop stop)
{
    LineSplitter lines;
    std::string data;
    std::string id = position->lastEventId;
    bool isMessage = true;
    bool isWanted = true;
    const auto onLine = [&](std::string_view line) {
        if (line.starts_with("\xEF\xBB\xBF"))
            line.remove_prefix(3);
        if (line.empty()) {
            position->lastEventId = id;
            if (std::exchange(isMessage, true) && !trimmed(data).empty())
                isWanted &= onMessage(data);
            data.clear();
            return;
        }
        const std::string_view field = line.substr(0, line.find(':'));
        const std::string_view value = trimmed(line.substr(std::min(field.size() + 1, line.size())));
        if (field == "data")
            data.append(value).push_back('\n');
        else if (field == "id" && !value.contains('\0'))
            id = value;
        else if (field == "event")
            isMessage = value.empty() || value == "message";
        else if (field == "retry" && !value.empty() && value.find_first_not_of("0123456789") == value.npos)
            position->retry = Milliseconds(int(std::clamp(qs(value).toDouble(), 50.0, 60'000.0)));
        if (data.size() > maxEventBytes)
            throw Error(Tr::tr("a message is larger than the limit of %1 MiB"), maxEventBytes >> 20);
    };
    while (isWanted) {
        const std::string bytes = co_await response->read(stop);
        if (bytes.empty())
            break;
        lines.feed(bytes, onLine);
    }
}

} // namespace graft::mcp
