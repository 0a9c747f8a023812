#include "client/conversation.h"
#include "client/sessionlist.h"
#include "client/slots.h"
#include "client/wording.h"
#include "support/wait.h"

using namespace graft;
using namespace graft::api;
using namespace graft::test;

namespace {

struct Log
{
    template<class... Events>
    void add(const Events &...events)
    {
        (conversation.read(
             {{{conversation.lastSeq() + 1, 5000, std::string(Events::type), toJson(events)}}, true}),
         ...);
    }

    /// A word an entry, with "~" after a draft.
    std::string summary() const
    {
        std::vector<std::string> words;
        for (const ConversationEntry &entry : conversation.entries()) {
            if (const auto *user = std::get_if<UserWords>(&entry))
                words.push_back("user:" + textOf(user->message.content));
            else if (const auto *plugin = std::get_if<PluginWords>(&entry))
                words.push_back("plugin:" + plugin->text);
            else if (const auto *model = std::get_if<ModelWords>(&entry))
                words.push_back((model->isReasoning ? "thought:" : "said:") + model->text
                                + (model->isDraft ? "~" : ""));
            else if (const auto *use = std::get_if<ToolUse>(&entry))
                words.push_back(use->name + ":" + (use->isOver() ? use->result : use->output));
            else
                words.emplace_back("end");
        }
        return join(words, " ");
    }

    Conversation conversation;
};

AssistantMessage replyOf(std::vector<ContentBlock> content, std::optional<TokenUsage> usage = {})
{
    return {.message = {.role = Role::Assistant, .content = std::move(content)}, .usage = usage};
}

api::ToolResult resultOf(std::string callId, std::string text)
{
    return {.message = {.content = {ToolResultBlock{std::move(callId), {TextBlock{std::move(text)}}}}}};
}

} // namespace

class ViewModelsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aReplyReplacesItsDraftsHoweverTheyAlternated()
    {
        Log log;
        log.add(AssistantChunk{.text = "a"}, AssistantChunk{.reasoning = "x"}, AssistantChunk{.text = "b"},
                AssistantChunk{.text = "c"});
        QCOMPARE(log.summary(), "said:a thought:x said:bc~");
        log.add(replyOf({ReasoningBlock{"x"}, TextBlock{"abc"}}));
        QCOMPARE(log.summary(), "thought:x said:abc");
    }

    void aRetryDiscardsDraftsAndEndsWithTheNextChunk()
    {
        Log log;
        log.add(UserMessage{.content = {TextBlock{"go"}}}, AssistantChunk{.text = "lost"},
                LlmRetry{.delayMs = 2000});
        QCOMPARE(log.summary(), "user:go");
        QCOMPARE(log.conversation.status().retry->dueAt, 7000);
        log.add(AssistantChunk{.text = "new"});
        QCOMPARE(log.summary(), "user:go said:new~");
        QVERIFY(!log.conversation.status().retry);
    }

    void theEndOfATurnSettlesDraftsAndClosesApprovals()
    {
        Log log;
        log.add(TurnStart{}, ApprovalAsked{.id = "a"}, AssistantChunk{.text = "cut"});
        QVERIFY(log.conversation.isRunning());
        log.add(TurnEnd{.reason = {TurnEndKind::Interrupted}}, replyOf({TextBlock{"next"}}));
        QCOMPARE(log.summary(), "said:cut end said:next");
        QVERIFY(!log.conversation.isRunning());
        QVERIFY(log.conversation.status().approvals.empty());
    }

    void callsThatShareAnIdGetTheirResultsInOrder()
    {
        Log log;
        log.add(replyOf({ToolCallBlock{"0", "read"}, ToolCallBlock{"0", "bash"}}), resultOf("0", "first"),
                ToolOutput{"0", "live"});
        QCOMPARE(log.summary(), "read:first bash:live");
        log.add(resultOf("0", "second"), resultOf("0", "stray"));
        QCOMPARE(log.summary(), "read:first bash:second");
    }

    void aPluginsMessageIsToldApartAndMisshapenEventsAreSkipped()
    {
        Log log;
        log.add(UserMessage{.content = {TextBlock{"rules"}}, .source = {.kind = "plugin"}});
        log.conversation.read({{{7, 0, "assistant/message", 3}, {9, 0, "from/later", "kept"}}});
        QCOMPARE(log.summary(), "plugin:rules");
        QCOMPARE(log.conversation.lastSeq(), 9);
        QCOMPARE(log.conversation.latest("from/later"), "kept");
        QCOMPARE((ToolUse{.arguments = "{\"command\": 3"}.argument("command")), "");
    }

    void contextIsTheLastRequestAndCostIsTheSum()
    {
        Log log;
        log.add(replyOf({}, TokenUsage{.inputTokens = 100, .outputTokens = 10, .cost = 0.25}),
                replyOf({}, TokenUsage{
                                .inputTokens = 20, .outputTokens = 5, .cacheReadTokens = 110, .cost = 0.5}));
        QCOMPARE(log.conversation.status().contextTokens, 135);
        QCOMPARE(*log.conversation.status().totalUsage.cost, 0.75);
    }

    void sessionsAreGroupedByWorkspaceWithTheLatestFirst()
    {
        SessionList list;
        list.read({true,
                   {{.id = "a", .cwd = "/x", .updatedAt = 1},
                    {.id = "b", .cwd = "/y", .updatedAt = 2},
                    {.id = "gone", .cwd = "/z"}}});
        list.read({false,
                   {{.id = "c", .cwd = "/x", .updatedAt = 3}, {.id = "old", .cwd = "/w", .archived = true}},
                   {"gone"}});
        std::string order;
        for (const auto &[folder, sessions] : list.byWorkspace()) {
            order += folder;
            for (const SessionInfo *session : sessions)
                order += session->id;
        }
        QCOMPARE(order, "/xca/yb");
    }

    void slotsAreOrderedWhateverTheOrderOfLoadingAndASingleTakesOne()
    {
        using Words = Slot<"words", SlotKind::List, std::string>;
        using Word = Slot<"word", SlotKind::Single, std::string>;
        const Kernel kernel;
        auto &slots = kernel.root().make<Slots>();
        slots.fill<Words>(kernel.root(), "last", "c", 5);
        const Effect middle = slots.fill<Words>(kernel.root(), "b", "b");
        std::string drawn;
        slots.declare<Words>(&slots, [&] {
            drawn.clear();
            for (const Contribution &one : slots.list<Words>())
                drawn += valueOf<Words>(one);
        });
        slots.fill<Words>(kernel.root(), "a", "a");
        const std::string full = drawn;
        middle.dispose();
        const std::string lessened = drawn;
        slots.fill<Word>(kernel.root(), "one");
        const std::string refusal = errorOf([&] { slots.fill<Word>(kernel.root(), "two"); });
        wait(kernel.shutDown());
        QCOMPARE(full, "abc");
        QCOMPARE(lessened, "ac");
        QVERIFY2(refusal.contains("already registered by root"), refusal.c_str());
    }

    void agesAndDurationsAreShort()
    {
        QLocale::setDefault(QLocale::c());
        const QDateTime now(QDate(2025, 12, 31), QTime(12, 0));
        QStringList ages;
        for (const int minutes : {-5, 4, 150, 2 * 1440, 13 * 1440, 400 * 1440})
            ages << ageText(now.addSecs(-60 * minutes), now);
        QCOMPARE(ages.join('|'), "now|4 min|2 h|Mon|18 Dec|Nov 2024");
        QCOMPARE(durationText(800) + '|' + durationText(4000) + '|' + durationText(185'000),
                 "0.8 s|4 s|3:05");
    }
};

QTEST_GUILESS_MAIN(ViewModelsTest)
#include "viewmodels_test.moc"
