#pragma once

#include "client/completion.h"

namespace graft {

/// What the sources offer for the word that is being completed. A composer shows it.
class CompletionList
{
public:
    enum class Change {
        Closed,
        /// A source has made its first offer for this word.
        Answered,
        /// A source has replaced its offer.
        Updated,
    };

    CompletionList(Context ctx, Slots &slots, std::function<void(Change)> changed);

    /// Asks the sources if the word is another, and says whether it is. Only typing opens the list.
    bool follow(const std::optional<TriggeredWord> &word, bool isTyping);
    void close();

    const std::optional<TriggeredWord> &word() const { return m_word; }
    /// A source's items for the word before stay until it answers.
    std::vector<slot::Completion> items() const;
    QStringList notes() const;
    bool hasCaughtUp() const { return m_awaited.empty(); }
    /// For a key that came too early: `press` runs once the list has caught up, unless the word changes
    /// first.
    void keepForLater(std::function<void()> press) { m_waitingKey = std::move(press); }

private:
    void ask(const Contribution &source, size_t place, const slot::CompletionQuery &query);
    void receive(size_t place, slot::Completions completions);

    Context m_ctx;
    Slots &m_slots;
    std::function<void(Change)> m_changed;
    std::optional<TriggeredWord> m_word;
    /// By source.
    std::vector<slot::Completions> m_offers;
    std::set<size_t> m_awaited;
    std::function<void()> m_waitingKey;
    /// Replaced at each edit, which stops the sources.
    std::unique_ptr<QObject> m_request;
};

/// Whether taking it puts `partial` in place and goes on completing, rather than `text`.
inline bool goesOnAfter(const slot::Completion &chosen, bool isTab)
{
    return (isTab || chosen.text.isEmpty()) && !chosen.partial.isEmpty();
}

} // namespace graft
