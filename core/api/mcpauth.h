#pragma once

#include "remote/declare.h"

// Signing in to MCP servers. Tokens never cross to a client.
namespace graft::api {

/// A server, as McpServerStatus names it.
struct McpAccount
{
    bool operator==(const McpAccount &) const = default;

    std::string name;
    std::string folder;
};

struct McpSignInPage
{
    /// For the user's browser. Its scheme is https, or http on loopback.
    std::string url;
};
/// Only when the user asks. Yields the page to open, if one is needed, and ends once the user is signed in
/// and the server is reconnecting. Fails with the cause, also after ten minutes. Stopping it gives the
/// sign-in up.
using SignInToMcp = Stream<"mcp/sign-in", McpAccount, McpSignInPage>;

/// Forgets the tokens, and reconnects the server.
using SignOutOfMcp = Method<"mcp/sign-out", McpAccount>;

/// The servers that have a token.
using WatchMcpSignIns = Stream<"mcp/sign-ins", Nothing, std::vector<McpAccount>>;

} // namespace graft::api
