#pragma once

#include "client/scriptentry.h"
#include "tuikit/slots.h"

namespace graft::tui {

enum class Fit {
    /// It takes the room that it is given.
    Page,
    /// As tall as its content, and nothing while it has none.
    Body,
    /// The same, up to a part of the screen.
    Inline,
    /// One line among others.
    Bar,
};

/// The view, which now has the screen drawn again when it changes.
ScriptViewPtr watched(ScriptViewPtr view);
/// What the view renders, with the mark that says whose it is, or else why it cannot be shown.
Node nodeOf(const ScriptViewPtr &view, Fit fit);

} // namespace graft::tui
