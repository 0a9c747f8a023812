#pragma once

#include "api/sessions.h"

#include <unordered_map>

namespace graft {

/// What one client has been told of the list of sessions.
class KnownSessions
{
public:
    /// The items that tell it what it does not know, none so large that it delays a window. With `reset`,
    /// `now.changed` is the whole list; only the very first item passes that on.
    std::vector<api::SessionChanges> learn(api::SessionChanges now);

private:
    std::unordered_map<std::string, api::SessionInfo> m_known;
    bool m_hasBegun = false;
};

} // namespace graft
