#pragma once

#include "registry.h"
#include "remote/remote.h"
#include "store.h"

namespace graft {

/// Makes instances of the Registry's agents. A download becomes visible whole, or not at all.
struct AgentInstaller
{
    Task<> install(api::InstallAcpAgentParams params, Sink<api::AcpInstallProgress> send, Stop stop) const;
    /// Returns the path of its program.
    Task<Path> fetchBinary(api::AcpDistribution binary, Sink<api::AcpInstallProgress> send, Stop stop) const;

    AgentStore &store;
    const AgentRegistry &registry;
    Http &http;
    Subprocess &subprocess;
};

} // namespace graft
