#pragma once

#include "tuikit/slots.h"

namespace graft::tui {

/// With a line for each attachment.
std::string wordsOf(const api::Message &message);
Node userWords(Node words);

/// Shows the entries of a turn that are not messages.
struct Entries
{
    /// The index after the last entry stands for the turn's end.
    Node render(const ShownTurn &turn, size_t index) const;

    Slots &slots;
    bool isUnfolded = false;

private:
    CallCard cardOf(const ToolUse &use) const;
    Node callOf(const ToolUse &use, CallCard card) const;
    Node noticeOf(const Notice &notice) const;
    Node aside(const QString &heading, const std::string &text) const;
};

} // namespace graft::tui
