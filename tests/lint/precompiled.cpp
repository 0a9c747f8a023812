// Other units get these headers precompiled, where clang-tidy does not look.
#include "cmake/precompiled/core.h"

#include "cmake/precompiled/api.h"
#include "cmake/precompiled/host.h"
#include "cmake/precompiled/test.h"
#include "cmake/precompiled/widgets.h"
