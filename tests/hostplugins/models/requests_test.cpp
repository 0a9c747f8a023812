#include "host/agents.h"
#include "host/llm.h"
#include "support/dialects.h"
#include "user.h"

using namespace graft;
using namespace graft::test;

namespace {

const Call anyCall{"x"};

api::Message withImage(const std::string &data)
{
    api::Message message = api::userMessage("Look.");
    message.content.emplace_back(api::ImageBlock{"image/png", data});
    return message;
}

api::TurnEndKind sendAll(const User &user, const api::ModelSelection &model,
                         const std::vector<api::Message> &messages)
{
    const Tree tree(Side::Host);
    const AgentPtr agent = wait(tree.service<Agents>().open(api::newId(), user.work, {}));
    agent->session().append(model);
    api::TurnEndReason end;
    for (const api::Message &message : messages) {
        agent->send(message);
        end = wait(agent->whenIdle({}));
    }
    return end.kind;
}

void stream(LlmRequest start, const std::vector<api::Message> &messages = {})
{
    const Tree tree(Side::Host);
    const auto request = std::make_shared<LlmRequest>(std::move(start));
    for (const api::Message &message : messages)
        request->messages.push_back(
            std::make_shared<HistoryItem>(int64_t(request->messages.size()), message));
    wait(tree.service<Llm>().stream(request, {}, {}));
}

api::Message assistant(std::vector<api::ContentBlock> content)
{
    return {.role = api::Role::Assistant, .content = std::move(content)};
}

api::Message result(const std::string &id, std::vector<api::ResultBlock> content)
{
    return {.content = {api::ToolResultBlock{id, std::move(content)}}};
}

} // namespace

class RequestsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void eachProviderGetsItsKeyAtItsPath()
    {
        const User user;
        user.ask("deepseek");
        QCOMPARE(user.last().path, "/chat/completions");
        QCOMPARE(user.last().headers.at("authorization"), "Bearer " + secretKey);
        user.ask("anthropic");
        QCOMPARE(user.last().path, "/v1/messages");
        QCOMPARE(user.last().headers.at("x-api-key"), secretKey);
        QVERIFY(user.last().headers.contains("anthropic-version"));
        user.ask("openai");
        QCOMPARE(user.last().path, "/v1/responses");
        QCOMPARE(user.last().body.at("store"), false);
    }

    void reasoningGoesBackToItsModelAlsoAfterAResume_data() { addWireRows(); }
    void reasoningGoesBackToItsModelAlsoAfterAResume()
    {
        QFETCH(std::string, provider);
        const User user({{.calls = {anyCall}, .reasoning = " weighing it up "}});
        const std::string proof = provider == "deepseek" ? R"("reasoning_content":" weighing it up ")"
                                                         : signatureOf(" weighing it up ");
        user.ask(provider);
        VERIFY_CONTAINS(user.last().text(), proof);
        QCOMPARE(user.ask(provider, {"--continue"}).code, 0);
        VERIFY_CONTAINS(user.last().text(), proof);
    }

    void deepSeekGetsAnEmptyReasoningWhereThereWasNone()
    {
        const User user({{.calls = {anyCall}}});
        user.ask("anthropic");
        user.ask("deepseek", {"--continue"});
        QCOMPARE(qs(user.last().text()).count(R"("reasoning_content":"")"), 2);
    }

    void whatCompatibleServersAttachGoesBackUnderItsOwnName()
    {
        const auto detail = [](Json fields) {
            fields.update({{"type", "reasoning.text"}, {"index", 0}});
            return chatDelta({{"reasoning_details", Json::array({fields})}});
        };
        const Json call{{"id", "a"},
                        {"function", {{"name", "x"}}},
                        {"extra_content", {{"google", {{"thought_signature", "G"}}}}}};
        const std::string calls = chatDelta({{"tool_calls", Json::array({call})}}, "stop");
        const User user(
            {{.raw = {chatDelta({{"reasoning", "plain"}}), calls}},
             {.raw = {detail({{"text", "one "}}), detail({{"text", "two"}, {"signature", "S"}}), calls}}});
        user.run();
        VERIFY_CONTAINS(user.last().text(), R"("reasoning":"plain")");
        VERIFY_CONTAINS(
            user.last().text(),
            R"("reasoning_details":[{"index":0,"signature":"S","text":"one two","type":"reasoning.text"}])");
        VERIFY_CONTAINS(user.last().text(), R"("extra_content":{"google":{"thought_signature":"G"}})");
        user.ask("deepseek/other", {"--continue"});
        QVERIFY(!user.last().text().contains("signature"));
    }

    void mistralGetsItsThinkingBackAsAPartAndTheSessionAsItsCacheKey()
    {
        const auto parts = [](const char *thought) {
            return parseJson(fill(
                R"([{"type": "thinking", "thinking": [{"type": "text", "text": "%1"}], "signature": "%2"}])",
                std::string(thought), signatureOf("one two")));
        };
        const User user(
            {{.raw = {chatDelta({{"content", parts("one ")}}), chatDelta({{"content", parts("two")}}),
                      chatDelta({{"content", "Yes"}}, "stop")}}});
        User::setVariable("MISTRAL_BASE_URL", user.model.url());
        User::setVariable("MISTRAL_API_KEY", secretKey);
        QCOMPARE(user.ask("mistral/mistral-medium-latest", {"--effort", "high"}).out, "Yes\n");
        user.ask("mistral/mistral-medium-latest", {"--continue"});
        Json joined = parts("one two");
        joined.push_back({{"type", "text"}, {"text", "Yes"}});
        VERIFY_CONTAINS(user.last().text(), fill(R"({"content":%1,"role":"assistant"})", dumpJson(joined)));
        const Json key = user.last().body.at("prompt_cache_key");
        QCOMPARE(user.model.requests.front().body.at("prompt_cache_key"), key);
        user.ask("mistral");
        QVERIFY(user.last().body.at("prompt_cache_key") != key);
    }

    void aMessagesPhaseGoesBackToItsModel()
    {
        const auto message = [](const char *text, const char *phase) {
            return sseEvent({{"type", "response.output_text.delta"}, {"delta", text}})
                   + sseEvent({{"type", "response.output_item.done"},
                               {"item", {{"type", "message"}, {"phase", phase}}}});
        };
        const User user({{.raw = {message("Looking", "commentary"), message("Found", "final_answer"),
                                  sseEvent({{"type", "response.completed"}})}}});
        user.ask("openai");
        user.ask("openai", {"--continue"});
        VERIFY_CONTAINS(user.last().text(),
                        R"({"content":"Looking","phase":"commentary","role":"assistant","type":"message"},)"
                        R"({"content":"Found","phase":"final_answer","role":"assistant","type":"message"})");
        user.ask("openai/other", {"--continue"});
        QVERIFY(!user.last().text().contains(R"("phase")"));
    }

    void rolesAlternateForModelsWhoseTemplateDemandsIt()
    {
        const User user;
        const auto rolesFor = [&](const char *model) {
            stream({{"deepseek", model}},
                   {api::userMessage("One"), withImage("QUJD"),
                    assistant({api::ToolCallBlock{"a", "x", "{}"}}),
                    result("a", {api::ImageBlock{"image/png", "REVG"}}), api::userMessage("Two")});
            std::string roles;
            for (const Json &message : user.last().history())
                roles += message.value("role", "").front();
            return roles;
        };
        QCOMPARE(rolesFor("qwen3"), "uuatuu");
        QCOMPARE(rolesFor("gemma-3"), "uatau");
        QCOMPARE(rolesFor("Devstral-Small.gguf"), "uatau");
        for (const char *kept : {"One", "Look.", "QUJD", "REVG", "Two"})
            VERIFY_CONTAINS(user.last().text(), kept);
    }

    void anOutputLimitGoesUnderTheNameThatTheModelTakes()
    {
        const User user;
        const auto bodyFor = [&](const char *model) {
            stream({.model = {"deepseek", model}, .maxTokens = 99});
            return user.last().text();
        };
        for (const char *model : {"gpt-5.5", "o3"})
            VERIFY_CONTAINS(bodyFor(model), R"("max_completion_tokens":99)");
        for (const char *model : {"gpt-oss-20b", "olmo"})
            VERIFY_CONTAINS(bodyFor(model), R"("max_tokens":99)");
    }

    void aToolsSchemaIsAPlainObjectAtTheTop()
    {
        const User user;
        const api::RequestPrefix prefix{
            "",
            {{"bare", "", R"({"type":"object"})"},
             {"either", "",
              R"({"type":"object","properties":{"a":{}},"oneOf":[{"properties":{"b":{"const":1}}},{"properties":{"b":{"const":2}}}]})"},
             {"both", "",
              dumpJson({{"$defs", {{"A", parseJson(R"({"properties":{"a":{}},"required":["a"]})")}}},
                        {"allOf", {{{"$ref", "#/$defs/A"}}}}})}}};
        stream({{"anthropic", "scripted"}, std::make_shared<api::RequestPrefix>(prefix)});
        const Json &tools = user.last().body.at("tools");
        QCOMPARE(dumpJson(tools.at(0).at("input_schema")), R"({"properties":{},"type":"object"})");
        QCOMPARE(dumpJson(tools.at(1).at("input_schema")),
                 R"({"properties":{"a":{},"b":{"anyOf":[{"const":1},{"const":2}]}},"type":"object"})");
        VERIFY_CONTAINS(dumpJson(tools.at(2).at("input_schema")),
                        R"("properties":{"a":{"anyOf":[{}]}},"required":["a"],"type":"object"})");
    }

    void geminiGetsAPlaceholderSignatureOnAnotherModelsCalls()
    {
        const User user({{.calls = {anyCall, anyCall}}});
        User::setVariable("GEMINI_BASE_URL", user.model.url());
        User::setVariable("GEMINI_API_KEY", secretKey);
        user.ask("deepseek");
        QVERIFY(!user.last().text().contains("extra_content"));
        QCOMPARE(user.ask("gemini", {"--continue"}).code, 0);
        QCOMPARE(
            qs(user.last().text())
                .count(
                    R"("extra_content":{"google":{"thought_signature":"skip_thought_signature_validator"}})"),
            1);
    }

    void claudeThroughOpenRouterGetsCacheMarks()
    {
        const User user({{.calls = {anyCall}}, {.calls = {anyCall}}});
        User::setVariable("OPENROUTER_BASE_URL", user.model.url());
        User::setVariable("OPENROUTER_API_KEY", secretKey);
        QCOMPARE(user.ask("openrouter/anthropic/claude").code, 0);
        const Json history = user.last().history();
        QCOMPARE(qs(user.last().text()).count("cache_control"), 2);
        for (const size_t back : {1, 3})
            QCOMPARE(history.at(history.size() - back).at("content").at(0).at("cache_control").at("type"),
                     "ephemeral");
        user.ask("openrouter/other");
        QVERIFY(!user.last().text().contains("cache_control"));
    }

    void aReplyThatTheServerLeftUnfinishedDoesNotCompleteTheTurn()
    {
        for (const char *reason : {"pause_turn", "schema_enforcement_failed"}) {
            const Reply half{
                .raw = {sseEvent({{"type", "content_block_delta"}, {"delta", {{"text", "Half"}}}}),
                        sseEvent({{"type", "message_delta"}, {"delta", {{"stop_reason", reason}}}}),
                        sseEvent({{"type", "message_stop"}})}};
            const User user(std::vector(3, half));
            const Outcome outcome = user.ask("anthropic");
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, reason);
        }
    }

    void aSessionMovesBetweenAllModelsWithoutTheirReasoning()
    {
        User user;
        std::vector<std::string> flags;
        size_t calls = 0;
        for (const std::string model :
             {"deepseek/a", "anthropic/a", "anthropic/b", "openai/a", "openai/b", "deepseek/b"}) {
            const Call odd{.name = "x", .id = model.starts_with("anthropic") ? "call_0" : "functions.x:0"};
            user.model.add(std::vector<Reply>(2, {.calls = {odd}, .reasoning = "private thought"}));
            const size_t first = user.model.requests.size();
            QCOMPARE(user.ask(model, std::exchange(flags, {"--continue"})).out, "DONE\n");
            QVERIFY(!user.model.requests.at(first).text().contains("private thought"));
            QVERIFY(!user.model.requests.at(first).text().contains(signatureOf("private thought")));
            QCOMPARE(user.results().size(), calls += 2);
        }
    }

    void aRepeatedCallIdLeavesEarlierMessagesAsTheyWere()
    {
        const User user(std::vector<Reply>(3, {.calls = {{.name = "x", .id = "call_0"}}}));
        user.run();
        user.run({"--continue"});
        for (const Request &request : user.model.requests)
            QVERIFY(std::equal(request.history().begin(), request.history().end(),
                               user.last().history().begin()));
        QCOMPARE(user.results().size(), 3);
    }

    void refusedReasoningIsLeftOutFromThenOn()
    {
        const User user({{.calls = {anyCall}, .reasoning = "old"},
                         refuse(400, "messages.1.content.0: Invalid `signature` in `thinking` block"),
                         {.calls = {anyCall}, .reasoning = "new"}});
        QCOMPARE(user.ask("anthropic").out, "DONE\n");
        user.ask("anthropic", {"--continue"});
        QVERIFY(!user.last().text().contains(signatureOf("old")));
        VERIFY_CONTAINS(user.last().text(), signatureOf("new"));
    }

    void anyHistoryMakesAValidRequest_data() { addWireRows(); }
    void anyHistoryMakesAValidRequest()
    {
        QFETCH(std::string, provider);
        const User user;
        const auto call = [](const char *id) { return api::ToolCallBlock{id, "x", "{}"}; };
        stream({{provider, "scripted"}},
               {result("orphan", {api::TextBlock{"lost"}}), assistant({}),
                assistant({api::ReasoningBlock{"only this"}}),
                assistant({api::TextBlock{" "}, call("a"), call("b"), call("c"), Json{{"type", "future"}}}),
                api::userMessage("Half \xF0\x9F"), result("c", {}),
                result("a", {api::ImageBlock{"image/png", "QUJD"}, api::TextBlock{"first"}}),
                result("a", {api::TextBlock{"again"}}), api::userMessage(""), assistant({call(""), call("")}),
                assistant({api::TextBlock{"Last"}})});
        const std::string unknown = "The call was interrupted, and its outcome is unknown.";
        QCOMPARE(join(user.results(), "|"), join({"first", unknown, "(no output)", unknown, unknown}, "|"));
        VERIFY_CONTAINS(user.last().text(), "QUJD");
        VERIFY_CONTAINS(user.last().text(), "Half \uFFFD");
        QCOMPARE(user.last().history().front().at("role"), "user");
        QCOMPARE(user.last().history().back().at("role"), "user");
    }

    void aModelThatTakesNoImagesGetsAPlaceholder()
    {
        const User user;
        QCOMPARE(sendAll(user, {"deepseek", "deepseek-v4-pro"}, {withImage("QUJD")}),
                 api::TurnEndKind::Completed);
        QVERIFY(!user.last().text().contains("QUJD"));
        VERIFY_CONTAINS(user.last().text(), "An image was here");
        user.ask("deepseek/deepseek-flash", {"--continue"});
        VERIFY_CONTAINS(user.last().text(), "data:image/png;base64,QUJD");
    }

    void aRejectedImageIsReplacedForGoodAndOthersStay_data() { addWireRows(); }
    void aRejectedImageIsReplacedForGoodAndOthersStay()
    {
        QFETCH(std::string, provider);
        const User user({say("Fine"), refuse(400, "Could not process image")});
        QCOMPARE(sendAll(user, {provider, "scripted"}, {withImage("R09PRA"), withImage("QkFE")}),
                 api::TurnEndKind::Completed);
        VERIFY_CONTAINS(user.model.requests.at(1).text(), "QkFE");
        QCOMPARE(user.ask(provider, {"--continue"}).out, "DONE\n");
        QCOMPARE(user.model.requests.size(), 4);
        QVERIFY(!user.last().text().contains("QkFE"));
        VERIFY_CONTAINS(user.last().text(), "R09PRA");
    }

    void theCacheIsMarkedAtTheSystemPromptAndTheLastTwoRequestsEnds()
    {
        const User user(std::vector<Reply>(3, {.calls = {anyCall}}));
        user.ask("anthropic");
        std::string marks;
        for (const Json &message : user.last().history())
            marks += message.at("content").back().contains("cache_control") ? '*' : '-';
        QCOMPARE(marks, "----*-*");
        QVERIFY(user.last().body.at("system").back().contains("cache_control"));
    }

    void effortIsAskedForInEachProvidersWay_data()
    {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("effort");
        QTest::addColumn<QString>("pointer");
        QTest::addColumn<QString>("value");
        const auto row = [](const char *model, const char *effort, const char *pointer, const char *value) {
            QTest::addRow("%s %s %s", model, effort, pointer) << model << effort << pointer << value;
        };
        row("deepseek/deepseek-flash", "max", "/reasoning_effort", "\"max\"");
        row("deepseek/deepseek-flash", "off", "/thinking/type", "\"disabled\"");
        row("anthropic/claude-sonnet-5-6", "high", "/output_config/effort", "\"high\"");
        row("anthropic/claude-sonnet-5-6", "high", "/thinking/block_binding/prefix_mismatch_behavior",
            "\"drop_block\"");
        row("anthropic/claude-haiku-4-5", "low", "/thinking/budget_tokens", "2048");
        row("openai/gpt-6.2-sol", "low", "/reasoning", R"({"effort":"low","summary":"auto"})");
        row("openai/gpt-6.2-sol", "low", "/include/0", "\"reasoning.encrypted_content\"");
    }
    void effortIsAskedForInEachProvidersWay()
    {
        QFETCH(QString, model);
        QFETCH(QString, effort);
        QFETCH(QString, pointer);
        const User user;
        QCOMPARE(user.ask(model.toStdString(), {"--effort", effort.toStdString()}).code, 0);
        QTEST(qs(dumpJson(user.last().body.value(Json::json_pointer(pointer.toStdString()), Json()))),
              "value");
    }

    void anEffortThatAModelLacksIsRefused()
    {
        const User user;
        VERIFY_CONTAINS(user.ask("deepseek/deepseek-flash", {"--effort", "hihg"}).err,
                        "It has off, low, high, max.");
        VERIFY_CONTAINS(user.ask("openai/gpt-4.1", {"--effort", "low"}).err, "not known to have efforts");
        QVERIFY(user.model.requests.empty());
    }

    void unloadingARowEndsItsRequestAndReloadingItServesAgain_data()
    {
        QTest::addColumn<QString>("row");
        for (const char *row : {"http", "settings", "credentials", "llm-providers", "llm", "llm-chat"})
            QTest::newRow(row) << row;
    }
    void unloadingARowEndsItsRequestAndReloadingItServesAgain()
    {
        QFETCH(QString, row);
        const User user({{.text = {"Half"}, .hold = true}});
        const Tree tree(Side::Host);
        const Warnings aboutWaitingRows;
        const auto request = std::make_shared<LlmRequest>(api::ModelSelection{"deepseek", "scripted"});
        Task<LlmReply> held = tree.service<Llm>().stream(request, {}, {});
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        user.write(user.profilePatch, fill("- { id: %1, disabled: true }\n", row));
        tree.reload();
        QCOMPARE(errorOf([&] { wait(std::move(held)); }), Cancelled().what());
        QVERIFY(eventually([&] { return !user.model.isHolding(); }));
        user.write(user.profilePatch, "");
        tree.reload();
        QCOMPARE(api::textOf(wait(tree.service<Llm>().stream(request, {}, {})).message.content), "DONE");
    }

    void aCustomProviderHasItsOwnWireHeadersAndBody()
    {
        const User user;
        User::setVariable("GATE_API_KEY", "gate-key\n");
        const Json request{{"headers", {{"x-team", "blue"}}}, {"body", {{"top_k", 3}, {"store", nullptr}}}};
        user.setProviders({{"gate",
                            {{"baseUrl", user.model.url() + "/api/"},
                             {"wire", "responses"},
                             {"keyVariable", "GATE_API_KEY"},
                             {"request", request}}}});
        QCOMPARE(user.ask("gate/org/model").out, "DONE\n");
        QCOMPARE(user.last().path, "/api/responses");
        QCOMPARE(user.last().headers.at("x-team"), "blue");
        QCOMPARE(user.last().headers.at("authorization"), "Bearer gate-key");
        QCOMPARE(user.last().body.at("model"), "org/model");
        QCOMPARE(user.last().body.at("top_k"), 3);
        QVERIFY(!user.last().body.contains("store"));
    }

    void aKeyThatAServerEchoesReachesNoOutputOrFile()
    {
        const User user(
            {refuse(500, "Bad header Bearer " + secretKey), refuse(401, "\x1b[2JWrong key: " + secretKey)});
        const Outcome outcome = user.run({"--json"});
        VERIFY_CONTAINS(outcome.err, "Wrong key: *** (HTTP 401). Check the key in DEEPSEEK_API_KEY.");
        QVERIFY(!(outcome.out + outcome.err).contains(secretKey));
        for (const auto &entry : std::filesystem::recursive_directory_iterator(user.graftHome))
            QVERIFY(!entry.is_regular_file() || !user.read(entry.path()).contains(secretKey));
    }

    void noProvidersKeyReachesACommand()
    {
        const User user({bash("env")});
        User::setVariable("GATE_TOKEN", secretKey);
        user.setProviders({{"gate", {{"baseUrl", user.model.url()}, {"keyVariable", "GATE_TOKEN"}}},
                           {"loose", {{"baseUrl", user.model.url()}, {"keyVariable", "GATE"}}}});
        user.ask("gate", {"--permission", "danger-full-access"});
        VERIFY_CONTAINS(user.results().at(0), "PATH=");
        QVERIFY(!user.last().text().contains(secretKey));
        VERIFY_CONTAINS(user.ask("loose").err, "must end in _KEY or _TOKEN");
    }

    void aKeyFollowsNoRedirect()
    {
        const ModelServer elsewhere;
        Reply moved = refuse(307, "");
        moved.headers["Location"] = elsewhere.url() + "/chat/completions";
        VERIFY_CONTAINS(User({moved}).run().err, "redirects to " + elsewhere.url());
        QCOMPARE(elsewhere.connections, 0);
    }

    void aProxyIsUsedExceptForLoopback()
    {
        const User user;
        const ModelServer proxy({say("Through the proxy")});
        User::setVariable("http_proxy", proxy.url());
        QCOMPARE(user.run().out, "DONE\n");
        User::setVariable("DEEPSEEK_BASE_URL", "http://models.invalid");
        QCOMPARE(user.run().out, "Through the proxy\n");
        QCOMPARE(proxy.requests.at(0).path, "http://models.invalid/chat/completions");
    }
};

QTEST_GUILESS_MAIN(RequestsTest)
#include "requests_test.moc"
