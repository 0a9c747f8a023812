#include "host/savedworkflows.h"

#include "code/workflowfile.h"
#include "code/workflowtool.h"
#include "host/paths.h"
#include "host/shortening.h"
#include "host/trust.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QScopeGuard>

namespace graft {
namespace {

constexpr std::string_view folderSuffix = ".workflow.js";
constexpr size_t hintBytes = 80;
constexpr size_t noteBytes = 16 << 10;

// Words that are not JSON go where the script most likely wants them.
Json argumentsFrom(Json saved, std::string_view typed)
{
    if (typed.starts_with('{')) {
        try {
            saved.update(parseJson(typed));
        } catch (const Error &error) {
            throw Error(Tr::tr("Arguments that begin with { must be a JSON object: %1"), error.what());
        }
    } else if (!typed.empty()) {
        if (saved.size() == 1 && saved.front().is_string())
            saved.front() = typed;
        saved["input"] = typed;
    }
    return saved;
}

std::string hintOf(const Json &args)
{
    if (args.size() == 1 && args.front().is_string())
        return fill("[%1]", args.begin().key());
    return args.empty() ? "" : std::string(firstBytes(dumpJson(args), hintBytes));
}

class Library final : public SavedWorkflows
{
public:
    Library(const Context &ctx, Tools &tools)
        : m_ctx(ctx)
        , m_tools(tools)
        , m_tool(workflowTool(ctx, {}))
    {
        m_tool.exposure = Exposure::Unlisted;
    }

    Task<std::vector<Command>> commands(Path cwd, ScopePtr scope, Stop) override
    {
        std::vector<Command> found;
        if (!hasTool("subagent", scope))
            co_return found;
        const Path folder = workflowFolder(m_ctx.get<Launch>().home);
        co_await offThread([&] {
            for (const Path &file : entriesIn(folder)) {
                if (file.extension() == ".js" && isWorkflowName(file.stem()))
                    found.push_back(commandFor(file.stem(), file, [&] {
                        return readTextFile(file, maxWorkflowBytes).value_or("");
                    }));
            }
        });
        const auto trusted = co_await m_ctx.get<Trust>().trustedSettings(cwd);
        for (const auto &[file, text] : trusted.value_or(std::map<std::string, std::string>())) {
            if (const std::string name = file.substr(0, file.size() - folderSuffix.size());
                file.ends_with(folderSuffix) && isWorkflowName(name))
                found.push_back(commandFor(name, cwd / ".graft" / file, [&] { return text; }));
        }
        co_return found;
    }

private:
    bool hasTool(const std::string &name, const ScopePtr &scope) const
    {
        return std::ranges::count(m_tools.schemas(scope), name, &api::ToolSchema::name) > 0;
    }

    // A file that cannot be used is still a command, which says what is wrong.
    Command commandFor(const std::string &name, const Path &file,
                       const std::function<std::string()> &read) const
    {
        try {
            const api::Workflow workflow = parseWorkflow(name, read());
            return {{name, workflow.description, hintOf(workflow.args)},
                    std::bind_front(&Library::run, this, m_ctx, workflow)};
        } catch (const Error &error) {
            const std::string problem = fill(Tr::tr("The workflow in %1 cannot run: %2"), file, error.what());
            return {{name, problem},
                    [problem](const AgentPtr &, const std::string &, const Stop &) -> Task<CommandResult> {
                        throw Error("%1", problem);
                    }};
        }
    }

    // It is a call like the model's, so that guards see it, the log has it and the window shows its card.
    Task<CommandResult> run(Context ctx, api::Workflow workflow, AgentPtr agent, std::string typed,
                            Stop stop) const
    {
        if (!ctx.isLive())
            throw Cancelled();
        const Work work(ctx, "workflow " + workflow.name, stop);
        const Json arguments{{"script", workflow.script},
                             {"meta", {{"name", workflow.name}, {"description", workflow.description}}},
                             {"args", argumentsFrom(workflow.args, trimmed(typed))}};
        std::optional<Effect> lent;
        if (!hasTool(m_tool.schema.name, agent->scope()))
            lent = m_tools.add(ctx.within(agent->scope()), m_tool);
        const auto takeBack = qScopeGuard([&] {
            if (lent)
                lent->dispose();
        });
        const std::string commandId =
            agent->session().latest<api::CommandRun>().value_or(api::CommandRun()).commandId;
        const ToolResult result = co_await m_tools.executeNested(
            {api::codeCallId(commandId, 1), m_tool.schema.name, dumpJson(arguments)}, {commandId}, agent,
            work.stop());
        const std::string text = api::textOf(result.content);
        if (result.isError)
            throw Error("%1", text);
        agent->inject(api::pluginMessage("workflow", fill("The user ran the workflow %1. Its output:\n%2",
                                                          workflow.name, withoutMiddle(text, noteBytes))));
        co_return {text};
    }

    Context m_ctx;
    Tools &m_tools;
    Tool m_tool;
};

void apply(Context ctx, Tools &tools, Subagents &, NodeRunner &, Trust &, Launch &)
{
    ctx.provide<SavedWorkflows>(ctx.make<Library>(ctx, tools));
}

GRAFT_PLUGIN("saved-workflows", apply)

} // namespace
} // namespace graft
