#pragma once

#include "kernel/plugin.h"

namespace graft {

/// The plugin, which first gets the stored secret for each ${secret:NAME} in its config.
Plugin withStoredSecrets(Plugin plugin);

} // namespace graft
