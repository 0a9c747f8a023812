#pragma once

#include "api/messages.h"
#include "client/slots.h"

// What can be done with one message of the transcript. ui-transcript draws it.
namespace graft::slot {

/// A message of the user's, or the last answer of a turn.
struct ShownMessage
{
    int64_t seq = 0;
    /// The seq of the turn/start of its turn.
    int64_t turnSeq = 0;
    api::Message message;
    /// The seq of its turn/end; 0 while the turn runs.
    int64_t turnEndSeq = 0;
};

struct MessageAction
{
    QString text;
    QString icon;
    /// Whose messages it is offered for.
    api::Role role = api::Role::User;
    std::function<void(const ShownMessage &)> run;
};
using MessageActions = Slot<"conversation.message.action", SlotKind::List, MessageAction>;

} // namespace graft::slot
