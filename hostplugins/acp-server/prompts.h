#pragma once

#include "acp/model.h"
#include "api/messages.h"
#include "kernel/context.h"

namespace graft::acp {

/// The same key gives the same message id. Throws RpcError for a prompt that is empty or cannot be read.
Task<api::Message> messageOf(Context ctx, Prompt prompt, Stop stop);

/// The other way, for a message of the user's.
std::vector<Content> contentOf(const std::vector<api::ContentBlock> &blocks);

} // namespace graft::acp
