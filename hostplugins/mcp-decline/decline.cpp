#include "host/mcp.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

// For a surface with no forms. A server that is told of none would hide the tools that may ask.
namespace graft {
namespace {

constexpr size_t shownBytes = 300;

Task<std::optional<Json>> decline(McpServerPtr server, Json params, McpCaller, Stop)
{
    logWarning(withoutControls(
        fill(Tr::tr("declined a request of the MCP server %1, which only the window can answer: %2"),
             server->name(), firstBytes(dumpJson(valueAt(params, {"message"})), shownBytes))));
    co_return std::make_optional(Json{{"action", "decline"}});
}

void apply(Context ctx, Mcp &mcp)
{
    mcp.addCapabilities(ctx, {{"elicitation", {{"form", Json::object()}, {"url", Json::object()}}}});
    ctx.on<McpElicit>(decline);
}

GRAFT_PLUGIN("mcp-decline", apply)

} // namespace
} // namespace graft
