#pragma once

#include "api/sessions.h"
#include "api/turns.h"

namespace graft {

/// A message that the model sees, which never changes once made.
struct HistoryItem
{
    /// Its form on a wire, made once for as long as `wireKey` stays the same. This is why a step costs the
    /// same however long the session is.
    const std::string &encoded(std::string_view wireKey, const std::function<std::string()> &encode) const;

    /// Of the event that it came from.
    int64_t seq = 0;
    api::Message message;
    mutable std::string cachedKey;
    mutable std::string cachedEncoding;
};
using HistoryItems = std::vector<std::shared_ptr<const HistoryItem>>;

/// The messages that a log's events amount to, in the order of their seqs.
class History
{
public:
    void apply(const api::SessionEvent &event);
    /// Stands in for a message that is not read, until the summary that replaces it is applied.
    void holdPlace(int64_t seq);
    const HistoryItems &items() const { return m_items; }

private:
    void add(int64_t seq, api::Message message);

    HistoryItems m_items;
};

} // namespace graft
