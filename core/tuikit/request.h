#pragma once

#include "api/acpagents.h"
#include "loader/launch.h"

namespace graft::tui {

/// What the command line asks beyond the window's options.
struct Request
{
    static Request of(const Launch &launch)
    {
        const auto found = launch.handover.find("tui");
        return found == launch.handover.end() ? Request() : fromJson<Request>(found->second);
    }
    void leaveIn(Launch &launch) const { launch.handover["tui"] = toJson(*this); }

    bool continues = false;
    std::optional<api::AcpAgentConfig> agent;
};

} // namespace graft::tui
