#include "support/scratch.h"

using namespace graft;
using namespace graft::test;

namespace {

// Copying an installation takes longer than the usual wait.
Outcome execute(const Scratch &user, const Path &program, const std::vector<std::string> &words)
{
    Program process;
    QStringList arguments;
    std::ranges::transform(words, std::back_inserter(arguments), qs);
    process.setWorkingDirectory(qs(user.work.native()));
    process.start(qs(program.native()), arguments);
    process.closeWriteChannel();
    std::ignore = eventually([&] { return process.state() == QProcess::NotRunning; }, Milliseconds(240'000));
    Outcome outcome = process.finish();
    if (outcome.code != 0)
        QTest::qFail(fill("%1 %2: %3%4", program, join(words, " "), outcome.out, outcome.err).c_str(),
                     __FILE__, __LINE__);
    return outcome;
}

} // namespace

class InstallTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void anInstalledGraftRunsTheMainJobAndAPluginThatIsMadeWithIt()
    {
        Scratch user;
        const Path prefix = user.root / "usr";
        const Path graft = prefix / "bin/graft";
        execute(user, "cmake", {"--install", Scratch::program("..").lexically_normal(), "--prefix", prefix});

        execute(user, graft, {"plugin", "new", "my-script"});
        execute(user, graft, {"plugin", "add", "./my-script", "--yes"});

        user.write("add.sh", "echo $((40 - 2))\n");
        user.model.add({callTool("read", {{"file_path", "add.sh"}}),
                        callTool("edit", {{"file_path", "add.sh"}, {"old_string", "-"}, {"new_string", "+"}}),
                        bash("sh add.sh"), callTool("greet", {{"name", "Ada"}}), say("Done")});
        QCOMPARE(execute(user, graft, {"run", "--model", "deepseek/scripted", "Fix it"}).out, "Done\n");
        const std::vector<std::string> results = user.results();
        QCOMPARE(results.size(), 4U);
        VERIFY_CONTAINS(results[2], "42");
        VERIFY_CONTAINS(results[3], "Ada");
    }

    void aNewPluginNeverOverwritesAFolder()
    {
        const Scratch user;
        user.write("mine/index.js", "kept");
        VERIFY_CONTAINS(user.graft({"plugin", "new", "mine"}).err, "is not empty");
        QCOMPARE(user.read("mine/index.js"), "kept");
        VERIFY_CONTAINS(user.graft({"plugin", "new", "My \"Plugin\""}).err, "begins with a small letter");
    }
};

QTEST_MAIN(InstallTest)
#include "install_test.moc"
