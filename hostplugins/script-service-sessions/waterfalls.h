#pragma once

#include "feed.h"

namespace graft::scriptsessions {

/// Declares the events in which a script takes part in a step, or answers for the user.
void offerWaterfalls(ScriptOffer &service, const Context &ctx, const Feed &feed);

} // namespace graft::scriptsessions
