#include "../context/talker.h"
#include "api/archive.h"
#include "api/presetroster.h"
#include "api/skills.h"
#include "host/compaction.h"

using namespace graft;
using namespace graft::test;

namespace {

constexpr const char *onlyRead = "- { name: tool-filter, config: { allow: [read] } }\n";
constexpr const char *onlyBash = "- { name: tool-filter, config: { allow: [bash] } }\n";
constexpr const char *quickRelease = "- { id: agent, config: { releaseAfterMs: 20 } }\n"
                                     "- { id: agent-presets, config: { unmountAfterMs: 20 } }\n";

Path writePreset(const Scratch &user, const std::string &name, const std::string &rows)
{
    return user.write(user.graftHome / "presets" / name / "agent.cordis.yml", rows).parent_path();
}

std::string script(const std::string &body)
{
    return fill("export const inject = ['tools', 'commands']\nexport function apply(ctx) { %1 }", body);
}

std::string lastTools(const Scratch &user)
{
    return join(user.model.requests.back().toolNames(), " ");
}

int generationsIn(const Fiber &fiber)
{
    int count = fiber.name().starts_with("preset ") ? 1 : 0;
    for (const FiberPtr &child : fiber.children())
        count += generationsIn(*child);
    return count;
}

struct Bench : Host
{
    using Host::Host;

    /// Runs a turn in a session that is new unless `id` names one.
    AgentPtr talkIn(const std::optional<std::string> &preset, const std::string &id = api::newId())
    {
        api::PromptParams params{id,
                                 work,
                                 {api::SessionSetting::of(api::ModelSelection{"deepseek", "scripted"})},
                                 api::userMessage("Go")};
        if (preset)
            params.settings.push_back(api::SessionSetting::of(api::PresetChoice{*preset}));
        call<api::Prompt>(params);
        AgentPtr opened = wait(tree.service<Agents>().open(id, {}, {}));
        wait(opened->whenIdle({}));
        return opened;
    }
    std::string refusalOf(const std::string &preset)
    {
        return errorOf([&] {
            call<api::ConfigureSession>({agent->id(), api::SessionSetting::of(api::PresetChoice{preset})});
        });
    }
    bool hasCommand(const std::string &name, const std::string &id, std::optional<std::string> preset = {})
    {
        return std::ranges::count(call<api::ListCommands>({work, id, std::move(preset)}), name,
                                  &api::CommandInfo::name)
               > 0;
    }
};

} // namespace

class PresetsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void everyShippedPresetRunsATurn()
    {
        const User user;
        for (const char *preset : {"standard", "minimal", "ptc", "creator"}) {
            const Outcome outcome = user.run({"--preset", preset});
            QCOMPARE(outcome.out + outcome.err, "DONE\n");
        }
    }

    void minimalHasAFewToolsAndNeitherSkillsNorCompaction()
    {
        const User user({callTool("grep", {{"pattern", "x"}})});
        user.write(".agents/skills/ship/SKILL.md", skillFile("About quince"));
        user.graft({"run", "--model", "deepseek/small", "--preset", "minimal"}, words("FIRST", 5000));
        QCOMPARE(lastTools(user), "bash edit exit_plan_mode job_kill job_output read write");
        VERIFY_CONTAINS(user.results().at(0), "There is no tool named \"grep\"");
        QVERIFY(!user.last().contains("quince"));
        for (const char *mark : {"SECOND", "THIRD"})
            user.goOn(words(mark, 5000), "deepseek/small");
        QCOMPARE(user.summaries(), 0);
        user.run();
        QVERIFY(user.last().contains("quince") && lastTools(user).contains("grep"));
    }

    void aSessionKeepsItsCompositionAcrossEditsDeletionAndRestarts()
    {
        const User user;
        const Path folder = writePreset(user, "mine", fill("\xEF\xBB\xBF# Mine\r\n\r\n%1", onlyRead));
        QCOMPARE(user.run({"--preset", "mine"}).code, 0);
        writePreset(user, "mine", onlyBash);
        user.goOn("More");
        QCOMPARE(lastTools(user), "read");
        user.run({"--preset", "mine"});
        QCOMPARE(lastTools(user), "bash");
        std::filesystem::remove_all(folder);
        QCOMPARE(user.run({"--continue", "--preset", "mine"}).code, 0);
        QCOMPARE(lastTools(user), "bash");
        VERIFY_CONTAINS(user.run({"--continue", "--preset", "standard"}).err,
                        "began with the preset \"mine\"");
        VERIFY_CONTAINS(user.run({"--preset", "mine"}).err, "There is no preset \"mine\"");
        VERIFY_CONTAINS(user.run({"--preset", "../mine"}).err, "cannot name a preset");
    }

    void theDefaultReachesOnlySessionsThatHaveNotBegun()
    {
        const User user;
        user.run();
        const std::string all = lastTools(user);
        writePreset(user, "mine", onlyRead);
        user.write(user.graftHome / "settings.json", R"({"agentPresets":{"default":"mine"}})");
        user.goOn("More");
        QCOMPARE(lastTools(user), all);
        user.run();
        QCOMPARE(lastTools(user), "read");
        user.run({"--preset", "standard"});
        QCOMPARE(lastTools(user), all);
    }

    void aSubagentHasItsParentsPresetWhateverTheDefault()
    {
        const Reply delegate = callTool(
            "subagent", {{"description", "Count"}, {"prompt", "Count"}, {"run_in_background", false}});
        const User user({delegate, say("Seven"), say("Done"), delegate});
        user.write(user.graftHome / "settings.json", R"({"agentPresets":{"default":"mine"}})");
        writePreset(user, "mine", "- { id: voice, name: persona, config: { text: Speak of quinces. } }");
        user.run();
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "quinces");
        user.run({"--preset", "standard"});
        QCOMPARE(user.model.requests.size(), 6);
        QVERIFY(!user.model.requests.at(4).text().contains("quinces"));
    }

    void aForkKeepsTheComposition()
    {
        Bench host;
        writePreset(host, "mine", onlyRead);
        const AgentPtr first = host.talkIn("mine");
        writePreset(host, "mine", onlyBash);
        host.talkIn({}, host.call<api::ForkSession>({first->id()}).id);
        QCOMPARE(lastTools(host), "read");
    }

    void aFailedChangeKeepsTheOldPreset_data()
    {
        QTest::addColumn<QString>("rows");
        QTest::addColumn<QString>("problem");
        QTest::newRow("syntax") << "- name: persona\n- [" << "agent.cordis.yml:";
        QTest::newRow("map") << "name: persona" << "expected a list of rows";
        QTest::newRow("plugin") << "- name: persona\n- name: absent" << "yml:2: there is no plugin named";
        QTest::newRow("config") << "\n\n- { name: tool-filter, config: { alow: [] } }"
                                << "yml:3: in the config";
        QTest::newRow("patch") << "- { id: persona, config: { text: x } }" << "needs the name of a plugin";
        QTest::newRow("script") << "- name: ./throws.js" << "no thanks";
        QTest::newRow("service") << "- { name: persona, inject: [absent] }" << "missing service: absent";
        QTest::newRow("clash") << "- name: compaction-basic" << "isolate: { compaction: true }";
        for (const char *row :
             {"secret-mask", "sandbox-policy", "approval", "plan-mode", "scripts", "subagents"})
            QTest::newRow(row) << QString("- { id: %1, disabled: true }").arg(row) << "cannot leave out";
    }
    void aFailedChangeKeepsTheOldPreset()
    {
        QFETCH(QString, rows);
        QFETCH(QString, problem);
        const Warnings warnings;
        Bench host;
        writePreset(host, "good", onlyRead);
        host.write(writePreset(host, "bad", rows.toStdString()) / "throws.js",
                   script("throw new Error('no thanks')"));
        QCOMPARE(host.refusalOf("good"), "");
        VERIFY_CONTAINS(host.refusalOf("bad"), problem.toStdString());
        QVERIFY(eventually([&] { return generationsIn(host.tree.root.fiber()) == 1; }));
        host.ask("Go");
        QCOMPARE(lastTools(host), "read");
        VERIFY_CONTAINS(host.refusalOf("standard"), "Start a new session");
    }

    void aPromptForABrokenPresetIsRefusedAndMakesNoSession()
    {
        Bench host;
        writePreset(host, "bad", "- name: absent");
        host.write(host.graftHome / "settings.json", R"({"agentPresets":{"default":"bad"}})");
        VERIFY_CONTAINS(errorOf([&] { host.talkIn({}, "new"); }), "no plugin named \"absent\"");
        QVERIFY(wait(host.tree.service<Sessions>().read({"new"}, {})).empty());
        host.talkIn("minimal", "new");
        QVERIFY(lastTools(host).contains("bash"));
    }

    void agentsShareAGenerationUntilTheLastHasGone()
    {
        Bench host;
        host.agent.reset();
        host.write(host.profilePatch, quickRelease);
        host.tree.reload();
        const Fiber &root = host.tree.root.fiber();
        writePreset(host, "mine", onlyRead);
        AgentPtr first = host.talkIn("mine");
        AgentPtr second = host.talkIn("mine");
        QCOMPARE(generationsIn(root), 1);
        writePreset(host, "mine", onlyBash);
        AgentPtr third = host.talkIn("mine");
        QCOMPARE(generationsIn(root), 2);
        const std::string id = first->id();
        first = third = nullptr;
        QVERIFY(eventually([&] { return generationsIn(root) == 1; }));
        second = nullptr;
        QVERIFY(eventually([&] { return generationsIn(root) == 0; }));
        host.talkIn({}, id);
        QCOMPARE(lastTools(host), "read");
    }

    void aPresetsScriptAndSkillsReachItsAgentsAlone()
    {
        Bench host({bash("touch made"), say("Refused"), bash("touch made")});
        const Path folder = writePreset(host, "mine", "- { id: own, name: ./own.js }");
        host.write(folder / "own.js",
                   script("ctx.tools.guard(call => call.name === 'bash' ? 'never bash' : undefined)\n"
                          "ctx.commands.register({ name: 'own', description: 'x', handler() {} })"));
        host.write(folder / "skills/ship/SKILL.md", skillFile("About damson"));
        host.write(".agents/skills/ship/SKILL.md", skillFile("About quince"));
        QVERIFY(host.hasCommand("own", "blank", "mine") && !host.hasCommand("own", "blank"));
        QVERIFY(host.hasCommand("compact", "blank") && !host.hasCommand("compact", "blank", "minimal"));

        host.talkIn("mine");
        VERIFY_CONTAINS(host.results().at(0), "never bash");
        QVERIFY(host.last().contains("damson") && !host.last().contains("quince") && !host.exists("made"));
        host.talkIn({});
        QVERIFY(host.last().contains("quince") && !host.last().contains("damson") && host.exists("made"));
    }

    void aPresetNamesAPackageThatTheProfileDoesNotRun()
    {
        const User user;
        const Path package = user.profilePatch.parent_path() / "node_modules/quince";
        user.write(package / "package.json", R"({"name":"quince","type":"module","main":"index.js"})");
        user.write(
            package / "index.js",
            script("ctx.tools.register({ name: 'quince', description: 'x', parameters: {}, execute() {} })"));
        writePreset(user, "mine", "- name: quince");
        QCOMPARE(user.run({"--preset", "mine"}).err, "");
        VERIFY_CONTAINS(lastTools(user), "quince");
        user.run();
        QVERIFY(!lastTools(user).contains("quince"));
    }

    void aClosedSessionListsItsOwnCommandsAndMeetsNoCallWithoutItsPreset()
    {
        Bench host;
        host.agent.reset();
        host.write(host.profilePatch, quickRelease);
        host.tree.reload();
        const std::string id = host.talkIn("minimal")->id();
        QVERIFY(eventually([&] { return host.tree.service<Agents>().list().empty(); }));
        QVERIFY(host.hasCommand("context", id) && !host.hasCommand("compact", id));
        host.agent = wait(host.tree.service<Agents>().open(id, {}, {}));
        VERIFY_CONTAINS(host.use("glob", {{"pattern", "*"}}), "preset is not loaded");
    }

    void aServiceOfAPresetIsSeenByItsOwnRowsAlone()
    {
        const Warnings warnings;
        Bench host;
        host.write(host.profilePatch, "- { id: compaction-basic, disabled: true }");
        host.tree.reload();
        bool hasLeaked = false;
        host.tree.root.on<FiberStatus>(
            [&](Fiber *, FiberState) { hasLeaked |= host.tree.root.find<Compaction>() != nullptr; });
        for (const char *name : {"one", "two"}) {
            writePreset(host, name, "- name: command-compact\n- name: compaction-basic");
            QVERIFY(host.hasCommand("compact", host.talkIn(name)->id()));
        }
        QVERIFY(!hasLeaked && !host.hasCommand("compact", host.agent->id()));
        writePreset(host, "three", "- name: command-compact");
        VERIFY_CONTAINS(host.refusalOf("three"), "missing service: compaction");
    }

    void aPresetHasItsOwnProviderInAGroupThatIsolatesIt()
    {
        Bench host;
        for (const char *name : {"one", "two"}) {
            writePreset(
                host, name,
                "- { id: compaction-basic, disabled: true }\n"
                "- { id: own, group: true, isolate: { compaction: same }, config: [name: compaction-basic] }");
            QCOMPARE(host.refusalOf(name), "");
        }
    }

    void noShippedPresetShedsAGuardOfTheUsers()
    {
        const User user({bash("touch made")});
        const Path guard = user.write(user.home / "guard.js", script("ctx.tools.guard(() => 'never')"));
        user.write(
            user.profilePatch,
            fill("- insert: [{ id: own, group: true, config: [{ id: tool-skill, name: %1 }] }]", guard));
        user.run({"--preset", "minimal"});
        VERIFY_CONTAINS(user.results().at(0), "never");
        QVERIFY(!user.exists("made"));
    }

    void safeModeRunsNoScriptOfAPreset()
    {
        const User user;
        user.write(writePreset(user, "mine", fill("%1- name: ./throws.js", onlyRead)) / "throws.js",
                   script("throw 1"));
        QCOMPARE(user.run({"--preset", "mine", "--safe-mode"}).code, 0);
        QCOMPARE(lastTools(user), "read");
    }

    void unloadingThePresetsEndsTheTurnsThatHaveOne()
    {
        Bench host({{.text = {"Wait"}, .hold = true}});
        QCOMPARE(host.refusalOf("minimal"), "");
        host.send("Go");
        QVERIFY(eventually([&] { return host.model.isHolding(); }));
        const std::string id = std::exchange(host.agent, {})->id();
        host.tree.loader.fiberOf("agent-presets")->restart();
        QVERIFY(eventually([&] { return host.logged({"turn/end"}) == "turn/end"; }));
        wait(host.tree.kernel.settled());
        host.talkIn({}, id);
        QVERIFY(!lastTools(host).contains("grep"));
    }

    void presetsAreCopiedEditedAndDeletedWithoutLoss()
    {
        Bench host;
        host.call<api::CopyPreset>({"minimal", "mine"});
        VERIFY_CONTAINS(errorOf([&] { host.call<api::CopyPreset>({"standard", "mine"}); }), "is taken");
        VERIFY_CONTAINS(errorOf([&] { host.call<api::CopyPreset>({"mine", "ptc"}); }), "is taken");
        VERIFY_CONTAINS(errorOf([&] { host.call<api::CopyPreset>({"mine", "../out"}); }), "cannot name");
        VERIFY_CONTAINS(errorOf([&] { host.call<api::DeletePreset>({"minimal"}); }), "comes with Graft");

        const api::PresetComposition before = host.call<api::ReadPreset>({"mine"});
        QCOMPARE(before.rows, host.call<api::ReadPreset>({"minimal"}).rows);
        VERIFY_CONTAINS(errorOf([&] { host.call<api::SavePreset>({before, "\n- name: absent"}); }), "yml:2:");
        host.call<api::SavePreset>({before, onlyRead});
        VERIFY_CONTAINS(errorOf([&] { host.call<api::SavePreset>({before, onlyBash}); }), "has changed");
        host.call<api::SetDefaultPreset>({"mine"});
        const AgentPtr begun = host.talkIn({});
        QCOMPARE(lastTools(host), "read");

        host.write(writePreset(host, "bad", "- name: absent") / "preset.yml", "name: Broken one");
        const api::PresetRoster roster = host.call<api::ListPresets>({true});
        QCOMPARE(roster.presets.size(), 6);
        QCOMPARE(roster.presets[4].title, "Broken one");
        QCOMPARE(std::ranges::count(roster.presets, "", &api::PresetInfo::problem), 5);

        const Path kept = host.write(host.graftHome / "presets/mine/own.js", "");
        host.call<api::DeletePreset>({"mine"});
        host.call<api::DeletePreset>({"bad"});
        QCOMPARE(host.call<api::ListPresets>({}).presets.size(), 4);
        QCOMPARE(host.call<api::ListPresets>({}).defaultPreset, "standard");
        QVERIFY(host.exists(kept) && !host.exists(host.graftHome / "presets/bad"));
        host.talkIn({}, begun->id());
        QCOMPARE(lastTools(host), "read");
    }

    void theInspectorSaysWhereEachCapabilityCameFromWhatItShadowsAndItsCost()
    {
        using enum api::CapabilityKind;
        using enum api::ScopeKind;
        Bench host;
        const Path folder = writePreset(host, "mine",
                                        "- { id: voice, name: persona, config: { text: Be brief. } }\n"
                                        "- { name: tool-filter, config: { deny: [job_*] } }\n"
                                        "- { id: tool-todo, disabled: true }");
        host.write(folder / "skills/ship/SKILL.md", skillFile("About damson"));
        host.write(".agents/skills/ship/SKILL.md", skillFile("About quince"));
        const api::AgentReport report = host.call<api::InspectAgent>({host.work, "blank", "mine"});
        const auto find = [&](api::CapabilityKind kind, const std::string &name) {
            const auto found = std::ranges::find_if(
                report.capabilities, [&](const auto &one) { return one.kind == kind && one.name == name; });
            return found == report.capabilities.end() ? api::Capability() : *found;
        };
        QCOMPARE(report.agentPreset, "mine");
        QVERIFY((find(Section, "persona").from == api::Provenance{"voice", Preset}));
        QVERIFY((find(Section, "persona").shadows == std::vector{api::Provenance{"persona", Profile}}));
        QCOMPARE(find(Section, "persona").tokens, 7);
        QCOMPARE(find(Skill, "ship").description, "About damson");
        QVERIFY((find(Skill, "ship").shadows == std::vector{api::Provenance{"skill-filesystem", Profile}}));
        QVERIFY((find(Tool, "skill").from == api::Provenance{"tool-skill", Agent}));
        QCOMPARE(find(Command, "ship").from.row, "command-skill");
        QCOMPARE(wait(host.tree.service<Sessions>().list()).size(), 1);

        const AgentPtr begun = host.talkIn("mine");
        std::vector<std::string> tools;
        for (const api::Capability &one :
             host.call<api::InspectAgent>({host.work, begun->id()}).capabilities) {
            if (one.kind == Tool)
                tools.push_back(one.name);
        }
        QCOMPARE(join(tools, " "), lastTools(host));
        QVERIFY(!lastTools(host).contains("job_") && !lastTools(host).contains("todo"));
    }
};

QTEST_GUILESS_MAIN(PresetsTest)
#include "presets_test.moc"
