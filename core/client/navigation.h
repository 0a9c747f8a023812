#pragma once

#include "kernel/events.h"

// How one plugin asks another to show something. With no listener, nothing happens.
namespace graft {

/// Scrolls the open session to the event with this seq, once it is read. Send it after CurrentSession::open.
using RevealEvent = Emit<"client/reveal-event", int64_t>;

struct FileLocation
{
    /// On the host: absolute, or relative to the open session's folder.
    std::string path;
    /// From 1; 0 for none.
    int line = 0;
};
/// Shows a file of the host in the viewer.
using OpenFile = Emit<"client/open-file", FileLocation>;

/// Opens Settings at the section with this key, or as it was for an empty one.
using OpenSettings = Emit<"client/open-settings", std::string>;

/// Sent by a plugin that is about to cover the window with a page, so that the page now on show makes way.
using ClosePages = Emit<"client/close-pages">;

} // namespace graft
