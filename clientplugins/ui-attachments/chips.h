#pragma once

#include "client/modellist.h"
#include "uploader.h"

namespace graft {

/// The draft's attachments, those on their way, and what is wrong with any.
QWidget *makeChips(const Context &ctx, Uploader &uploader, CurrentSession &current, const ModelList &models);

} // namespace graft
