#include "api/context.h"
#include "api/rewind.h"
#include "host/goals.h"
#include "host/sandboxpolicy.h"
#include "host/settings.h"
#include "host/subagents.h"
#include "host/userquestions.h"
#include "scriptbench.h"

using namespace graft;
using namespace graft::test;
using api::PermissionPreset;

namespace {

const api::Grants reading{.sessions = true};
const api::Grants steering{.sessions = true, .agents = true};
const api::Grants deciding{.sessions = true, .agents = true, .approvals = true};

const std::string helpers = R"(
  const seen = [], kept = {}, model = { provider: 'deepseek', model: 'scripted' };
  const text = (text, more) => ({ id: 'm' + Math.random(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' }, ...more });
  const failure = async (act) => { try { await act() } catch (error) { return `${error.code}: ${error.message}` } };
  const until = async (isSo) => { while (!isSo()) await new Promise(resolve => setTimeout(resolve, 5)) };
  const start = (sessionId, more) => ctx.get('agents').create({ sessionId, meta: { cwd: config.cwd }, agentOptions: model, ...more });
)";

/// One script with these grants, whose `apply` has this body and the helpers above, and the tool `js`.
class AgentBench : public ScriptBench
{
public:
    AgentBench(const api::Grants &grants, const std::string &body, const std::string &inject = {},
               std::string_view patch = {})
        : ScriptBench(patch)
    {
        agent->session().append(api::ModelSelection{"deepseek", "scripted"});
        wait(scripts().setGrants(root / "plugins/own.mjs", grants, {}));
        add("own", scriptOf(helpers + evaluator + body, "'tools', " + inject),
            fill("config: { cwd: %1 }", dumpJson(work)));
    }

    api::TurnEndKind turn(const std::string &prompt, std::vector<Reply> replies = {})
    {
        model.add(std::move(replies));
        agent->send(api::userMessage(prompt));
        return wait(agent->whenIdle({})).kind;
    }
    AgentPtr open(const std::string &id) const { return wait(tree->service<Agents>().open(id, {}, {})); }
    api::SandboxMode modeOf(const std::string &id) const
    {
        return tree->service<SandboxPolicy>().permissionsOf(*open(id)).mode;
    }
    std::string lastRequest() const { return model.requests.back().text(); }
    std::string log() const { return scripts().log(package); }
};

} // namespace

class ScriptAgentsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aScriptHearsAndReadsASessionAsDshLogsIt()
    {
        AgentBench bench(
            reading, R"(
            ctx.on('session/event', (session, event) => seen.push(event));
            for (const name of ['created', 'session-start', 'status', 'inbox/inserted', 'inbox/claimed', 'inbox/discarded', 'error'])
              ctx.on(`agent/${name}`, (told) => (kept.told ??= []).push([name, told.source ?? told.status ?? told.error?.code ?? told.message?.content[0].text].join(' ').trim()));
            ctx.sessionProjections.register({ key: 'turns', stateVersion: 1, init: () => 0, apply: (count, event) => count + (event.type === 'turn/end'),
              wire: { viewSchema: { parse: view => view }, view: count => ({ count }) } });)",
            "'sessions', 'sessionQuery', 'sessionPersistence', 'sessionTitle', 'sessionProjections', 'workspaceRegistry'");
        Reply held = say("Thinking of ");
        held.hold = true;
        bench.model.add({callTool("glob", {{"pattern", "*"}}), held});
        bench.agent->send(api::userMessage("Find the walrus"));
        QVERIFY(
            eventually([&] { return bench.js("return seen.at(-1)?.data.chunk?.text") == "Thinking of "; }));
        bench.model.release({"tusks"});
        wait(bench.agent->whenIdle({}));
        QCOMPARE(bench.turn("Again", {refuse(401, "no")}), api::TurnEndKind::Error);

        QCOMPARE(
            bench.js("await until(() => kept.told.length > 10); return kept.told.join()"),
            "created,session-start startup,status running,inbox/inserted Find the walrus,inbox/claimed Find the "
            "walrus,status idle,status running,inbox/inserted Again,inbox/claimed Again,error AUTH,status idle");
        QCOMPARE(
            bench.js(
                R"(const { session } = exec.agent, { Session } = await import('@deepseek-ai/dsh-session');
            const real = Session.create(session.id, session.events, session.header);
            const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
            return [ctx.sessions.get(session.id) === session, same(real.deriveMessages(), session.deriveMessages()),
              seen.every(event => event.type === 'assistant/chunk' || same(event, session.events[event.seq])),
              session.deriveMessages().map(message => message.source.kind), real.requestHeader().config.model].join())"),
            "true,true,true,user,model,tool,model,user,scripted");
        QCOMPARE(bench.js(R"(const { id, session } = exec.agent;
            const [hit] = (await ctx.sessionQuery.searchSessions({ query: 'TUSKS think' })).items;
            const tail = await ctx.sessionPersistence.readFrom(id, session.seq - 1);
            return [hit.header.id === id, hit.bestMatch.snippet, (await ctx.sessionQuery.readTitle(id)).title, tail.events[0].data.reason.error.code,
              (await ctx.sessionPersistence.list()).length, ctx.sessionProjections.snapshot(session).values.turns.count,
              ctx.sessionTitle.rename(session, 'Odobenus').source.kind, ctx.workspaceRegistry.list()[0].sessionIds[0] === id].join())"),
                 "true,Thinking of tusks,Find the walrus,AUTH,1,2,user,true");
        QCOMPARE(bench.agent->session().info().title, "Odobenus");

        Session &session = bench.agent->session();
        const int64_t lastTurn = session.latestEvent(api::TurnStart::type)->seq;
        const std::string before = bench.js("return exec.agent.session.seq + 2");
        session.append(api::SessionRewound{{{lastTurn, session.latestEvent(api::TurnEnd::type)->seq}}});
        const HistoryItems &history = session.history();
        session.append(api::CompactionSummary{
            "c", {api::TextBlock{"In short"}}, {history[0]->seq, history[1]->seq, history[2]->seq}});
        QCOMPARE(bench.js("return exec.agent.session.events.length"), before);
        QCOMPARE(
            bench.js(
                "return exec.agent.session.deriveMessages().map(message => message.content[0].text).join()"),
            "In short,Thinking of tusks");
    }

