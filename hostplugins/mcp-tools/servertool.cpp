#include "servertool.h"

#include "content.h"
#include "host/approval.h"
#include "host/approvalrule.h"
#include "host/sandboxpolicy.h"
#include "mcp/protocol.h"
#include "schema.h"

namespace graft::mcp {
namespace {

struct ServerTool
{
    Task<ToolResult> operator()(ToolCallPtr call, Stop stop) const
    {
        const bool isFromApp = !call->origin.app.empty();
        if (isFromApp && !tool->isForApps)
            throw Error("The tool %1 is for the model alone.", tool->name);
        if (!tool->isReadOnly)
            co_await askUser(call, stop);
        Json answer =
            co_await server->request("tools/call", {{"name", tool->name}, {"arguments", call->arguments}},
                                     {call->agent, isFromApp ? "" : call->id}, stop);

        ToolResult result{co_await contentForModel(ctx, at(answer, {"content"}), stop),
                          at(answer, {"isError"}) == true, metaOf(*call, answer)};
        const Json &data = at(answer, {"structuredContent"});
        if (!data.is_null() && api::blocksOf<api::TextBlock>(result.content).empty())
            result.content.emplace_back(api::TextBlock{dumpJson(data)});
        if (result.content.empty())
            result.content.emplace_back(api::TextBlock{"The tool returned nothing."});
        result.value = isFromApp ? answer : data;
        co_return result;
    }

    Task<> askUser(ToolCallPtr call, Stop stop) const
    {
        const PolicyPtr policy = ctx.get<SandboxPolicy>().policyOf(call->agent);
        policy->checkMayAskToWrite();
        if (!policy->isConfined() && policy->permissions.approval == api::ApprovalPolicy::Never)
            co_return;
        co_await ctx.get<Approval>().require(
            call->agent,
            {.toolName = tool->alias,
             .callId = call->id,
             .subject = dumpJson(call->arguments, 2),
             .reason = fill(Tr::tr("The MCP server %1 does not mark this tool as read-only"), server->name()),
             .note = fill(Tr::tr("The server works outside the sandbox.")),
             .rule = ApprovalRule{{"tool", tool->alias}}.text(),
             .asker = call->origin.app.empty() ? std::nullopt : std::optional(call->origin.app)},
            std::move(stop));
        // Plan mode may have been switched on meanwhile.
        ctx.get<SandboxPolicy>().policyOf(call->agent)->checkMayAskToWrite();
    }

    Json metaOf(const ToolCall &call, const Json &answer) const
    {
        api::McpCall meta{server->name(), tool->name, tool->title};
        if (!tool->appUri.empty() && call.origin.app.empty())
            meta.app = {tool->appUri, call.arguments,
                        dumpJson(answer).size() <= api::maxMcpAppBytes ? answer : Json()};
        return toJson(api::McpResultMeta{std::move(meta)});
    }

    Context ctx;
    McpServerPtr server;
    std::shared_ptr<const McpTool> tool;
};

} // namespace

std::vector<McpServerPtr> serversOpenTo(const Context &ctx, const Agent &agent)
{
    const auto isAllowed = [&](const McpTool &tool) {
        return ctx.get<Tools>().isAllowed(tool.alias, agent.scope());
    };
    auto servers = ctx.get<Mcp>().serversOf(agent);
    std::erase_if(servers, [&](const McpServerPtr &server) {
        const McpTools tools = server->tools();
        return !tools->empty() && std::ranges::none_of(*tools, isAllowed);
    });
    return servers;
}

std::vector<Tool> toolsOf(const Context &ctx, const McpServerPtr &server)
{
    std::vector<Tool> tools;
    const McpTools all = server->tools();
    for (const McpTool &tool : *all) {
        const bool isForModel = tool.isForModel && tool.problem.empty();
        if (!tool.isEnabled || (!isForModel && !tool.isForApps))
            continue;
        tools.push_back({{tool.alias, tool.description.empty() ? tool.title : tool.description,
                          portableSchema(at(tool.definition, {"inputSchema"}))},
                         tool.isReadOnly,
                         ServerTool{ctx, server, {all, &tool}},
                         isForModel ? Exposure::Listed : Exposure::AppsOnly});
    }
    return tools;
}

} // namespace graft::mcp
