#include "code/coderunner.h"
#include "kernel/plugin.h"

// Code mode: the model calls its tools from JavaScript.
namespace graft {
namespace {

// Arguments are logged whole.
constexpr size_t maxArgumentBytes = 64 << 20;

const api::ToolSchema runCodeSchema{
    "run_code",
    "Run JavaScript that calls your other tools, to loop, filter or combine many calls in one step. The code is "
    "the body of an async function, and you see only what it returns or gives to console.log. `await "
    "tools.NAME(args)` is its only way out: there are no modules, files, network or state from an earlier run. "
    "Calls that change nothing overlap under Promise.all. A call that fails or is refused throws. Results: read "
    "gives the file's plain text; glob, paths; grep, [{path, line, text}]; bash, {exitCode, output}; other tools, "
    "their data or text.",
    R"({"type":"object","properties":{"code":{"type":"string"},)"
    R"("description":{"type":"string","description":"What it does, in a few words for the user"}},)"
    R"("required":["code","description"]})"};

struct Request
{
    std::string name;
    Json args;
};

/// The tools, as one run of code sees them.
struct Dispatcher
{
    std::vector<std::string> names() const
    {
        std::vector<std::string> found;
        for (const Exposure exposure : {Exposure::Listed, Exposure::Unlisted}) {
            for (api::ToolSchema &schema : tools.schemas(parent->agent->scope(), exposure))
                found.push_back(std::move(schema.name));
        }
        std::erase(found, runCodeSchema.name);
        return found;
    }

    bool mustRunAlone(const Json &request) const
    {
        return !tools.isConcurrencySafe(request.value("name", ""), parent->agent->scope());
    }

    Task<Json> call(Json json, std::string callId, Stop stop)
    {
        const auto [name, args] = fromJson<Request>(json);
        if (name == runCodeSchema.name)
            throw Error("Code cannot call %1.", name);
        if (!args.is_object())
            throw Error("tools.%1 takes one object of arguments.", name);
        std::string arguments = dumpJson(args);
        if ((argumentBytes += arguments.size()) > maxArgumentBytes)
            throw Error("The arguments of one run's calls are limited to %1 MiB.", maxArgumentBytes >> 20);
        ToolResult result = co_await tools.executeNested({std::move(callId), name, std::move(arguments)},
                                                         {parent->id}, parent->agent, std::move(stop));
        if (result.isError)
            throw Error("%1", api::textOf(result.content));
        co_return result.value.is_null() ? Json(api::textOf(result.content)) : std::move(result.value);
    }

    Tools &tools;
    ToolCallPtr parent;
    size_t argumentBytes = 0;
};

Task<ToolResult> runCode(Tools *tools, CodeRunner *runner, ToolCallPtr call, Stop stop)
{
    Dispatcher dispatcher{*tools, call};
    co_return co_await runner->run(call,
                                   {.code = call->arguments.value("code", ""),
                                    .globals = "tools",
                                    .data = dispatcher.names(),
                                    .serve = std::bind_front(&Dispatcher::call, &dispatcher),
                                    .mustRunAlone = std::bind_front(&Dispatcher::mustRunAlone, &dispatcher)},
                                   std::move(stop));
}

void apply(Context ctx, CodeLimits limits, Tools &tools, NodeRunner &)
{
    auto &runner = ctx.make<CodeRunner>(ctx, limits);
    tools.add(ctx, {runCodeSchema, false, std::bind_front(runCode, &tools, &runner)});

    // Node starts while the model writes, and none waits while every agent is idle.
    auto &busy = ctx.make<std::set<std::string>>();
    ctx.on<AgentPrepare>([&](AgentPtr agent, Stop) -> Task<> {
        if (agent->isRunning())
            busy.insert(agent->id());
        runner.setWarm(!busy.empty());
        co_return;
    });
    ctx.on<AgentStatus>(
        [&](const AgentPtr &agent) {
            if (!agent->isRunning() && busy.erase(agent->id()))
                runner.setWarm(!busy.empty());
        },
        {.global = true});
}

GRAFT_PLUGIN("tool-code", apply)

} // namespace
} // namespace graft
