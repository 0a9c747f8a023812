#pragma once

#include "api/commands.h"
#include "api/presets.h"

// Looking after presets, and looking into an agent.
namespace graft::api {

struct PresetInfo
{
    /// The name of its folder.
    std::string id;
    std::string title;
    std::string description;
    bool isShipped = false;
    /// Why it cannot be used, as far as that is known without running it.
    std::string problem;
};

struct PresetRoster
{
    /// The shipped ones come first.
    std::vector<PresetInfo> presets;
    std::string defaultPreset{standardPreset};
};
struct RosterQuery
{
    /// Whether to fill in `problem`, which loads the shipped plugins that the presets name.
    bool checks = false;
};
using ListPresets = Method<"preset/list", RosterQuery, PresetRoster>;
/// After any of the calls below that changes something.
using PresetsChanged = Event<"preset/changed">;

using SetDefaultPreset = Method<"preset/set-default", PresetChoice>;
using ReadPreset = Method<"preset/read", PresetChoice, PresetComposition>;

struct PresetEdit
{
    PresetComposition before;
    std::string rows;
};
/// Fails, and saves nothing, if the rows have a fault, which it names by its line, or the file is no longer
/// as it was before.
using SavePreset = Method<"preset/save", PresetEdit>;

struct PresetCopy
{
    std::string from;
    std::string to;
};
using CopyPreset = Method<"preset/copy", PresetCopy>;
/// Scripts and skills in its folder stay, since sessions that began with it still use them.
using DeletePreset = Method<"preset/delete", PresetChoice>;

enum class CapabilityKind { Tool, Skill, Section, Command };
enum class ScopeKind { Profile, Preset, Agent };

struct Provenance
{
    bool operator==(const Provenance &) const = default;

    std::string row;
    ScopeKind scope = ScopeKind::Profile;
};

struct Capability
{
    CapabilityKind kind = CapabilityKind::Tool;
    std::string name;
    std::string description;
    Provenance from;
    /// Others of its name, which it takes the place of.
    std::vector<Provenance> shadows;
    /// An estimate of what it adds to each request. A skill's is part of the section that lists it.
    int64_t tokens = 0;
};

struct AgentReport
{
    std::string agentPreset;
    /// By kind, and then by name.
    std::vector<Capability> capabilities;
    /// Of the tools and sections together.
    int64_t tokens = 0;
};
/// What the session's next turn would have. A session that does not exist yet is not made.
using InspectAgent = Method<"agent/inspect", Whereabouts, AgentReport>;

} // namespace graft::api
