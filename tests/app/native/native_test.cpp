#include "clientplugins/desktop.h"

#include "registry/packages.h"
#include "widgets/windowslots.h"

using namespace graft;
using namespace graft::test;
namespace fs = std::filesystem;

namespace {

Path builtModule(const std::string &name)
{
    return Path(QCoreApplication::applicationDirPath().toStdString()).parent_path() / "modules" / name;
}

Path useFaulty(const Scratch &user, const std::string &fault)
{
    Path module = user.root / "faulty.so";
    if (!exists(module))
        fs::copy_file(builtModule("faulty.so"), module);
    user.write(user.profilePatch,
               fill("- insert: [{id: mine, name: '%1', config: {fault: '%2'}}]", module, fault));
    return module;
}

Outcome runNative(Scratch &user)
{
    user.model.add({callTool("native", Json::object()), say("Done")});
    return user.run();
}

} // namespace

class NativeTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aModuleAddsATool()
    {
        Scratch user;
        useFaulty(user, "");
        QCOMPARE(runNative(user).code, 0);
        QCOMPARE(user.results().at(0), "A native answer");
    }

    void aModuleOfAnotherVersionIsRefusedBeforeItRuns()
    {
        Scratch user({say("Done"), say("Done"), say("Done")});
        const Path module = useFaulty(user, "abort");
        std::string bytes = user.read(module);
        bytes.replace(bytes.find("graft-module-abi ") + 17, 5, "9.9.9");
        user.write(module, bytes);
        const Outcome outcome = user.run();
        QCOMPARE(outcome.code, 0);
        QVERIFY2(outcome.err.contains("was built for Graft 9.9.9"), outcome.err.c_str());

        user.write(module, "just text");
        QVERIFY(user.run().err.contains("is not a Graft module"));
        fs::remove(module);
        QVERIFY(user.run().err.contains("does not exist"));
    }

    void aClientModuleInTheHostSaysWhereItBelongs()
    {
        const Scratch user({say("Done")});
        user.write(user.profilePatch, fill("- insert: [{id: mine, name: '%1'}]", builtModule("client.so")));
        const Outcome outcome = user.run();
        QCOMPARE(outcome.code, 0);
        QVERIFY2(outcome.err.contains("belongs in the group \"client\""), outcome.err.c_str());
    }

    void aModuleThatEndsTheProcessIsSetAsideUntilItIsRebuilt_data()
    {
        QTest::addColumn<QString>("fault");
        for (const char *fault : {"abort", "exit", "later"})
            QTest::newRow(fault) << fault;
    }
    void aModuleThatEndsTheProcessIsSetAsideUntilItIsRebuilt()
    {
        QFETCH(QString, fault);
        Scratch user;
        const Path module = useFaulty(user, fault.toStdString());
        if (fault == "later")
            user.model.add({callTool("native", Json::object())});
        QVERIFY(user.run().code != 0);

        user.model.add({say("Done")});
        const Outcome next = user.run();
        QCOMPARE(next.code, 0);
        QVERIFY2(next.err.contains("mine") && next.err.contains("set aside"), next.err.c_str());

        useFaulty(user, "");
        last_write_time(module, last_write_time(module) + std::chrono::seconds(1));
        QCOMPARE(runNative(user).code, 0);
        QCOMPARE(user.results().at(0), "A native answer");
    }

    void aModuleThatOnlyThrowsIsTriedAgain()
    {
        Scratch user({say("Done")});
        useFaulty(user, "throw");
        QVERIFY(user.run().err.contains("no luck"));
        useFaulty(user, "");
        runNative(user);
        QCOMPARE(user.results().at(0), "A native answer");
    }

    void aPackageWhoseModuleFailsHoldsUpNoOtherChange()
    {
        Scratch user({callTool("greet", Json::object()), say("Done")});
        const Desktop desktop(user);
        QVERIFY(eventually([&] { return desktop.connection().isConnected(); }));
        const std::string folder =
            Package{.name = "failing",
                    .patch = "- insert: [{id: mine, name: ./faulty.so, config: {fault: throw}}]",
                    .tool = "other"}
                .writeFor(user);
        fs::copy_file(builtModule("faulty.so"), folder + "/faulty.so");
        QCOMPARE(user.graft({"plugin", "add", folder, "--yes"}).code, 0);
        QVERIFY(Desktop::shows("no luck"));
        Desktop::click("Plugins");
        QCOMPARE(user.graft({"plugin", "add", Package().writeFor(user), "--yes"}).code, 0);
        QVERIFY(eventually([] { return Desktop::text().count("Running") == 2; }));
        Desktop::click("Close plugins");
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::send("Greet me");
        QVERIFY(desktop.finishes("Done"));
        QCOMPARE(user.results().back(), "Good day");
    }

    void noLinkTurnsAScriptIntoAModule()
    {
        Scratch user;
        create_symlink(builtModule("faulty.so"), user.work / "script.mjs");
        user.write(user.profilePatch, fill("- insert: [{id: mine, name: '%1/script.mjs'}]", user.work));
        runNative(user);
        QCOMPARE(std::ranges::count(user.model.requests.back().toolNames(), "native"), 0);
    }

    void aLinkedPackagesNewBuildWaitsForAnUpdate()
    {
        Scratch user;
        user.write("pack/package.json",
                   R"({"name": "pack", "version": "1.0.0", "dsh": {"bundle": {"patch": "p.yml"}}})");
        user.write("pack/p.yml", "- insert: [{id: mine, name: ./faulty.so}]");
        std::string bytes = user.read(builtModule("faulty.so"));
        user.write("pack/faulty.so", bytes);
        QCOMPARE(user.graft({"plugin", "add", "--link", "./pack", "--yes"}).code, 0);

        user.write("pack/faulty.so", bytes.replace(bytes.find("A native answer"), 8, "A second"));
        runNative(user);
        QCOMPARE(user.results().at(0), "A native answer");
        QCOMPARE(user.graft({"plugin", "update", "pack"}).code, 0);
        runNative(user);
        QCOMPARE(user.results().at(0), "A second answer");
    }

    void safeModeLoadsNoModule()
    {
        const Scratch user({say("Done")});
        useFaulty(user, "abort");
        const Outcome outcome = user.run({"--safe-mode"});
        QCOMPARE(outcome.code, 0);
        QCOMPARE(outcome.out, "Done\n");
    }

    void theNotesExampleHasATabACardAndSettingsAndReloadsWhenRebuilt()
    {
        Scratch user({callTool("pin_note", {{"text", "Water the plants"}}), say("Noted.")});
        const Path package = user.root / "notes";
        fs::copy(GRAFT_SOURCE_DIR "/examples/notes", package);
        fs::copy(builtModule(""), package / "build");
        const Desktop desktop(user,
                              {"--model", "deepseek/scripted", "--patch", package / "cordis.patch.yml"});
        desktop.tree.service<Slots>().choose<slot::Details>("notes");
        QVERIFY(Desktop::shows("Ask the agent to pin a note."));
        Desktop::press(Qt::Key_L, Qt::ControlModifier);
        Desktop::send("Remember the plants");
        QVERIFY(desktop.finishes("Noted."));
        QVERIFY(eventually([] { return Desktop::text().count("Water the plants") >= 2; }));

        std::string bytes = user.read(package / "build/client.so");
        bytes.replace(bytes.find("Clear notes"), 11, "Erase notes");
        fs::rename(user.write(package / "next", bytes), package / "build/client.so");
        Desktop::click("Erase notes");
        QVERIFY(Desktop::shows("Ask the agent to pin a note."));

        Desktop::press(Qt::Key_Comma, Qt::ControlModifier);
        QVERIFY(Desktop::shows("Notes to keep"));
    }
};

QTEST_MAIN(NativeTest)
#include "native_test.moc"
