#pragma once

#include "host/llm.h"

namespace graft {

/// A listener may add members to the body of a request. The provider's own settings go over them.
using LlmParameters = Emit<"llm/parameters", const LlmRequest *, Json *>;

} // namespace graft
