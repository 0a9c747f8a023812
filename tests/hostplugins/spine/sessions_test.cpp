#include "api/agents.h"
#include "api/archive.h"
#include "api/environment.h"
#include "api/host.h"
#include "api/turns.h"
#include "remote/connection.h"
#include "remote/socket.h"
#include "support/scratch.h"

#include <csignal>
#include <sqlite3.h>
#include <sys/resource.h>

using namespace graft;
using namespace graft::test;

namespace {

// A client of the real `graft host`, which follows the list and one session.
struct Client
{
    explicit Client(const Scratch &scratch, std::string sessionId = api::newId())
        : user(scratch)
        , id(std::move(sessionId))
    {
        connection.watch<api::WatchSessions>(root, [this](const api::SessionChanges &changes) {
            if (changes.reset)
                listed.clear();
            for (const api::SessionInfo &info : changes.changed)
                listed[info.id] = info;
            for (const std::string &removed : changes.removed)
                listed.erase(removed);
        });
        root.spawn("follow", [this](Stop stop) {
            return connection.follow<api::FollowSession>(
                [this] { return api::FollowParams{id, events.empty() ? 0 : events.back().seq}; },
                [this](api::EventPage page) { std::ranges::move(page.events, std::back_inserter(events)); },
                stop);
        });
    }
    ~Client() { wait(kernel.shutDown()); }

    void connect()
    {
        Descriptor socket;
        const Path path = hostSocketPath(user.graftHome, Launch().layerArguments());
        QVERIFY(eventually([&] { return !connection.isConnected() && (socket = connectToSocket(path)); }));
        root.spawn("link",
                   [&](Stop stop) { return connection.attach(std::move(socket), Descriptor(), stop); });
        QVERIFY(eventually([&] { return connection.isConnected(); }));
    }

    void startHost()
    {
        host = user.start({"host"});
        connect();
    }

    template<class M>
    auto call(typename M::Params params)
    {
        return wait(connection.call<M>(std::move(params), {}));
    }

    void prompt(api::Message message)
    {
        call<api::Prompt>({id,
                           user.work.string(),
                           {api::SessionSetting::of(api::ModelSelection{"deepseek", "scripted"})},
                           std::move(message)});
    }

    int count(std::string_view type) const
    {
        return int(std::ranges::count(events, type, &api::SessionEvent::type));
    }
    [[nodiscard]] bool sees(std::string_view type, int times = 1) const
    {
        return eventually([&] { return count(type) >= times; });
    }
    std::string log() const { return dumpJson(toJson(events)); }

    void turn(std::string text)
    {
        const int ended = count(api::TurnEnd::type);
        prompt(api::userMessage(std::move(text)));
        QVERIFY(sees(api::TurnEnd::type, ended + 1));
    }

    const Scratch &user;
    std::unique_ptr<Program> host;
    std::string id;
    std::vector<api::SessionEvent> events;
    std::map<std::string, api::SessionInfo> listed;
    Warnings warnings;
    Kernel kernel;
    Context root = kernel.root();
    Connection &connection = root.make<Connection>(root);
};

Path databaseOf(const Scratch &user)
{
    return user.graftHome / "sessions/sessions.db";
}

void runSql(const Scratch &user, const char *sql)
{
    sqlite3 *database = nullptr;
    sqlite3_open(databaseOf(user).c_str(), &database);
    const auto close = qScopeGuard([&] { sqlite3_close(database); });
    QCOMPARE(sqlite3_exec(database, sql, nullptr, nullptr, nullptr), SQLITE_OK);
}

std::string latestId(const Scratch &user)
{
    return user.graft({"session", "list"}).out.substr(0, 36);
}

} // namespace

class SessionsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aFollowerMissesAndDoublesNothingWhenTheHostIsKilledInMidReply()
    {
        const Scratch user({{.text = {"Half a thou"}, .hold = true}});
        Client client(user);
        client.startHost();
        const api::Message message = api::userMessage("Go");
        client.prompt(message);
        QVERIFY(client.sees(api::AssistantChunk::type));
        QVERIFY(eventually([&] { return client.listed[client.id].activity == api::Activity::Running; }));
        client.host.reset();

        client.startHost();
        QVERIFY(client.sees(api::TurnEnd::type));
        QCOMPARE(client.events.back().as<api::TurnEnd>()->reason.kind, api::TurnEndKind::Interrupted);
        QVERIFY(eventually([&] { return client.listed[client.id].activity == api::Activity::Idle; }));
        client.prompt(message);
        client.turn("Go on");
        QCOMPARE(client.count(api::UserMessage::type), 2);
        QCOMPARE(client.count(api::RequestHeader::type), 1);
        VERIFY_CONTAINS(user.model.requests.back().text(), "Half a thou");

        const std::string stored = user.graft({"session", "export", "--json", client.id}).out;
        std::string followed;
        for (const api::SessionEvent &event : client.events)
            followed += event.type == api::AssistantChunk::type ? "" : dumpJson(toJson(event)) + "\n";
        QCOMPARE(stored.substr(stored.find('\n') + 1), followed);
    }

    void aCallCutOffByAKillIsNotRunAgain()
    {
        const Scratch user({bash("echo $((111 * 3))"), bash("echo x >> ran; sleep 60")});
        auto first = user.startRun();
        QVERIFY(eventually([&] { return user.read("ran") == "x\n"; }));
        VERIFY_CONTAINS(user.run({"--continue"}).err, "open in another Graft process");
        VERIFY_CONTAINS(user.graft({"session", "remove", latestId(user)}).err,
                        "open in another Graft process");
        first.reset();
        QCOMPARE(user.run({"--continue"}).code, 0);
        VERIFY_CONTAINS(user.results().at(0), "333");
        VERIFY_CONTAINS(user.results().at(1), "outcome is unknown");
        QCOMPARE(user.read("ran"), "x\n");
    }

    void aSignalEndsTheTurnInTheLog()
    {
        const Scratch user({{.hold = true}});
        const auto program = user.startRun();
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        ::kill(pid_t(program->processId()), SIGINT);
        QCOMPARE(program->finish().code, 130);
        VERIFY_CONTAINS(user.graft({"session", "export", latestId(user)}).out, "> Stopped.");
    }

    void theHostStaysForATurnAndThenEndsByItself()
    {
        Scratch user({{.hold = true}});
        user.write(user.profilePatch, "- {id: remote-socket, config: {lingerMs: 20}}");
        std::unique_ptr<Program> host;
        {
            Client client(user);
            client.startHost();
            client.prompt(api::userMessage("Go"));
            QVERIFY(eventually([&] { return user.model.isHolding(); }));
            VERIFY_CONTAINS(user.graft({"host"}).err, "already running");
            host = std::move(client.host);
        }
        wait(sleep(Milliseconds(200), {}));
        user.model.release({"Finished alone"});
        QCOMPARE(host->finish().code, 0);
        VERIFY_CONTAINS(user.graft({"session", "export", latestId(user)}).out, "Finished alone");
    }

    void theHostStaysForABackgroundJob()
    {
        Reply reply = bash("until [ -e go ]; do sleep 0.01; done; touch finished");
        reply.calls.front().arguments["run_in_background"] = true;
        const Scratch user({reply});
        user.write(user.profilePatch, "- {id: remote-socket, config: {lingerMs: 20}}");
        std::unique_ptr<Program> host;
        {
            Client client(user);
            client.startHost();
            client.turn("Go");
            host = std::move(client.host);
        }
        wait(sleep(Milliseconds(200), {}));
        user.write("go", "");
        QCOMPARE(host->finish().code, 0);
        QVERIFY(user.exists("finished"));
    }

    void quitEndsTheHostOnlyForItsLastClient()
    {
        const Scratch user;
        Client first(user);
        first.startHost();
        {
            Client second(user);
            second.connect();
            second.call<api::QuitHost>({});
            first.turn("Still here");
            QVERIFY(eventually([&] { return second.listed[first.id].title == "Still here"; }));
        }
        first.turn("Alone");
        first.call<api::QuitHost>({});
        QCOMPARE(first.host->finish().code, 0);
    }

    void whatAnotherProcessWritesReachesTheList()
    {
        const Scratch user;
        Client client(user);
        client.startHost();
        client.turn("In the window");
        QCOMPARE(user.run().code, 0);
        QVERIFY(eventually([&] { return client.listed.size() == 2; }));
    }

    void aFollowerCannotStopAnotherProcessesTurnButSeesItsDeath()
    {
        const Scratch user({{.hold = true}});
        auto run = user.startRun();
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        Client client(user, latestId(user));
        client.startHost();
        QVERIFY(client.sees(api::TurnStart::type));
        VERIFY_CONTAINS(errorOf([&] { client.call<api::CancelTurn>({client.id}); }), "another Graft process");
        run.reset();
        QVERIFY(client.sees(api::TurnEnd::type));
    }

    void aCallThatWasNeverApprovedIsLoggedAsNotRun()
    {
        const Scratch user({callTool("write", {{"file_path", "../outside"}, {"content", "x"}})});
        Client client(user);
        client.startHost();
        client.prompt(api::userMessage("Go"));
        QVERIFY(client.sees("approval/asked"));
        client.call<api::CancelTurn>({client.id});
        QVERIFY(client.sees(api::TurnEnd::type));
        VERIFY_CONTAINS(client.log(), "Not run");
    }

    void aMistypedModelIsNotSavedIntoTheSession()
    {
        const Scratch user;
        user.run();
        QCOMPARE(user.graft({"run", "--continue", "--model", "nobody/x", "Go"}).code, 2);
        QCOMPARE(
            user.graft({"run", "--continue", "--model", "deepseek/deepseek-flash", "--effort", "hihg", "Go"})
                .code,
            2);
        QCOMPARE(user.graft({"run", "--session", latestId(user).substr(0, 8), "Go"}).out, "DONE\n");
    }

    void commandsGetTheVariablesOfTheTerminalThatOpenedTheirFolder()
    {
        const Scratch user({bash("echo \"[$FIRST$SECOND$MY_TOKEN]\"")});
        qputenv("FIRST", "first");
        Client client(user);
        client.startHost();
        client.call<api::OfferEnvironment>({user.work, {"SECOND=second", "MY_TOKEN=secret"}});
        client.call<api::OfferEnvironment>({user.root, {"SECOND=outer"}});
        client.turn("Go");
        VERIFY_CONTAINS(user.results().at(0), "[second]");
    }

    void manyProcessesCanStartOnANewHomeAtOnce()
    {
        const Scratch user;
        std::vector<std::unique_ptr<Program>> programs(6);
        std::ranges::generate(programs, [&] { return user.startRun(); });
        for (const auto &program : programs)
            QCOMPARE(program->finish().err, "");
        QCOMPARE(std::ranges::count(user.graft({"session", "list"}).out, '\n'), 6);
    }

    void unknownAndDamagedEventsDoNotKeepASessionFromOpening()
    {
        const Scratch user({bash("echo kept"), say("Remember the quince")});
        user.run();
        runSql(
            user,
            "INSERT INTO events (session, seq, time, type, data) VALUES (1, 100, 0, 'plugin/later', '{\"a\":1}'),"
            "(1, 101, 0, 'user/message', '{\"content\":7}');"
            "UPDATE events SET data = json_set(data, '$.later', 1) WHERE type = 'assistant/message';"
            "UPDATE events SET data = '{\"tur' WHERE type = 'tool/result'");
        QCOMPARE(user.run({"--continue"}).code, 0);
        VERIFY_CONTAINS(user.model.requests.back().text(), "Remember the quince");
        const std::string stored = user.graft({"session", "export", "--json", latestId(user)}).out;
        QVERIFY(stored.contains("plugin/later") && stored.contains("session/damaged"));
    }

    void aStoreOfANewerFormatIsNamedAndLeftAlone()
    {
        const Scratch user;
        user.run();
        runSql(user, "PRAGMA user_version = 99");
        const std::string before = user.read(databaseOf(user));
        const Outcome outcome = user.run();
        QCOMPARE(outcome.code, 1);
        VERIFY_CONTAINS(outcome.err, "written by a newer Graft");
        QVERIFY(user.read(databaseOf(user)) == before);
    }

    void aFullDiskIsReportedRunsNoCallAndLosesNothing()
    {
        Scratch user({say("Saved before")});
        Client client(user);
        client.startHost();
        client.turn("First");
        const auto limitFiles = [&](rlim_t bytes) {
            const rlimit limit{bytes, RLIM_INFINITY};
            QCOMPARE(::prlimit(pid_t(client.host->processId()), RLIMIT_FSIZE, &limit, nullptr), 0);
        };
        Reply reply = bash("touch ran");
        reply.text = {"Said while full"};
        reply.before = [&] { limitFiles(1); };
        user.model.add({reply});
        const api::Message second = api::userMessage("Second");
        client.prompt(second);
        QVERIFY(eventually([&] { return client.listed[client.id].problem.has_value(); }));
        VERIFY_CONTAINS(*client.listed[client.id].problem, "cannot be saved");
        QVERIFY(!client.log().contains("Said while full"));
        QVERIFY_THROWS_EXCEPTION(Unavailable, client.call<api::Prompt>({client.id, {}, {}, second}));

        limitFiles(RLIM_INFINITY);
        QVERIFY(client.sees(api::TurnEnd::type, 2));
        QVERIFY(eventually([&] { return !client.listed[client.id].problem; }));
        client.turn("Third");
        const std::string request = user.model.requests.back().text();
        QVERIFY(request.contains("Saved before") && request.contains("Said while full")
                && !user.exists("ran"));
    }

    void searchFindsWordsInAnyCaseAndScriptAndTakesNoSyntax()
    {
        const Scratch user({say("The Rounding of invoices; 修复发票 at 100% \"sure\" AND so")});
        user.graft({"run", "Why is CAFÉ short?"});
        user.graft({"run", "Something else"});
        for (const char *query :
             {"rounding INVOICE", "café", "发票", "修复发", "of", "100%", "\"sure\"", "AND"}) {
            const Outcome outcome = user.graft({"session", "search", query});
            QVERIFY2(outcome.out.contains("Why is CAFÉ short?") && !outcome.out.contains("Something else"),
                     query);
        }
        for (const char *query : {"rounding absent", "round*", "text:café", "\"", " "}) {
            const Outcome outcome = user.graft({"session", "search", query, "zq"});
            QCOMPARE(outcome.out + outcome.err, "");
        }
    }

    void theModelSearchesOnlyTheOtherSessionsOfItsWorkspace()
    {
        Scratch user(
            {say("quince here"), say("quince elsewhere"), callTool("session_search", {{"query", "quince"}})});
        user.run();
        const Path here = std::exchange(user.work, user.home);
        user.run();
        user.work = here;
        user.graft({"run", "quince now"});
        VERIFY_CONTAINS(user.results().at(0), "quince here");
        QVERIFY(!user.results().at(0).contains("elsewhere") && !user.results().at(0).contains("now"));
    }

    void aForkHasTheFinishedTurnsAndGoesItsOwnWay()
    {
        const Scratch user({say("first answer"), say("second answer")});
        Client client(user);
        client.startHost();
        client.turn("One");
        client.turn("Two");
        const api::SessionInfo fork =
            client.call<api::ForkSession>({client.id, client.events.back().seq - 1});
        QCOMPARE(fork.title, "One (fork)");
        VERIFY_CONTAINS(errorOf([&] { client.call<api::ForkSession>({client.id, 1}); }), "no finished turn");
        client.call<api::RemoveSession>({client.id});

        QCOMPARE(user.run({"--session", fork.id}).code, 0);
        const std::string request = user.model.requests.back().text();
        QVERIFY(request.contains("first answer") && !request.contains("second answer"));
        QCOMPARE(client.call<api::SearchSessions>({"answer"}).at(0).session.id, fork.id);
    }

    void aSessionIsRenamedArchivedAndRestored()
    {
        const Scratch user;
        user.run();
        const std::string id = latestId(user).substr(0, 8);
        QCOMPARE(user.graft({"session", "rename", id, "A", "better name"}).code, 0);
        user.graft({"session", "archive", id});
        QCOMPARE(user.graft({"session", "list"}).out, "");
        VERIFY_CONTAINS(user.graft({"session", "list", "--archived"}).out, "A better name");
        user.graft({"session", "restore", id});
        VERIFY_CONTAINS(user.graft({"session", "list"}).out, "A better name");
    }

    void removingARunningSessionStopsItAndLeavesNoTraceInTheFiles()
    {
        const Scratch user({say("Kept"), {.text = {"zyxwv reply"}, .hold = true}});
        user.run();
        Client client(user);
        client.startHost();
        client.prompt(api::userMessage("zyxwv prompt"));
        QVERIFY(client.sees(api::AssistantChunk::type));
        client.call<api::RemoveSession>({client.id});
        QVERIFY(eventually([&] { return !client.listed.contains(client.id) && !user.model.isHolding(); }));
        for (const auto &file : std::filesystem::recursive_directory_iterator(user.graftHome))
            QVERIFY2(!file.is_regular_file() || !user.read(file).contains("zyx"), file.path().c_str());
        QCOMPARE(client.call<api::SearchSessions>({"kept"}).size(), 1U);
    }

    void anExportToMarkdownKeepsOutputInsideItsFence()
    {
        const Scratch user({bash("echo '```'; echo '# not a heading'"), say("All **done**")});
        user.graft({"run", "Try <b>this</b>"});
        const std::string markdown = user.graft({"session", "export", latestId(user)}).out;
        QVERIFY2(markdown.starts_with("# Try \\<b\\>this\\</b\\>\n"), markdown.c_str());
        VERIFY_CONTAINS(markdown, "````\n```\n# not a heading\n");
        VERIFY_CONTAINS(markdown, "## Graft\n\nAll **done**");
        QVERIFY(!markdown.contains("sk-scripted-secret"));
    }
};

QTEST_GUILESS_MAIN(SessionsTest)
#include "sessions_test.moc"
