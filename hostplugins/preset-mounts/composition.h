#pragma once

#include "host/presets.h"
#include "loader/loader.h"

namespace graft {

/// What a composition amounts to in the running profile.
struct PresetPlan
{
    std::vector<Row> rows;
    /// The ids of the profile's rows that its agents do without.
    std::vector<std::string> leftOut;
};

/// `ctx` has the AgentPresets, the Launch and the Loader. Throws as PresetMounts::check.
PresetPlan planOf(const Context &ctx, const api::PresetComposition &composition);

} // namespace graft
