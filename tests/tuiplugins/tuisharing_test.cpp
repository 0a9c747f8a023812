#include "clientplugins/desktop.h"
#include "clientplugins/farmachine.h"
#include "clientplugins/mcp/servers.h"
#include "clientplugins/scripted.h"
#include "pty.h"

using namespace graft;
using namespace graft::test;

class TuiSharingTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aSessionStaysInStepWithTheWindow()
    {
        Scratch user({say("From the window."),
                      {.text = {"Half"}, .hold = true},
                      callTool("write", {{"file_path", "new.txt"}, {"content", "words\n"}})});
        const Desktop desktop(user);
        Desktop::send("Hello");
        QVERIFY(desktop.finishes("From the window."));
        Tui tui(user, {.words = {"--session", qs(desktop.session().id())}});
        QVERIFY(tui.shows("From the window."));
        tui.type("And here\r");
        QVERIFY(tui.shows("Half"));
        user.model.release({" and half."});
        QVERIFY(tui.shows("Half and half.") && desktop.finishes("Half and half."));

        desktop.pick("Permission: Workspace write", "Read only");
        QVERIFY(tui.shows("Read only"));
        tui.type("Write\r");
        QVERIFY(tui.shows("Allow once"));
        Desktop::click("Allow once");
        QVERIFY(tui.loses("Allow once") && tui.shows("Created new.txt"));
    }

    void theBuildMonitorShowsWithNoChange()
    {
        const auto report = [](const char *target, const char *state) {
            return callTool("report_build", {{"target", target}, {"state", state}, {"progress", 0.4}});
        };
        Scratch user({report("docs", "passed"), report("api", "running")});
        QCOMPARE(user.graft({"plugin", "add", "--yes", GRAFT_SOURCE_DIR "/examples/build-monitor"}).code, 0);
        Tui tui(user, {.columns = 200, .rows = 50});
        QVERIFY(tui.shows("No builds yet.") && tui.shows("Plugin: graft-example-build-monitor"));
        tui.type("Build it\r");
        QVERIFY(tui.shows("40%") && tui.shows("● docs passed") && tui.shows("DONE"));

        tui.resize(80, 24);
        QVERIFY(tui.loses("Builds") && tui.shows(emptyComposer));
        tui.type("\x14");
        QVERIFY(tui.shows("● docs passed"));
        tui.type("\x10"
                 "clear finished\r");
        QVERIFY(tui.shows("No builds yet."));
        QCOMPARE(user.graft({"plugin", "remove", "graft-example-build-monitor"}).code, 0);
        QVERIFY(tui.loses("Builds"));
    }

    void aScriptHasCommandsOverlaysFormsThemesAndCards()
    {
        Scratch user({callTool("nonesuch", {{"size", 7}})});
        addClientScript(user, R"(
            let said = 'nothing \x1b]0;owned\x07'
            ctx.slots.fill('shell.banner', { render: () => `Said ${said}` })
            ctx.slots.fill('tool.call.toolview', { key: 'nonesuch', render: ({ call }) => `Size ${call.arguments.size}` })
            ctx.themes.register({ title: 'Violet', base: 'dark', colors: { accent: '#8700ff' } })
            const schema = { type: 'object', required: ['name'], propertyOrder: ['name', 'loud'],
                             properties: { name: { type: 'string', title: 'Name' }, loud: { type: 'boolean', title: 'Loud' } } }
            ctx.commands.register({ title: 'Greet', shortcut: 'Ctrl+Alt+G', run() {
                const close = ctx.overlays.open({ title: 'Greeting', render: () => ({
                    type: 'form', schema, submit: 'Say it', onSubmit(values) { said = JSON.stringify(values); close() } }) })
            } }))");
        Tui tui(user);
        QVERIFY(tui.shows("Said nothing ␛]0;owned␇"));
        tui.type("\x1b\a");
        QVERIFY(tui.shows("[ Say it ]"));
        tui.type("Ada\t \t\r");
        QVERIFY(tui.shows(R"(Said {"loud":true,"name":"Ada"})") && tui.loses("Greeting"));
        tui.type("/theme\rviolet\rGo\r");
        QVERIFY(tui.shows("Size 7"));
        QCOMPARE(tui.colorOf("›"), 93);
    }

    void aScriptCanFillEverySlotThatTheWindowHas()
    {
        Scratch user;
        addClientScript(user, R"(
            const lacks = name => { try { ctx.slots.fill(name, { nonesuch: 1 }) } catch (error) { return String(error).replaceAll(name, '') } }
            const unknown = lacks('nonesuch').slice(0, 25)
            const missing = config.names.filter(name => lacks(name).startsWith(unknown))
            ctx.slots.fill('shell.banner', { render: () => `Missing: [${missing}]` }))");
        Json names;
        {
            const Desktop desktop(user);
            for (const api::SlotInfo &slot : desktop.tree.service<ClientScripts>().slots())
                names.push_back(slot.name);
        }
        QVERIFY(names.size() > 30);
        user.write(user.profilePatch, user.read(user.profilePatch)
                                          + fill("- { id: view, config: { names: %1 } }", dumpJson(names)));
        Tui tui(user);
        QVERIFY(tui.shows("Missing: []"));
    }

    void anyAcpAgentIsDrivenWithoutBeingStored()
    {
        Scratch user;
        Tui tui(user, {.words = {"--agent", "NODE_NO_WARNINGS=1 node " ACP_PACKAGES
                                            "/externalagent.mjs 1 model-command"},
                       .typedAhead = "settings\r"});
        QVERIFY(tui.shows("model=small"));
        QVERIFY(user.model.requests.empty());
        QVERIFY(!user.exists(user.graftHome / "acp-agents.json"));

        tui.type("form\r");
        QVERIFY(tui.shows("The agent node asks you") && tui.shows("Where to?"));
        QVERIFY(tui.pressUntil(alt('g'), [&] { return tui.has("[ Submit ]"); }));
        tui.type("Oslo\r\r");
        QVERIFY(tui.shows("accept Oslo") && tui.shows(emptyComposer));

        tui.type("/rev");
        QVERIFY(tui.shows("Review the change"));
        tui.type("\x03/model\r");
        QVERIFY(tui.shows("Type to filter"));
    }

    void aFoldersServerStartsOnceTrustedAndAsksThroughAForm()
    {
        const Json fields{{"age", {{"type", "integer"}}}, {"name", {{"type", "string"}}}};
        const Json form{{"type", "object"}, {"required", {"name"}}, {"properties", fields}};
        Scratch user({callTool("mcp__probe__ask", {{"message", "Who are you?"}, {"requestedSchema", form}}),
                      callTool("mcp__probe__ask", {{"mode", "url"},
                                                   {"message", "Sign in"},
                                                   {"elicitationId", "1"},
                                                   {"url", "https://xn--pple-43d.example/in"}})});
        writeServers(user, {{"probe", probe(user, "a\u200b")}}, ".mcp.json");
        Tui tui(user, {.columns = 100, .rows = 30});
        QVERIFY(tui.shows("until you /trust them"));
        tui.type("/trust\r" + alt('y'));
        QVERIFY(tui.shows("Trust this folder?") && tui.shows("probe.cjs") && tui.shows("⟨U+200B⟩"));
        QVERIFY(!user.exists(user.graftHome / "trust.json"));
        QVERIFY(tui.pressUntil(alt('y'), [&] { return !tui.has("Trust this folder?"); }));
        QVERIFY(tui.loses("until you /trust them"));

        tui.type("Go\r");
        QVERIFY(tui.shows("The MCP server probe asks you"));
        QVERIFY(tui.pressUntil(alt('g'), [&] { return tui.has("[ Submit ]"); }));
        QVERIFY(tui.shows("name (required)") && tui.shows("Never type a password"));
        tui.type("36\rAda\r\r");
        QVERIFY(tui.shows("The page is on xn--pple-43d.example") && tui.shows("may imitate"));
        QVERIFY(tui.pressUntil(alt('x'), [&] { return !tui.has("Alt+X"); }));
        QVERIFY(tui.shows("DONE"));
        QCOMPARE(join(user.results(), " "),
                 R"({"action":"accept","content":{"age":36,"name":"Ada"}} {"action":"decline"})");
    }

    void anotherMachineIsReachedWithItsHostKeyAndAPassphrase()
    {
        Scratch user;
        const FarMachine far(user, {bash("touch here")});
        const SshServer ssh(user, far, "open sesame");
        remove(ssh.knownHosts);
        Tui tui(user, {.words = {"--model", "deepseek/scripted", "--machine", "box", "project"}});
        QVERIFY(tui.shows("Is this really box?") && tui.shows("SHA256:"));
        tui.type("\x1b");
        QVERIFY(tui.shows("You are not logged in to box.") && !exists(ssh.knownHosts));
        tui.type("/connect\r");
        QVERIFY(tui.shows("Is this really box?"));
        QVERIFY(tui.pressUntil(alt('y'), [&] { return !tui.has("Is this really"); }));
        QVERIFY(tui.shows("Password or passphrase"));
        Tui::pause(Milliseconds(450));
        tui.type("open sesame\r");
        QVERIFY(tui.loses("Log in to box") && tui.shows("box: project") && tui.shows("Standard"));
        tui.type("Go\r");
        QVERIFY(tui.shows("DONE") && exists(far.work / "here"));
        QVERIFY(!tui.bytes.contains("sesame") && user.model.requests.empty());
    }
};

QTEST_MAIN(TuiSharingTest)
#include "tuisharing_test.moc"
