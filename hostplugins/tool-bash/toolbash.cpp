#include "escalation.h"
#include "gitnote.h"
#include "host/denial.h"
#include "host/jobs.h"
#include "host/secrets.h"
#include "kernel/plugin.h"

#include <QElapsedTimer>

namespace graft {
namespace {

struct Config
{
    /// For a call that names none.
    int64_t timeoutMs = 120'000;
};

constexpr Milliseconds draftInterval(200);
// How long the last processes of a command, such as those of `tee >(…)`, get before they count as a job.
constexpr Milliseconds survivorGrace(100);
constexpr size_t maxCommandBytes = 127 << 10;

api::ToolSchema bashSchema(const Config &config, bool isConfined)
{
    const std::string_view escalations =
        R"(,"network":{"type":"boolean","description":"Ask for network access"},)"
        R"("read_paths":{"type":"array","items":{"type":"string"},"description":"Ask to read these hidden paths"},)"
        R"("write_paths":{"type":"array","items":{"type":"string"},)"
        R"("description":"Ask to write these folders or existing files; .git for git's config and hooks"},)"
        R"("unsandboxed":{"type":"boolean","description":"Ask to leave the sandbox, when nothing less will do"},)"
        R"("justification":{"type":"string","description":"With any request: why, in a sentence for the user"})";
    return {
        "bash",
        "Run a command in a new bash, in the workspace. Nothing carries over between calls, and there is no "
        "terminal or input. Long output keeps its start and end, with the rest in a file. Prefer read, edit, "
        "grep and glob for files.",
        fill(
            R"({"type":"object","properties":{"command":{"type":"string"},)"
            R"("description":{"type":"string","description":"What it does, in a few words for the user"},)"
            R"("timeoutMs":{"type":"integer","description":"Default %1"},"workdir":{"type":"string"},)"
            R"("run_in_background":{"type":"boolean","description":"For servers and long work: gives a job id at once, with no timeout"})"
            R"(%2},"required":["command","description"]})",
            config.timeoutMs, isConfined ? escalations : "")};
}

void addNote(std::string &text, const std::string &note)
{
    if (!note.empty())
        text.append(text.empty() || text.ends_with('\n') ? "[" : "\n[").append(note).append("]");
}

// Nothing if `limit` comes first.
Task<std::optional<ProcessExit>> followCommand(ToolCallPtr call, std::shared_ptr<CommandOutput> output,
                                               Stop limit)
{
    QTimer drafts;
    drafts.callOnTimeout([&, shown = size_t(0)]() mutable {
        if (std::exchange(shown, output->size()) == output->size())
            return;
        call->agent->session().dropDrafts();
        call->agent->session().draft(
            withoutSecrets(call->agent->context(), api::ToolOutput{call->id, output->recent()}));
    });
    drafts.start(draftInterval);
    std::optional<ProcessExit> exit;
    try {
        exit = co_await output->process().exited(limit);
        if (exit->hasSurvivors) {
            const Timeout grace(survivorGrace, limit);
            co_await output->process().gone(grace.stop());
            exit->hasSurvivors = false;
        }
    } catch (const Cancelled &) {
    }
    co_return exit;
}

struct BashTool
{
    Task<ProcessPtr> start(std::shared_ptr<Escalation> escalation, Stop stop) const
    {
        co_await escalation->resolveWorkdir();
        if (shell.confines())
            co_await escalation->askForWanted(stop);
        else if (escalation->request().policy->permissions.mode == api::SandboxMode::ReadOnly)
            co_await escalation->askToRunUnconfined(fill(Tr::tr("Nothing keeps this shell from writing.")),
                                                    stop);
        try {
            co_return co_await startUnlessNarrowed(escalation, stop);
        } catch (const SandboxUnavailable &) {
        }
        co_await escalation->askToRunUnconfined(
            fill(Tr::tr("This machine has no working sandbox; \"graft doctor\" says why.")), stop);
        co_return co_await startUnlessNarrowed(escalation, stop);
    }

