#include "client/clientscripts.h"
#include "client/navigation.h"
#include "composing.h"
#include "farmachine.h"
#include "kernel/installation.h"
#include "widgets/terminalview.h"

#include <QClipboard>
#include <QMimeData>
#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

constexpr auto both = Qt::ControlModifier | Qt::ShiftModifier;
const QString machineList = "Choose a machine, or type user@host";

void chooseHost(const QString &host)
{
    Desktop::press(Qt::Key_O, Qt::ControlModifier | Qt::AltModifier);
    Desktop::get<QLineEdit>(machineList);
    Desktop::send(host);
}

void openProjectOnBox(const Desktop &desktop)
{
    QVERIFY(eventually([] { return rowsOf("Open a folder on box").contains("project/"); }));
    Desktop::send("pro");
    QVERIFY(eventually([] { return rowsOf("Open a folder on box").value(0).endsWith("/far/project)"); }));
    Desktop::press(Qt::Key_Return);
    arriveAt(desktop, "box");
}

bool hasOneRelay(const std::string &home)
{
    return std::ranges::count_if(std::filesystem::directory_iterator("/proc"),
                                 [&](const auto &process) {
                                     QFile environment(qs((process.path() / "environ").native()));
                                     std::error_code ignored;
                                     return read_symlink(process.path() / "exe", ignored).filename()
                                                == "graft-stdio"
                                            && environment.open(QIODevice::ReadOnly)
                                            && environment.readAll().contains(home.c_str());
                                 })
           == 1;
}

} // namespace

class MachinesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aBugIsFixedOverSshThoughTheLinkIsCutInMidTurnAndWithAnApprovalWaiting()
    {
        Scratch user;
        const Call edit{"edit", {{"file_path", "add.py"}, {"old_string", "a - b"}, {"new_string", "a + b"}}};
        FarMachine far(
            user, {callTool("read", {{"file_path", "add.py"}}),
                   {.text = {"It subtracts"}, .calls = {edit}, .hold = true},
                   callTool("bash",
                            {{"command", "echo ran >> checks"}, {"description", "Check"}, {"network", true}}),
                   say("Fixed.")});
        user.write(far.work / "add.py", "def add(a, b):\n    return a - b\n");
        SshServer ssh(user, far);
        const Desktop desktop(user);
        desktop.press(Qt::Key_O, Qt::ControlModifier | Qt::AltModifier);
        QVERIFY(lists({"box", "Connect with a command… (docker exec -i, kubectl exec -i)"}, machineList));
        desktop.press(Qt::Key_Return);
        openProjectOnBox(desktop);
        desktop.session().choose(
            {std::string(api::ModelSelection::type), toJson(api::parseModel("deepseek/scripted"))});
        const int64_t host = desktop.connection().hostProcessId();
        QCOMPARE(desktop.window()->focusWidget()->accessibleName(), "Message");
        desktop.send("Fix add");
        QVERIFY(desktop.shows("It subtracts") && desktop.shows("box: project"));

        ssh.wire.cut();
        QVERIFY(desktop.shows("box cannot be reached."));
        far.model.release({" instead of adding."});
        desktop.send("And say so");
        QVERIFY(eventually([&] { return far.model.requests.size() == 3; }));
        QCOMPARE(user.read(far.work / "add.py"), "def add(a, b):\n    return a + b\n");
        ssh.wire.mend();
        QVERIFY(desktop.shows("It subtracts instead of adding.") && desktop.get("Allow once"));
        QVERIFY(desktop.hides("cannot be reached"));

        ssh.wire.cut();
        QVERIFY(desktop.shows("box cannot be reached."));
        desktop.click("Allow once");
        ssh.wire.mend();
        QVERIFY(desktop.finishes("Fixed."));
        QCOMPARE(user.read(far.work / "checks"), "ran\n");
        QCOMPARE(qs(far.model.requests.back().text()).count("And say so"), 1);
        QCOMPARE(desktop.text().count("It subtracts"), 1);
        QCOMPARE(desktop.connection().hostProcessId(), host);
        QVERIFY(user.model.requests.empty());
        // The far side was never told of the cuts, yet only the last link is left.
        QVERIFY(eventually([&] { return hasOneRelay(far.home); }));
    }

    void aHostKeyAndAPassphraseAreAskedInTheWindowAndNeverAtAStart()
    {
        Scratch user;
        const FarMachine far(user);
        const SshServer ssh(user, far, "open sesame");
        remove(ssh.knownHosts);
        {
            const Desktop desktop(user);
            chooseHost("box");
            QVERIFY(desktop.shows("Is this really box?") && desktop.shows("SHA256:"));
            desktop.press(Qt::Key_Return);
            QVERIFY(desktop.shows("You are not logged in to box."));
            QVERIFY(!exists(ssh.knownHosts) && !exists(user.graftHome / "machines.json"));
            desktop.press(Qt::Key_Escape);

            chooseHost("box");
            desktop.click("Trust this key");
            QCOMPARE(desktop.get<QLineEdit>("Password or passphrase")->echoMode(), QLineEdit::Password);
            desktop.send("open barley");
            QVERIFY(desktop.shows("That was not accepted."));
            desktop.send("open sesame");
            openProjectOnBox(desktop);
        }
        const Desktop desktop(user);
        QVERIFY(comesToList("Sessions", {"Not connected"}, Qt::AccessibleDescriptionRole));
        QVERIFY(!desktop.find("Password or passphrase"));
        clickLine("Sessions", "box");
        desktop.get("Password or passphrase");
        desktop.send("open sesame");
        QVERIFY(comesToList("Sessions", {"Connected"}, Qt::AccessibleDescriptionRole));
    }

    void whatKeepsALinkFromBeingMadeIsNamed_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("message");
        QTest::newRow("no Graft") << "rm far/bin/graft" << "Install the graft-host package there";
        QTest::newRow("old Graft") << "echo 'exit 0' > far/bin/graft" << "may be too old";
        QTest::newRow("other Graft")
            << R"(printf '/bin/cat <<.\n\n{"method":"remote/ready","params":{"version":99,"release":"7.0"}}\n.\n' > far/bin/graft)"
            << "box has Graft 7.0, which cannot work";
        QTest::newRow("endless login") << "echo /usr/bin/yes > far/bin/graft" << "prints without end";
        QTest::newRow("refused") << "cp host_key user_key; rm user_key.pub" << "box refused the login.";
        QTest::newRow("changed key") << "echo box $(cat user_key.pub) > home/.ssh/known_hosts"
                                     << "is unknown or has changed";
    }
    void whatKeepsALinkFromBeingMadeIsNamed()
    {
        QFETCH(const QString, fault);
        QFETCH(const QString, message);
        Scratch user;
        const FarMachine far(user);
        const SshServer ssh(user, far);
        QCOMPARE(QProcess::execute("sh", {"-c", "cd \"$0\" && " + fault, qs(user.root.native())}), 0);
        const Desktop desktop(user);
        chooseHost("box");
        QVERIFY(desktop.shows(message));
    }

    void aHostThatWasJustEndingIsStartedAgain()
    {
        Scratch user;
        const FarMachine far(user);
        const Path link = user.root / "link";
        writeScript(user, link,
                    fill(R"(mkdir "$0.tried" && exec echo '{"method":"remote/ready","params":{}}'; exec %1)",
                         far.command()));
        const MachineAddress address{"box", fill("\"%1\" --stdio", link)};
        user.write(user.graftHome / "machines.json",
                   dumpJson({{"machines", Json::array({toJson(address)})}}));
        const Desktop desktop(user);
        QVERIFY(comesToList("Sessions", {"Connected"}, Qt::AccessibleDescriptionRole));
    }

    void aHostNameIsNeverAnOptionOrShellText()
    {
        Scratch user;
        writeScript(user, user.root / "bin/ssh", "exit 255");
        qputenv("PATH", fill("%1/bin:%2", user.root, qEnvironmentVariable("PATH")).c_str());
        const Desktop desktop(user);
        auto &machines = desktop.tree.service<Machines>();
        for (const char *name : {"-oProxyCommand=x", "a b", "a;b", "$(x)", "`x`", "a\n", "a'b", ""})
            VERIFY_CONTAINS(errorOf([&] { machines.add({name}); }), "is not a host name");
        QCOMPARE(machines.list().size(), 1U);
    }

    void sessionsOfTwoMachinesSitSideBySideAndEachKeepsItsOwn()
    {
        Scratch user({say("From here."), say("Here again.")});
        FarMachine far(user, {heldReply("From there")});
        {
            const Desktop desktop(
                user, {"--model", "deepseek/scripted", "--machine", "box", "--via", far.command()});
            visit(desktop, {"box", far.command()}, far.work);
            desktop.send("Far work");
            QVERIFY(desktop.shows("From there"));
            desktop.type("far draft");
            desktop.press(Qt::Key_Comma, Qt::ControlModifier);
            QVERIFY(desktop.shows("Settings on box"));
            desktop.press(Qt::Key_X, both);
            QVERIFY(desktop.shows("Plugins on box") && !desktop.find("From a file…"));

            QWindow *keyboard = desktop.window()->windowHandle();
            desktop.tree.service<Machines>().open({.folder = user.work});
            QTest::keyClick(keyboard, 'N');
            arriveAt(desktop, "");
            QVERIFY(eventually([&] { return desktop.draft() == "N"; }));
            desktop.session().choose(
                {std::string(api::ModelSelection::type), toJson(api::parseModel("deepseek/scripted"))});
            desktop.send("ear work");
            QVERIFY(desktop.finishes("From here."));
            QVERIFY(comesToList("Sessions", {"my project é", "Near work", "box", "project", "Far work"}));
            QCOMPARE(linesOf("Sessions", Qt::AccessibleDescriptionRole).last(), "Running");
            far.model.release();
            QVERIFY(eventually([] {
                return linesOf("Sessions", Qt::AccessibleDescriptionRole).last() == "Finished, not yet seen";
            }));

            clickLine("Sessions", "Far work");
            arriveAt(desktop, "box");
            QVERIFY(desktop.shows("From there") && desktop.draft() == "far draft");
            desktop.tree.loader.restart();
            desktop.ready();
            arriveAt(desktop, "box");
            QVERIFY(desktop.shows("From there") && desktop.draft() == "far draft");
            QCOMPARE(user.model.requests.size(), 1U);
            QCOMPARE(far.model.requests.size(), 1U);
        }
        const Desktop desktop(user);
        QCOMPARE(desktop.draft(), "");
        clickLine("Sessions", "Far work");
        arriveAt(desktop, "box");
        QCOMPARE(desktop.draft(), "far draft");
        desktop.tree.root.emit<OpenSettings>("machines");
        desktop.click("Remove box");
        QVERIFY(desktop.shows("Remove box?"));
        desktop.press(Qt::Key_Tab);
        desktop.press(Qt::Key_Return);
        arriveAt(desktop, "");
        QVERIFY(comesToList("Sessions", {"my project é", "Near work"}));
        QVERIFY(!user.read(user.graftHome / "machines.json").contains("box"));
    }

    void aSessionOfAnotherMachineIsFoundRenamedAndArchivedFromHere()
    {
        Scratch user;
        FarMachine far(user, {say("A rare word.")});
        const Desktop desktop(user, {"--model=deepseek/scripted", "--machine=box", "--via=" + far.command()});
        visit(desktop, {"box", far.command()}, far.work);
        desktop.send("Far work");
        QVERIFY(desktop.finishes("A rare word."));
        const auto goHome = [&] {
            desktop.tree.service<Machines>().open({.folder = user.work});
            arriveAt(desktop, "");
        };

        goHome();
        desktop.press(Qt::Key_K, Qt::ControlModifier);
        desktop.get<QLineEdit>("Search the titles and messages of all sessions");
        desktop.send("rare");
        arriveAt(desktop, "box");
        QVERIFY(desktop.shows("A rare word."));

        goHome();
        pickAfar(desktop, "Far work", "Rename the session");
        QVERIFY(eventually([] { return Desktop::find("Title") && Desktop::find("Title")->hasFocus(); }));
        desktop.send("Renamed");
        QVERIFY(comesToList("Sessions", {"box", "project", "Renamed"}));

        goHome();
        pickAfar(desktop, "Renamed", "Archive the session");
        QVERIFY(comesToList("Sessions", {"box"}) && desktop.shows("Archived “Renamed”."));
    }

    void aLinkThatFallsSilentIsMadeAgainAndAQuietOneIsNot()
    {
        Scratch user;
        FarMachine far(user, {heldReply("Before")});
        const Path gate = user.root / "gate";
        writeScript(user, gate,
                    fill("echo $$ >> '%1.ids'; exec '%2' host --stdio --beat 300", gate, far.program));
        const auto relays = [&] {
            return qs(user.read(gate.string() + ".ids")).split('\n', Qt::SkipEmptyParts);
        };
        const Desktop desktop(user,
                              {"--model=deepseek/scripted", "--machine=box", fill("--via=%1 --stdio", gate)});
        desktop.send("Go");
        QVERIFY(desktop.shows("Before"));
        const qsizetype made = relays().size();
        QVERIFY(!eventually([&] { return relays().size() > made; }, Milliseconds(1500)));

        QCOMPARE(::kill(relays().last().toInt(), SIGSTOP), 0);
        far.model.release({" and after."});
        QVERIFY(desktop.finishes("Before and after."));
    }

    void aPromptForAMachineThatIsDownWaitsForThatMachine()
    {
        Scratch user;
        FarMachine far(user, {say("Late.")});
        const Path gate = user.root / "gate";
        writeScript(
            user, gate,
            fill("until [ -e '%1.open' ]; do sleep 0.05; done; exec '%2' host --stdio", gate, far.program));
        const Desktop desktop(
            user, {"--model", "deepseek/scripted", "--machine=box", fill("--via=%1 --stdio", gate)});
        desktop.send("For the far one");
        desktop.tree.service<Machines>().open({.folder = user.work});
        arriveAt(desktop, "");
        user.write(gate.string() + ".open", "");
        QVERIFY(eventually([&] { return far.model.requests.size() == 1; }));
        QVERIFY(user.model.requests.empty());
    }

    void mentionsAttachmentsTheTerminalAndScriptsAreTheFarMachines()
    {
        Scratch user;
        FarMachine far(user);
        user.write(far.work / "faraway.txt", "");
        const Path script = user.write(
            far.home / "badge.js",
            "export const inject = ['slots']\nexport function apply(ctx) { ctx.slots.fill('sidebar.footer.action', { render: () => ({ type: 'text', text: 'Drawn afar' }) }) }\n");
        user.write(far.home / ".graft/profiles/default/cordis.patch.yml",
                   fill("- { id: client, insert: [{ id: badge, name: '%1' }] }\n", script));
        const Desktop desktop(user,
                              {"--model", "deepseek/scripted", "--machine=box", "--via=" + far.command()});
        visit(desktop, {"box", far.command()}, "~/project");
        QVERIFY(desktop.shows("Drawn afar"));
        desktop.type("See @fara");
        QVERIFY(lists({"faraway.txt"}));
        desktop.press(Qt::Key_Tab);

        // The same path on this computer is another file, so even this one is copied.
        auto *files = new QMimeData;
        files->setUrls({QUrl::fromLocalFile(qs(user.write(far.work / "notes.txt", "near words").native())),
                        QUrl::fromLocalFile(qs(user.write("shot.png", pngOf({8, 8})).native()))});
        QApplication::clipboard()->setMimeData(files);
        desktop.press(Qt::Key_V, Qt::ControlModifier);
        QVERIFY(eventually([&] { return desktop.session().attachments().size() == 2; }));
        VERIFY_CONTAINS(dumpJson(toJson(desktop.session().attachments())),
                        (far.home / ".graft/attachments").string());
        QCOMPARE(api::blocksOf<api::ImageBlock>(desktop.session().attachments()).size(), 1U);

        desktop.press(Qt::Key_QuoteLeft, Qt::ControlModifier);
        const auto *terminal = desktop.get<TerminalView>("Terminal screen");
        QVERIFY(eventually([&] { return terminal->hasFocus() && !terminal->text().trimmed().isEmpty(); }));
        desktop.send("echo $HOME > where");
        QVERIFY(eventually([&] { return user.read(far.work / "where") == far.home.string() + '\n'; }));
    }

    void aSessionOpensInThreeRoundTrips()
    {
        Scratch user;
        FarMachine far(user, {say("First answer."), say("Second answer."), say("Last answer.")});
        for (const char *flag : {"--json", "--continue", "--continue"}) {
            Program run;
            run.setWorkingDirectory(qs(far.work.native()));
            run.setStandardInputFile(QProcess::nullDevice());
            run.start(qs(far.program.native()), {"run", "--model", "deepseek/scripted", flag, "Stored"});
            QCOMPARE(run.finish().code, 0);
        }
        StandIn host(user, far);
        const Desktop desktop(user);
        desktop.tree.service<Machines>().add({"box", host.command()});
        QVERIFY(comesToList("Sessions", {"box", "project", "Stored"}));

        host.passOneRound();
        const auto release = qScopeGuard([&] { host.passAll(); });
        clickLine("Sessions", "Stored");
        arriveAt(desktop, "box");
        QVERIFY(!desktop.text().contains("answer."));
        for (int trip = 0; trip < 3; ++trip) {
            const size_t before = host.heard.size();
            // Hearing nothing new would only waste a trip.
            (void)eventually([&] { return host.heard.size() > before; }, Milliseconds(300));
            host.passOneRound();
        }
        QVERIFY(desktop.shows("First answer.") && desktop.shows("Last answer."));
    }
};

QTEST_MAIN(MachinesTest)
#include "machines_test.moc"
