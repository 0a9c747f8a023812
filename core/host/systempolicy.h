#pragma once

#include "host/sandboxpolicy.h"

namespace graft {

/// For Sandbox::enclose: it reads the system's programs and this Node, if any, and sees nothing else.
Policy systemPolicy(const Path &node);

} // namespace graft