    void aScriptsOwnEventsAreKeptAndForgeNothing()
    {
        AgentBench bench(reading, "", "'sessionPersistence'",
                         "- { id: agent, config: { releaseAfterMs: 20 } }");
        QCOMPARE(bench.js("const event = exec.agent.session.append('notes/saved', { count: 1 });"
                          "return [event.seq === exec.agent.session.seq - 1, event.ignorable].join()"),
                 "true,true");
        for (const std::string type :
             {"approval/rules", "permission/preset", "tool/result", "user/message", "plugin/event"})
            QCOMPARE(bench.js(fill("return failure(() => exec.agent.session.append('%1', {}))", type)),
                     fill("UNSUPPORTED: Only Graft logs events such as %1.", type));
        QVERIFY(bench.js("exec.agent.session.append('notes/big', 'x'.repeat(300000))")
                    .contains("at most 256 KiB"));

        const std::string id = std::exchange(bench.agent, {})->id();
        QVERIFY(eventually([&] { return bench.tree->service<Agents>().list().empty(); }));
        bench.agent = bench.open(id);
        QCOMPARE(bench.turn("Go on"), api::TurnEndKind::Completed);
        QCOMPARE(
            bench.js(
                "return (await ctx.sessionPersistence.load(exec.agent.id)).events.find(event => event.type === 'notes/saved').data"),
            R"({"count":1})");
    }

