#pragma once

#include "support/scratch.h"

namespace graft::test {

/// The script of an official server, "everything" or "filesystem", for `node` to run.
inline std::string officialMcpServer(const std::string &name)
{
    return MCP_PACKAGES "/@modelcontextprotocol/server-" + name + "/dist/index.js";
}

/// Writes an ES module that can import @modelcontextprotocol/{server,client,node} and zod. Returns its path.
inline std::string writeMcpScript(const Scratch &user, const std::string &name, const std::string &text)
{
    const Path folder = user.root / "mcp-scripts";
    // The SDK wants two things that Debian 12's Node 18 lacks.
    user.write(folder / (name + ".mjs"), R"(globalThis.crypto ??= (await import('node:crypto')).webcrypto;
Array.prototype.toReversed || Object.defineProperty(Array.prototype, 'toReversed', { value() { return [...this].reverse() } });
)" + text);
    if (!exists(folder / "node_modules"))
        create_directory_symlink(Path(MCP_PACKAGES), folder / "node_modules");
    return folder / (name + ".mjs");
}

} // namespace graft::test
