#pragma once

#include "api/packages.h"
#include "loader/accepted.h"
#include "loader/launch.h"

namespace graft {

struct PatchReview
{
    std::vector<api::PatchEffect> effects;
    std::set<Path> nativeModules;
    bool hasScripts = false;
    /// What was reviewed.
    PackagePatch patch;
};

/// Says what a package's patch would do to the launch's profile, and runs none of its code. Throws if the
/// patch is not valid, uses another layer's id, or would keep Graft from starting.
PatchReview reviewPatch(const Launch &launch, const std::string &package, const Path &folder,
                        const Path &patch);

} // namespace graft
