#pragma once

#include "kernel/files.h"

namespace graft {

/// A helper program, module or folder in lib/graft, wherever this copy of Graft was built or installed.
Path privateFile(std::string_view name);

} // namespace graft
