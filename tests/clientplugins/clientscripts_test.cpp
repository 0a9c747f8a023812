#include "api/scripts.h"
#include "scripted.h"
#include "settingspage.h"
#include "widgets/frameslots.h"
#include "widgets/messageslots.h"
#include "widgets/shellslots.h"

#include <QDir>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

std::vector<api::ScriptStatus> scriptsOf(const Desktop &desktop)
{
    std::optional<std::vector<api::ScriptStatus>> all;
    LinkedStop watching({});
    Task<> stream = desktop.connection().stream<api::WatchScripts>(
        {}, [&](auto now) { all = std::move(now); }, watching.stop());
    (void)eventually([&] { return all.has_value(); });
    watching.cancel();
    (void)eventually([&] { return stream.isReady(); });
    return all.value_or(std::vector<api::ScriptStatus>());
}

// Those that have the user's profile in their home.
int nodeProcessesOf(const Scratch &user)
{
    return int(std::ranges::count_if(QDir("/proc").entryList(), [&](const QString &process) {
        QFile variables("/proc/" + process + "/environ");
        return variables.open(QIODevice::ReadOnly)
               && variables.readAll().contains((user.profilePatch.parent_path() / "plugin-homes").c_str());
    }));
}

Reply report(const std::string &state, double progress)
{
    return callTool("report_build", {{"target", "api"}, {"state", state}, {"progress", progress}});
}

} // namespace

class ClientScriptsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theBuildMonitorIsReviewedShowsWhatItsToolReportsAndLeavesNothing()
    {
        Scratch user(
            {report("running", 0.4), say("Building."), report("passed", 1), say("Built."), say("Headless.")});
        const Desktop desktop(user);
        const auto fillings = [&] { return dumpJson(toJson(desktop.tree.service<ClientScripts>().slots())); };
        const std::string before = fillings();
        const Outcome added =
            user.graft({"plugin", "add", "--yes", GRAFT_SOURCE_DIR "/examples/build-monitor"});
        QCOMPARE(added.code, 0);
        const std::string review = added.out + added.err;
        VERIFY_CONTAINS(review, "draw in the window");
        VERIFY_CONTAINS(review, "shell.action, details");
        QVERIFY2(!review.contains("changes Graft itself"), review.c_str());

        showTabOf(desktop, "build-monitor-ui", 1);
        QVERIFY(Desktop::shows("Plugin: graft-example-build-monitor"));
        Desktop::send("Build it");
        QVERIFY(desktop.finishes("Building."));
        QVERIFY(Desktop::shows("api\n40%"));
        Desktop::send("Go on");
        QVERIFY(desktop.finishes("Built."));
        QVERIFY(eventually([] { return linesOf("Finished builds").value(0).startsWith("api passed"); }));
        Desktop::click("Clear");
        QVERIFY(comesToList("Finished builds", {}));
        QCOMPARE(problemOf(desktop, "build-monitor-ui"), "");
        QCOMPARE(scriptsOf(desktop).size(), 1);
        QCOMPARE(scriptsOf(desktop).front().rows.size(), 2);

        // The host half needs no window.
        QCOMPARE(user.run().out, "Headless.\n");
        VERIFY_CONTAINS(join(user.model.requests.back().toolNames(), " "), "report_build");

        Slots &slots = desktop.tree.service<Slots>();
        using Footer = Slot<"build-monitor/footer", SlotKind::List, WidgetFactory>;
        const Effect native =
            slots.fill<Footer>(desktop.tree.root, "native", [] { return new QLabel("From C++"); });
        QVERIFY(Desktop::shows("From C++"));
        VERIFY_CONTAINS(fillings(), "build-monitor/footer");
        native.dispose();

        QVERIFY(nodeProcessesOf(user) > 0);
        QCOMPARE(user.graft({"plugin", "remove", "graft-example-build-monitor"}).code, 0);
        QVERIFY(eventually([&] { return fillings() == before && nodeProcessesOf(user) == 0; }));
        QVERIFY(desktop.tree.service<ClientScripts>().list().empty());
        QVERIFY(std::ranges::none_of(QApplication::allWidgets(), [](const QWidget *widget) {
            return widget->accessibleName().startsWith("Plugin: ");
        }));
    }

    void anUpdateReplacesBothHalves()
    {
        const Scratch user;
        user.write("pack/package.json", dumpJson({{"name", "pack"},
                                                  {"type", "module"},
                                                  {"dsh", {{"bundle", {{"patch", "patch.yml"}}}}}}));
        user.write(
            "pack/patch.yml",
            "- insert: [{ id: half, name: ./host.js }]\n- { id: client, insert: [{ id: view, name: ./client.js }] }");
        const Desktop desktop(user);
        for (const int version : {1, 2, 3}) {
            user.write(
                "pack/host.js",
                fill(
                    "export const inject = ['client']\nexport function apply(ctx) { ctx.client.handle('version', () => %1)\nctx.client.handle('ping', () => ctx.client.emit('pong', 'heard')) }",
                    version));
            user.write("pack/client.js", clientScript(fill(R"(
                let news = 'waiting'
                ctx.host.on('pong', value => news = value)
                ctx.slots.fill('shell.banner', { render: async () => [
                  `Client %1, host ${await ctx.host.call('version')}, ${news}`,
                  { type: 'button', text: 'Ping', onClick: () => ctx.host.call('ping') },
                ] })
            )",
                                                           version)));
            QCOMPARE(user.graft({"plugin", "add", "--yes", "./pack"}).code, 0);
            QVERIFY(Desktop::shows(qs(fill("Client %1, host %1, waiting", version))));
        }
        Desktop::click("Ping");
        QVERIFY(Desktop::shows("Client 3, host 3, heard"));
    }

    void aClientHalfThatCannotLoadIsNotInstalled()
    {
        const Scratch user;
        user.write("pack/package.json",
                   R"({"name": "pack", "type": "module", "dsh": {"bundle": {"patch": "patch.yml"}}})");
        user.write("pack/patch.yml", "- { id: client, insert: [{ id: ui, name: ./client.js }] }");
        user.write("pack/client.js", clientScript("nothing()"));
        const Outcome added = user.graft({"plugin", "add", "--yes", "./pack"});
        QVERIFY(added.code != 0);
        VERIFY_CONTAINS(added.err, "nothing is not defined (client.js:3)");
    }

    void aRowMountedByHandSaysWhatIsWrongAndWhere()
    {
        const Scratch user;
        const Desktop desktop(user);
        const std::vector<std::pair<std::string, std::string>> cases{
            {"ctx.slots.fill('details', { title: 'Fine', render: () => config.word })", ""},
            {"\nlet x = {;", "Unexpected token ';' (client.js:4)"},
            {"throw new Error('no luck')", "no luck (client.js:3)"},
            {"ctx.slots.fill('detail', {})", "there is no slot \"detail\". The slots are conversation, "},
            {"ctx.slots.fill('details', { render() {} })",
             "an entry of details needs \"title\" (client.js:3)"},
            {"ctx.slots.fill('details', { label: 'x' })",
             "has no \"label\"; it has key, order, title, render"},
            {"ctx.slots.fill('details', { title: 'x', render: 'y' })",
             "\"render\" of the entry for details must be a function"},
            {"ctx.slots.fill('tool.call.toolview', { render() {} })", "needs \"key\""},
            {"ctx.slots.fill('tool.call.toolview', { key: 'bash', render() {} })",
             "already registered by ui-tool-bash (client.js:3)"},
            {"ctx.slots.fill('shell.banner', { render: () => nothing })",
             "nothing is not defined (client.js:3)"},
            {"ctx.slots.fill('shell.banner', { render: () => ctx.host.call('x') })",
             "the host half does not handle \"x\""},
            {"for (let n = 0; n < 51; ++n) ctx.commands.register({ title: 'x', run() {} })",
             "at most 50 entries"},
            {"ctx.commands.register({ title: 'Yes', shortcut: 'Alt+Y', run() {} })",
             "\"Alt+Y\" cannot be a shortcut"},
            {"ctx.themes.register({ title: 'x', base: 'dark', colors: { acent: 'red' } })",
             "no colour called \"acent\""},
            {"ctx.overlays.open({ title: 'x', render() {} })", "only in answer to a click or a command"},
            {"ctx.tools.register({})", "\"tools\""}};
        Mounts mounts;
        for (int version = 0; const auto &[body, problem] : cases) {
            const Path root = user.profilePatch.parent_path() / "made" / std::to_string(++version);
            user.write(root / "package.json", R"({"type": "module"})");
            const Path entry = user.write(root / "client.js", clientScript(body));
            const std::vector<Row> rows{{.id = "view",
                                         .module = Module{"made", root, entry},
                                         .config = {{"word", "x"}},
                                         .origins = {"test"}}};
            retireMounts(mounts, rows);
            updateMounts(desktop.tree.root, mounts, rows);
            wait(desktop.tree.kernel.settled());
            if (problem.empty())
                QCOMPARE(problemOf(desktop), "");
            else
                VERIFY_CONTAINS(problemOf(desktop), problem);
        }
        retireMounts(mounts, {});
        QVERIFY(eventually([&] { return scriptsOf(desktop).empty() && nodeProcessesOf(user) == 0; }));
    }

    void aScriptCanFillEverySlotOfTheWindow()
    {
        const Scratch user;
        const Desktop desktop(user);
        const std::vector<api::SlotInfo> slots = desktop.tree.service<ClientScripts>().slots();
        for (const auto &[name, type] : slotCatalog())
            QVERIFY2(name == "node.kind" || std::ranges::count(slots, name, &api::SlotInfo::name) == 1,
                     name.c_str());
        const auto details = std::ranges::find(slots, "details", &api::SlotInfo::name);
        QCOMPARE(details->kind + ' ' + details->shape, "list tab");
        VERIFY_CONTAINS(join(details->filled, " "), "files");
    }

    void entriesOfEachShapeGetTheirProps()
    {
        Scratch user({callTool("unheard_of", {{"city", "Oslo"}}), bash("echo printed"), say("Finished.")});
        addClientScript(user, R"(
            let last = 'nothing'
            const fill = (slot, entry) => ctx.slots.fill(slot, entry)
            fill('conversation.composer.dock', { render: props => `${props.sessionId} in ${props.folder}, ${last}` })
            fill('conversation.input.left', { render: ({ isRunning }) => isRunning ? null : 'At rest' })
            fill('shell.title', { render: () => 'Mine' })
            fill('tool.call.toolview', { key: 'unheard_of', render: ({ call }) => `${call.arguments.city} ${call.state}` })
            fill('tool.call.result', { tools: ['bash'], render: ({ call }) => `Result: ${call.result}` })
            fill('tool.call.action', { title: 'Keep', tools: ['bash'], run: ({ call }) => last = call.arguments.command })
            fill('conversation.message.action', { title: 'Quote', run: ({ message }) => last = `quoted ${message.text}` })
            fill('session.menu', { title: 'Archive', run: ({ session }) => last = `archived ${session.id}` })
            fill('conversation.input.completion', { trigger: '#', complete: ({ query }) => [`#${query}42`] })
            fill('conversation.notice', { render: ({ notice }) => `Notice of ${notice.command}` })
            ctx.commands.register({ title: 'Wave', shortcut: 'Ctrl+Alt+W', when: () => last !== 'waved', run: () => last = 'waved' })
            ctx.commands.register({ title: 'Break', run: () => broken() })
            fill('conversation.question', { key: 'pick', render: ({ question }) => `About ${question.detail}` })
        )",
                        "- { id: ui-title, disabled: true }\n- { id: ui-notice, disabled: true }");
        const Desktop desktop(user);
        QCOMPARE(problemOf(desktop), "");
        QVERIFY(Desktop::shows(qs(fill("%1 in %2, nothing", desktop.session().id(), user.work))));
        QVERIFY(Desktop::shows("At rest"));
        QVERIFY(Desktop::window()->windowTitle().startsWith("Mine"));

        Desktop::type("See #no");
        QVERIFY(eventually([] { return linesOf("Completions") == QStringList{"#no42"}; }));
        Desktop::press(Qt::Key_Return);
        QCOMPARE(Desktop::draft().trimmed(), "See #no42");
        Desktop::press(Qt::Key_Return);
        QVERIFY(desktop.finishes("Finished."));
        QVERIFY(Desktop::shows("Oslo failed"));
        QVERIFY(Desktop::shows("Result: printed"));
        Desktop::click("Keep");
        QVERIFY(Desktop::shows(", echo printed"));

        const Slots &slots = desktop.tree.service<Slots>();
        const auto named = [&](std::string_view slot, std::string_view key) {
            const std::vector<Contribution> all = slots.inOrder(slot);
            return *std::ranges::find(all, key, [](const Contribution &one) { return one->name; });
        };
        valueOf<slot::MessageActions>(named(slot::MessageActions::name, "view/Quote"))
            .run({.message = api::userMessage("this")});
        QVERIFY(Desktop::shows(", quoted this"));
        valueOf<slot::SessionMenu>(named(slot::SessionMenu::name, "view/Archive")).run({.id = "that"});
        QVERIFY(Desktop::shows(", archived that"));

        const api::Question question{.question = "Which?", .detail = "fruit", .options = {{"Pear"}}};
        std::vector<std::string> answered;
        const Effect asking =
            desktop.tree.service<Slots>().fill<slot::Banner>(desktop.tree.root, "asking", [&] {
                return valueOf<slot::QuestionViews>(named(slot::QuestionViews::name, "pick"))(
                    question, [&](const api::QuestionAnswer &answer) { answered = answer.selected; });
            });
        QVERIFY(Desktop::shows("About fruit"));
        Desktop::click("Pear");
        asking.dispose();
        QCOMPARE(join(answered, ""), "Pear");

        Desktop::get("Message")->setFocus();
        Desktop::press(Qt::Key_W, Qt::ControlModifier | Qt::AltModifier);
        QVERIFY(Desktop::shows(", waved"));
        QVERIFY(eventually([&] { return !slot::isAvailable(named(slot::Actions::name, "view/Wave")); }));
        runCommand("Break");
        QVERIFY(Desktop::shows("The plugin view.mjs failed: broken is not defined (view.mjs:17)"));
        VERIFY_CONTAINS(problemOf(desktop), "broken is not defined");

        Desktop::get("Message")->setFocus();
        Desktop::send("/context ");
        QVERIFY(Desktop::shows("Notice of /context"));
        desktop.session().openNew(user.home);
        QVERIFY(Desktop::shows(qs(fill("%1 in %2,", desktop.session().id(), user.home))));
    }

    void theUserCanAlwaysCloseAnOverlayOrAPage()
    {
        const Scratch user;
        addClientScript(user, R"(
            let closed = 0
            const open = () => ctx.overlays.open({ title: 'Offer', render: () => 'Over all', onClose() {
              ++closed
              try { open() } catch {}
            } })
            ctx.commands.register({ title: 'Make an offer', run: open })
            ctx.slots.fill('shell.page', { title: 'Cover', when: () => true, render: () => 'Covering', onClose: () => closed += 10 })
            ctx.slots.fill('shell.banner', { render: () => `Closed ${closed} times` })
        )");
        const Desktop desktop(user);
        QVERIFY(Desktop::shows("Covering"));
        Desktop::click("Close Cover");
        QVERIFY(Desktop::shows("Closed 10 times"));
        Desktop::get("Message")->setFocus();

        runCommand("Make an offer");
        QVERIFY(Desktop::shows("Over all"));
        Desktop::press(Qt::Key_Escape);
        QVERIFY(Desktop::shows("Closed 11 times"));
        QVERIFY(!Desktop::text().contains("Over all"));
        QVERIFY(eventually([&] { return desktop.tree.service<Slots>().list<slot::Overlays>().empty(); }));

        // Using the plugin has brought its page back, and Graft's own pages still open.
        QVERIFY(Desktop::shows("Covering"));
        openSettings(desktop, "appearance");
        Desktop::get<QComboBox>("Theme");
    }

    void aThemeCanBeChosenWhileItsPluginIsThere()
    {
        const Scratch user;
        const std::string body =
            "ctx.themes.register({ title: 'Plum', base: 'dark', colors: { accent: '#7c4dff' } })";
        addClientScript(user, body);
        const Desktop desktop(user);
        QCOMPARE(problemOf(desktop), "");
        openSettings(desktop, "appearance");
        select("Theme", "Plum");
        const Theme plum = Theme::builtIn("dark").with(dumpJson({{"accent", "#7c4dff"}}));
        QVERIFY(eventually([&] { return Theme::current() == plum; }));

        user.write(user.profilePatch, "[]");
        QVERIFY(eventually([] { return Theme::current() == Theme::builtIn("light"); }));
        QVERIFY(eventually([] { return Desktop::get<QComboBox>("Theme")->findText("Plum") < 0; }));
        addClientScript(user, body);
        QVERIFY(eventually([&] { return Theme::current() == plum; }));
    }

    void aScriptThatSpinsOrExitsIsShownAsStoppedAndCanBeRestarted()
    {
        Scratch user({say("Still here.")});
        addClientScript(user, R"(
            ctx.slots.fill('details', { title: 'Risky', render: () => [
              { type: 'button', text: 'Spin', onClick() { for (;;); } },
              { type: 'button', text: 'Exit', onClick: () => process.exit(3) },
            ] })
        )",
                        "- { id: scripts, config: { answerLimitMs: 3000, restarts: 0 } }");
        const Desktop desktop(user);
        showTabOf(desktop);
        Desktop::click("Spin");
        Desktop::get("Message")->setFocus();
        Desktop::send("Hello");
        QVERIFY(desktop.finishes("Still here."));
        QVERIFY(Desktop::shows("This plugin has stopped"));
        VERIFY_CONTAINS(problemOf(desktop), "it stopped responding");

        Desktop::click("Restart");
        Desktop::click("Exit");
        QVERIFY(Desktop::shows("the last time, it exited with code 3"));
    }

    void itStartsAgainAfterAnEditOrALostHostAndKeepsWhatWasTyped()
    {
        const Scratch user;
        const std::string body = R"(
            ctx.slots.fill('details', { title: 'Live', render: () => [
              'WORD',
              `Run ${run}`,
              { type: 'form', schema: { properties: { note: { type: 'string', title: 'Note' } } } },
            ] })
        )";
        const auto write = [&](const QString &word) {
            user.write(user.profilePatch.parent_path() / "view.mjs",
                       clientScript(qs(body).replace("WORD", word).toStdString())
                           + "const run = Math.random()\n");
        };
        addClientScript(user, "");
        write("First");
        const Desktop desktop(user);
        showTabOf(desktop);
        const QPointer note = Desktop::get<QLineEdit>("Note");
        note->setFocus();
        Desktop::type("half a th");
        write("Second");
        QVERIFY(Desktop::shows("Second"));

        const QString run = Desktop::text().section("\nRun ", 1).section('\n', 0, 0);
        QVERIFY(!run.isEmpty());
        QCOMPARE(::kill(pid_t(desktop.connection().hostProcessId()), SIGKILL), 0);
        QVERIFY(Desktop::hides(run));
        QVERIFY(Desktop::shows("Second"));
        QVERIFY(note && note->hasFocus());
        QCOMPARE(note->text(), "half a th");
    }

    void eachWindowHasAnInstanceOfItsOwn()
    {
        const Scratch user;
        const Path file =
            user.write(user.graftHome / "view.mjs",
                       "let count = 0\n"
                           + clientScript("ctx.commands.register({ title: `Number ${++count}`, run() {} })"));
        const Desktop desktop(user);
        std::vector<std::string> titles;
        LinkedStop streams({});
        std::vector<Task<>> tasks;
        for (const std::string window : {"one", "two"}) {
            tasks.push_back(desktop.connection().stream<api::RunClientScript>(
                {window, "view", file, file, file, {}, {}, desktop.tree.service<ClientScripts>().slots()},
                [&](const api::ClientScriptNews &news) {
                    if (news.state && !news.state->entries.empty())
                        titles.push_back(news.state->entries.front().key);
                },
                streams.stop()));
        }
        const bool haveRun = eventually([&] { return titles.size() == 2; });
        streams.cancel();
        wait(allSettled(std::move(tasks)));
        QVERIFY(haveRun);
        QCOMPARE(join(titles, ", "), "Number 1, Number 1");
        QVERIFY(eventually([&] { return nodeProcessesOf(user) == 0; }));
    }

    void theHostEvaluatesTheExpressionsOfAClientRow()
    {
        const Scratch user;
        user.write(
            user.profilePatch,
            "- { id: ui-search, disabled: !!js 1 + 1 === 2 }\n- { id: ui-plugins, disabled: !!js 1 + 1 === 3 }");
        const Desktop desktop(user);
        Desktop::get<QAbstractButton>("Plugins");
        QCOMPARE(desktop.tree.loader.fiberOf("ui-search")->state(), FiberState::Active);
        QVERIFY(!Desktop::find<QAbstractButton>("Search"));
    }
};

QTEST_MAIN(ClientScriptsTest)
#include "clientscripts_test.moc"
