#pragma once

#include "kernel/report.h"
#include "remote/declare.h"

namespace graft::api {

/// The host's rows as they are now.
using InspectTree = Method<"tree/inspect", Nothing, std::vector<FiberReport>>;
/// A fiber of the host has changed state.
using TreeChanged = Event<"tree/changed">;

} // namespace graft::api
