#pragma once

#include "tuikit/dialogs.h"

namespace graft::tui {

/// The list over the composer that completes a word which begins with a trigger.
class Completer
{
public:
    Completer(Context ctx, Slots &slots, TextBuffer &field);

    /// Call it after each edit or move. Only typing opens the list.
    void follow(bool isTyping);
    void close();
    /// Whether the key was the list's. `edited` is called once a completion is in the field.
    bool take(const Key &key, const std::function<void()> &edited);
    Node render();

private:
    void ask(const Contribution &source, size_t place, const slot::CompletionQuery &query);
    std::vector<slot::Completion> items() const;

    Context m_ctx;
    Slots &m_slots;
    TextBuffer &m_field;
    std::optional<TriggeredWord> m_word;
    /// Ends the requests for the word before.
    std::unique_ptr<QObject> m_request;
    std::vector<slot::Completions> m_offers;
    /// The sources whose offers are still for an earlier word.
    std::set<size_t> m_awaited;
    /// Enter or Tab, pressed on such a list.
    std::function<void()> m_waitingKey;
    RowCursor m_cursor;
};

} // namespace graft::tui
