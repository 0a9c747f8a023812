#pragma once

#include "loader/patch.h"

namespace graft {

/// Gives each shipped row the config that the user's layers give it, where that needs no script and is
/// valid. Nothing else of those layers counts in safe mode, but a stricter sandbox stays strict.
void keepConfigs(std::vector<Row> &shipped, const std::vector<Row> &patched);

} // namespace graft
