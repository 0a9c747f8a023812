#pragma once

#include "api/models.h"
#include "kernel/files.h"
#include "kernel/task.h"

namespace graft {

/// Graft as an agent of the Agent Client Protocol. A transport is a plugin that hands it descriptors.
class AcpServer
{
public:
    static constexpr std::string_view serviceName = "acpServer";
    virtual ~AcpServer() = default;

    /// Serves one client, a message to a line, until it leaves or `stop`. Then that client's turns are
    /// stopped and its MCP servers ended. `output` may be empty if `input` is a socket. `model` is that of
    /// the client's new sessions, in place of the default. Throws if the client breaks the framing.
    virtual Task<> serve(Descriptor input, Descriptor output, std::optional<api::ModelSelection> model,
                         Stop stop) = 0;
};

} // namespace graft