    void aScriptThatIsBehindHoldsUpNoTurnAndMissesWhatDoesNotFit()
    {
        AgentBench bench(reading, R"(ctx.on('session/event', (session, event) => {
              if (seen.push(event) === 1) { console.log('stuck'); while (!fs.existsSync(process.env.HOME + '/go')); } });)");
        const Path home = bench.js("return process.env.HOME");
        bench.agent->session().append(api::SessionTitle{"First"});
        QVERIFY(eventually([&] { return bench.log().contains("stuck"); }));
        QCOMPARE(bench.turn("Hello"), api::TurnEndKind::Completed);
        for (int count = 0; count < 12; ++count)
            bench.agent->session().appendEvent("big/event", std::string(1 << 20, 'x'));
        bench.write(home / "go", "");
        QVERIFY(eventually([&] { return bench.log().contains("missed 4 notice"); }));
        bench.agent->session().append(api::SessionTitle{"Last"});
        QCOMPARE(
            bench.js(
                "await until(() => seen.at(-1).data.title === 'Last'); return seen.at(-1).seq === exec.agent.session.seq - 1"),
            "true");
    }

    void aScriptHearsARunFromItsFirstEventToItsLast()
    {
        const Scratch user;
        const Path script = user.write(user.root / "own.mjs", scriptOf(R"(
            ctx.on('agent/created', ({ agent }) => agent.ctx.tools.register({ name: 'mine', description: 'Mine', execute: () => '' }));
            ctx.on('session/event', (_, event) => /^(turn|user)/.test(event.type) && fs.appendFileSync(config, event.type + ' ')))"));
        const Path out = user.root / "out";
        user.write(user.profilePatch,
                   fill("- insert: [{ id: own, name: %1, config: %2/heard }]", script, out));
        wait(Tree(Side::Host)
                 .service<Scripts>()
                 .setGrants(script, {.writePaths = {out}, .sessions = true, .agents = true}, {}));
        QCOMPARE(user.run().code, 0);
        QCOMPARE(std::ranges::count(user.model.requests.at(0).toolNames(), "mine"), 1);
        QCOMPARE(user.read(out / "heard"), "turn/start user/message turn/end ");
    }

    void anAgentThatAScriptStartsKeepsItsOwnToolsWhileTheHostReleasesIt()
    {
        AgentBench bench(steering, "ctx.on('agent/disposed', ({ agent }) => seen.push(agent.id));",
                         "'agents', 'agentPresets'", "- { id: agent, config: { releaseAfterMs: 20 } }");
        bench.model.add({callTool("whose", Json::object())});
        QCOMPARE(bench.js(R"(const { installModelSelection } = await import('@deepseek-ai/dsh-agent');
            kept.handle = await start('job-1', { setup: async (own) => {
              await ctx.agentPresets.mount(own, 'standard');
              installModelSelection(own, { current: { ...model, model: 'other' } });
              own.systemPrompt.section({ name: 'role', text: 'You file tickets.' });
              own.tools.register({ name: 'whose', description: 'Whose', execute: () => ctx.agents.currentInitiator().id }) } });
            const { agent } = kept.handle;
            agent.followup(text('/plan the work'));
            const status = agent.status;
            await agent.whenIdle();
            return [status, agent.status, ctx.agents.get('job-1') === agent, agent.options.model].join())"),
                 "running,idle,true,scripted");
        QCOMPARE(join(bench.results(), ""), "job-1");
        QCOMPARE(bench.model.requests.back().body["model"], "other");
        QVERIFY(bench.lastRequest().contains("You file tickets.") && !bench.hasTool("whose"));
        // It is neither the user's words nor a command.
        QCOMPARE(bench.open("job-1")->session().history().front()->message.source.plugin, bench.package);
        QCOMPARE(bench.open("job-1")->session().info().title, "/plan the work");

        QVERIFY(eventually([&] { return bench.tree->service<Agents>().list().size() == 1; }));
        bench.js(
            "const agent = ctx.agents.get('job-1'); agent.followup(text('More')); await agent.whenIdle()");
        QCOMPARE(bench.model.requests.size(), 3);
        QCOMPARE(std::ranges::count(bench.model.requests.back().toolNames(), "whose"), 1);

        QCOMPARE(bench.js("return failure(() => start('job-1'))"),
                 "SESSION_ALREADY_EXISTS: the session job-1 already has a log");
        QVERIFY(bench.js("return failure(() => start('job-2', { seed: [{}] }))").starts_with("UNSUPPORTED"));
        QVERIFY(
            bench
                .js("return failure(() => kept.handle.agent.followup({ content: [{ type: 'tool-result', content: [] }] }))")
                .contains("text or images and nothing else"));
        QCOMPARE(
            bench.js(
                "await kept.handle.dispose(); await until(() => seen.length); return [seen, ctx.agents.get('job-1')].join()"),
            "job-1,");

        bench.model.add({{.text = {"Working"}, .hold = true}});
        bench.js("(await ctx.agents.resume({ resumeSessionId: 'job-1' })).agent.followup(text('Resume'))");
        QVERIFY(eventually([&] { return bench.model.isHolding(); }));
        QCOMPARE(std::ranges::count(bench.model.requests.back().toolNames(), "whose"), 0);
        const AgentPtr resumed = bench.open("job-1");
        bench.addPatch("- { id: own, disabled: true }");
        QCOMPARE(wait(resumed->whenIdle({})).kind, api::TurnEndKind::Aborted);
    }

    void aNewFolderRestartsNoScriptWhoseAgentIsAtWork()
    {
        AgentBench bench(steering.with({.workspace = api::Grants::Workspace::Read}), "kept.isFirst = false;",
                         "'agents'");
        const Path own = bench.write(bench.root / "own/note", "own").parent_path();
        const Path note = bench.write(bench.root / "users/note", "the user's");
        bench.model.add({{.text = {"Working"}, .hold = true}});
        bench.js(fill("kept.isFirst = true; kept.agent = (await start('far', { meta: { cwd: '%1' } })).agent;"
                      "kept.agent.followup(text('Go'))",
                      own));
        QVERIFY(eventually([&] { return bench.model.isHolding(); }));
        bench.openSession(note.parent_path());
        bench.settle();
        bench.model.release({" on"});
        QCOMPARE(wait(bench.open("far")->whenIdle({})).kind, api::TurnEndKind::Completed);
        QCOMPARE(bench.js("return kept.isFirst"), "true");

        bench.agent->session().append(api::ModelSelection{"deepseek", "scripted"});
        bench.turn("Now here");
        QCOMPARE(bench.js(fill("return fs.readFileSync('%1', 'utf8')", note)), "the user's");
    }

    void aScriptForksASessionAtTheEndOfATurn()
    {
        AgentBench bench(steering, "", "'sessions', 'agents'");
        bench.agent->session().append(api::PermissionChoice{PermissionPreset::DangerFullAccess});
        bench.turn("The walrus");
        bench.turn("The carpenter");
        QCOMPARE(bench.js(R"(const { session } = exec.agent;
            const said = session => session.deriveMessages().filter(({ role }) => role === 'user').map(({ content }) => content[0].text);
            kept.early = ctx.sessions.fork(session, session.events.find(({ type }) => type === 'turn/end').seq);
            return [said(kept.early), said(ctx.sessions.fork(session.id)), ctx.sessions.get(kept.early.id) === kept.early,
              await failure(() => ctx.sessions.fork(session, 1000))].join('|'))"),
                 "The walrus|The walrus,The carpenter|true|INVALID_BOUNDARY: there is no event 1000");
        bench.js(
            "const agent = ctx.agents.get(kept.early.id); agent.followup(text('The oysters')); await agent.whenIdle()");
        QVERIFY(bench.lastRequest().contains("oysters") && bench.lastRequest().contains("walrus")
                && !bench.lastRequest().contains("carpenter"));
        QCOMPARE(bench.modeOf(bench.js("return kept.early.id")), PermissionPreset::WorkspaceWrite);
    }

    void aScriptContinuesAndInterruptsASubagent()
    {
        AgentBench bench(steering, "ctx.on('subagent/end', run => seen.push(run.stopReason));",
                         "'subagents'");
        const auto settle = [&] { wait(bench.tree->service<Subagents>().whenSettled(bench.agent, {})); };
        bench.model.add({say("Found it")});
        const std::string child = bench.js(R"(kept.child = (await ctx.subagents.startContinuable(
            { provider: 'spawn', label: 'Survey', request: { parent: exec.agent, prompt: text('Look').content } })).childId;
            return kept.child)");
        settle();
        VERIFY_CONTAINS(bench.lastRequest(), "Found it");

        bench.model.add({{.text = {"Slowly"}, .hold = true}});
        bench.js("await ctx.subagents.followup(exec.agent, kept.child, text('Look again').content)");
        QVERIFY(eventually([&] { return bench.model.isHolding(); }));
        QVERIFY(bench.lastRequest().contains("Found it") && bench.lastRequest().contains("Look again"));
        bench.js("ctx.subagents.interrupt(kept.child, { kind: 'ancestor', agent: exec.agent })");
        QCOMPARE(bench.js("await until(() => seen.length === 2); return seen.join()"), "completed,aborted");
        settle();
        QCOMPARE(bench.modeOf(child), PermissionPreset::WorkspaceWrite);
    }

    void aScriptNeverGetsMoreThanTheDefaultPermission()
    {
        AgentBench bench(steering, "", "'agents', 'subagents', 'permissionPresets', 'planMode'");
        bench.agent->session().append(api::PermissionChoice{PermissionPreset::DangerFullAccess});
        QVERIFY(bench.js("return failure(() => exec.agent.followup(text('Go')))")
                    .contains("more than the default permission"));
        QCOMPARE(
            bench.js(
                "exec.agent.inject(text('Aside')); const before = exec.agent.inbox.nextStep.length; exec.agent.cancel();"
                "return [before, exec.agent.inbox.hasPending].join()"),
            "1,false");
        const std::string child = bench.js(
            "const run = await ctx.subagents.start('spawn', { parent: exec.agent, prompt: text('Look').content });"
            "await run.result; return run.id");
        QCOMPARE(bench.modeOf(child), PermissionPreset::WorkspaceWrite);
        VERIFY_CONTAINS(
            bench.js(fill("return failure(() => ctx.agents.resume({ resumeSessionId: '%1' }))", child)),
            "more than the default permission");

        bench.js("kept.agent = (await start('own')).agent");
        QVERIFY(
            bench
                .js("return failure(() => ctx.permissionPresets.set(kept.agent.session, 'danger-full-access'))")
                .starts_with("NOT_GRANTED"));
        QCOMPARE(
            bench.js(
                "ctx.permissionPresets.set(kept.agent.session, 'read-only');"
                "return [ctx.permissionPresets.current(kept.agent.session.events), ctx.planMode.set(kept.agent, true)].join()"),
            "read-only,committed");
        QVERIFY(
            bench.js("return failure(() => ctx.permissionPresets.set(kept.agent.session, 'workspace-write'))")
                .starts_with("NOT_GRANTED"));
        QVERIFY(
            bench.js("return failure(() => ctx.planMode.set(kept.agent, false))").starts_with("NOT_GRANTED"));
        QCOMPARE(bench.modeOf("own"), PermissionPreset::ReadOnly);

        wait(bench.tree->service<Settings>().set({"permission", "preset"}, "read-only", {}));
        bench.js("await start('later')");
        QCOMPARE(bench.modeOf("later"), PermissionPreset::ReadOnly);
    }

    void aScriptTakesPartInEachStep()
    {
        AgentBench bench(steering, R"(
            ctx.on('agent/pre-step', async ({ messages, step }, next) => {
              const said = messages[0]?.content[0].text, decision = await next();
              if (said === 'Forbidden') return { kind: 'reject' };
              if (said === 'Rewrite') return { kind: 'enter', messages: [] };
              return { kind: 'enter', messages: [...decision.messages, text(`Rule for ${said} at ${step}`)] } });
            ctx.on('agent/turn-stopping', ({ agent, turn }) => turn === 2 && seen.push(1) === 1 && agent.steer(text('Check it')));
            ctx.on('agent/request', async (_, next) => ({ ...await next(), maxTokens: 77 }));
            ctx.on('agent/request-error', async ({ failure }, next) => failure.code === 'AUTH' ? { kind: 'retry' } : next());)");
        QCOMPARE(bench.turn("Hello", {refuse(401, "no")}), api::TurnEndKind::Completed);
        QCOMPARE(bench.model.requests.size(), 2);
        QVERIFY(bench.lastRequest().contains("Rule for Hello at 1")
                && bench.lastRequest().contains("tokens\":77"));
        QCOMPARE(bench.turn("Rewrite"), api::TurnEndKind::Completed);
        QVERIFY(bench.log().contains("passed over: Graft does not offer changing or removing a message"));
        QVERIFY(bench.lastRequest().contains("Rule for Check it at 2"));
        QCOMPARE(bench.turn("Forbidden"), api::TurnEndKind::Blocked);
        QCOMPARE(bench.turn("For ever", std::vector(20, refuse(401, "no"))), api::TurnEndKind::Error);
        QCOMPARE(bench.model.requests.size(), 14);
    }

    void aScriptAnswersForTheUserWhoCanStillAnswerFirst()
    {
        AgentBench bench(deciding, R"(
            ctx.on('approval/request', (request, next) => {
              seen.push(request.reason);
              if (request.toolName === 'far') return new Promise(() => request.signal.onabort = () => seen.push('withdrawn'));
              return { yes: 'allowed-once', no: 'rejected' }[request.toolName] ?? next() });
            ctx.userQuestions.registerProvider({ ask: ({ questions }) => ({ answers: [{ id: questions[0].id, selected: [], custom: 'Blue' }] }) });
            tool('colour', async () => (await ctx.userQuestions.ask({ questions: [{ id: 'c', question: 'Which?' }] })).answers[0].custom);)",
                         "'userQuestions'");
        const auto isAllowed = [&](const std::string &tool, api::Need need = api::Need::Tool) {
            try {
                wait(bench.tree->service<Approval>().require(
                    bench.agent, {.toolName = tool, .need = need, .subject = "rm x", .reason = "To tidy"},
                    {}));
                return true;
            } catch (const Error &) {
                return false;
            }
        };
        QVERIFY(isAllowed("yes") && !isAllowed("yes", api::Need::Plugin) && !isAllowed("other"));
        bench.allow();
        QVERIFY(!isAllowed("no") && isAllowed("other") && isAllowed("far"));
        QCOMPARE(bench.js("await until(() => seen.at(-1) === 'withdrawn'); return seen[0]"), "To tidy\nrm x");
        bench.turn("Ask me", {callTool("colour", Json::object())});
        QCOMPARE(join(bench.results(), ""), "Blue");
    }

    void aScriptRunsSubagentsJobsAndGoals()
    {
        AgentBench bench(steering, R"(
            ctx.on('subagent/start', run => seen.push('start'));
            ctx.on('subagent/end', run => seen.push(`${run.stopReason} ${run.lastAssistantMessage?.[0].text}`));
            ctx.jobs.onJobDone(job => (kept.done ??= []).push(`${job.kind} ${job.status}`));
            ctx.on('goal/changed', ({ change }) => kept.operation = change.operation);)",
                         "'subagents', 'jobs', 'goals'");
        bench.turn("Remember the walrus");
        bench.model.add({say("Found it")});
        QCOMPARE(
            bench.js(
                R"(const request = { label: 'Survey', parent: exec.agent, prompt: text('Look').content, agentOptions: { model: 'small' } };
            const run = await ctx.subagents.start('fork', request), { output, stopReason } = await run.result;
            const [child] = await ctx.subagents.listChildren(exec.agent.id);
            await until(() => seen.length === 2);
            return [output[0].text, stopReason, child.id === run.id, child.label, seen].join())"),
            "Found it,completed,true,Survey,start,completed Found it");
        QVERIFY(bench.lastRequest().contains("walrus")
                && bench.model.requests.back().body["model"] == "small");
        bench.model.add({{.text = {"Slowly"}, .hold = true}});
        bench.js(
            "kept.run = await ctx.subagents.start('spawn', { parent: exec.agent, prompt: text('Look').content })");
        QVERIFY(eventually([&] { return bench.model.isHolding(); }));
        QCOMPARE(
            bench.js(
                "await kept.run.dispose(); await until(() => seen.length === 4); return (await kept.run.result).stopReason"),
            "aborted");

        const std::string startJob =
            R"(return ctx.jobs.start({ kind: 'scan', label: 'Scan', owner: exec.agent, run() {
            const { promise, resolve } = Promise.withResolvers(), lines = ['one'];
            kept.finish = resolve;
            return { done: promise, cancel: () => resolve({ status: 'killed' }), readOutput: () => lines.pop() ?? '' } } }))";
        const std::string first = bench.js(startJob);
        QCOMPARE(bench.call("job_output", {{"job_id", first}}), "[running]\none");
        bench.js("kept.finish({ status: 'completed', detail: 'clean' })");
        QCOMPARE(bench.call("job_output", {{"job_id", first}, {"wait", true}}), "[exit code 0]\nclean");
        QCOMPARE(bench.call("job_kill", {{"job_id", bench.js(startJob)}}), "[killed]\n");
        bench.sh("true", {{"run_in_background", true}});
        QCOMPARE(bench.js("await until(() => kept.done.length === 3); return kept.done.join()"),
                 "scan completed,scan killed,bash completed");

        QCOMPARE(
            bench.js("return ctx.goals.create(exec.agent, { objective: 'pause', maxGoalRounds: 2 }).phase"),
            "active");
        QCOMPARE(
            bench.js(
                "await until(() => kept.operation === 'block'); const goal = ctx.goals.get(exec.agent);"
                "return [goal.objective, goal.roundsStarted, await failure(() => ctx.goals.clear(exec.agent, { revision: 1 }))].join()"),
            "pause,2,GOAL_STALE_REVISION: the goal has changed");
        bench.js("ctx.goals.clear(exec.agent, ctx.goals.get(exec.agent))");
        QVERIFY(!goalOf(bench.agent->session()));
    }

    void eachGrantIsCheckedAndATrialAsksForIt()
    {
        AgentBench bench({}, "", "'sessionQuery', 'agents', 'subagents', 'userQuestions'");
        const auto check = [&](const std::vector<std::string> &attempts) {
            for (const std::string &attempt : attempts) {
                const std::string answer = bench.js(fill("return failure(() => %1)", attempt));
                QVERIFY2(answer.contains("has no grant to use"), (attempt + ": " + answer).c_str());
            }
        };
        check({"exec.agent.session.events", "exec.agent.session.append('a/b', 1)", "ctx.agents.list()",
               "ctx.sessionQuery.listSessions()", "ctx.on('session/event', () => {})",
               "ctx.on('agent/pre-step', () => {})"});
        QCOMPARE(bench.js("return String(ctx.get('sessions'))"), "undefined");
        bench.grant({.agents = true});
        check({"exec.agent.followup(text('Go'))", "ctx.agents.create({ sessionId: 'new' })"});
        bench.grant(reading);
        check({"ctx.agents.create({ sessionId: 'new' })", "exec.agent.followup(text('Go'))",
               "exec.agent.cancel()", "ctx.on('agent/request', () => {})",
               "exec.agent.ctx.tools.register({ name: 'bash', execute() {} })",
               "ctx.subagents.start('spawn', { parent: exec.agent, prompt: [] })"});
        bench.grant(steering);
        check({"ctx.on('approval/request', () => {})", "ctx.userQuestions.registerProvider({})"});
        QVERIFY(bench.status().refusals.back().needs.approvals);

        const auto implied = [&](const std::string &body, const std::string &inject) {
            const api::TrialReport report = wait(bench.scripts().tryPackage(
                bench.makePackage("pack", bench.root / "staged", scriptOf(body, inject)), {}));
            return report.problem + dumpJson(toJson(report.implied));
        };
        QCOMPARE(implied("ctx.on('session/event', () => {}); ctx.sessions.list()", "'sessions'"),
                 dumpJson(toJson(reading)));
        QCOMPARE(implied("ctx.on('approval/request', () => {})", "'agents'"), dumpJson(toJson(deciding)));
    }
};

QTEST_GUILESS_MAIN(ScriptAgentsTest)
#include "scriptagents_test.moc"
