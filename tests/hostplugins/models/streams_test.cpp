#include "api/turns.h"
#include "support/dialects.h"
#include "support/memorycap.h"
#include "user.h"

#include <csignal>

using namespace graft;
using namespace graft::test;

namespace {

const std::string done = "data: [DONE]\n\n";
const std::string stopped = chatDelta(Json::object(), "stop") + done;

std::string callDelta(const Json &index, const Json &id, const Json &name, const Json &arguments)
{
    return chatDelta(
        {{"tool_calls",
          {{{"index", index}, {"id", id}, {"function", {{"name", name}, {"arguments", arguments}}}}}}});
}

std::string callsIn(const Outcome &outcome)
{
    std::string calls;
    for (const api::ToolCall &call : eventsIn<api::ToolCall>(outcome))
        calls += call.name + call.arguments;
    return calls;
}

api::LlmFailure failureIn(const Outcome &outcome)
{
    return eventsIn<api::TurnEnd>(outcome).at(0).reason.error.value_or(api::LlmFailure{"none"});
}

} // namespace

class StreamsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void textIsTheSameWhereverTheReadsEnd_data() { addWireRows(); }
    void textIsTheSameWhereverTheReadsEnd()
    {
        QFETCH(std::string, provider);
        const User user({{.text = {"修复 🙂", " é"}, .trickle = true}});
        QCOMPARE(user.ask(provider).out, "修复 🙂 é\n");
    }

    void everyFramingOfEventsIsRead_data()
    {
        QTest::addColumn<std::string>("body");
        const std::string fine = chatDelta({{"content", "fine"}});
        const auto replaced = [&](const char *from, const char *to) {
            return qs(fine + stopped).replace(from, to).toStdString();
        };
        QTest::newRow("keep-alives") << ":\n\n: ping\n\ndata: : ping\n\ndata:\n\nid: 1\nretry: 5\n\n" + fine
                                            + stopped;
        QTest::newRow("CRLF") << replaced("\n", "\r\n");
        QTest::newRow("CR") << replaced("\n", "\r");
        QTest::newRow("no space") << replaced("data: ", "data:");
        QTest::newRow("no blank lines") << replaced("\n\n", "\n");
        QTest::newRow("data over lines") << replaced("[{", "[\r\ndata: {");
        QTest::newRow("byte order mark") << "\xEF\xBB\xBF" + fine + stopped;
        QTest::newRow("odd chunks") << sseEvent({{"choices", Json::array()}, {"error", nullptr}})
                                           + sseEvent({{"choices", 5}}) + fine + stopped;
        QTest::newRow("no last line end") << fine + std::string(trimmed(chatDelta(Json::object(), "stop")));
    }
    void everyFramingOfEventsIsRead()
    {
        QFETCH(std::string, body);
        const User user({{.raw = {body}}, {.raw = {body}, .trickle = true}});
        QCOMPARE(user.run().out, "fine\n");
        QCOMPARE(user.run().out, "fine\n");
    }

    void brokenCharactersBecomeReplacements()
    {
        const User user(
            {{.raw = {fill(R"(data: {"choices":[{"delta":{"content":"a\ud83d \ud83d\ude42 \\ud83d %1"}}]}%2)",
                           "\xff", "\n\n"),
                      stopped}}});
        QCOMPARE(user.run().out, "a\uFFFD 🙂 \\ud83d \uFFFD\n");
        QCOMPARE(user.run({"--continue"}).code, 0);
    }

    void fragmentsJoinIntoTheRightCalls_data()
    {
        QTest::addColumn<std::string>("body");
        const Json none;
        const std::string one = R"({"n":1})";
        const std::string two = R"({"n":2})";
        const std::string head = R"({"n":)";
        QTest::newRow("blank id and name") << callDelta(0, "a", "x", head) + callDelta(0, "", "", "1}")
                                                  + callDelta(1, "b", "x", head)
                                                  + callDelta(1, none, none, "2}");
        QTest::newRow("repeated id and name")
            << callDelta(0, "a", "x", head) + callDelta(0, "a", "x", "1}") + callDelta(1, "b", "x", two);
        QTest::newRow("interleaved") << callDelta(0, "a", "x", head) + callDelta(1, "b", "x", head)
                                            + callDelta(0, none, none, "1}") + callDelta(1, none, none, "2}");
        QTest::newRow("interleaved by id")
            << callDelta(none, "a", "x", head) + callDelta(none, "b", "x", head)
                   + callDelta(none, "a", none, "1}") + callDelta(none, "b", none, "2}");
        QTest::newRow("one index") << callDelta(0, "a", "x", one) + callDelta(0, "b", "x", head)
                                          + callDelta(0, none, none, "2}");
        QTest::newRow("no index") << callDelta(none, "a", "x", head) + callDelta(none, none, none, "1}")
                                         + callDelta(none, "b", "x", two);
        QTest::newRow("one id") << callDelta(0, "a", "x", one) + callDelta(1, "a", "x", head)
                                       + callDelta(1, "a", none, "2}");
        QTest::newRow("numeric ids") << callDelta(0, 1, "x", one) + callDelta(0, 2, "x", two);
        QTest::newRow("no ids") << callDelta(0, none, "x", one) + callDelta(1, none, "x", two);
        QTest::newRow("neither") << callDelta(none, none, "x", one) + callDelta(none, none, "x", two);
        QTest::newRow("late name") << callDelta(0, "a", none, head) + callDelta(0, none, "x", "1}")
                                          + callDelta(1, "b", "x", two);
        QTest::newRow("an id each") << callDelta(0, "a", "x", head) + callDelta(0, "b", none, "1}")
                                           + callDelta(1, "c", "x", two);
        QTest::newRow("sent twice") << callDelta(0, "a", "x", one) + callDelta(0, "a", "x", one)
                                           + callDelta(1, "b", "x", two);
        QTest::newRow("objects") << callDelta(0, "a", "x", parseJson(one))
                                        + callDelta(1, "b", "x", parseJson(two));
        QTest::newRow("nameless") << callDelta(0, "a", "x", one) + callDelta(1, "z", "", "{}")
                                         + callDelta(2, "b", "x", two);
    }
    void fragmentsJoinIntoTheRightCalls()
    {
        QFETCH(std::string, body);
        const User user({{.raw = {body, stopped}}});
        QCOMPARE(callsIn(user.run({"--json"})), R"(x{"n":1}x{"n":2})");
        QCOMPARE(user.results().size(), 2);
    }

    void argumentsThatAreNoObjectAreNotRunAndReplayEmpty_data() { addWireRows(); }
    void argumentsThatAreNoObjectAreNotRunAndReplayEmpty()
    {
        QFETCH(std::string, provider);
        const User user({{.calls = {{"write", "{\"file_path\": \"a.txt\", \"content\": \"first half"},
                                    {"write", "[1]"},
                                    {"no such/tool", ""}}}});
        QCOMPARE(user.ask(provider).out, "DONE\n");
        QVERIFY(!user.exists("a.txt"));
        const auto isEmptyCall = [](const Turn &turn) {
            return turn.kind == Turn::Kind::Call && turn.text == "{}";
        };
        QCOMPARE(std::ranges::count_if(turnsOf(user.last()), isEmptyCall), 3);
        VERIFY_CONTAINS(user.last().text(), "invalid_name");
    }

    void aReplyCutByItsLimitSaysSoAndRunsNoEmptyCall()
    {
        const User user({{.raw = {chatDelta({{"content", "So"}}), callDelta(0, "a", "x", ""),
                                  chatDelta(Json::object(), "length"), done}}});
        const Outcome outcome = user.run({"--json"});
        QCOMPARE(callsIn(outcome), "");
        QCOMPARE(eventsIn<api::TurnEnd>(outcome).at(0).reason.kind, api::TurnEndKind::MaxTokens);
    }

    void aStreamThatBreaksOffIsRetriedWithNothingDoubled_data() { addWireRows(); }
    void aStreamThatBreaksOffIsRetriedWithNothingDoubled()
    {
        QFETCH(std::string, provider);
        const Json overloaded{{"type", "error"},
                              {"error", {{"type", "overloaded_error"}, {"message", "Overloaded"}}}};
        const User user(
            {{.text = {"half a thou"}, .hangUp = true}, {.raw = {"event: error\n" + sseEvent(overloaded)}}});
        const Outcome outcome = user.ask(provider);
        QCOMPARE(outcome.out, "DONE\n");
        VERIFY_CONTAINS(outcome.err, "Overloaded");
        QCOMPARE(user.last().text(), user.model.requests.front().text());
    }

    void aFailureInsideA200RunsNoCallAndIsShownAfterBoundedRetries_data()
    {
        QTest::addColumn<std::string>("ending");
        QTest::addColumn<std::string>("shown");
        const auto row = [](const char *name, const std::string &ending, const std::string &shown) {
            QTest::newRow(name) << ending << shown;
        };
        row("error object", sseEvent({{"error", {{"message", "upstream died"}, {"code", 502}}}}),
            "upstream died");
        row("error text", sseEvent({{"error", "out of memory"}}), "out of memory");
        row("error event", "event: error\ndata: gateway fell over\n\n", "gateway fell over");
        row("type after data", "data: gateway fell over\nevent: error\n\n", "gateway fell over");
        row("Groq", sseEvent({{"x_groq", {{"error", "over capacity"}}}}) + stopped, "over capacity");
        row("Gemini", chatDelta(Json::object(), "function_call_filter: MALFORMED_FUNCTION_CALL"),
            "MALFORMED");
        row("OpenRouter",
            sseEvent(
                {{"choices", {{{"finish_reason", "stop"}, {"native_finish_reason", "MALFORMED_RESPONSE"}}}}}),
            "MALFORMED");
        row("clean close", ": bye\n\n", "broke off");
        row("done with no finish", done, "broke off");
        row("garbled event", "data: {\"choi\n\n" + stopped, "not JSON");
        row("no resources", chatDelta(Json::object(), "insufficient_system_resource"),
            "insufficient_system_resource");
    }
    void aFailureInsideA200RunsNoCallAndIsShownAfterBoundedRetries()
    {
        QFETCH(std::string, ending);
        QFETCH(std::string, shown);
        const User user(std::vector<Reply>(5, {.raw = {callDelta(0, "a", "x", "{}"), ending}}));
        const Outcome outcome = user.run({"--json"});
        VERIFY_CONTAINS(failureIn(outcome).message, shown);
        QCOMPARE(callsIn(outcome), "");
        QCOMPARE(user.model.requests.size(), 3);
    }

    void refusalsAreClassifiedAndOnlyPassingOnesRetried_data()
    {
        using enum api::FailureCode;
        QTest::addColumn<int>("status");
        QTest::addColumn<std::string>("body");
        QTest::addColumn<api::FailureCode>("code");
        QTest::addColumn<size_t>("attempts");
        const auto row = [](int status, const std::string &message, const char *type, api::FailureCode code,
                            size_t attempts) {
            QTest::newRow(message.c_str())
                << status << refuse(status, message, type).raw.front() << code << attempts;
        };
        row(402, "Insufficient Balance", "", Quota, 1);
        row(429, "You exceeded your current quota", "insufficient_quota", Quota, 1);
        row(400, "Your credit balance is too low", "", Quota, 1);
        row(429, "Too many tokens a minute; reduce the length", "", RateLimit, 3);
        row(401, "Wrong key", "", Auth, 1);
        row(404, "No such model", "", InvalidRequest, 1);
        row(529, "Overloaded", "", Server, 3);
        row(400, "This model's maximum context length is 1048576 tokens", "", ContextOverflow, 1);
        row(400, "prompt is too long: 213462 tokens > 200000 maximum", "", ContextOverflow, 1);
        row(400, "Your input is large", "context_length_exceeded", ContextOverflow, 1);
        row(500, "the request exceeds the available context size", "", ContextOverflow, 1);
        row(413, "Request too large", "", ContextOverflow, 1);
        row(500, "the runner's container image is restarting", "", Server, 3);
        row(200, "Insufficient Balance in a 200", "", Quota, 1);
        row(400, "Input length 9 exceeds the maximum allowed input length of 8 tokens", "", ContextOverflow,
            1);
        row(200, "Request exceeds the maximum size", "request_too_large", ContextOverflow, 1);
        row(200, "This was declined", "bio_policy", InvalidRequest, 1);
        row(400, "Failed to call a function", "tool_use_failed", EmptyReply, 2);
        QTest::newRow("OpenRouter's filter")
            << 403
            << std::string(
                   R"({"error": {"message": "Flagged", "metadata": {"error_type": "content_policy_violation"}}})")
            << InvalidRequest << size_t(1);
        QTest::newRow("Cerebras in a stream")
            << 200 << sseEvent({{"error", {{"message", "Bad field"}}}, {"status_code", 400}})
            << InvalidRequest << size_t(1);
        QTest::newRow("proxy's page")
            << 502 << std::string("<html>Bad gateway</html>") << Server << size_t(3);
        QTest::newRow("login page") << 200 << std::string("<html>Sign in</html>") << Unknown << size_t(1);
    }
    void refusalsAreClassifiedAndOnlyPassingOnesRetried()
    {
        QFETCH(int, status);
        QFETCH(std::string, body);
        const User user(std::vector<Reply>(5, {.status = status, .raw = {body}}));
        QTEST(failureIn(user.run({"--json"})).code, "code");
        QTEST(user.model.requests.size(), "attempts");
    }

    void theWaitThatAServerAsksForIsAnnouncedAndCanBeInterrupted_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("value");
        QTest::newRow("seconds") << "Retry-After" << "200";
        QTest::newRow("milliseconds") << "retry-after-ms" << "200000";
        QTest::newRow("date") << "Retry-After" << "ddd, dd MMM yyyy hh:mm:ss 'GMT'";
        QTest::newRow("RFC 850 date") << "Retry-After" << "dddd, dd-MMM-yy hh:mm:ss 'GMT'";
        QTest::newRow("asctime date") << "Retry-After" << "ddd MMM  d hh:mm:ss yyyy";
        QTest::newRow("Gemini's detail") << "" << R"([{"error": {"details": [{"retryDelay": "200s"}]}}])";
        QTest::newRow("in words") << "" << R"({"error": {"message": "Please try again in 199.5s."}})";
    }
    void theWaitThatAServerAsksForIsAnnouncedAndCanBeInterrupted()
    {
        QFETCH(QString, header);
        QFETCH(QString, value);
        if (value.startsWith("ddd"))
            value = QLocale::c().toString(QDateTime::currentDateTimeUtc().addSecs(200), value);
        Reply busy = refuse(429, "Slow down");
        (header.isEmpty() ? busy.raw.front() : busy.headers[header.toStdString()]) = value.toStdString();
        const User user({busy});
        const auto program = user.startRun({"--json"});
        QVERIFY(eventually([&] { return program->peek(1 << 20).contains("llm/retry"); }));
        ::kill(pid_t(program->processId()), SIGINT);
        const int64_t delay = eventsIn<api::LlmRetry>(program->finish()).at(0).delayMs;
        QVERIFY2(delay > 150'000 && delay <= 200'000, std::to_string(delay).c_str());
        QCOMPARE(user.model.requests.size(), 1);
    }

    void aWaitOfNothingInTheBodyLeavesTheUsualPause()
    {
        Reply busy = refuse(429, "Slow down");
        busy.raw.front() = R"([{"error": {"details": [{"retryDelay": "0s"}]}}])";
        const User user({busy});
        user.write(user.profilePatch, "- { id: llm-retry, config: { initialDelayMs: 40 } }\n");
        QVERIFY(eventsIn<api::LlmRetry>(user.startRun({"--json"})->finish()).at(0).delayMs >= 30);
    }

    void aWaitOfHoursEndsTheTurn()
    {
        Reply busy = refuse(429, "Slow down");
        busy.headers["Retry-After"] = "7200";
        const User user({busy});
        VERIFY_CONTAINS(user.run().err, "another model");
        QCOMPARE(user.model.requests.size(), 1);
    }

    void aServerThatSaysWhetherToRetryIsObeyed()
    {
        Reply lasting = refuse(500, "Broken");
        lasting.headers["x-should-retry"] = "false";
        Reply passing = refuse(400, "Not now");
        passing.headers["x-should-retry"] = "true";
        const User user({lasting, passing});
        QCOMPARE(user.run().code, 1);
        QCOMPARE(user.run().out, "DONE\n");
        QCOMPARE(user.model.requests.size(), 3);
    }

    void theServersReasonForAnEarlyEndIsShown()
    {
        const Json refused{{"stop_reason", "refusal"},
                           {"stop_details", {{"explanation", "Against the rules"}}}};
        User user({{.raw = {sseEvent({{"type", "message_delta"}, {"delta", refused}})}}});
        VERIFY_CONTAINS(user.ask("anthropic").err, "Against the rules");
        const Json late{{"incomplete_details", {{"reason", "reasoning_deadline_exceeded"}}}};
        user.model.add(std::vector<Reply>(
            3, {.raw = {sseEvent({{"type", "response.incomplete"}, {"response", late}})}}));
        VERIFY_CONTAINS(user.ask("openai").err, "reasoning_deadline_exceeded");
    }

    void silenceIsRetriedButASlowReplyIsNot()
    {
        const User user({{.hold = true}, {.text = {std::string(2000, 'a')}, .trickle = true}});
        user.setProviders({{"deepseek", {{"request", {{"idleSeconds", 1}}}}}});
        const Outcome outcome = user.run();
        VERIFY_CONTAINS(outcome.err, "sent nothing for 1 s");
        QCOMPARE(outcome.out.size(), 2001);
    }

    void stoppingASilentStreamClosesIt()
    {
        const User user({{.hold = true}});
        const auto program = user.startRun();
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        ::kill(pid_t(program->processId()), SIGINT);
        QVERIFY(program->finish().code > 0);
        QVERIFY(eventually([&] { return !user.model.isHolding(); }));
    }

    void aTurnThatOnlyLooksFinishedIsRetriedOnce_data()
    {
        QTest::addColumn<std::string>("provider");
        QTest::addColumn<std::string>("text");
        for (const char *provider : {"deepseek", "anthropic", "openai"})
            QTest::newRow(provider) << std::string(provider) << std::string(" \n");
        QTest::newRow("DSML")
            << std::string("deepseek")
            << std::string(
                   "Now.\n<｜DSML｜function_calls><｜DSML｜invoke name=\"bash\"></｜DSML｜invoke></｜DSML｜function_calls>");
        QTest::newRow("tool_call") << std::string("deepseek")
                                   << std::string("<tool_call>{\"name\": \"bash\"}</tool_call>\n");
    }
    void aTurnThatOnlyLooksFinishedIsRetriedOnce()
    {
        QFETCH(std::string, provider);
        QFETCH(std::string, text);
        const User user(std::vector<Reply>(3, {.text = {text}, .reasoning = "hm"}));
        const Outcome outcome = user.ask(provider);
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "nothing was");
        QCOMPARE(user.model.requests.size(), 2);
        QCOMPARE(user.ask(provider).out, "DONE\n");
    }

    void markupThatIsQuotedIsAnAnswer()
    {
        const std::string answer = "Qwen writes `<tool_call>`, unlike <b>others</b>";
        QCOMPARE(User({say(answer)}).run().out, answer + "\n");
    }

    void aReplyPastALimitIsRefused_data()
    {
        QTest::addColumn<std::string>("piece");
        QTest::addColumn<int>("count");
        const std::string mebibyte(1 << 20, 'x');
        QTest::newRow("one line") << mebibyte << 17;
        QTest::newRow("one event") << "data: {" + mebibyte + "\n" << 17;
        QTest::newRow("arguments") << callDelta(0, "a", "x", mebibyte) << 17;
        QTest::newRow("calls") << callDelta({}, {}, "x", "{}") << 2000;
    }
    void aReplyPastALimitIsRefused()
    {
        QFETCH(std::string, piece);
        QFETCH(int, count);
        const User user({{.hold = true, .raw = std::vector(size_t(count), piece)}});
        const auto program = user.startRun();
        capMemory(program->processId());
        VERIFY_CONTAINS(program->finish().err, "than the limit of");
        QCOMPARE(user.model.requests.size(), 1);
    }

    void usageAndCostCountTheCache_data()
    {
        QTest::addColumn<std::string>("provider");
        QTest::addColumn<std::string>("body");
        const auto typed = [](const char *type, Json data = Json::object()) {
            data["type"] = type;
            return sseEvent(data);
        };
        const Json cached{{"cached_tokens", 600}};
        QTest::newRow("chat") << std::string("deepseek")
                              << chatDelta({{"content", "a"}}, "stop")
                                     + sseEvent({{"usage",
                                                  {{"prompt_tokens", 1000},
                                                   {"prompt_cache_hit_tokens", 600},
                                                   {"completion_tokens", 50}}}});
        QTest::newRow("messages")
            << std::string("anthropic")
            << typed("message_start",
                     {{"message",
                       {{"usage",
                         {{"input_tokens", 400}, {"cache_read_input_tokens", 600}, {"output_tokens", 1}}}}}})
                   + typed("content_block_start", {{"content_block", {{"type", "text"}, {"text", "a"}}}})
                   + typed("message_delta", {{"usage", {{"output_tokens", 50}}}}) + typed("message_stop");
        QTest::newRow("responses") << std::string("openai")
                                   << typed("response.output_text.delta", {{"delta", "a"}})
                                          + typed("response.completed", {{"response",
                                                                          {{"usage",
                                                                            {{"input_tokens", 1000},
                                                                             {"input_tokens_details", cached},
                                                                             {"output_tokens", 50}}}}}});
    }
    void usageAndCostCountTheCache()
    {
        QFETCH(std::string, provider);
        QFETCH(std::string, body);
        const User user({{.raw = {body}}});
        const Json prices = parseJson(
            R"([{"input": 1, "output": 1}, {"aboveTokens": 999, "input": 10, "output": 100, "cacheRead": 1}, {"aboveTokens": 1000, "input": 99}])");
        user.setProviders({{provider, {{"models", {{"priced", {{"prices", prices}}}}}}}});
        const auto usageOf = [&](const std::string &model) {
            return toJson(eventsIn<api::AssistantMessage>(user.ask(model, {"--json"})).at(0).usage);
        };
        QCOMPARE(dumpJson(usageOf(provider + "/priced")),
                 dumpJson(toJson(api::TokenUsage{400, 50, 600, 0, 0, 0.0096})));
        QVERIFY(!usageOf(provider).contains("cost"));
    }

    void usageIsFoundWhereEachServerPutsIt_data()
    {
        QTest::addColumn<std::string>("provider");
        QTest::addColumn<std::string>("body");
        QTest::addColumn<std::string>("usage");
        const auto chat = [](const char *name, const char *chunk, const api::TokenUsage &usage) {
            QTest::newRow(name) << std::string("deepseek")
                                << chatDelta({{"content", "a"}}, "stop") + sseEvent(parseJson(chunk))
                                << dumpJson(toJson(usage));
        };
        chat("Kimi", R"({"usage": {"prompt_tokens": 10, "cached_tokens": 6}})", {4, 0, 6});
        chat("Mistral", R"({"usage": {"prompt_tokens": 10, "num_cached_tokens": 6}})", {4, 0, 6});
        chat("Groq", R"({"x_groq": {"usage": {"prompt_tokens": 10}}})", {10});
        chat("only in the total",
             R"({"usage": {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 19}})",
             {10, 9, 0, 0, 7});
        chat("OpenRouter",
             R"({"usage": {"cost": 0.25, "is_byok": false, "cost_details": {"upstream_inference_cost": 1}}})",
             {.cost = 0.25});
        chat("OpenRouter with an own key",
             R"({"usage": {"cost": 0.25, "is_byok": true, "cost_details": {"upstream_inference_cost": 1}}})",
             {.cost = 1.25});
        const Json figures{{"output_tokens", 9}, {"output_tokens_details", {{"thinking_tokens", 7}}}};
        QTest::newRow("Anthropic") << std::string("anthropic")
                                   << sseEvent({{"type", "content_block_delta"}, {"delta", {{"text", "a"}}}})
                                          + sseEvent({{"type", "message_delta"}, {"usage", figures}})
                                          + sseEvent({{"type", "message_stop"}})
                                   << dumpJson(toJson(api::TokenUsage{0, 9, 0, 0, 7}));
    }
    void usageIsFoundWhereEachServerPutsIt()
    {
        QFETCH(std::string, provider);
        QFETCH(std::string, body);
        const User user({{.raw = {body}}});
        QTEST(dumpJson(toJson(eventsIn<api::AssistantMessage>(user.ask(provider, {"--json"})).at(0).usage)),
              "usage");
    }

    void stepsShareOneConnection_data() { addWireRows(); }
    void stepsShareOneConnection()
    {
        QFETCH(std::string, provider);
        const User user(std::vector(3, callTool("x", Json::object())));
        QCOMPARE(user.ask(provider).out, "DONE\n");
        QCOMPARE(user.model.connections, 1);
    }
};

QTEST_GUILESS_MAIN(StreamsTest)
#include "streams_test.moc"
