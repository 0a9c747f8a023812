#pragma once

#include "host/subprocess.h"

namespace graft {

struct NodeProgram
{
    /// A file of hostplugins/scripts/node. Its argument is the MiB that its data limit allows for Node's
    /// start.
    std::string module;
    /// For Node itself.
    std::vector<std::string> options;
    int memoryMiB = 256;
    /// SIGXCPU ends it when it has computed for this long.
    int processorSeconds = 60;
};

/// Starts Graft's own JavaScript in the sandbox of script plugins, with no grant, variable or folder to
/// write.
class NodeRunner
{
public:
    static constexpr std::string_view serviceName = "nodeRunner";
    virtual ~NodeRunner() = default;

    /// It speaks on the process's input and output, through link.js, and logs to its errors. Without Node or
    /// a sandbox, this throws an Error that says what to install.
    virtual Task<ProcessPtr> startBare(NodeProgram program, Stop stop) = 0;
};

} // namespace graft
