#pragma once

#include "client/completionlist.h"
#include "tuikit/dialogs.h"

namespace graft::tui {

/// The list over the composer that completes a word which begins with a trigger.
class Completer
{
public:
    Completer(Context ctx, Slots &slots, TextBuffer &field);

    /// Call it after each edit or move. Only typing opens the list.
    void follow(bool isTyping);
    void close() { m_offered.close(); }
    /// Whether the key was the list's. `edited` is called once a completion is in the field.
    bool take(const Key &key, const std::function<void()> &edited);
    Node render();

private:
    Context m_ctx;
    Slots &m_slots;
    TextBuffer &m_field;
    CompletionList m_offered;
    RowCursor m_cursor;
};

} // namespace graft::tui
