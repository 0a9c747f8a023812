#pragma once

#include "api/permissions.h"

namespace graft::api {

/// The user's preset for new sessions. A client asks for it by sending a PermissionChoice with no data, and
/// the host logs the preset of that moment, so a later change reaches no session that exists.
using WatchStartingPermission = Stream<"permission/starting", Nothing, PermissionChoice>;

} // namespace graft::api
