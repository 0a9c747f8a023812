#pragma once

#include <string>

namespace graft {

/// ${secret:NAME} in the user's mcp.json stands for the credential of this name and audience.
inline std::string mcpCredential(const std::string &name)
{
    return "mcp-secret/" + name;
}
inline constexpr char mcpCredentialAudience[] = "mcp.json";

} // namespace graft
