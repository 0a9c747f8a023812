#include "api/approvals.h"
#include "api/context.h"
#include "api/permissions.h"
#include "api/rewind.h"
#include "api/todos.h"
#include "host/agents.h"
#include "host/sandboxpolicy.h"
#include "host/sessionstore.h"
#include "host/tokenmeter.h"
#include "support/scratch.h"

#include <sqlite3.h>

using namespace graft;
using namespace graft::test;

namespace {

// The host in this process, with one session whose agent it holds only for a turn.
struct Host
{
    explicit Host(Scratch &scratch)
        : user(scratch)
    {
        session()->append(api::ModelSelection{"deepseek", "scripted"});
    }

    Sessions &sessions() const { return tree.service<Sessions>(); }
    SessionStore &store() const { return tree.service<SessionStore>(); }
    SessionPtr session() const { return wait(sessions().open(id, user.work.string(), {})); }
    AgentPtr agent() const { return wait(tree.service<Agents>().open(id, user.work.string(), {})); }
    bool isOpen() const { return store().isLocked(id); }

    api::SeqRange turn(const std::string &text, std::vector<Reply> replies = {}) const
    {
        user.model.add(replies.empty() ? std::vector{say("About " + text)} : std::move(replies));
        const AgentPtr held = agent();
        held->send(api::userMessage(text));
        wait(held->whenIdle({}));
        return {held->session().latestEvent(api::TurnStart::type)->seq,
                held->session().latestEvent(api::TurnEnd::type)->seq};
    }

    template<class... Events>
    void log(const Events &...events) const
    {
        const SessionPtr held = session();
        (held->append(events), ...);
        wait(held->flush(Durability::Crash, {}));
    }

    void summarize(size_t messages, const std::string &text) const
    {
        api::CompactionSummary summary{api::newId(), {api::TextBlock{text}}};
        for (const SessionPtr held = session();
             const auto &item : held->history() | std::views::take(messages))
            summary.shadowedSeqs.push_back(item->seq);
        log(summary);
    }

    std::string history() const
    {
        std::vector<std::string> texts;
        for (const SessionPtr held = session(); const auto &item : held->history())
            texts.push_back(api::textOf(item->message.content));
        return join(texts, "|");
    }

    Scratch &user;
    Tree tree{Side::Host};
    std::string id = api::newId();
};

std::string typesOf(const std::vector<api::SessionEvent> &events)
{
    std::vector<std::string> types;
    std::ranges::transform(events, std::back_inserter(types), &api::SessionEvent::type);
    return join(types, " ");
}

void releaseSoon(const Scratch &user)
{
    user.write(user.profilePatch, "- id: agent\n  config: {releaseAfterMs: 20}\n");
}

} // namespace

class LogTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aRewindHidesTurnsFromTheModelUntilItIsUndone()
    {
        Scratch user;
        const Host host(user);
        host.turn("apples");
        const api::SeqRange pears = host.turn("pears");
        const AgentPtr agent = host.agent();
        agent->session().append(api::SessionRewound{{pears}});
        agent->send(api::userMessage("plums"));
        wait(agent->whenIdle({}));
        QVERIFY(!user.model.requests.back().text().contains("pears"));
        QCOMPARE(host.history(), "apples|About apples|plums|DONE");
        QCOMPARE(agent->session().latest<api::TurnStart>()->turn, 2);
        host.log(api::SessionRewound{});
        QCOMPARE(host.history(), "apples|About apples|pears|About pears|plums|DONE");
    }

    void aRewindOverACompactionBringsBackWhatItReplaced()
    {
        Scratch user;
        const Host host(user);
        host.turn("apples");
        host.turn("pears");
        host.summarize(2, "first summary");
        const api::SeqRange plums = host.turn("plums");
        host.summarize(4, "second summary");
        const api::SeqRange figs = host.turn("figs");
        const std::string whole = "second summary|About plums|figs|About figs";
        QCOMPARE(host.history(), whole);
        host.log(api::SessionRewound{{{plums.first, figs.last}}});
        QCOMPARE(host.history(), "first summary|pears|About pears");
        host.log(api::SessionRewound{});
        QCOMPARE(host.history(), whole);
    }

    void aRewindTakesBackToDosAndContextButNoSettingOrRule()
    {
        Scratch user;
        const Host host(user);
        host.log(api::PermissionChoice{api::PermissionPreset::DangerFullAccess},
                 api::TodoWrite{{{"old", "pending"}}});
        host.turn("apples");
        const auto tokens = [&] {
            return wait(host.tree.service<TokenMeter>().measureNext(host.agent(), {})).parts.user;
        };
        const int64_t first = host.turn(std::string(30'000, 'p')).first;
        host.log(api::PermissionChoice{api::PermissionPreset::ReadOnly}, api::TodoWrite{{{"new", "pending"}}},
                 api::SessionRules{{"bash(ls)"}}, api::SessionTitle{"Renamed"});
        const int64_t last = host.turn("plums").last;
        QVERIFY(tokens() > 5000);
        host.log(api::SessionRewound{{{first, last}}});
        QVERIFY(tokens() < 1000);
        const SessionPtr session = host.session();
        QCOMPARE(session->latest<api::TodoWrite>()->todos.at(0).content, "old");
        QCOMPARE(session->latest<api::PermissionChoice>()->preset, api::PermissionPreset::ReadOnly);
        QCOMPARE(session->latest<api::SessionRules>()->rules.size(), 1);
        QCOMPARE(session->info().title, "Renamed");
    }

    void aRunningTurnCannotBeRewound()
    {
        Scratch user({{.text = {"…"}, .hold = true}});
        const Host host(user);
        host.agent()->send(api::userMessage("go"));
        VERIFY_CONTAINS(errorOf([&] { host.log(api::SessionRewound{{{1, 9}}}); }), "while a turn runs");
    }

    void hiddenTurnsLeaveSearchForksAndMarkdownButNotJson()
    {
        Scratch user;
        const Host host(user);
        host.turn("apples");
        const api::SeqRange pears = host.turn("pears");
        host.log(api::SessionRewound{{pears}});
        host.turn("plums");
        QVERIFY(!user.graft({"session", "search", "pears"}).out.contains("pears"));
        QVERIFY(wait(host.store().findText({host.id, "pears"})).empty());
        QCOMPARE(wait(host.store().outline(host.id)).size(), 2);
        const std::string markdown = user.graft({"session", "export", host.id}).out;
        QVERIFY(markdown.contains("plums") && !markdown.contains("pears"));
        VERIFY_CONTAINS(user.graft({"session", "export", "--json", host.id}).out, "About pears");
        const std::string fork = wait(host.sessions().fork(host.id, {}, {})).id;
        const std::string copied = user.graft({"session", "export", "--json", fork}).out;
        QVERIFY(copied.contains("About plums") && !copied.contains("pears") && !copied.contains("rewound"));
    }

    void eventsAreReadByTypeAndRangeInPagesEitherWay()
    {
        Scratch user;
        const Host host(user);
        const api::SeqRange apples = host.turn("apples");
        const api::SeqRange pears = host.turn("pears");
        host.session()->append(api::SessionRewound{{apples}});
        const auto read = [&](api::EventQuery query) {
            query.sessionId = host.id;
            return typesOf(wait(host.sessions().read(query, {})));
        };
        QCOMPARE(read({.types = {"turn/end", "user/message"}}), "user/message turn/end");
        QCOMPARE(read({.types = {"turn/start"}, .withHidden = true}), "turn/start turn/start");
        QCOMPARE(read({.after = pears.first, .before = pears.last, .newestFirst = true}),
                 "step/end assistant/message step/start user/message");

        api::EventQuery query{.sessionId = host.id, .after = pears.first, .newestFirst = true, .maxBytes = 1};
        int pages = 0;
        for (api::EventPage page; !page.caughtUp; query.pass(page), ++pages) {
            page = wait(host.store().read(query));
            QCOMPARE(page.events.size(), 1);
        }
        QCOMPARE(pages, 6);
        QVERIFY(wait(host.store().read({.sessionId = "unknown"})).caughtUp);
    }

    void findCountsEveryMatchInAnyCaseAndScript()
    {
        Scratch user;
        const Host host(user);
        host.turn("Ärger 修复 100%", {say("ärger, ÄRGER")});
        const auto counts = [&](const std::string &text) {
            std::string all;
            for (const api::FoundEvent found : wait(host.store().findText({host.id, text})))
                all += std::to_string(found.count);
            return all;
        };
        QCOMPARE(counts("äRGer"), "12");
        QCOMPARE(counts("修"), "1");
        QCOMPARE(counts("%"), "1");
        QCOMPARE(counts("r"), "24");
        QCOMPARE(counts(""), "");
    }

    void findCountsACallOnceForItsArgumentsOrResult()
    {
        Scratch user;
        user.write("list.txt", "42 pears\n");
        const Host host(user);
        host.turn("go", {callTool("read", {{"file_path", "list.txt"}}), bash("cat list.txt list.txt"),
                         say("Seen")});
        const auto calls = wait(host.sessions().read({.sessionId = host.id, .types = {"tool/call"}}, {}));
        const auto found = [&](const std::string &text) {
            return toJson(wait(host.store().findText({host.id, text, {"read"}})));
        };
        QCOMPARE(found("LIST.txt"),
                 toJson(std::vector<api::FoundEvent>{{calls.at(0).seq, 1}, {calls.at(1).seq, 1}}));
        QCOMPARE(found("42 pears"), toJson(std::vector<api::FoundEvent>{{calls.at(1).seq, 1}}));
        QVERIFY(found("file_path").empty());
    }

    void aStoreOfTheFirstFormatOpensWhole()
    {
        Scratch user;
        const Path file = user.write(user.graftHome / "sessions/sessions.db", "");
        QString script = qs(user.read(QFINDTESTDATA("format1.sql").toStdString()));
        sqlite3 *database = nullptr;
        sqlite3_open(file.c_str(), &database);
        const int status =
            sqlite3_exec(database, qUtf8Printable(script.replace("/workspace", qs(user.work.string()))),
                         nullptr, nullptr, nullptr);
        sqlite3_close(database);
        QCOMPARE(status, SQLITE_OK);

        VERIFY_CONTAINS(user.graft({"session", "list", "--archived"}).out, "Put away");
        const std::string id = user.graft({"session", "list"}).out.substr(0, 36);
        QCOMPARE(std::ranges::count(user.graft({"session", "export", "--json", id}).out, '\n'), 22);
        VERIFY_CONTAINS(user.graft({"session", "search", "榅桲"}).out, "榅桲。");
        {
            const Tree tree(Side::Host);
            const api::LogSummary summary = wait(tree.service<SessionStore>().summarize(id));
            QCOMPARE(summary.spending.total.inputTokens, 4100);
            QCOMPARE(summary.spending.contextTokens, 2107);
            QCOMPARE(summary.lastTurn, 16);
        }
        QCOMPARE(user.run({"--session", id}).code, 0);
        VERIFY_CONTAINS(user.results().at(0), "quince");
        VERIFY_CONTAINS(user.model.requests.back().text(), "用中文说");
    }

    void anIdleSessionIsReleasedAndKeepsWhatWasReadAndItsTemporaryFiles()
    {
        Scratch user;
        releaseSoon(user);
        user.write("list.txt", "apples\n");
        const Host host(user);
        host.turn("look", {callTool("read", {{"file_path", "list.txt"}}), bash("echo kept > $TMPDIR/note"),
                           say("Seen")});
        QVERIFY(eventually([&] { return !host.isOpen(); }));
        QCOMPARE(user.run({"--continue"}).code, 0);
        host.turn("change", {callTool("write", {{"file_path", "list.txt"}, {"content", "pears\n"}}),
                             bash("cat $TMPDIR/note"), say("Changed")});
        QCOMPARE(user.read("list.txt"), "pears\n");
        VERIFY_CONTAINS(user.results().back(), "kept");
        VERIFY_CONTAINS(host.history(), "Do the task.");
        QVERIFY(eventually([&] { return !host.isOpen(); }));
        QCOMPARE(user.graft({"session", "remove", host.id}).code, 0);
    }

    void aReleasedSessionLetsGoOfItsPathRules()
    {
        Scratch user;
        releaseSoon(user);
        const Host host(user);
        const std::weak_ptr policy = host.tree.service<SandboxPolicy>().policyOf(host.agent());
        QVERIFY(eventually([&] { return policy.expired(); }));
    }

    void aJobKeepsItsSessionAndCanBeReadAfterTheRelease()
    {
        Scratch user;
        releaseSoon(user);
        const Host host(user);
        host.turn("serve",
                  {callTool("bash", {{"command", "until [ -e go ]; do sleep 0.02; done; echo served"},
                                     {"description", "Serve"},
                                     {"run_in_background", true}}),
                   say("Started")});
        const std::string started = user.results().back();
        QVERIFY(!eventually([&] { return !host.isOpen(); }, Milliseconds(300)));
        user.write("go", "");
        QVERIFY(eventually([&] { return !host.isOpen(); }));
        host.turn("and?", {callTool("job_output", {{"job_id", started.substr(started.find("bash-"), 11)}}),
                           say("Read")});
        VERIFY_CONTAINS(user.model.requests.back().text(), "has ended");
        VERIFY_CONTAINS(user.results().back(), "served");
    }
};

QTEST_GUILESS_MAIN(LogTest)
#include "log_test.moc"
