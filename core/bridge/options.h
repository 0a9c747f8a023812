#pragma once

#include "api/bridge.h"
#include "host/settings.h"

namespace graft {

/// Where the user's values for a package's options are kept.
Settings::Section sectionOfOptions(const std::string &package, std::vector<api::PackageOption> options);

/// Saves one of a package that is not running. Null removes it. `ctx` must hold Settings.
Task<> saveOption(Context ctx, std::string package, std::vector<api::PackageOption> options, std::string key,
                  Json value, Stop stop);

} // namespace graft
