#include "code/workflowtool.h"

#include "api/schema.h"
#include "code/workflowfile.h"

namespace graft {
namespace {

// The service has its own bound on how many run. These are only known to it, and shown as queued.
constexpr int maxOpenAgents = 100;
constexpr size_t labelBytes = 60;

const api::ToolSchema workflowSchema{
    "workflow",
    "Run a JavaScript script that chains and fans out sub-agents, for large work in many similar pieces. It is "
    "the body of an async function, and you get what it returns. It has no tools or files, only: agent(prompt, "
    "{label?, schema?, isolation?: 'worktree'}), the final text of a sub-agent that knows only the prompt, or its "
    "JSON if given a schema, or null if it failed; parallel([() => …]); pipeline(items, ...stages), where each item "
    "goes through stage(previous, item, index) at its own pace; phase(title); log(text); args. The user can save it "
    "and run it again, so put what may vary in args.",
    R"({"type":"object","properties":{"script":{"type":"string"},"meta":{"type":"object","properties":{)"
    R"("name":{"type":"string","description":"Short, in kebab-case"},"description":{"type":"string"}},)"
    R"("required":["name","description"]},"args":{"type":"object"}},"required":["script","meta"]})"};

struct AgentOrder
{
    std::string prompt;
    std::string label;
    std::string phase;
    Json schema;
    std::string isolation;
};

AgentOrder orderIn(const Json &request)
{
    try {
        auto order = fromJson<AgentOrder>(request, UnknownKeys::Refuse);
        if (trimmed(order.prompt).empty())
            throw Error("the prompt is empty");
        if (!order.schema.is_null() && valueAt(order.schema, {"type"}) != "object")
            throw Error("the schema must be a JSON Schema of the type \"object\"");
        if (!order.isolation.empty() && order.isolation != "worktree")
            throw Error("the only isolation is \"worktree\"");
        return order;
    } catch (const Error &error) {
        throw Error("agent(prompt, options): %1", error.what());
    }
}

std::string descriptionOf(const AgentOrder &order)
{
    const std::string_view label =
        firstBytes(trimmed(order.label.empty() ? order.prompt : order.label), labelBytes);
    const std::string words =
        order.phase.empty() ? std::string(label) : fill("%1: %2", firstBytes(order.phase, labelBytes), label);
    return qs(words).simplified().toStdString();
}

// Models put words or a fence around it, whatever they are told.
Json objectIn(std::string_view text, const Json &schema)
{
    if (const size_t fence = text.rfind("```json"); fence != text.npos)
        text = text.substr(fence, text.find("\n```", fence) - fence);
    const size_t start = text.find('{');
    if (start == text.npos)
        throw Error("its answer holds no JSON object");
    Json value = parseJson(text.substr(start, text.rfind('}') + 1 - start));
    if (const std::string fault = schema::faultOf(schema, value); !fault.empty())
        throw Error("its answer does not fit the schema: %1", fault);
    return value;
}

// The script gets `value`, and `remark` is printed.
Task<Json> runAgent(Subagents *subagents, ToolCallPtr call, Json request, std::string, Stop stop)
{
    AgentOrder order = orderIn(request);
    const std::string description = descriptionOf(order);
    if (!order.schema.is_null())
        order.prompt +=
            "\n\nA program reads your last message. It must be only a JSON object that fits this schema: "
            + dumpJson(order.schema);
    const SubagentResult result = co_await subagents->run(call->agent,
                                                          {.description = description,
                                                           .prompt = order.prompt,
                                                           .callId = call->id,
                                                           .isIsolated = !order.isolation.empty()},
                                                          std::move(stop));
    Json answer{{"value", nullptr}};
    if (result.info.checkout)
        answer["remark"] = fill("\"%1\" worked on the branch %2.", description, result.info.checkout->branch);
    try {
        if (!result.isFinished())
            throw Error("%1",
                        trimmed(fill("%1. %2", reflect::nameOf(result.info.state), result.info.detail)));
        answer["value"] = order.schema.is_null() ? Json(result.text) : objectIn(result.text, order.schema);
    } catch (const Error &error) {
        answer["remark"] =
            trimmed(fill("%1 \"%2\" gave null: %3", answer.value("remark", ""), description, error.what()));
    }
    co_return answer;
}

Task<ToolResult> runWorkflow(CodeRunner *runner, Subagents *subagents, const ToolCallPtr &call, Stop stop)
{
    checkWorkflowName(fromJson<std::string>(valueAt(call->arguments, {"meta", "name"})));
    return runner->run(call,
                       {.code = call->arguments.value("script", ""),
                        .globals = "workflow",
                        .data = valueAt(call->arguments, {"args"}),
                        .serve = std::bind_front(runAgent, subagents, call)},
                       std::move(stop));
}

} // namespace

Tool workflowTool(const Context &ctx, WorkflowLimits limits)
{
    auto &runner = ctx.make<CodeRunner>(ctx, CodeLimits{.timeoutMs = limits.timeoutMs,
                                                        .memoryMiB = limits.memoryMiB,
                                                        .maxCalls = limits.maxAgents,
                                                        .maxParallelCalls = maxOpenAgents});
    return {workflowSchema, false, std::bind_front(runWorkflow, &runner, &ctx.get<Subagents>())};
}

} // namespace graft
