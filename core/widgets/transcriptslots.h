#pragma once

#include "kernel/events.h"
#include "outlets.h"

// What ui-transcript offers the plugins that move through a conversation, beside RevealEvent.
namespace graft {

namespace slot {
/// Bars above the transcript.
using TranscriptBar = Slot<"conversation.view.bar", SlotKind::List, WidgetFactory>;
} // namespace slot

/// For RevealEvent.
inline constexpr int64_t conversationStart = 0;
inline constexpr int64_t conversationEnd = INT64_MAX;

/// The seq of what is at the top of the transcript. The first item of a turn counts as its turn/start.
using ReadingPlace = Bail<"client/reading-place", int64_t>;

/// Marks a text wherever it shows. Empty for none.
using MarkText = Emit<"client/mark-text", QString>;
/// Scrolls to a match of the marked text: the seq of its event, and which match in it, from 0.
using RevealMatch = Emit<"client/reveal-match", int64_t, int>;

} // namespace graft
