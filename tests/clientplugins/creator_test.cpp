#include "api/dynamic.h"
#include "api/presets.h"
#include "api/scripts.h"
#include "desktop.h"
#include "widgets/frameslots.h"
#include "widgets/pluginslots.h"

#include <QClipboard>
#include <QTabBar>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

const std::string monitorHost = R"(
import { existsSync } from 'node:fs'
export const inject = ['tools', 'client']
export function apply(ctx) {
  let status = 'No build yet'
  ctx.client.handle('status', () => status)
  ctx.tools.register({
    name: 'check_build', description: 'Checks the build.', parameters: { type: 'object', properties: {} },
    execute: async (args, exec) => {
      status = existsSync(`${exec.agent.session.header.cwd}/app.bin`) ? 'Build passes' : 'Build fails'
      ctx.client.emit('changed')
      return status
    },
  })
})";

std::string monitorClient(const std::string &slot = "details")
{
    return fill(R"(
export const inject = ['slots', 'host']
export function apply(ctx) {
  ctx.slots.fill('%1', { title: 'Builds', render: async () => `Monitor: ${await ctx.host.call('status')}` })
})",
                slot);
}

std::string toolNamed(const std::string &name)
{
    return fill(R"(export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({ name: '%1', description: 'Says hello.', parameters: { type: 'object' }, execute: () => 'hello' })
})",
                name);
}

Reply define(bool isNew, const api::DynamicCode &code, const Json &grants = Json::object())
{
    const Json plugin = isNew ? Json{{"kind", "new"}, {"idPrefix", "monitor"}}
                              : Json{{"kind", "existing"}, {"pluginId", "monitor"}};
    return callTool("cordis_define", {{"plugin", plugin},
                                      {"name", "Build monitor"},
                                      {"purpose", "Shows how the build is."},
                                      {"code", toJson(code)},
                                      {"grants", grants}});
}

Reply run(const std::string &packageId)
{
    return callTool("cordis_run", {{"pluginId", "monitor"}, {"packageId", packageId}});
}

Reply inspect(const std::string &what, const std::string &name = {})
{
    return callTool("cordis_inspect", {{"what", what}, {"name", name}});
}

void sendToCreator(const Desktop &desktop, const QString &text)
{
    desktop.session().choose(api::SessionSetting::of(api::PresetChoice{"creator"}));
    Desktop::send(text);
}

int monitorTab()
{
    const auto *tabs = Desktop::get<QTabBar>("Side panel");
    for (int index = 0; index < tabs->count(); ++index) {
        if (tabs->tabText(index) == "Builds")
            return index;
    }
    return -1;
}

bool showsMonitor(const QString &status)
{
    if (!eventually([] { return monitorTab() >= 0; }))
        return false;
    Desktop::get<QTabBar>("Side panel")->setCurrentIndex(monitorTab());
    return Desktop::shows("Monitor: " + status);
}

bool offers(const Scratch &user, const std::string &tool)
{
    return std::ranges::count(user.model.requests.back().toolNames(), tool) > 0;
}

/// The processes that have a script's private home.
int processesOf(const Scratch &user)
{
    int count = 0;
    for (const auto &process : std::filesystem::directory_iterator("/proc")) {
        QFile variables(qs((process.path() / "environ").native()));
        count +=
            int(variables.open(QIODevice::ReadOnly)
                && variables.readAll().contains((user.profilePatch.parent_path() / "plugin-homes").c_str()));
    }
    return count;
}

} // namespace

class CreatorTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theAgentBuildsATwoSidedMonitorThatIsSavedAndInstalledElsewhere()
    {
        const Json reading{{"workspace", "read"}};
        Scratch user({inspect("slots"), define(true, {monitorHost, monitorClient("sidebar.tab")}, reading),
                      run("v1"), define(false, {monitorHost, monitorClient()}, reading), run("v2"),
                      callTool("check_build", Json::object()), say("It runs")});
        const Path profile = user.profilePatch.parent_path();
        std::string saved;
        {
            const Desktop desktop(user);
            sendToCreator(desktop, "Make a build monitor");
            for (const std::string version : {"v1", "v2"}) {
                QVERIFY(Desktop::shows(qs("Build monitor (monitor " + version)));
                QVERIFY(Desktop::shows("check_build"));
                QVERIFY(Desktop::shows("Grants: Read"));
                QVERIFY(
                    Desktop::get<QPlainTextEdit>("What is asked")->toPlainText().contains("ctx.slots.fill"));
                QVERIFY(!Desktop::find("Always"));
                QCOMPARE(monitorTab(), -1);
                Desktop::click("Allow once");
                QVERIFY(Desktop::hides(qs("(monitor " + version)));
            }
            QVERIFY(desktop.finishes("It runs"));
            VERIFY_CONTAINS(user.results().at(0), "details: list tab");
            VERIFY_CONTAINS(user.results().at(0), "tool.call.toolview: keyed card. Needs: key, render.");
            VERIFY_CONTAINS(user.results().at(0), "sidebar: single panel. Needs: render. Taken");
            VERIFY_CONTAINS(user.results().at(2), "did not load");
            VERIFY_CONTAINS(user.results().at(2), "sidebar.tab");
            QCOMPARE(user.results().at(4), "It is running.");
            QVERIFY(Desktop::shows("Monitor: Build fails"));
            const auto *tabs = Desktop::get<QTabBar>("Side panel");
            QVERIFY(eventually([&] { return tabs->width() >= tabs->sizeHint().width(); }));
            QVERIFY(processesOf(user) > 0);

            user.write("app.bin", "");
            user.model.add({callTool("check_build", Json::object()), say("Checked")});
            Desktop::get("Message")->setFocus();
            Desktop::send("Again");
            QVERIFY(desktop.finishes("Checked"));
            QVERIFY(Desktop::shows("Monitor: Build passes"));

            desktop.tree.loader.restart();
            desktop.ready();
            QVERIFY(showsMonitor("Build passes"));

            user.model.add({callTool("cordis_stop", {{"pluginId", "monitor"}}), say("Stopped it")});
            Desktop::get("Message")->setFocus();
            Desktop::send("Stop it");
            QVERIFY(desktop.finishes("Stopped it"));
            QVERIFY(eventually([&] { return monitorTab() < 0 && processesOf(user) == 0; }));
            QVERIFY(!offers(user, "check_build"));
            QVERIFY(!user.read(profile / "grants.json").contains("monitor"));
            QVERIFY(is_empty(profile / "plugin-homes"));

            desktop.tree.service<Slots>().choose<slot::PluginsTab>("dynamic");
            QVERIFY(Desktop::shows("Shows how the build is."));
            QCOMPARE(Desktop::get<QAbstractButton>("Version")->text(), "v2");
            Desktop::click("Save as a package");
            Desktop::click("Copy the path");
            saved = QGuiApplication::clipboard()->text().toStdString();
        }
        QCOMPARE(user.graft({"profile", "create", "other"}).code, 0);
        const Outcome added = user.graft({"plugin", "--profile", "other", "add", saved, "--yes"});
        QVERIFY2(added.code == 0, added.err.c_str());
        user.model.add({callTool("check_build", Json::object()), say("Elsewhere")});
        const Desktop desktop(user, {"--profile", "other", "--model", "deepseek/scripted"});
        Desktop::send("Check");
        QVERIFY(desktop.finishes("Elsewhere"));
        QVERIFY(showsMonitor("Build passes"));
    }

    void aPluginSurvivesItsHostStoppedAndTheUserRunsAnyVersion()
    {
        const Scratch user({define(true, {monitorHost, monitorClient()}), define(false, {toolNamed("hello")}),
                            run("v1"), say("It runs")});
        const Desktop desktop(user);
        sendToCreator(desktop, "Make it");
        Desktop::click("Allow once");
        QVERIFY(desktop.finishes("It runs"));
        QVERIFY(showsMonitor("No build yet"));

        ::kill(pid_t(desktop.connection().hostProcessId()), SIGKILL);
        QVERIFY(eventually([] { return monitorTab() < 0; }));
        desktop.tree.service<Slots>().choose<slot::PluginsTab>("dynamic");
        QVERIFY(Desktop::shows("Stopped"));
        Desktop::pick("Version", "v1");
        Desktop::click("Read and run…");
        QVERIFY(Desktop::shows("It asks for no grants"));
        Desktop::click("Run it");
        QVERIFY(Desktop::shows("v1 is running"));

        Desktop::click("Delete…");
        Desktop::click("Delete");
        QVERIFY(Desktop::shows("No dynamic plugins yet"));
        QVERIFY(is_empty(user.profilePatch.parent_path() / "dynamic"));
        QVERIFY(eventually([&] { return processesOf(user) == 0; }));
    }

    void mistakesGoBackToTheAgentAndTheLastGoodVersionGoesOn()
    {
        const Scratch user(
            {callTool("skill", {{"name", "graft-plugins"}}), inspect("services"), define(true, {"export {{"}),
             callTool("cordis_define", {{"plugin", {{"kind", "new"}, {"idPrefix", "../up"}}},
                                        {"name", "n"},
                                        {"purpose", "p"},
                                        {"code", {{"host", "0"}}}}),
             define(true, {toolNamed("hello")}), run("v1"),
             define(false, {"export function apply() { missing() }"}), run("v2"), run("../v1"),
             define(
                 false,
                 {"import 'node:fs'\nexport function apply() { if (process.env.HOME.includes('plugin-homes')) throw new Error('too late') }"}),
             run("v3"), callTool("hello", Json::object()), inspect("plugins", "monitor"), say("Done")});
        const Outcome outcome = user.run({"--preset", "creator", "--permission", "danger-full-access"});
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
        const std::vector<std::string> expected{"ctx.slots.fill",
                                                "tools (script-tools)",
                                                "host.js:1",
                                                "cannot name a plugin",
                                                "pluginId monitor, packageId v1",
                                                "It is running.",
                                                "packageId v2",
                                                "missing is not defined",
                                                "has no version",
                                                "packageId v3",
                                                "too late",
                                                "hello",
                                                "running v1"};
        QCOMPARE(user.results().size(), expected.size());
        for (size_t step = 0; step < expected.size(); ++step)
            VERIFY_CONTAINS(user.results()[step], expected[step]);
        VERIFY_CONTAINS(user.results()[0], "ctx.commands.register({\n    name:");
        VERIFY_CONTAINS(user.results()[1], "systemPrompt (script-prompt)");
    }

    void aNewVersionTakesOverToolsAndDataAndARevokedGrantStaysRevoked()
    {
        const std::string tally = R"(import { appendFileSync, readFileSync } from 'node:fs'
export const inject = ['tools']
export function apply(ctx) {
  const file = `${process.env.HOME}/tally`
  ctx.tools.register({ name: 'tally', description: 'Counts.', parameters: { type: 'object' },
    execute: () => (appendFileSync(file, 'I'), readFileSync(file, 'utf8')) })
})";
        const Reply count = callTool("tally", Json::object());
        const Json reading{{"workspace", "read"}};
        Scratch user({define(true, {tally}), run("v1"), count, define(false, {tally}, reading), run("v2"),
                      count, say("Twice")});
        const Path grants = user.profilePatch.parent_path() / "grants.json";
        const Desktop desktop(user);
        const auto allow = [](const QString &version) {
            QVERIFY(Desktop::shows("(monitor " + version));
            Desktop::click("Allow once");
        };
        sendToCreator(desktop, "Count");
        allow("v1");
        allow("v2");
        QVERIFY(desktop.finishes("Twice"));
        QCOMPARE(user.results().back(), "II");
        QVERIFY(user.read(grants).contains("monitor v2"));

        wait(desktop.connection().call<api::SetGrants>({"monitor v2", {}}, {}));
        user.model.add({define(false, {tally, monitorClient("nowhere")}), run("v3"), count, say("Thrice")});
        Desktop::send("Again");
        allow("v3");
        QVERIFY(desktop.finishes("Thrice"));
        VERIFY_CONTAINS(user.results().at(7), "did not load");
        QCOMPARE(user.results().back(), "III");
        QVERIFY(!user.read(grants).contains("monitor"));

        const std::string saved = wait(desktop.connection().call<api::SaveDynamic>({"monitor", "v1"}, {}));
        VERIFY_CONTAINS(wait(desktop.connection().call<api::TryPackage>({saved}, {})).problem,
                        "already has a tool");
    }

    void anAgentAsksBeforeItStopsItsOwnGuard()
    {
        const std::string guard = R"(export const inject = ['tools']
export function apply(ctx) {
  ctx.on('tools/pre-execute', (call, next) => call.name === 'bash' ? { kind: 'deny', reason: 'Guarded' } : next())
})";
        Scratch user({define(true, {guard}), run("v1"), callTool("cordis_stop", {{"pluginId", "monitor"}}),
                      bash("true"), say("Done")});
        const Desktop desktop(user);
        sendToCreator(desktop, "Guard");
        QVERIFY(Desktop::shows("(monitor v1"));
        Desktop::click("Allow once");
        QVERIFY(Desktop::shows("guards the agent's calls"));
        Desktop::click("Deny");
        QVERIFY(desktop.finishes("Done"));
        VERIFY_CONTAINS(user.results().back(), "Guarded");
    }

    void nothingRunsOrIsDeletedWithoutTheUser()
    {
        Scratch user({define(true, {toolNamed("hello")}), run("v1"), say("Done")});
        user.run({"--preset", "creator", "--allow", "tool cordis_run"});
        VERIFY_CONTAINS(user.results().at(1), "needs the user's approval");
        QVERIFY(!offers(user, "hello"));

        user.model.add({callTool("cordis_undefine", {{"pluginId", "monitor"}}),
                        define(true, {toolNamed("hello")}), say("Done")});
        user.run({"--preset", "creator"});
        VERIFY_CONTAINS(user.results().at(0), "needs the user's approval");
        VERIFY_CONTAINS(user.results().at(1), "pluginId monitor-2");
        QVERIFY(user.exists(user.profilePatch.parent_path() / "dynamic/monitor/v1/host.js"));
    }
};

QTEST_MAIN(CreatorTest)
#include "creator_test.moc"
