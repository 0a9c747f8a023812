#include "api/goals.h"
#include "api/permissions.h"
#include "host/acpagents.h"
#include "host/approval.h"
#include "host/planmode.h"
#include "host/presets.h"
#include "host/providers.h"
#include "host/scripts.h"
#include "host/sessionid.h"
#include "host/subagents.h"
#include "host/trust.h"
#include "host/turnstile.h"
#include "host/userquestions.h"
#include "host/worktrees.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"
#include "options.h"
#include "progress.h"
#include "questions.h"
#include "terminal.h"

// graft run: one turn, with no window.
namespace graft {
namespace {

template<class S>
S &serviceFor(const Context &ctx, std::string_view option, std::string_view plugin)
{
    S *service = ctx.find<S>();
    if (!service)
        throw Error(Tr::tr("%1 needs the plugin %2"), option, plugin);
    return *service;
}

// A script may bring the provider.
Task<> untilOffered(Context ctx, std::string id, Stop stop)
{
    auto *providers = ctx.find<Providers>();
    auto *scripts = ctx.find<Scripts>();
    const auto idOf = [](const Provider &provider) { return provider.spec.id; };
    if (providers && scripts && !scripts->list().empty()
        && std::ranges::count(providers->list(), id, idOf) == 0)
        co_await scripts->ready(std::move(stop));
}

// Checked first, since a session keeps its model and a slip would fail every later turn too.
bool isUsable(const Context &ctx, Providers &providers, const api::ModelSelection &model)
{
    auto *agents = ctx.find<AcpInstances>();
    try {
        if (const auto instance = api::acpInstanceOf(model); instance && agents) {
            if (!std::ranges::count(agents->list(), *instance, &api::AcpAgentConfig::id))
                throw Error(Tr::tr("There is no agent \"%1\". Add it in Settings → Agents."), *instance);
            return true;
        }
        // With no efforts known, the server's list may yet name some.
        if (!providers.route({model.provider, model.model}).model.efforts.empty())
            providers.route(model);
        return true;
    } catch (const Error &error) {
        logWarning(error.what());
        return false;
    }
}

class Runner
{
public:
    Runner(Context ctx, RunOptions options)
        : m_ctx(std::move(ctx))
        , m_options(std::move(options))
    {}

    Task<int> run(Stop stop)
    {
        const std::string input = co_await readPipedInput(stop);
        const std::string prompt(trimmed(m_options.prompt + "\n\n" + input));
        if (prompt.empty())
            throw Error(Tr::tr("give a prompt, as in: graft run \"Fix the failing test\""));

        for (const std::string &rule : m_options.rules)
            serviceFor<Approval>(m_ctx, "--allow", "approval").allow(m_ctx, rule);
        if (m_options.model)
            co_await untilOffered(m_ctx, m_options.model->provider, stop);
        if (auto *providers = m_ctx.find<Providers>();
            providers && m_options.model && !isUsable(m_ctx, *providers, *m_options.model))
            co_return usageExitCode;
        const AgentPtr agent = co_await openAgent(stop);
        if (m_options.trusts) {
            const Path folder = m_options.isIsolated ? std::filesystem::current_path() : agent->cwd();
            co_await serviceFor<Trust>(m_ctx, "--trust", "trust").trustAsItIs(folder, stop);
        }
        m_ctx.on<SessionAppended>(
            [this, own = &agent->session()](Session *session, const api::SessionEvent &event) {
                if (session == own)
                    show(*session, event);
            });
        m_ctx.on<ApprovalRequest>([this](AgentPtr, api::ApprovalAsked asked, Next<api::ApprovalAnswer>,
                                         Stop askStop) { return ask(std::move(asked), std::move(askStop)); });
        m_ctx.on<QuestionRequest>([this](const AgentPtr &, api::QuestionsAsked asked, const auto &,
                                         Stop askStop) { return ask(std::move(asked), std::move(askStop)); });
        if (m_options.preset)
            co_await serviceFor<AgentPresets>(m_ctx, "--preset", "agent-presets")
                .choose(agent, *m_options.preset, stop);
        if (m_options.plans)
            serviceFor<PlanMode>(m_ctx, *m_options.plans ? "--plan" : "--no-plan", "plan-mode")
                .set(*agent, *m_options.plans);
        if (m_options.model)
            agent->session().append(*m_options.model);
        if (m_options.permission)
            agent->session().append(api::PermissionChoice{*m_options.permission});
        agent->send(api::userMessage(prompt));

        const api::TurnEndReason end = co_await whenTreeSettled(m_ctx, agent, stop);
        m_progress.finish();
        if (end.kind != api::TurnEndKind::Completed)
            throw Error("%1", api::describe(end));
        if (m_goal && !m_goal->reason.empty())
            throw Error(Tr::tr("The goal is not met. %1"), m_goal->reason);
        co_return 0;
    }

private:
    Task<std::string> makeWorktree(std::string cwd, Stop stop) const
    {
        auto &worktrees = serviceFor<Worktrees>(m_ctx, "--worktree", "worktrees");
        const api::NewWorktree made =
            co_await worktrees.create({std::move(cwd), m_options.prompt}, std::move(stop));
        printError(fill(Tr::tr("Working in %1, on the branch %2.\n"), made.cwd, made.branch));
        co_return made.cwd;
    }

