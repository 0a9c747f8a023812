#pragma once

#include "catalog.h"

namespace graft::external {

/// See AcpClient::connect. `catalog` belongs to `ctx`.
Task<AcpConnectionPtr> openConnection(Context ctx, Catalog *catalog, api::AcpAgentConfig config,
                                      Milliseconds patience, AcpOwner owner, Stop stop);

} // namespace graft::external
