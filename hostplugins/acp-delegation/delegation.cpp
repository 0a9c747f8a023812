#include "delegator.h"
#include "host/approval.h"
#include "host/sandboxpolicy.h"

// The tools with which a model hands tasks to external agents.
namespace graft::delegation {
namespace {

constexpr double longestWaitMs = 20'000;

const api::ToolSchema agentsSchema{
    "acp_agents",
    "List the external agents that you can delegate to, with their models, efforts and options.",
    R"({"type":"object","properties":{}})"};

const api::ToolSchema delegateSchema{
    "acp_delegate",
    "Hand a self-contained task to an external agent. It shares your folder but not this conversation. Its result "
    "comes as a message.",
    R"({"type":"object","properties":{"agent":{"type":"string","description":"An id from acp_agents"},)"
    R"("description":{"type":"string","description":"3-5 words"},)"
    R"("prompt":{"type":"string","description":"All that it needs to know, and what to report"},)"
    R"("model":{"type":"string"},"reasoning_effort":{"type":"string"},)"
    R"("client_request_id":{"type":"string","description":"A retry with the same one starts no second task"},)"
    R"("mode":{"type":"string","enum":["async","wait"]},)"
    R"("timeout_ms":{"type":"integer","minimum":0,"description":"For wait; up to 20000"},)"
    R"("isolation":{"type":"string","enum":["shared","worktree"],"description":"A worktree starts from HEAD"},)"
    R"("interaction_mode":{"type":"string","enum":["default","plan"]},)"
    R"("runtime_mode":{"type":"string","enum":["inherit","read-only","workspace-write","danger-full-access"],)"
    R"("description":"No wider than yours"},)"
    R"("options":{"type":"array","items":{"type":"object","properties":{"id":{"type":"string"},)"
    R"("value":{"anyOf":[{"type":"string"},{"type":"boolean"}]}},"required":["id","value"]}}},)"
    R"("required":["agent","prompt"]})"};

const api::ToolSchema resultSchema{
    "acp_result", "Get the status and output of a delegated task. Do not poll.",
    R"({"type":"object","properties":{"task_id":{"type":"string"},)"
    R"("agent_id":{"type":"string","description":"Or a subagentId, for its latest task"},)"
    R"("wait_ms":{"type":"integer","minimum":0,"description":"Up to 20000"}}})"};

const api::ToolSchema cancelSchema{
    "acp_cancel", "Cancel a delegated task and its queued messages.",
    R"({"type":"object","properties":{"task_id":{"type":"string"}},"required":["task_id"]})"};

struct ResultArguments
{
    std::string task_id;
    std::string agent_id;
    double wait_ms = 0;
};

struct WaitArguments
{
    std::string mode;
    double timeout_ms = longestWaitMs;
};

Milliseconds bounded(double milliseconds)
{
    return Milliseconds(int64_t(std::clamp(milliseconds, 0.0, longestWaitMs)));
}

ToolResult answerWith(const Json &value)
{
    return {.content = {api::TextBlock{dumpJson(value)}}, .value = value};
}

const char *statusOf(api::SubagentState state)
{
    // In the order of the states. One that waits in line needs as little of its parent as one that runs.
    constexpr std::array words{"running", "running",   "waiting",    "completed",
                               "failed",  "cancelled", "interrupted"};
    return words.at(size_t(state));
}

ToolResult answerWith(const SubagentResult &result)
{
    using enum api::SubagentState;
    const api::SubagentInfo &info = result.info;
    Json task{{"taskId", info.taskId()}, {"subagentId", info.shortId()}, {"status", statusOf(info.state)}};
    if (info.state == Waiting)
        task["pending"] = info.detail;
    if (info.state == Failed)
        task["error"] = info.detail;
    if (info.state == Interrupted)
        task["error"] =
            "Graft ended before this did, and it has not been run again. send_message resumes the agent.";
    if (!info.delegate->followUps.empty())
        task["queuedMessages"] = info.delegate->followUps.size();
    if (info.checkout)
        task.update({{"worktree", info.checkout->folder}, {"branch", info.checkout->branch}});
    if (!result.text.empty())
        task["output"] = result.text;
    if (!info.isOver())
        task["next"] =
            "End your turn, or go on with other work. The result will come as a message: do not poll, and do not delegate this again.";
    return answerWith(task);
}

Json valuesOf(const api::AcpOption &option)
{
    if (option.value.is_boolean())
        return Json::array({true, false});
    Json values = Json::array();
    for (const api::AcpChoice &choice : option.choices)
        values.push_back(choice.value);
    return values;
}

Json listingOf(const api::AcpModel &model)
{
    Json listing{{"id", model.id}, {"name", model.name}};
    if (model.reasoning)
        listing["reasoning_efforts"] = valuesOf(*model.reasoning);
    for (const api::AcpOption &option : model.options)
        listing["options"].push_back(
            {{"id", option.id}, {"name", option.name}, {"values", valuesOf(option)}});
    return listing;
}

Task<> discover(AcpAgents *agents, AgentPtr parent, api::AcpAgentOffer offer, std::string *problem, Stop stop)
{
    try {
        if (!offer.unconfined) {
            co_await agents->prepare(parent, {.instance = offer.id, .isReadOnly = true}, stop);
            co_return;
        }
        // Not in the workspace, where the model may have left something for it to run.
        const AcpConnectionPtr connection = co_await agents->connect(offer.id, {}, stop);
        co_await connection->probe(stop);
    } catch (const Error &error) {
        *problem = error.what();
    }
}

Task<ToolResult> listAgents(AcpAgents *agents, ToolCallPtr call, Stop stop)
{
    std::map<std::string, std::string> problems;
    std::vector<Task<>> discoveries;
    for (const api::AcpAgentOffer &offer : co_await agents->offers(stop)) {
        if (offer.models.empty())
            discoveries.push_back(discover(agents, call->agent, offer, &problems[offer.id], stop));
    }
    co_await allSettled(std::move(discoveries));
    throwIfStopped(stop);

    Json listings = Json::array();
    for (const api::AcpAgentOffer &offer : co_await agents->offers(stop)) {
        Json listing{{"id", offer.id}, {"name", offer.name}, {"models", Json::array()}};
        for (const api::AcpModel &model : offer.models)
            listing["models"].push_back(listingOf(model));
        if (!problems[offer.id].empty())
            listing["error"] = problems[offer.id];
        listings.push_back(std::move(listing));
    }
    co_return answerWith(Json{{"agents", std::move(listings)}});
}

Task<ToolResult> delegate(Delegator *delegator, Subagents *subagents, ToolCallPtr call, Stop stop)
{
    const auto waiting = call->as<WaitArguments>();
    const api::SubagentInfo info = co_await delegator->start(call, stop);
    const Milliseconds patience = bounded(waiting.mode == "wait" ? waiting.timeout_ms : 0);
    const SubagentResult result = co_await subagents->result(call->agent, info.taskId(), patience, stop);
    co_await call->agent->session().flush(Durability::PowerLoss, stop);
    co_return answerWith(result);
}

Task<ToolResult> readResult(Subagents *subagents, ToolCallPtr call, Stop stop)
{
    const auto asked = call->as<ResultArguments>();
    const std::string id = asked.task_id.empty() ? asked.agent_id : asked.task_id;
    if (id.empty())
        throw Error("Give a task_id or an agent_id.");
    co_return answerWith(co_await subagents->result(call->agent, id, bounded(asked.wait_ms), stop));
}

Task<ToolResult> cancel(Subagents *subagents, ToolCallPtr call, Stop stop)
{
    const std::string id = call->as<ResultArguments>().task_id;
    co_await subagents->cancel(call->agent, id, stop);
    co_return answerWith(co_await subagents->result(call->agent, id, {}, stop));
}

void apply(Context ctx, Tools &tools, AcpAgents &agents, Subagents &subagents, SandboxPolicy &, Approval &)
{
    auto &delegator = ctx.make<Delegator>(ctx);
    tools.add(ctx, {agentsSchema, true, std::bind_front(listAgents, &agents)});
    tools.add(ctx, {delegateSchema, true, std::bind_front(delegate, &delegator, &subagents)});
    tools.add(ctx, {resultSchema, true, std::bind_front(readResult, &subagents)});
    tools.add(ctx, {cancelSchema, true, std::bind_front(cancel, &subagents)});
}

GRAFT_PLUGIN("acp-delegation", apply)

} // namespace
} // namespace graft::delegation
