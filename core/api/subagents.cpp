#include "api/subagents.h"

namespace graft::api {

std::string describe(SubagentState state)
{
    switch (state) {
    case SubagentState::Queued:
        return fill(Tr::tr("Queued"));
    case SubagentState::Running:
        return fill(Tr::tr("Working"));
    case SubagentState::Waiting:
        return fill(Tr::tr("Waiting for you"));
    case SubagentState::Finished:
        return fill(Tr::tr("Finished"));
    case SubagentState::Failed:
        return fill(Tr::tr("Failed"));
    case SubagentState::Stopped:
        return fill(Tr::tr("Stopped"));
    case SubagentState::Interrupted:
        break;
    }
    return fill(Tr::tr("Interrupted"));
}

} // namespace graft::api
