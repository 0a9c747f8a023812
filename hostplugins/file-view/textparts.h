#pragma once

#include "api/files.h"
#include "kernel/files.h"
#include "kernel/task.h"

namespace graft {

/// Puts the part of a text file that `params` asks for into `view`, which has the file's size. A binary file
/// leaves it without text. Blocks.
void readTextPart(const Descriptor &file, const api::FileParams &params, api::FileView &view,
                  const Stop &stop);

} // namespace graft
