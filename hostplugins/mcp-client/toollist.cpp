#include "toollist.h"

#include "api/toolname.h"
#include "kernel/digest.h"
#include "mcp/protocol.h"
#include "paramheaders.h"

#include <set>

namespace graft::mcp {
namespace {

constexpr size_t maxDescriptionBytes = 4096;

std::string firstText(std::initializer_list<std::string> texts)
{
    const auto *found = std::ranges::find_if_not(texts, &std::string::empty);
    return found == texts.end() ? "" : *found;
}

McpTool readTool(const api::McpServerConfig &config, const Json &definition)
{
    McpTool tool;
    tool.definition = definition;
    tool.name = textAt(definition, {"name"});
    tool.title = firstBytes(
        firstText({textAt(definition, {"title"}), textAt(definition, {"annotations", "title"}), tool.name}),
        200);
    tool.description = firstBytes(textAt(definition, {"description"}), maxDescriptionBytes);
    tool.alias = toolAlias(config.serverName, tool.name);
    tool.isReadOnly = at(definition, {"annotations", "readOnlyHint"}) == true;
    tool.isEnabled = std::ranges::count(config.options.disabledTools, tool.name) == 0;
    tool.appUri = firstText({textAt(definition, {"_meta", "ui", "resourceUri"}),
                             textAt(definition, {"_meta", "ui/resourceUri"})});
    if (!tool.appUri.starts_with("ui://"))
        tool.appUri.clear();
    if (const Json &audience = at(definition, {"_meta", "ui", "visibility"}); audience.is_array()) {
        tool.isForModel = std::count(audience.begin(), audience.end(), "model") > 0;
        tool.isForApps = std::count(audience.begin(), audience.end(), "app") > 0;
    }
    return tool;
}

} // namespace

std::string toolAlias(std::string_view server, std::string_view tool)
{
    std::string alias = fill("mcp__%1__%2", server, tool);
    if (api::isToolName(alias) && !server.contains("__") && !server.ends_with('_'))
        return alias;
    // The tool's own name tells the model more than its server's.
    alias = fill("mcp__%1__%2", server.substr(0, 44 - std::clamp<size_t>(tool.size(), 12, 36)), tool)
                .substr(0, 51);
    std::ranges::replace_if(alias, [](char next) { return !api::isToolName({&next, 1}); }, '_');
    return alias + "_" + digestName(fill("%1:%2%3", server.size(), server, tool), 12);
}

std::vector<McpTool> readTools(const api::McpServerConfig &config, const std::vector<Json> &definitions,
                               bool usesParamHeaders)
{
    std::vector<McpTool> tools;
    std::set<std::string> aliases;
    for (const Json &definition : definitions) {
        McpTool tool = readTool(config, definition);
        if (tool.name.empty() || !aliases.insert(tool.alias).second)
            continue;
        try {
            if (usesParamHeaders)
                paramHeaders(at(definition, {"inputSchema"}), {});
        } catch (const Error &error) {
            tool.problem = error.what();
            tool.isForModel = tool.isForApps = false;
        }
        tools.push_back(std::move(tool));
    }
    return tools;
}

} // namespace graft::mcp
