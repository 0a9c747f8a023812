#pragma once

#include "api/presets.h"
#include "host/agents.h"
#include "kernel/registry.h"

namespace graft {

/// A preset that a plugin brings. It has no folder, and a session keeps its rows as those of any other.
struct SuppliedPreset
{
    std::string description;
    /// As in `rowsFile`.
    std::string rows;
};

/// Puts each agent's scope below that of its preset.
class AgentPresets
{
public:
    static constexpr std::string_view serviceName = "agentPresets";
    static constexpr std::string_view rowsFile = "agent.cordis.yml";
    static constexpr size_t maxRowsBytes = size_t(256) << 10;
    /// The key `default` in this section of Settings names the preset of a session that chooses none.
    static constexpr std::string_view settingsSection = "agentPresets";
    virtual ~AgentPresets() = default;

    /// The folders that hold presets: Graft's own, which win a name, and the user's.
    virtual Path shippedFolder() const = 0;
    virtual Path ownFolder() const = 0;
    /// Whether or not it exists. Throws if no preset can have this name.
    virtual Path folderOf(const std::string &name) const = 0;
    virtual std::string defaultPreset() const = 0;
    /// As its file is now. Throws if there is none.
    virtual api::PresetComposition read(const std::string &name) const = 0;

    /// What its next turn would have. Throws as `read` does.
    virtual api::PresetComposition compositionOf(const Agent &agent) const = 0;
    /// As PresetMounts::check.
    virtual Task<> check(api::PresetComposition composition, Stop stop) = 0;

    /// Mounts a blank session's preset and logs the choice. Throws, and changes nothing, if that cannot be
    /// mounted or the session has begun with another.
    virtual Task<> choose(AgentPtr agent, std::string name, Stop stop) = 0;
    /// Gives a blank agent a preset without logging anything, for as long as the agent lives.
    virtual Task<> preview(AgentPtr agent, std::string name, Stop stop) = 0;

    /// Each name has a colon, which that of a folder cannot.
    Registry<SuppliedPreset> supplied{"preset"};
};

/// Mounts compositions, each once, in a scope of its own. `agent-presets` loads the provider on first use.
class PresetMounts
{
public:
    static constexpr std::string_view serviceName = "presetMounts";
    virtual ~PresetMounts() = default;

    /// Throws "FILE:LINE: problem" for what can be known without running a row.
    virtual Task<> check(api::PresetComposition composition, Stop stop) = 0;
    /// The rows stay mounted while the pointer, or a copy of it, is held. Throws unless every row is active;
    /// those that failed before are tried again.
    virtual Task<ScopePtr> mount(api::PresetComposition composition, Stop stop) = 0;
};

} // namespace graft
