#pragma once

#include "kernel/json.h"

namespace graft::api {

inline constexpr std::string_view standardPreset = "standard";

/// A session setting: the agent preset, by the name of its folder. Only a blank session takes another.
struct PresetChoice
{
    static constexpr std::string_view type = "agent-preset/selected";
    std::string agentPreset{standardPreset};
};

/// What the session's preset was made of when its first turn began, which it keeps. A session that has turns
/// and no such event has no rows but the profile's.
/// A sub-agent has its parent's.
struct PresetComposition
{
    static constexpr std::string_view type = "agent-preset/composed";
    bool operator==(const PresetComposition &) const = default;

    std::string agentPreset{standardPreset};
    /// The text of its agent.cordis.yml.
    std::string rows;
};

} // namespace graft::api
