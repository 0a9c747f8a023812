#include "host/agenttypes.h"
#include "host/subagents.h"
#include "host/tools.h"

namespace graft {
namespace {

const api::ToolSchema subagentSchema{
    "subagent",
    "Hand a self-contained task to a sub-agent with your tools and a context of its own, and get its final answer. "
    "Calls in one reply run at the same time, so give them different files.",
    R"({"type":"object","properties":{"description":{"type":"string","description":"3-5 words"},)"
    R"("prompt":{"type":"string","description":"All that it needs to know, and what to report"},)"
    R"("run_in_background":{"type":"boolean","description":"Return now; its answer comes as a message"},)"
    R"("fork":{"type":"boolean","description":"It also sees this conversation"},)"
    R"("worktree":{"type":"boolean","description":"It works on a new git branch and folder, from HEAD"}},)"
    R"("required":["description","prompt"]})"};

const api::ToolSchema sendSchema{
    "send_message", "Steer a sub-agent, or set a finished one to work again in the background.",
    R"({"type":"object","properties":{"subagent_id":{"type":"string"},"message":{"type":"string"}},)"
    R"("required":["subagent_id","message"]})"};

const api::ToolSchema interruptSchema{
    "interrupt_agent", "Stop a sub-agent.",
    R"({"type":"object","properties":{"agent_id":{"type":"string"}},"required":["agent_id"]})"};

const api::ToolSchema listSchema{"list_agents",
                                 "List your sub-agents. Do not poll: you are told when one ends.",
                                 R"({"type":"object","properties":{}})"};

std::string wordsOf(const ToolCall &call, const char *key)
{
    return call.arguments.at(key).get<std::string>();
}

bool isSet(const ToolCall &call, const char *key)
{
    return call.arguments.value(key, Json()) == true;
}

Task<ToolResult> delegate(Subagents *subagents, const AgentTypes *types, ToolCallPtr call, Stop stop)
{
    SubagentRequest request{wordsOf(*call, "description"), wordsOf(*call, "prompt"), call->id,
                            isSet(*call, "fork") ? "fork" : "fresh", isSet(*call, "worktree")};
    if (const Json type = call->arguments.value("subagent_type", Json()); type.is_string()) {
        if (isSet(*call, "fork") || !types->find(type.get<std::string>()))
            throw Error("subagent_type must be one that is listed, and does not go with fork.");
        request.provider = type.get<std::string>();
    }
    if (isSet(*call, "run_in_background")) {
        const api::SubagentInfo info = co_await subagents->start(call->agent, request, stop);
        co_return ToolResult::text(
            fill("Started sub-agent %1. Go on with other work, or end your turn: its answer will wake you.",
                 info.shortId()));
    }
    SubagentResult ended = co_await subagents->run(call->agent, request, stop);
    co_return ToolResult{
        .content = {api::TextBlock{ended.report}}, .isError = !ended.isFinished(), .value = ended.text};
}

Task<ToolResult> sendMessage(Subagents *subagents, ToolCallPtr call, Stop stop)
{
    co_await subagents->send(call->agent, wordsOf(*call, "subagent_id"),
                             {wordsOf(*call, "message"), call->id}, stop);
    co_return ToolResult::text("Sent.");
}

Task<ToolResult> interruptAgent(Subagents *subagents, ToolCallPtr call, Stop stop)
{
    co_await subagents->interrupt(call->agent, wordsOf(*call, "agent_id"), stop);
    co_return ToolResult::text("It is no longer running.");
}

Task<ToolResult> listAgents(Subagents *subagents, ToolCallPtr call, Stop stop)
{
    std::string lines;
    for (const api::SubagentInfo &info : co_await subagents->list(call->agent->id(), stop))
        lines += fill(info.checkout ? "%1 [%2] %3 (in %4)\n" : "%1 [%2] %3\n", info.shortId(),
                      reflect::nameOf(info.state),
                      info.delegate
                          ? fill("%1, task %2 of %3", info.description, info.taskId(), info.delegate->agent)
                          : info.description,
                      info.checkout ? info.checkout->folder : "");
    co_return ToolResult::text(lines.empty() ? "You have no sub-agents." : lines);
}

api::ToolSchema schemaWith(std::vector<AgentTypes::EntryPtr> types)
{
    constexpr size_t maxListBytes = 8000;
    if (types.empty())
        return subagentSchema;
    std::ranges::sort(types, {}, &AgentTypes::Entry::name);
    Json property{{"type", "string"}};
    std::string list = "A specialist, with its own instructions and tools. Leave it out for one like you.";
    for (const auto &type : types) {
        property["enum"].push_back(type->name);
        list += fill("\n%1: %2", type->name, firstBytes(type->value, maxListBytes / types.size()));
    }
    property["description"] = list;
    auto [name, description, parameters] = subagentSchema;
    parameters.insert(parameters.rfind(R"(},"required")"), R"(,"subagent_type":)" + dumpJson(property));
    return {name, description, parameters};
}

struct Delegation
{
    void offer()
    {
        if (!ctx.isLive())
            return;
        if (tool)
            tool->dispose();
        tool = ctx.get<Tools>().add(
            ctx, {schemaWith(types.list()), true, std::bind_front(delegate, &ctx.get<Subagents>(), &types)});
    }

    Context ctx;
    std::optional<Effect> tool;
    AgentTypes types{"type of sub-agent", [this] { offer(); }};
};

// Each is safe beside others, since it changes nothing itself: a sub-agent's calls pass the pipeline too.
void apply(Context ctx, Tools &tools, Subagents &subagents)
{
    auto &delegation = ctx.make<Delegation>(ctx);
    delegation.offer();
    ctx.provide<AgentTypes>(delegation.types);
    tools.add(ctx, {sendSchema, true, std::bind_front(sendMessage, &subagents)});
    tools.add(ctx, {interruptSchema, true, std::bind_front(interruptAgent, &subagents)});
    tools.add(ctx, {listSchema, true, std::bind_front(listAgents, &subagents)});
}

GRAFT_PLUGIN("tool-subagent", apply)

} // namespace
} // namespace graft
