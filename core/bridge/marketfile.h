#pragma once

#include "host/bridge.h"

namespace graft {

/// Reads a marketplace.json of Claude Code or Codex, whose forms agree. Nothing if there is no such file. An
/// entry that cannot be installed says why. Blocks.
std::optional<MarketCatalog> readMarketFile(const Path &root, const Path &file);

} // namespace graft
