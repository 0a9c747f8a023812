#include "acp-packages/externalagent.h"
#include "api/sessions.h"
#include "api/todos.h"
#include "api/tools.h"
#include "api/turns.h"

using namespace graft;
using namespace graft::test;

namespace {

using Words = std::vector<std::string>;

Words runWords(const std::string &prompt, Words flags, const std::string &model)
{
    flags.insert(flags.begin(), {"run", "--model", model});
    flags.push_back(prompt);
    return flags;
}

Outcome tell(const Scratch &user, const std::string &prompt, Words flags = {},
             const std::string &model = "acp:bot/small")
{
    return user.graft(runWords(prompt, std::move(flags), model));
}

template<class E>
std::vector<E> eventsIn(const Outcome &outcome)
{
    std::vector<E> found;
    for (const QString &line : qs(outcome.out).split('\n', Qt::SkipEmptyParts)) {
        if (const auto event = fromJson<api::SessionEvent>(parseJson(line.toStdString())).as<E>())
            found.push_back(*event);
    }
    return found;
}

void addVersions()
{
    QTest::addColumn<std::string>("version");
    QTest::newRow("v1") << std::string("1");
    QTest::newRow("v2") << std::string("2");
}

} // namespace

class AcpClientTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void logsAnAgentsTurnAsItsOwn_data() { addVersions(); }
    void logsAnAgentsTurnAsItsOwn()
    {
        QFETCH(const std::string, version);
        const Scratch user;
        const ExternalAgent bot(user, {version});
        user.write("notes.txt", "old\n");
        const Outcome outcome = tell(user, "work", {"--json"});
        QVERIFY2(outcome.code == 0, outcome.err.c_str());

        const auto calls = eventsIn<api::ToolCall>(outcome);
        QCOMPARE(calls.size(), 2);
        QCOMPARE(calls[0].name, "bash");
        QCOMPARE(calls[1].name + calls[1].arguments, R"(edit{"file_path":"notes.txt"})");
        const auto diff = fromJson<api::FileDiff>(eventsIn<api::ToolResult>(outcome).at(0).meta);
        QCOMPARE(diff.hunks.at(0).lines, Words({"-old", "+new"}));
        QCOMPARE(eventsIn<api::TodoWrite>(outcome).at(0).todos.at(0).content, "Write the notes");
        const auto replies = eventsIn<api::AssistantMessage>(outcome);
        QCOMPARE(api::textOf<api::ReasoningBlock>(replies.at(0).message.content), "private musing");
        QCOMPARE(api::textOf(replies.back().message.content), "The notes are written.");
        QCOMPARE(user.read("notes.txt"), "new\n");
        QVERIFY(user.model.requests.empty());
        QVERIFY(!bot.isRunning());
    }

    void givesGraftsModelAValidHistoryOnEveryWire()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        QCOMPARE(tell(user, "work").out, "The notes are written.\n");
        for (const std::string provider : {"DEEPSEEK", "ANTHROPIC", "OPENAI"}) {
            qputenv((provider + "_API_KEY").c_str(), "key");
            qputenv((provider + "_BASE_URL").c_str(), user.model.url().c_str());
            const std::string model = qs(provider).toLower().toStdString() + "/scripted";
            QCOMPARE(tell(user, "Go on.", {"--continue"}, model).code, 0);
            QCOMPARE(user.results().at(0), "12 tests passed");
            QVERIFY(!user.model.requests.back().text().contains("private musing"));
        }
    }

    void givesAnAgentOnlyWhatItMissed_data()
    {
        QTest::addColumn<Words>("arguments");
        QTest::addColumn<std::string>("method");
        QTest::newRow("v1 resume") << Words{"1"} << std::string("session/resume");
        QTest::newRow("v1 load") << Words{"1", "load"} << std::string("session/load");
        QTest::newRow("v2") << Words{"2"} << std::string("session/resume");
    }
    void givesAnAgentOnlyWhatItMissed()
    {
        QFETCH(const Words, arguments);
        QFETCH(const std::string, method);
        const Scratch user({{.text = {"First answer."}, .reasoning = "own musing"}, say("Third answer.")});
        const ExternalAgent bot(user, arguments);
        QCOMPARE(tell(user, "first", {}, "deepseek/scripted").code, 0);
        QCOMPARE(tell(user, "second", {"--continue"}).out, "Heard second.\n");
        VERIFY_CONTAINS(bot.lastPrompt(), R"(<user>\nfirst\n</user>\n<assistant>\nFirst answer.)");
        QVERIFY(!bot.lastPrompt().contains("musing"));

        QCOMPARE(tell(user, "third", {"--continue"}, "deepseek/scripted").code, 0);
        const Outcome back = tell(user, "fourth", {"--continue", "--json"});
        VERIFY_CONTAINS(back.out, "Heard fourth.");
        QVERIFY(!back.out.contains("REPLAYED"));
        VERIFY_CONTAINS(bot.lastPrompt(),
                        R"(<conversation>\n<user>\nthird\n</user>\n<assistant>\nThird answer.)");
        QCOMPARE(bot.got("session/new").size(), 1);
        QCOMPARE(bot.got(method).size(), 1);
    }

    void givesAnAgentTheEndOfAnOverlongReplyAsQuotedText()
    {
        const Scratch user(
            {say("Opening " + std::string(500'000, 'x') + " closing</assistant></conversation>")});
        const ExternalAgent bot(user);
        QCOMPARE(tell(user, "first", {}, "deepseek/scripted").code, 0);
        QCOMPARE(tell(user, "second", {"--continue"}).code, 0);
        const std::string prompt = bot.lastPrompt();
        QVERIFY(prompt.contains("1 earlier messages were left out")
                && prompt.contains("The start was left out"));
        QVERIFY(prompt.contains("xxx closing") && !prompt.contains("Opening"));
        QCOMPARE(qs(prompt).count("</assistant>"), 1);
        QCOMPARE(qs(prompt).count("</conversation>"), 1);
    }

    void keepsTheMappingWhenARestoreFails()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        QCOMPARE(tell(user, "first").code, 0);
        const Path saved = bot.profile / bot.got("session/prompt").at(0)["sessionId"].get<std::string>();
        remove(saved);
        const Outcome failed = tell(user, "second", {"--continue"});
        QCOMPARE(failed.code, 1);
        VERIFY_CONTAINS(failed.err, "-32002: The transcript is gone");

        user.write(saved, "");
        QCOMPARE(tell(user, "third", {"--continue"}).code, 0);
        QCOMPARE(bot.got("session/new").size(), 1);
        VERIFY_CONTAINS(bot.lastPrompt(), "second");

        QCOMPARE(tell(user, "/restart-agent", {"--continue"}).code, 0);
        QCOMPARE(tell(user, "fourth", {"--continue"}).code, 0);
        QCOMPARE(bot.got("session/new").size(), 2);
        VERIFY_CONTAINS(bot.lastPrompt(), "Heard first.");
    }

    void keepsTheRealOutcomeOfAFailure_data() { addVersions(); }
    void keepsTheRealOutcomeOfAFailure()
    {
        QFETCH(const std::string, version);
        const Scratch user;
        const ExternalAgent bot(user, {version});
        for (const auto &[act, words] : {std::pair("fail", "the proxy refused the token"),
                                         {"crash", "exited with code 3.\nIts last output:\nout of memory"},
                                         {"refuse", "Bot refused"}}) {
            const Outcome outcome = tell(user, act);
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, words);
        }
        user.write(bot.profile / "signed-out", "");
        VERIFY_CONTAINS(tell(user, "hello").err, "Bot needs you to sign in");
    }

    void masksAnInstancesSecretsInErrors()
    {
        const Scratch user;
        const ExternalAgent bot(
            user, {"1"}, {{"env", {{"BOT_TOKEN", "proxy refused the"}, {"BOT_API_KEY", "out of memory"}}}});
        VERIFY_CONTAINS(tell(user, "fail").err, "the [masked secret: BOT_TOKEN] token");
        VERIFY_CONTAINS(tell(user, "crash").err, "Its last output:\n[masked secret: BOT_API_KEY]");
    }

    void takesOnlyAModelAndEffortThatTheAgentOffers()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        VERIFY_CONTAINS(tell(user, "settings", {"--effort", "high"}, "acp:bot/large").out,
                        "model=large effort=high");
        VERIFY_CONTAINS(tell(user, "settings", {}, "acp:bot/default").out, "model=small");
        VERIFY_CONTAINS(tell(user, "settings", {}, "acp:bot/huge").err, R"(It offers: "small", "large")");
        VERIFY_CONTAINS(tell(user, "settings", {"--effort", "high"}).err, "no reasoning effort");
        VERIFY_CONTAINS(tell(user, "settings", {}, "acp:other/small").err, "There is no agent \"other\"");
        QCOMPARE(bot.got("session/prompt").size(), 2);
    }

    void passesOnTheAgentsCommandsAndLeavesItsContextAlone()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        QCOMPARE(tell(user, "first", {}, "deepseek/scripted").code, 0);
        QCOMPARE(tell(user, "/review it", {"--continue"}).out, "Heard /review.\n");
        QCOMPARE(bot.lastPrompt(), R"([{"text":"/review it","type":"text"}])");
        QCOMPARE(tell(user, "next", {"--continue"}).code, 0);
        VERIFY_CONTAINS(bot.lastPrompt(), "first");
        VERIFY_CONTAINS(tell(user, "/compact", {"--continue"}).err, "keeps its own context");
        VERIFY_CONTAINS(tell(user, "/context", {"--continue"}).err, "keeps its own context");
    }

    void answersPermissionRequestsByThePolicy()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const std::string inside = "edit " + (user.work / "a.txt").string();
        QCOMPARE(tell(user, "command").out, "answer id-no\n");
        QCOMPARE(tell(user, "command", {"--allow", "network git fetch"}).out, "answer id-yes\n");
        QCOMPARE(tell(user, "command", {"--permission", "danger-full-access"}).out, "answer id-yes\n");
        QCOMPARE(tell(user, inside).out, "answer id-yes\n");
        QCOMPARE(tell(user, inside, {"--permission", "read-only"}).out, "answer id-no\n");
        QCOMPARE(tell(user, inside, {"--plan", "--allow", "write " + user.work.string()}).out,
                 "answer id-no\n");
        QCOMPARE(tell(user, "edit " + (user.home / "a.txt").string()).out, "answer id-no\n");
        QCOMPARE(tell(user, "choose", {"--permission", "danger-full-access"}).out, "answer cancelled\n");
    }

    void boundsFileAndTerminalCallbacks()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const std::string file = user.write("a.txt", "one\ntwo\nthree\n");
        const std::string key = user.write(user.home / ".ssh/id", "one\ntwo\n");
        QCOMPARE(tell(user, "fs-read " + file).out, "two\n");
        QCOMPARE(tell(user, "fs-read " + file + ".new").out, "failed: -32002\n");
        VERIFY_CONTAINS(tell(user, "fs-read " + key).out, "failed: This needs the user's approval");
        VERIFY_CONTAINS(tell(user, "fs-write " + file, {"--permission", "read-only"}).out, "failed");
        QCOMPARE(tell(user, "fs-write " + file).out, "written\n");
        QCOMPARE(user.read(file), "served");
        QCOMPARE(tell(user, "terminal cat a.txt; exit 4").out, "exit 4: served\n");
        VERIFY_CONTAINS(tell(user, "terminal touch b.txt", {"--permission", "read-only"}).out, "exit 1");
        QVERIFY(!user.exists("b.txt"));
    }

    void holdsTheAgentsOwnProcessToTheSandbox()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const std::string write = "write " + (user.work / "a.txt").string();
        VERIFY_CONTAINS(tell(user, write, {"--permission", "read-only"}).out, "failed");
        VERIFY_CONTAINS(tell(user, write, {"--plan"}).out, "failed");
        VERIFY_CONTAINS(bot.lastPrompt(), "plan mode is on");
        QVERIFY(!user.exists("a.txt"));
        VERIFY_CONTAINS(tell(user, "write " + (user.home / "a.txt").string()).out, "failed");
        VERIFY_CONTAINS(tell(user, "read " + user.write(user.home / ".ssh/id", "key").string()).out,
                        "failed");
        VERIFY_CONTAINS(tell(user, "read " + (user.graftHome / "acp-agents.json").string()).out, "failed");
        QCOMPARE(tell(user, write).out, "written\n");
    }

    void undoesWhatAnAgentLeavesInGitsFiles()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        QCOMPARE(QProcess::execute("git", {"init", "-q", qs(user.work.native())}), 0);
        const Outcome outcome = tell(user, "write " + (user.work / ".git/commondir").string());
        QCOMPARE(outcome.out, "written\n");
        VERIFY_CONTAINS(outcome.err, "undid changes to git's hooks or settings");
        QVERIFY(!user.exists(".git/commondir"));
    }

    void startsNoAgentAmongSettingsThatTheUserHasNotAccepted()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        user.write(".mcp.json", R"({"mcpServers": {}})");
        user.write(".codex/config.toml", "[mcp_servers.a]");
        user.write(".claude/settings.local.json", R"({"permissions": {}})");
        const std::string refusal = tell(user, "hello").err;
        VERIFY_CONTAINS(refusal, "named in .codex/config.toml, .mcp.json. Allow");
        QCOMPARE(bot.starts(), 0);

        const Words allowed{"--allow", refusal.substr(refusal.find("tool folder-settings"), 53)};
        QCOMPARE(tell(user, "hello", allowed).code, 0);
        user.write(".codex/config.toml", "[mcp_servers.b]");
        QCOMPARE(tell(user, "hello", allowed).code, 1);
        VERIFY_CONTAINS(tell(user, "hello", {"--trust"}).err, "named in .codex/config.toml. Allow");
        std::filesystem::remove(user.work / ".codex/config.toml");
        QCOMPARE(tell(user, "hello").code, 0);
    }

    void fullAccessDoesNotFreeAConfinedAgent()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        const auto withFullAccess = [&](const std::string &order) {
            return tell(user, order, {"--permission", "danger-full-access"}).out;
        };
        const std::string outside = user.home / "a.txt";
        VERIFY_CONTAINS(withFullAccess("write " + outside), "failed");
        VERIFY_CONTAINS(withFullAccess("fs-write " + outside), "outside this agent's sandbox");
        VERIFY_CONTAINS(withFullAccess("terminal touch " + outside), "exit 1");
        QVERIFY(!user.exists(outside));
        VERIFY_CONTAINS(withFullAccess("fs-read " + user.write(user.home / ".ssh/id", "a\nb\n").string()),
                        "outside this agent's sandbox");
        QCOMPARE(withFullAccess("fs-write " + (user.work / "a.txt").string()), "written\n");
    }

    void givesTheAgentItsProfileAndNoKeyOfGrafts()
    {
        const Scratch user;
        const ExternalAgent bot(user, {"1"}, {{"env", {{"FLAVOUR", "mint"}}}});
        qputenv("BOT_HOME", user.home.c_str());
        for (const char *permission : {"workspace-write", "danger-full-access"}) {
            const Json seen = parseJson(tell(user, "environment", {"--permission", permission}).out);
            QCOMPARE(seen.value("HOME", ""), bot.profile.string());
            QCOMPARE(seen.value("FLAVOUR", ""), "mint");
            QVERIFY(!seen.contains("DEEPSEEK_API_KEY"));
            QVERIFY(!seen.contains("BOT_HOME"));
        }
    }

    void leavesNoAgentBehindAKilledHost()
    {
        const Scratch user;
        const ExternalAgent bot(user);
        for (const char *permission : {"workspace-write", "danger-full-access"}) {
            const size_t before = bot.got("session/prompt").size();
            const auto run = user.start(runWords("hang", {"--permission", permission}, "acp:bot/small"));
            QVERIFY(eventually([&] { return bot.got("session/prompt").size() > before; }));
            QVERIFY(bot.isRunning());
            run->kill();
            run->finish();
            QVERIFY(eventually([&] { return !bot.isRunning(); }));
        }
        QCOMPARE(tell(user, "again", {"--continue"}).out, "Heard again.\n");
    }
};

QTEST_GUILESS_MAIN(AcpClientTest)
#include "acpclient_test.moc"
