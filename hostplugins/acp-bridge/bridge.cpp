#include "api/turns.h"
#include "host/acpagents.h"
#include "host/mcpendpoint.h"
#include "host/tools.h"
#include "kernel/installation.h"
#include "kernel/plugin.h"

#include <QDeadlineTimer>

// Gives each ACP session an MCP server of its own, through which its agent delegates as that session.
namespace graft {
namespace {

constexpr std::array<std::string_view, 7> bridgedTools{"acp_agents", "acp_delegate", "acp_result",
                                                       "acp_cancel", "send_message", "interrupt_agent",
                                                       "list_agents"};

constexpr Milliseconds reportPatience(600);

struct Caller
{
    std::weak_ptr<Agent> agent;
    std::string instance;
    Stop ended;
};

int64_t seqOfLatest(const Session &session, std::string_view type)
{
    const api::SessionEvent *event = session.latestEvent(type);
    return event ? event->seq : 0;
}

// The agent's own report of the call is the card to show it in. That comes by another way, and may be later.
Task<std::string> reportedCall(AgentPtr agent, Stop stop)
{
    const Session &session = agent->session();
    const auto isNewerThan = [&](std::string_view type) {
        return seqOfLatest(session, api::ToolCall::type) > seqOfLatest(session, type);
    };
    const QDeadlineTimer deadline(reportPatience);
    while (!(isNewerThan(api::TurnStart::type) && isNewerThan(api::ToolResult::type))
           && !deadline.hasExpired())
        co_await sleep(reportPatience / 20, stop);
    co_return isNewerThan(api::TurnStart::type)
        ? session.latest<api::ToolCall>().value_or(api::ToolCall()).callId
        : "";
}

Task<Json> callTool(Tools *tools, Caller caller, std::string name, McpRequestPtr request, Stop stop)
{
    const AgentPtr agent = caller.agent.lock();
    if (!agent || caller.ended.stop_requested() || !agent->isRunning())
        throw Error("These tools work only during your turn.");
    const auto model = agent->session().latest<api::ModelSelection>();
    if (model.and_then(api::acpInstanceOf) != caller.instance)
        throw Error("The conversation has moved to another agent.");
    const LinkedStop either(stop, caller.ended);
    const Work work(agent->context(), "bridged call", either.stop());
    const CallOrigin origin{co_await reportedCall(agent, work.stop())};
    const ToolResult result = co_await tools->executeNested(
        {api::newId(), std::move(name), dumpJson(request->arguments())}, origin, agent, work.stop());
    const Json text{{"type", "text"}, {"text", api::textOf(result.content)}};
    co_return Json{{"content", Json::array({text})}, {"isError", result.isError}};
}

struct Bridge
{
    Task<> open(AcpSessionSetup *setup, Stop stop) const
    {
        std::vector<api::ToolSchema> schemas = tools.schemas(setup->agent->scope());
        std::erase_if(schemas, [](const api::ToolSchema &schema) {
            return std::ranges::count(bridgedTools, schema.name) == 0;
        });
        if (schemas.empty())
            co_return;
        const std::string token = api::newId() + api::newId();
        const Promise<std::string> url;
        ctx.spawn("bridge",
                  std::bind_front(&Bridge::serve, this, Caller{setup->agent, setup->instance, setup->ended},
                                  schemas, token, url));
        const std::string address = co_await url.wait(std::move(stop));
        if (setup->capabilities.mcpHttp)
            setup->mcpServers.push_back({"graft", address, {{"Authorization", "Bearer " + token}}});
        else
            setup->mcpServers.push_back({.name = "graft",
                                         .command = privateFile("graft-relay"),
                                         .args = {address},
                                         .env = {{"GRAFT_BRIDGE_TOKEN", token}}});
    }

    Task<> serve(Caller caller, std::vector<api::ToolSchema> schemas, std::string token,
                 Promise<std::string> url, Stop unloading) const
    {
        const auto scope = std::make_shared<Scope>();
        std::vector<Effect> offers;
        const auto withdraw = qScopeGuard([&] { std::ranges::for_each(offers, &Effect::dispose); });
        const LinkedStop either(unloading, caller.ended);
        try {
            for (const auto &[name, description, parameters] : schemas) {
                const Json definition{
                    {"name", name}, {"description", description}, {"inputSchema", parseJson(parameters)}};
                offers.push_back(endpoint.add(
                    ctx.within(scope),
                    {.definition = definition, .handle = std::bind_front(callTool, &tools, caller, name)}));
            }
            const auto listening = [url](const std::string &address) { url.resolve(address); };
            co_await transport.serve({0, std::move(token), scope}, listening, either.stop());
        } catch (...) {
            url.reject(std::current_exception());
        }
    }

    Context ctx;
    Tools &tools;
    McpEndpoint &endpoint;
    McpHttpTransport &transport;
};

void apply(Context ctx, Tools &tools, McpEndpoint &endpoint, McpHttpTransport &transport)
{
    ctx.on<AcpSessionOpening>(
        std::bind_front(&Bridge::open, &ctx.make<Bridge>(ctx, tools, endpoint, transport)));
}

GRAFT_PLUGIN("acp-bridge", apply)

} // namespace
} // namespace graft
