#include "api/skills.h"
#include "registry/packages.h"
#include "switching.h"
#include "widgets/outputview.h"
#include "widgets/pluginslots.h"

#include <QDropEvent>
#include <QLineEdit>
#include <QMimeData>

using namespace graft;
using namespace graft::test;

namespace {

void togglePage()
{
    Desktop::press(Qt::Key_X, Qt::ControlModifier | Qt::ShiftModifier);
}

// From the Plugins page and back to it: what the model gets from the tool; empty if it is not offered.
std::string greeting(Scratch &user, const Desktop &desktop)
{
    const std::string reply = fill("Reply %1.", user.model.requests.size());
    user.model.add({callTool("greet", Json::object()), say(reply)});
    Desktop::click("Close plugins");
    Desktop::get("Message")->setFocus();
    Desktop::send("Greet me");
    if (!desktop.finishes(qs(reply)))
        throw Error("the turn did not end");
    togglePage();
    return std::ranges::count(user.model.requests.back().toolNames(), "greet") > 0 ? user.results().back()
                                                                                   : "";
}

void install(const QString &source)
{
    Desktop::get<QLineEdit>("Plugin to install")->setText(source);
    Desktop::click("Install");
}

} // namespace

class PluginsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aPluginFromAMarketplaceShowsItsPartsAndEachHasASwitch()
    {
        Scratch user;
        user.write(
            "stall/.claude-plugin/marketplace.json",
            R"({"name": "stall", "plugins": [{"name": "kit", "source": "./kit", "description": "Preserves"},
                       {"name": "made", "source": {"source": "command"}}]})");
        user.write("stall/kit/.claude-plugin/plugin.json",
                   R"({"lspServers": {}, "userConfig": {"word": {"required": true}},
            "mcpServers": {"teller": {"command": "true", "args": ["${user_config.word}"]}}})");
        user.write("stall/kit/skills/jam/SKILL.md", "About quince");
        const Desktop desktop(user);
        desktop.tree.service<Slots>().choose<slot::PluginsTab>("marketplaces");
        QVERIFY(Desktop::shows("No marketplaces in this profile"));
        Desktop::get<QLineEdit>("Marketplace to add")->setText(qs((user.work / "stall").native()));
        Desktop::click("Add marketplace");
        QVERIFY(Desktop::shows("It cannot be installed"));
        Desktop::get<QLineEdit>("Search the marketplaces")->setText("preserves");
        QVERIFY(Desktop::hides("It cannot be installed"));
        Desktop::click("Install kit@stall");
        QVERIFY(Desktop::shows("outside the sandbox\nteller: true"));
        Desktop::click("Install anyway");
        QVERIFY(Desktop::shows("kit is installed"));

        desktop.tree.service<Slots>().choose<slot::PluginsTab>("installed");
        Desktop::click("Configure kit");
        QVERIFY(Desktop::shows("Language servers: "));
        QVERIFY(Desktop::shows("the option word has no value"));
        Desktop::get("word")->setFocus();
        Desktop::send("sesame");
        QVERIFY(Desktop::hides("the option word has no value"));
        const auto skills = [&] {
            return wait(desktop.connection().call<api::ListSkills>({.cwd = user.work}, {})).skills.size();
        };
        QVERIFY(eventually([&] { return skills() == 1; }));
        Desktop::click("Use jam");
        QVERIFY(Desktop::shows("Parts on: 1 of 2"));
        QVERIFY(eventually([&] { return skills() == 0; }));
    }

    void aPackageFromARegistryGivesTheAgentAToolInItsProfileUntilItIsDisabled()
    {
        Scratch user;
        QCOMPARE(user.graft({"profile", "create", "work"}).code, 0);
        const NpmRegistry registry(user);
        registry.publish({.manifest = {{"description", "Says <b>hello</b>"}}});
        const Desktop desktop(user);
        Desktop::click("Plugins");
        QVERIFY(Desktop::shows("No plugins in this profile"));
        Desktop::send("dsh-greet");
        QVERIFY(Desktop::shows("Install dsh-greet 1.0.0?\nSays <b>hello</b>"));
        QVERIFY(Desktop::shows("Tools\ngreet"));
        Desktop::click("Install plugin");
        QVERIFY(Desktop::shows("Running"));
        QCOMPARE(Desktop::get<QAbstractButton>("Plugins")->accessibleDescription(), "1 installed");
        QCOMPARE(greeting(user, desktop), "Good day");

        registry.publish({.manifest = {{"version", "1.1.0"}}, .answer = "'Newer'"});
        Desktop::click("Update dsh-greet");
        QVERIFY(Desktop::shows("dsh-greet 1.1.0 is installed"));
        Desktop::get("Roll back dsh-greet");
        QCOMPARE(greeting(user, desktop), "Newer");
        Desktop::click("Roll back dsh-greet");
        QVERIFY(Desktop::shows("dsh-greet\n1.0.0"));
        QCOMPARE(greeting(user, desktop), "Good day");

        Desktop::click("Enable dsh-greet");
        QVERIFY(Desktop::shows("Disabled"));
        QCOMPARE(greeting(user, desktop), "");
        Desktop::click("Enable dsh-greet");
        QVERIFY(Desktop::shows("Running"));
        QCOMPARE(greeting(user, desktop), "Good day");

        const auto openPageIn = [&](const QString &profile) {
            togglePage();
            switchTo(desktop, profile);
            togglePage();
        };
        openPageIn("work");
        QVERIFY(Desktop::shows("No plugins in this profile"));
        QCOMPARE(greeting(user, desktop), "");
        openPageIn("default");
        QCOMPARE(greeting(user, desktop), "Good day");

        Desktop::click("Remove dsh-greet");
        Desktop::click("Remove plugin");
        QVERIFY(Desktop::shows("No plugins in this profile"));
        QCOMPARE(greeting(user, desktop), "");
    }

    void anInstallThatFailsOrIsDeclinedOrCancelledChangesNothing()
    {
        const Scratch user;
        const Desktop desktop(user);
        togglePage();
        install(qs(Package{.preamble = "throw new Error('out of order')"}.writeFor(user)));
        QVERIFY(Desktop::shows("out of order"));

        install(qs(Package{.manifest = {{"scripts", {{"install", "sleep 600"}}}}}.writeFor(user)));
        QVERIFY(Desktop::shows("Building it in the sandbox"));
        Desktop::click("Cancel the install");

        Desktop::get("Plugin to install");
        QMimeData dragged;
        dragged.setUrls(
            {QUrl::fromLocalFile(qs(Package{.patch = "- {id: approval, disabled: true}"}.writeFor(user)))});
        QDragEnterEvent enter({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent drop({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(Desktop::get("Installed plugins"), &enter);
        QApplication::sendEvent(Desktop::get("Installed plugins"), &drop);
        QVERIFY(Desktop::shows("It disables the row approval."));
        Desktop::get("Install anyway");
        Desktop::press(Qt::Key_Escape);
        Desktop::get("Plugin to install");
        QVERIFY(eventually([&] { return is_empty(user.graftHome / "profiles/default/.packages"); }));
        QVERIFY(Desktop::shows("No plugins in this profile"));
    }

    void theWindowFollowsTheCommandLineAndALinkedFolder()
    {
        Scratch user;
        const Desktop desktop(user);
        togglePage();
        QVERIFY(Desktop::shows("No plugins in this profile"));
        const std::string folder = Package().writeFor(user);
        QCOMPARE(user.graft({"plugin", "add", folder, "--yes"}).code, 0);
        QVERIFY(Desktop::shows("Running"));
        QCOMPARE(greeting(user, desktop), "Good day");

        Package{.answer = "(fs.writeFileSync(process.env.TMPDIR + '/note', ''), 'Linked')",
                .preamble = "import fs from 'node:fs'"}
            .writeFor(user);
        QCOMPARE(user.graft({"plugin", "add", folder, "--link", "--yes"}).code, 0);
        QVERIFY(Desktop::shows("dsh-greet\nlinked"));
        QCOMPARE(greeting(user, desktop), "Linked");
        // The same package in another Graft leaves this one's temporary folder alone.
        QCOMPARE(user.run().code, 0);
        QCOMPARE(greeting(user, desktop), "Linked");
        Desktop::click("Show the log of dsh-greet");
        Package{.answer = "'Edited'", .preamble = "console.log('read again')"}.writeFor(user);
        QVERIFY(eventually(
            [] { return Desktop::get<OutputView>("Log of dsh-greet")->text().contains("read again"); }));
        QCOMPARE(greeting(user, desktop), "Edited");
        VERIFY_CONTAINS(user.graft({"plugin", "log", "dsh-greet"}).out, "read again");

        QCOMPARE(user.graft({"plugin", "remove", "dsh-greet"}).code, 0);
        QVERIFY(Desktop::shows("No plugins in this profile"));
        Desktop::click("Settings");
        Desktop::get("Close settings");
        Desktop::click("Plugins");
        Desktop::click("Close plugins");
        Desktop::get("Message");
    }

    void aLinkedFolderThatChangesOrGoesHoldsUpNoOtherPlugin()
    {
        const Warnings warnings;
        Scratch user;
        Package other{.name = "other", .tool = "other"};
        QCOMPARE(user.graft({"plugin", "add", Package().writeFor(user), "--yes"}).code, 0);
        QCOMPARE(user.graft({"plugin", "add", "--link", other.writeFor(user), "--yes"}).code, 0);
        const Desktop desktop(user);
        togglePage();
        QVERIFY(Desktop::shows("Running"));
        other.patch = "- {id: ui-usage, disabled: true}";
        const std::string folder = other.writeFor(user);
        QVERIFY(Desktop::shows("is held back"));
        QVERIFY(desktop.tree.loader.fiberOf("ui-usage"));
        Desktop::click("Update other");
        Desktop::click("Install anyway");
        QVERIFY(Desktop::hides("is held back"));
        QVERIFY(eventually([&] { return !desktop.tree.loader.fiberOf("ui-usage"); }));

        std::filesystem::remove_all(folder);
        QVERIFY(Desktop::shows("Broken"));
        Desktop::click("Enable dsh-greet");
        QVERIFY(Desktop::shows("Disabled"));
        QCOMPARE(greeting(user, desktop), "");
    }

    void packagesChangeWhileTheUsersOwnEditIsRefused_data()
    {
        QTest::addColumn<QString>("edit");
        QTest::newRow("syntax") << "- {id: [";
        QTest::newRow("unknown plugin") << "- insert: [{id: mine, name: nothing}]";
    }

    void packagesChangeWhileTheUsersOwnEditIsRefused()
    {
        QFETCH(QString, edit);
        const Warnings warnings;
        Scratch user;
        user.write(user.profilePatch, "- {id: tool-todo, disabled: true}");
        QCOMPARE(user.graft({"plugin", "add", Package().writeFor(user), "--yes"}).code, 0);
        const Desktop desktop(user);
        togglePage();
        QVERIFY(Desktop::shows("Running"));
        user.write(user.profilePatch, edit.toStdString());
        QVERIFY(Desktop::shows("The edit is not applied to the host"));
        Desktop::click("Enable dsh-greet");
        QVERIFY(Desktop::shows("Disabled"));
        QCOMPARE(greeting(user, desktop), "");
        Desktop::click("Enable dsh-greet");
        QVERIFY(Desktop::shows("Running"));
        QCOMPARE(greeting(user, desktop), "Good day");
        QCOMPARE(user.graft({"plugin", "remove", "dsh-greet"}).code, 0);
        QVERIFY(Desktop::shows("No plugins in this profile"));
        QCOMPARE(greeting(user, desktop), "");
        QCOMPARE(std::ranges::count(user.model.requests.back().toolNames(), "todo_write"), 0);
        QVERIFY(Desktop::shows("The edit is not applied to the host"));
    }

    void anUpdateDuringACallLeavesTheNextRequestItsTool()
    {
        Scratch user({callTool("greet", Json::object()), callTool("greet", Json::object()), say("Done")});
        const Package slow{.answer = "new Promise(() => console.log('called'))"};
        QCOMPARE(user.graft({"plugin", "add", slow.writeFor(user), "--yes"}).code, 0);
        const Desktop desktop(user);
        Desktop::send("Greet me");
        QVERIFY(
            eventually([&] { return user.graft({"plugin", "log", "dsh-greet"}).out.contains("called"); }));
        Package().writeFor(user);
        QCOMPARE(user.graft({"plugin", "update", "--yes"}).code, 0);
        QVERIFY(desktop.finishes("Done"));
        QCOMPARE(std::ranges::count(user.model.requests.at(1).toolNames(), "greet"), 1);
        QCOMPARE(user.results().back(), "Good day");
    }

    void aRefusedAttemptCanBeAllowedAndTakenBackAndSettingsAreAForm()
    {
        Scratch user;
        const Path note = user.write(user.home / "notes/today.txt", "Buy quinces");
        const std::string folder = Package{.answer = fill("fs.readFileSync('%1', 'utf8')", note),
                                           .preamble = "import fs from 'node:fs'",
                                           .patch = "- insert: [{id: greet-settings, name: ./settings.js}]"}
                                       .writeFor(user);
        user.write(folder + "/settings.js", R"(import z from '@deepseek-ai/schemastery'
export const inject = ['settings']
export function apply(ctx) { ctx.settings.register('greeter', z.object({ salutation: z.string().default('Hello') })) })");
        QCOMPARE(user.graft({"plugin", "add", folder, "--yes"}).code, 0);
        const Desktop desktop(user);
        togglePage();
        QVERIFY(!greeting(user, desktop).contains("Buy quinces"));
        Desktop::click(qs(fill("Allow: It tried to read %1", note)));
        QVERIFY(Desktop::hides("It tried to read"));
        QCOMPARE(greeting(user, desktop), "Buy quinces");

        Desktop::click("Configure dsh-greet");
        QCOMPARE(Desktop::get<QLineEdit>("salutation")->text(), "Hello");
        Desktop::click("Use the network");
        const auto grantsAre = [&](const std::string &words) {
            return eventually([&] { return user.graft({"plugin", "grants", "dsh-greet"}).out == words; });
        };
        QVERIFY(grantsAre(fill("network\nread:%1\n", note)));
        Desktop::click(qs(fill("Revoke: Read %1", note)));
        QVERIFY(grantsAre("network\n"));
        QVERIFY(!greeting(user, desktop).contains("Buy quinces"));
    }

    void withoutNodeThePageSaysWhatToInstall()
    {
        const Scratch user;
        user.write(user.profilePatch, "- {id: scripts, config: {node: /absent/node}}");
        const Desktop desktop(user);
        togglePage();
        QVERIFY(Desktop::shows("Node.js"));
    }
};

QTEST_MAIN(PluginsTest)
#include "plugins_test.moc"
