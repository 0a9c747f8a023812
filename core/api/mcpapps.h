#pragma once

#include "remote/declare.h"

// MCP Apps: pages that an MCP server gives to show its tools' results. An app is named by the call that
// showed it, and the host finds its server in the log, so no client or page can choose another.
namespace graft::api {

struct AppRef
{
    auto operator<=>(const AppRef &) const = default;

    std::string sessionId;
    /// The seq of the call's turn/start, or any before it.
    int64_t turnStart = 0;
    std::string callId;
};

/// The origins that a page asks to reach, as its server wrote them.
struct AppCsp
{
    std::vector<std::string> connectDomains;
    std::vector<std::string> resourceDomains;
    std::vector<std::string> frameDomains;
    std::vector<std::string> baseUriDomains;
};

struct AppPage
{
    std::string html;
    AppCsp csp;
    /// Whether its server runs on the host's machine. Only then may it declare local addresses.
    bool isLocal = false;
};

struct OpenedApp
{
    AppPage page;
    /// Empty if the server does not say.
    std::vector<std::string> displayModes;
    /// In MCP's own forms.
    Json tool;
    Json arguments;
    Json result;
    Json viewState;
};
/// Waits for a server that is still starting.
using OpenApp = Method<"mcp-apps/open", AppRef, OpenedApp>;

inline constexpr size_t maxViewStateBytes = 64 << 10;
inline constexpr size_t maxModelContextBytes = 16 << 10;

struct AppRequest
{
    AppRef app;
    std::string method;
    Json params;
};
/// A request of the page's that is the host's to answer: for its server's tools and resources, its saved
/// state, or the model's context.
using AskForApp = Method<"mcp-apps/request", AppRequest, Json>;

} // namespace graft::api
