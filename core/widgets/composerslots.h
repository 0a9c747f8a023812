#pragma once

#include "client/completion.h"
#include "outlets.h"
#include "rowlist.h"

class QMimeData;

// Where features hang on the composer, which knows none of them by name. ui-composer draws and sends these.
namespace graft {
namespace slot {

/// Above the text.
using InputTop = Slot<"conversation.input.attachments", SlotKind::List, WidgetFactory>;

} // namespace slot

/// Something is pasted or dropped into the composer. Any answer keeps it out of the text.
using ComposerPaste = Bail<"composer/paste", std::monostate, const QMimeData *>;

/// Puts the cursor in the composer, as when a card that had the focus goes.
using FocusComposer = Emit<"client/focus-composer">;
/// Asks the composer to put a word at its cursor, and to take the focus.
using ComposerInsert = Emit<"composer/insert", QString>;

} // namespace graft