    Task<AgentPtr> openAgent(Stop stop)
    {
        std::string cwd = std::filesystem::current_path();
        if (m_options.continues) {
            const auto sessions = co_await m_ctx.get<Sessions>().list();
            const auto latest = std::ranges::find_if(sessions, [&](const auto &info) {
                return info.cwd == cwd && !info.archived && !info.parent;
            });
            if (latest == sessions.end())
                throw Error(Tr::tr("there is no session to continue in %1"), cwd);
            m_options.sessionId = latest->id;
        }
        auto &agents = m_ctx.get<Agents>();
        if (m_options.sessionId)
            co_return co_await agents.open(
                co_await completeSessionId(&m_ctx.get<Sessions>(), *m_options.sessionId), std::nullopt, stop);
        if (m_options.isIsolated)
            cwd = co_await makeWorktree(cwd, stop);
        co_return co_await agents.open(api::newId(), cwd, stop);
    }

    void show(const Session &session, const api::SessionEvent &event)
    {
        if (const auto change = event.as<api::GoalChange>())
            m_goal = change->goal;
        if (!m_options.printsJson)
            return m_progress.show(event);
        Json line = toJson(event);
        line["sessionId"] = session.info().id;
        printOut(dumpJson(line) + "\n");
    }

    // Calls that run together ask one after another.
    Task<api::ApprovalAnswer> ask(api::ApprovalAsked asked, Stop stop)
    {
        const Turnstile::Pass pass = co_await m_terminal.enter({}, stop);
        co_return co_await askAtTerminal(std::move(asked), stop);
    }

    Task<std::optional<api::QuestionAnswers>> ask(api::QuestionsAsked asked, Stop stop)
    {
        const Turnstile::Pass pass = co_await m_terminal.enter({}, stop);
        co_return co_await answersFromTerminal(std::move(asked.questions), stop);
    }

    Context m_ctx;
    RunOptions m_options;
    Progress m_progress;
    /// As this run last changed it.
    std::optional<api::Goal> m_goal;
    Turnstile m_terminal;
};

void apply(Context ctx, Agents &, Sessions &)
{
    try {
        if (auto options = readRunOptions(ctx))
            runCommand(ctx, std::bind_front(&Runner::run, &ctx.make<Runner>(ctx, std::move(*options))));
    } catch (const Error &error) {
        logWarning(error.what());
        ctx.emit<AppExit>(usageExitCode);
    }
}

GRAFT_PLUGIN("headless-runner", apply)

} // namespace
} // namespace graft
