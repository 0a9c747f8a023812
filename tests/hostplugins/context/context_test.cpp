#include "api/archive.h"
#include "api/permissions.h"
#include "host/tokenmeter.h"
#include "talker.h"

#include <QRegularExpression>

using namespace graft;
using namespace graft::test;

namespace {

Reply tooLong()
{
    return refuse(400, "This model's maximum context length is 4096 tokens.", "context_length_exceeded");
}

Reply cutOff()
{
    return {.raw = {chatDelta({{"content", "Goal: the us"}}, "length"), "data: [DONE]\n\n"}};
}

std::vector<Reply> callsOf(const std::vector<std::string> &cycle, int rounds)
{
    std::vector<Reply> replies;
    for (int round = 0; round < rounds; ++round) {
        for (const std::string &tool : cycle)
            replies.push_back(callTool(tool, Json::object()));
    }
    return replies;
}

} // namespace

class ContextTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void theMeterAddsWhatIsNewToTheProvidersCount()
    {
        const Json usage{{"prompt_tokens", 5000}, {"completion_tokens", 700}};
        Host host({{.raw = {chatDelta({{"content", words("REPLY", 700)}}, "stop"),
                            sseEvent({{"choices", Json::array()}, {"usage", usage}}), "data: [DONE]\n\n"}}});
        host.ask(words("ASK", 1000));
        const api::ContextUse use = host.call<api::MeasureContext>({host.agent->id()});
        QVERIFY(use.isAnchored);
        QVERIFY(use.total > 5690 && use.total < 5720);
        QVERIFY(use.total - use.parts.fixed() - use.parts.messages() < 6);
        QVERIFY(use.parts.user > use.parts.assistant && use.parts.tools > 0 && use.parts.toolResults == 0);
        QCOMPARE(use.sections.front().name, "persona");

        host.agent->session().append(api::ModelSelection{"deepseek", "small"});
        const api::ContextUse other = host.call<api::MeasureContext>({host.agent->id()});
        QVERIFY(!other.isAnchored);
        QCOMPARE(other.window, 12'000);
    }

    void aCountFarBelowWhatWasSentIsNotBelieved()
    {
        Host host;
        host.ask(words("ASK", 9000));
        QVERIFY(host.call<api::MeasureContext>({host.agent->id()}).total > 9000);
    }

    void oldResultsAreCutWithoutAskingTheModel()
    {
        Host host(callsOf({"look"}, 8), "small");
        // The sizes below must not depend on the shipped tools' own.
        host.tree.service<Tools>().restrict(host.tree.root,
                                            [](const std::string &name) { return name == "look"; });
        host.addTool("look", [count = 0]() mutable { return words(fill("R%1", ++count), 1300); });
        QCOMPARE(host.ask("Look around").kind, api::TurnEndKind::Completed);
        QCOMPARE(host.logged({"compaction/"}), "compaction/start compaction/prune compaction/end");
        QCOMPARE(host.results().size(), 8);
        VERIFY_CONTAINS(host.results().front(), "bytes left out");
        QCOMPARE(host.results().back(), words("R8", 1300));
    }

    void aLongTurnKeepsItsRequestAndNeverPartsACallFromItsResult_data()
    {
        QTest::addColumn<std::string>("provider");
        for (const char *provider : {"deepseek", "anthropic", "openai"})
            QTest::newRow(provider) << std::string(provider);
    }
    void aLongTurnKeepsItsRequestAndNeverPartsACallFromItsResult()
    {
        QFETCH(std::string, provider);
        User user;
        // Every reply has text, so any of them serves as a summary. The server checks each history.
        for (int step = 0; step < 20; ++step) {
            const Json arguments{{"file_path", fill("f%1", step)}};
            user.model.add({{.text = {words(fill("STEP%1.", step), 700)},
                             .calls = {{"read", arguments}, {"read", arguments}}}});
        }
        const Outcome outcome = user.begin("Rename the quince", provider + "/small");
        QCOMPARE(outcome.out, "DONE\n");
        VERIFY_CONTAINS(outcome.err, "Compacted the conversation");
        QVERIFY(user.summaries() > 0);
        for (const Request &request : user.model.requests) {
            QVERIFY(request.text().size() < 42'000);
            QCOMPARE(request.toolNames().empty(), isSummary(request));
            QVERIFY(isSummary(request) || request.text().contains("Rename the quince"));
        }
        QVERIFY(!user.last().contains("STEP0."));

        const Json before = user.model.requests.back().history();
        const ptrdiff_t summaries = user.summaries();
        user.goOn("And now?", provider + "/small");
        QCOMPARE(user.summaries(), summaries);
        const Json after = user.model.requests.back().history();
        // The last few carry a mark for the provider's cache, which moves.
        QVERIFY(before.size() > 3 && std::equal(before.begin(), before.end() - 3, after.begin()));
    }

    void aSmallerModelSummarisesInPiecesThatFit()
    {
        User user;
        user.talk(10'000);
        user.model.requests.clear();
        user.model.add({say("NOTES-1"), say("NOTES-2")});
        QCOMPARE(user.goOn("Go on", "deepseek/small").code, 0);
        QVERIFY(user.summaries() > 2);
        for (const Request &request : user.model.requests)
            QVERIFY(request.text().size() < 30'000);
        VERIFY_CONTAINS(user.model.requests[0].text(), "FIRST");
        VERIFY_CONTAINS(user.model.requests[1].text(), "NOTES-1");
        VERIFY_CONTAINS(user.model.requests[user.summaries() - 1].text(), "THIRD");
        QVERIFY(user.last().contains("Go on") && !user.last().contains("lorem"));
    }

    void aPieceOfASummaryIsTriedAgainLikeAnyRequest()
    {
        User user;
        user.talk(10'000);
        user.model.requests.clear();
        user.model.add({say("NOTES-1"), refuse(429, "Slow down"), say("NOTES-2"), cutOff()});
        const Outcome outcome = user.goOn("Go on", "deepseek/small");
        QCOMPARE(outcome.code, 0);
        QVERIFY(outcome.err.contains("Trying again") && !outcome.err.contains("excerpt"));
        QCOMPARE(user.model.requests.at(2).text(), user.model.requests[1].text());
        QCOMPARE(user.model.requests.at(4).text(), user.model.requests[3].text());
    }

    void anOutageDuringACompactionEndsTheTurnAndDropsNothing()
    {
        User user;
        user.talk(10'000);
        user.model.add({say("NOTES-1"), refuse(429, "Slow down"), refuse(429, "Slow down")});
        QCOMPARE(user.goOn("Go on", "deepseek/small").code, 1);
        user.goOn("Go on");
        QVERIFY(user.last().contains(words("FIRST", 10'000)));
    }

    void anExcerptKeepsTheNotesSoFar()
    {
        User user;
        user.talk(10'000);
        user.model.add({say("NOTES-1"), cutOff(), cutOff()});
        VERIFY_CONTAINS(user.goOn("Go on", "deepseek/small").err, "An excerpt stands in");
        QVERIFY(!isSummary(user.model.requests.back()) && user.last().contains("NOTES-1"));
    }

    void anOverflowIsCompactedAndTriedAgain()
    {
        User user;
        user.talk(300);
        user.model.add({tooLong(), say("NOTES"), say("Answer")});
        QCOMPARE(user.goOn("Go on").out, "Answer\n");
        QVERIFY(user.last().contains("NOTES") && !user.last().contains("FIRST"));
    }

    void anExcerptStandsInWhenNoSummaryComes_data()
    {
        QTest::addColumn<bool>("isEmpty");
        QTest::newRow("empty") << true;
        QTest::newRow("failed") << false;
    }
    void anExcerptStandsInWhenNoSummaryComes()
    {
        QFETCH(bool, isEmpty);
        User user;
        user.talk(1000);
        const Reply failure = isEmpty ? say(" ") : refuse(500, "Down");
        user.model.add({tooLong(), failure, failure, say("Answer")});
        const Outcome outcome = user.goOn("Go on");
        QCOMPARE(outcome.out, "Answer\n");
        VERIFY_CONTAINS(outcome.err, "An excerpt stands in");
        VERIFY_CONTAINS(user.last(), "FIRST");
        QVERIFY(user.last().size() + 7000 < user.model.requests[3].text().size());
    }

    void aProviderThatAlwaysRefusesEndsTheTurnAndTheLargestPartIsNamed()
    {
        User user;
        user.write("AGENTS.md", words("RULES", 6000));
        user.talk(3000);
        user.model.add(std::vector(40, tooLong()));
        const Outcome outcome = user.goOn("Go on");
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "largest parts are:\n  System prompt (instructions)");
        VERIFY_CONTAINS(outcome.err, "maximum context length is 4096 tokens");
        QVERIFY(user.model.requests.size() < 20);
    }

    void aMessageThatCannotFitIsNotSentAndDoesNotWedgeTheSession()
    {
        User user;
        const Outcome outcome = user.begin(words("HUGE", 30'000), "deepseek/small");
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "largest parts are:\n  Your messages");
        QVERIFY(user.model.requests.empty());
        QCOMPARE(user.goOn("Never mind", "deepseek/small").out, "DONE\n");
    }

    void aResultLargerThanTheWindowIsCutToFit()
    {
        Host host(callsOf({"look"}, 1), "small");
        host.addTool("look", [] { return words("EDGE", 15'000); });
        QCOMPARE(host.ask("Look").kind, api::TurnEndKind::Completed);
        QCOMPARE(host.summaries(), 0);
        const std::string result = host.results().at(0);
        QVERIFY(result.size() > 5000 && result.size() < 25'000 && result.starts_with("EDGE")
                && result.ends_with("EDGE"));
    }

    void compactShortensTheSessionForLaterRuns()
    {
        User user;
        user.talk(1000);
        user.model.add({say("NOTES")});
        VERIFY_CONTAINS(user.graft({"run", "/compact keep the damson", "--continue"}).out,
                        "Compacted the conversation");
        VERIFY_CONTAINS(user.last(), "keep the damson");
        user.goOn("Go on");
        QVERIFY(user.last().contains("NOTES") && !user.last().contains("FIRST")
                && !user.last().contains("/compact"));
    }

    void aCompactionThatFailsOrGainsNothingChangesNothing()
    {
        User user;
        VERIFY_CONTAINS(user.begin("/compact").out, "too little");
        user.begin(words("FIRST", 200));
        const Reply limited = refuse(429, "Slow down");
        user.model.add({limited, limited, cutOff(), cutOff(), say(words("LONG", 5000))});
        for (const char *reason : {"Slow down", "cut off", "would not have made it shorter"}) {
            const Outcome outcome = user.goOn("/compact");
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, reason);
        }
        user.goOn("Go on");
        VERIFY_CONTAINS(user.last(), words("FIRST", 200));
    }

    void aCrashDuringACompactionChangesNothing()
    {
        User user;
        user.talk(1000);
        user.model.add({{.text = {"HALF"}, .hold = true}});
        auto process = user.start({"run", "/compact", "--continue"});
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        process.reset();
        QCOMPARE(user.goOn("Go on").out, "DONE\n");
        QVERIFY(user.last().contains(words("FIRST", 1000)) && !user.last().contains("HALF"));
        QCOMPARE(user.summaries(), 1);
    }

    void stoppingOrUnloadingDuringACompactionChangesNothing()
    {
        Host host;
        host.ask(words("FIRST", 1000));
        const HistoryItems before = host.agent->session().history();
        for (const bool unloads : {false, true}) {
            host.log.clear();
            host.model.add({{.text = {"HALF"}, .hold = true}});
            host.send("/compact");
            QVERIFY(eventually([&] { return host.model.isHolding(); }));
            if (unloads) {
                host.write(host.profilePatch, "- { id: compaction-basic, disabled: true }");
                host.tree.reload();
            } else {
                host.call<api::CancelTurn>({host.agent->id()});
            }
            QCOMPARE(wait(host.agent->whenIdle({})).kind, api::TurnEndKind::Aborted);
            QCOMPARE(host.logged({"com"}), "command/run compaction/start compaction/end command/done");
            QVERIFY(host.agent->session().history() == before);
            QVERIFY(eventually([&] { return !host.model.isHolding(); }));
        }
    }

    void aForkSeesTheSameCompactedHistory()
    {
        Host host({say("Fine"), say("NOTES")});
        for (const std::string &text : {words("FIRST", 1000), std::string("/compact"), std::string("Next")})
            host.ask(text);
        const std::string id = host.call<api::ForkSession>({host.agent->id()}).id;
        host.agent = wait(host.tree.service<Agents>().open(id, {}, {}));
        host.ask("Go on");
        QVERIFY(host.last().contains("NOTES") && host.last().contains("Next")
                && !host.last().contains("FIRST"));
    }

    void anOversizedResultCanBeReadBackUnderEveryPreset()
    {
        using enum api::PermissionPreset;
        Host host;
        const std::string half = QString("🙂").repeated(20'000).toStdString();
        host.addTool("dump", [=] { return "START" + half + "\nMIDDLE\n" + half + "END"; });
        Path file;
        for (const auto preset : {ReadOnly, WorkspaceWrite, DangerFullAccess}) {
            host.agent->session().append(api::PermissionChoice{preset});
            const std::string result = host.use("dump");
            QVERIFY(result.size() < 20'000 && result.starts_with("START") && result.ends_with("END"));
            QCOMPARE(qs(result).toStdString(), result);
            file = QRegularExpression("are in (.*)]").match(qs(result)).captured(1).toStdString();
            const std::string part = host.use("read", {{"file_path", file}, {"offset", 35}, {"limit", 10}});
            QVERIFY2(part.contains("MIDDLE") && !part.contains("[cut"), firstBytes(part, 300).data());
        }
        host.addTool("flood", [] { return std::string(size_t(20) << 20, 'x'); });
        VERIFY_CONTAINS(host.use("flood"), "8388608 bytes of the output");
        const std::string id = std::exchange(host.agent, nullptr)->id();
        host.call<api::RemoveSession>({id});
        QVERIFY(eventually([&] { return !exists(file); }));
    }

    void repeatedCallsGetAReminderAndThenEndTheTurn_data()
    {
        QTest::addColumn<std::vector<std::string>>("cycle");
        QTest::newRow("one call") << std::vector<std::string>{"a"};
        QTest::newRow("a cycle") << std::vector<std::string>{"a", "b", "b"};
        QTest::newRow("spilled") << std::vector<std::string>{"large"};
    }
    void repeatedCallsGetAReminderAndThenEndTheTurn()
    {
        QFETCH(std::vector<std::string>, cycle);
        Host host(callsOf(cycle, 9));
        host.addTool("a", [] { return "same"; });
        host.addTool("b", [] { return "same"; });
        host.addTool("large", [] { return std::string(100'000, 'x'); });
        VERIFY_CONTAINS(api::describe(host.ask("Go")), "8 times over");
        QCOMPARE(host.model.requests.size(), 8 * cycle.size());
        QVERIFY(!host.model.requests[3 * cycle.size() - 1].text().contains("made the same calls"));
        QCOMPARE(qs(host.model.requests[3 * cycle.size()].text()).count("made the same calls"), 1);
        QCOMPARE(qs(host.last()).count("made the same calls"), 1);
        QCOMPARE(host.ask("Once more").kind, api::TurnEndKind::Completed);
    }

    void pollingWhoseResultChangesIsNoRepeat()
    {
        Host host(callsOf({"wait", "poll"}, 12));
        host.addTool("wait", [] { return "Waited"; });
        host.addTool("poll", [count = 0]() mutable { return fill("%1 done", ++count); });
        QCOMPARE(host.ask("Go").kind, api::TurnEndKind::Completed);
        QVERIFY(!host.last().contains("made the same calls"));
    }

    void aCallThatSpendsItsTimeWaitingIsNoRepeat()
    {
        User user(std::vector(10, bash("sleep 0.05")));
        user.write(user.profilePatch, "- { id: repeat-tool-reminder, config: { waitingMs: 40 } }");
        QCOMPARE(user.run({"--permission", "danger-full-access"}).out, "DONE\n");
        QVERIFY(!user.last().contains("made the same calls"));
    }

    void aTurnEndsAtItsLimitAndANewMessageGoesOn_data()
    {
        QTest::addColumn<std::string>("limit");
        QTest::addColumn<std::string>("reason");
        QTest::newRow("steps") << std::string("maxSteps: 3") << std::string("limit of 3 steps");
        QTest::newRow("cost") << std::string("maxCost: 2.5") << std::string("about 3.00 US dollars");
    }
    void aTurnEndsAtItsLimitAndANewMessageGoesOn()
    {
        QFETCH(std::string, limit);
        QFETCH(std::string, reason);
        Host host(callsOf({"poll"}, 5));
        // A step reads 100 tokens, and so costs a dollar.
        host.write(host.graftHome / "settings.json",
                   R"({"models": {"providers": {"deepseek": {"usual": {"prices": [{"input": 10000}]}}}}})");
        host.write(host.profilePatch, fill("- { id: turn-limit, config: { %1 } }", limit));
        host.tree.reload();
        host.addTool("poll", [count = 0]() mutable { return fill("%1 done", ++count); });
        VERIFY_CONTAINS(api::describe(host.ask("Go")), reason);
        QCOMPARE(host.model.requests.size(), 3);
        QCOMPARE(host.ask("Go on").kind, api::TurnEndKind::Completed);
        QCOMPARE(host.model.requests.size(), 6);
    }
};

QTEST_GUILESS_MAIN(ContextTest)
#include "context_test.moc"
