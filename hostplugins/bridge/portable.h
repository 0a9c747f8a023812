#pragma once

#include "host/bridge.h"

namespace graft {

/// Reads a package of Agent Plugins 1.0.0, as PackageFormat::readPackage.
std::optional<ForeignPackage> readPortable(const PackageFolder &folder);

} // namespace graft
