#pragma once

#include "kernel/files.h"

namespace graft {

/// For a folder of Graft's home: the text of errno, and the way out.
inline Error unwritable(const Path &folder)
{
    const std::string cause = std::generic_category().message(errno);
    return Error(Tr::tr("cannot write in %1 (%2). Make it writable, or set GRAFT_HOME to a folder that is"),
                 folder, cause);
}

} // namespace graft
