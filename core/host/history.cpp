#include "host/history.h"

#include "host/shortening.h"

namespace graft {

const std::string &HistoryItem::encoded(std::string_view wireKey,
                                        const std::function<std::string()> &encode) const
{
    if (cachedKey != wireKey) {
        cachedEncoding = encode();
        cachedKey = wireKey;
    }
    return cachedEncoding;
}

void History::add(int64_t seq, api::Message message)
{
    const auto place = std::ranges::lower_bound(m_items, seq, {}, &HistoryItem::seq);
    if (place == m_items.end() || (*place)->seq != seq)
        m_items.insert(place, std::make_shared<HistoryItem>(seq, std::move(message)));
}

void History::holdPlace(int64_t seq)
{
    add(seq, {});
}

void History::apply(const api::SessionEvent &event)
{
    if (auto user = event.as<api::UserMessage>())
        add(event.seq, {std::move(user->id), user->role, std::move(user->content), std::move(user->source)});
    else if (auto assistant = event.as<api::AssistantMessage>())
        add(event.seq, std::move(assistant->message));
    else if (auto result = event.as<api::ToolResult>())
        add(event.seq, std::move(result->message));
    else if (const auto summary = event.as<api::CompactionSummary>())
        shorten(m_items, *summary);
    else if (const auto prune = event.as<api::CompactionPrune>())
        shorten(m_items, *prune);
}

} // namespace graft