    // A plugin may have made the session read-only while the user was being asked.
    Task<ProcessPtr> startUnlessNarrowed(const std::shared_ptr<Escalation> &escalation,
                                         const Stop &stop) const
    {
        if (!escalation->request().policy->readOnlyReason)
            policies.policyOf(escalation->agent())->checkMayAskToWrite();
        return shell.start(escalation->request(), stop);
    }

    Task<ToolResult> run(ToolCallPtr call, Stop stop) const
    {
        const auto arguments = call->as<BashArguments>();
        if (arguments.command.size() > maxCommandBytes)
            throw Error("The command is over the limit of %1 KiB. Write it to a file and run that.",
                        maxCommandBytes >> 10);
        const auto escalation =
            std::make_shared<Escalation>(call, policies.policyOf(call->agent), approval, trust);
        const ProcessPtr process = co_await start(escalation, stop);
        const ShellRequest &request = escalation->request();
        const auto output = std::make_shared<CommandOutput>(process, request.policy->scratch);
        if (arguments.run_in_background) {
            const auto job = jobs.add(call->agent, arguments.command, output);
            auto result = ToolResult::text(fill("Started as job %1.", job), toJson(api::CommandReport()));
            result.value = {{"job_id", job}};
            co_return result;
        }

        QElapsedTimer clock;
        clock.start();
        const Milliseconds patience(arguments.timeoutMs > 0 ? arguments.timeoutMs : config.timeoutMs);
        const Timeout limit(patience, stop);
        const std::optional<ProcessExit> exit = co_await followCommand(call, output, limit.stop());
        if (!exit || stop.stop_requested())
            co_await process->end();
        const int64_t duration = clock.elapsed();
        const std::string undone = co_await process->review(Review::Everything);
        throwIfStopped(stop);

        const std::string printed = output->take();
        std::string text = printed;
        if (!exit)
            addNote(text,
                    fill("Timed out after %1 ms and was ended. Raise timeoutMs or use run_in_background.",
                         patience.count()));
        else if (exit->code != 0 || text.empty())
            addNote(text, describe(*exit));
        if (exit && exit->code != 0 && shell.confines() && request.policy->isConfined()
            && looksLikeDenial(text))
            addNote(text, "The sandbox may be the cause. If so, run it again and ask for what it needs.");
        if (shell.confines() && request.policy->isConfined())
            addNote(text, co_await noteOnGuardedGitFiles(text, request.policy));
        if (!request.environment.empty() && arguments.command.contains("git"))
            addNote(text, "Outside the sandbox, git does not run until the user trusts this folder, with "
                          "\"Trust folder\" in the window, /trust in the terminal or graft run --trust.");
        addNote(text, undone);
        if (exit && exit->hasSurvivors)
            addNote(text, fill("What it started runs on as job %1.",
                               jobs.add(call->agent, arguments.command, output)));
        const api::CommandReport report{exit ? exit->code : std::nullopt, !exit, duration, output->recent()};
        auto result = ToolResult::text(text, toJson(report));
        result.value = {{"exitCode", toJson(report.exitCode)},
                        {"output", printed},
                        {"timedOut", report.timedOut},
                        {"notes", trimmed(std::string_view(text).substr(printed.size()))}};
        co_return result;
    }

    Config config;
    Shell &shell;
    SandboxPolicy &policies;
    Approval &approval;
    Trust &trust;
    Jobs &jobs;
};

void apply(Context ctx, Config config, Tools &tools, Shell &shell, SandboxPolicy &policies,
           Approval &approval, Trust &trust, Jobs &jobs)
{
    const auto &bash = ctx.make<BashTool>(config, shell, policies, approval, trust, jobs);
    tools.add(ctx, {bashSchema(config, shell.confines()), false, std::bind_front(&BashTool::run, &bash)});
}

} // namespace

GRAFT_PLUGIN("tool-bash", apply)

} // namespace graft
