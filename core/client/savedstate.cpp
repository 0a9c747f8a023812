#include "client/savedstate.h"

#include "kernel/savefile.h"

namespace graft {

void saveState(const Path &file, const Json &state)
{
    saveFile(file, dumpJson(state, 2) + '\n');
}

} // namespace graft
