#pragma once

#include "host/scriptbridge.h"
#include "host/settings.h"

namespace graft {

/// A package reaches only the sections that are named in this way.
std::string sectionOf(const Script &script, const std::string &name);

/// The values that differ from their defaults.
Json withoutDefaults(const Json &schema, const Json &values);

/// Gives the `Config` of each script row a form. It stays while the row has failed, which a wrong config may
/// be the cause of, and saving it restarts the package. The other half is node/rowconfig.js.
void offerRowConfigs(const Context &ctx);

} // namespace graft
