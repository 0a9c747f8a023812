#pragma once

#include "host/sessions.h"

namespace graft {

/// Logs a plugin's words for the model at once, so it is for between steps or turns. Agent::inject, which
/// waits for the next step, is safe at any time.
inline void appendNote(Session &session, std::string plugin, std::string text)
{
    api::Message note = api::pluginMessage(std::move(plugin), std::move(text));
    session.append(api::UserMessage{note.id, note.role, std::move(note.content), note.source});
}

} // namespace graft
