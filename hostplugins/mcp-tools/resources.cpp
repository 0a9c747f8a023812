#include "resources.h"

#include "content.h"
#include "mcp/protocol.h"
#include "servertool.h"

namespace graft::mcp {
namespace {

constexpr size_t maxListed = 100;

struct ListArguments
{
    std::string filter;
};

struct ReadArguments
{
    std::string server;
    std::string uri;
};

Task<std::vector<std::string>> linesOf(McpServerPtr server, Stop stop)
{
    std::vector<std::string> lines;
    try {
        for (const char *method : {"resources/list", "resources/templates/list"}) {
            for (const Json &item : co_await server->list(method, stop)) {
                const std::string uri = textAt(item, {item.contains("uri") ? "uri" : "uriTemplate"});
                if (!uri.starts_with("ui://"))
                    lines.push_back(fill("%1 | %2 | %3", server->name(), uri,
                                         qs(textAt(item, {"name"}) + ": " + textAt(item, {"description"}))
                                             .simplified()
                                             .left(200)));
            }
        }
    } catch (const Error &error) {
        lines.push_back(fill("%1 | cannot be listed: %2", server->name(), error.what()));
    }
    co_return lines;
}

Task<ToolResult> listResources(Context ctx, ToolCallPtr call, Stop stop)
{
    const QString filter = qs(call->as<ListArguments>().filter);
    std::vector<std::string> lines;
    for (const McpServerPtr &server : serversOpenTo(ctx, *call->agent)) {
        if (!server->capabilities().contains("resources"))
            continue;
        for (std::string &line : co_await linesOf(server, stop)) {
            if (qs(line).contains(filter, Qt::CaseInsensitive))
                lines.push_back(std::move(line));
        }
    }
    if (const size_t count = lines.size(); count > maxListed) {
        lines.resize(maxListed);
        lines.push_back(fill("There are %1 more. Give a filter to find them.", count - maxListed));
    }
    co_return ToolResult::text(lines.empty() ? "No resource matches."
                                             : "server | URI or template | about\n" + join(lines, "\n"));
}

Task<ToolResult> readResource(Context ctx, ToolCallPtr call, Stop stop)
{
    const auto arguments = call->as<ReadArguments>();
    const auto servers = serversOpenTo(ctx, *call->agent);
    const auto server = std::ranges::find(servers, arguments.server, &McpServer::name);
    if (server == servers.end())
        throw Error("There is no MCP server named \"%1\".", firstBytes(arguments.server, 100));
    const Json answer = co_await (*server)->request("resources/read", {{"uri", arguments.uri}},
                                                    {call->agent, call->id}, stop);
    Json blocks;
    for (const Json &resource : at(answer, {"contents"}))
        blocks.push_back({{"type", "resource"}, {"resource", resource}});
    if (blocks.empty())
        co_return ToolResult::text("The resource is empty.");
    co_return ToolResult{co_await contentForModel(ctx, std::move(blocks), stop)};
}

} // namespace

std::vector<Tool> resourceTools(const Context &ctx)
{
    return {
        {{"mcp_list_resources", "List the documents and data that the user's MCP servers offer.",
          R"({"type":"object","properties":{"filter":{"type":"string","description":"Text that an entry has"}}})"},
         true,
         std::bind_front(listResources, ctx)},
        {{"mcp_read_resource", "Read a resource of an MCP server.",
          R"({"type":"object","properties":{"server":{"type":"string"},"uri":{"type":"string"}},)"
          R"("required":["server","uri"]})"},
         true,
         std::bind_front(readResource, ctx)}};
}

} // namespace graft::mcp
