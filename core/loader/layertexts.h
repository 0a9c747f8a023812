#pragma once

#include "loader/profile.h"

namespace graft {

/// What a profile was composed from. The loader keeps those of its last good tree, so that a package can
/// come, go or change while an edit of the user's is refused.
struct LayerTexts
{
    /// The user's patch files that could be applied.
    std::map<Path, std::string> own;
    /// Differs if the enabled packages, their versions or their patches do.
    std::vector<std::string> packages;
};

/// Also fills in `texts`. With `kept`, the user's patches are those, and their files are not read.
Profile readProfile(const Launch &launch, LayerTexts &texts, const LayerTexts *kept = nullptr);

} // namespace graft
