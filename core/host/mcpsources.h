#pragma once

#include "kernel/events.h"
#include "kernel/files.h"

namespace graft {

/// Why a server that a file names does not run, or with no name why the file is not used.
struct McpSourceProblem
{
    bool operator==(const McpSourceProblem &) const = default;

    std::string name;
    /// Empty for the user's own file.
    Path folder;
    Path file;
    /// It quotes no value of the file.
    std::string text;
    /// Nothing is wrong but that the folder is not trusted.
    bool awaitsTrust = false;
};

/// McpSources::problems changed.
using McpSourcesChange = Emit<"mcp/sources-change">;

/// The servers that the user's mcp.json and trusted folders' .mcp.json name. A host that serves windows
/// always has this service; any other has it once there is such a file.
class McpSources
{
public:
    static constexpr std::string_view serviceName = "mcpSources";
    virtual ~McpSources() = default;

    /// Brings the servers of a session in this resolved folder in line with the files. They are then
    /// listed, but may still be starting.
    virtual Task<> prepare(Path folder, Stop stop) = 0;
    virtual std::vector<McpSourceProblem> problems() const = 0;

    virtual const Path &userFile() const = 0;
    /// The entries of the user's file by name, as they were last read.
    virtual const Json &entries() const = 0;
    /// The entries in a text as people paste it. Throws if it is not JSON.
    virtual Json entriesIn(const std::string &text) const = 0;
    /// Reads the user's file again, and saves the entries that `change` adds, alters or removes. The rest of
    /// the text stays as it is. Throws, and saves nothing, if the file does not parse or such an entry is
    /// bad.
    virtual Task<> edit(std::function<void(Json &entries)> change, Stop stop) = 0;
};

} // namespace graft
