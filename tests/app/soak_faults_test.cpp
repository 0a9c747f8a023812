#include "api/commands.h"
#include "api/tree.h"
#include "faults.h"

#include <iostream>

using namespace graft;
using namespace graft::test;

namespace {

constexpr int turnsPerRound = 30;
constexpr std::array hostRows{"tool-fs",  "tool-bash",   "tool-todo",        "agent-loop",
                              "llm-chat", "checkpoints", "compaction-basic", "skill",
                              "jobs",     "web",         "subagents",        "http"};
constexpr std::array windowRows{"ui-composer",  "ui-transcript", "ui-conversation", "ui-sidebar",
                                "ui-workspace", "ui-settings",   "ui-palette",      "ui-changes",
                                "ui-files",     "ui-tool-bash",  "ui-theme"};

struct Usage
{
    explicit Usage(qint64 process)
    {
        const QString status = procFile(process, "status").simplified();
        const auto field = [&](const char *name) {
            return status.section(name, 1).section(' ', 1, 1).toInt();
        };
        kibibytes = field("RssAnon:") + field("VmSwap:");
        threads = field("Threads:");
        descriptors = int(QDir(QString("/proc/%1/fd").arg(process))
                              .entryList(QDir::AllEntries | QDir::System | QDir::NoDotAndDotDot)
                              .size());
        children = int(descendantsOf(process).size());
    }

    std::string text() const
    {
        return fill("%1 KiB, %2 descriptors, %3 threads, %4 processes", kibibytes, descriptors, threads,
                    children);
    }

    // Pools start and end threads as they please, and each has a descriptor. ASan keeps freed memory.
    bool isLevelWith(const Usage &earlier) const
    {
        constexpr int poolThreads = 4;
        return kibibytes > 0
               && (__has_feature(address_sanitizer) || kibibytes <= (earlier.kibibytes * 11 / 10) + 4096)
               && threads <= earlier.threads + poolThreads && children <= earlier.children
               && descriptors - threads <= earlier.descriptors - earlier.threads + 2;
    }

    int kibibytes = 0;
    int descriptors = 0;
    int threads = 0;
    int children = 0;
};

struct Soak
{
    explicit Soak(int seed)
        : random(seed)
    {
        user.write("notes.md", "Some notes\n");
        user.write(user.graftHome / "round.mjs", R"(
            export const inject = ['tools']
            export function apply(ctx, { round }) {
              ctx.tools.register({
                name: 'round', description: 'Name the round.', parameters: { type: 'object' },
                execute: async () => `round ${round}.`,
              })
            })");
        writePatch();
        client.startHost();
        window = startWindow(user, client.id);
    }

    // A change of `inject` reloads a row. A row that waits shows when each tree has taken the edit.
    void writePatch()
    {
        std::string patch =
            fill("- {id: agent, config: {releaseAfterMs: 100}}\n"
                 "- {id: compaction-basic, config: {keepTokens: 200}}\n"
                 "- insert: [{id: round, name: ../../round.mjs, config: {round: %1}},\n"
                 "           {id: host-sign, name: persona, inject: [host-%1-done]}]\n"
                 "- {id: client, insert: [{id: window-sign, name: ui-caret, inject: [window-%1-done]}]}\n",
                 round);
        for (const std::string &row : injected)
            patch += fill("- {id: %1, inject: [loader]}\n", row);
        rename(user.write(user.profilePatch.native() + ".new", patch), user.profilePatch);
    }

    void reload()
    {
        ++round;
        for (const char *row : {hostRows.at(random.bounded(int(hostRows.size()))),
                                windowRows.at(random.bounded(int(windowRows.size())))}) {
            if (!injected.insert(row).second)
                injected.erase(row);
        }
        writePatch();
        awaitTrees();
    }

    void awaitTrees()
    {
        std::string said;
        const auto hasSaid = [&](Program &program, const char *side) {
            return eventually([&] {
                said += program.readAllStandardError().toStdString();
                return said.contains(fill("%1-%2-done", side, round));
            });
        };
        if (!hasSaid(*client.host, "host") || !hasSaid(*window, "window"))
            throw Error("round %1 was not applied: %2", round, said);
    }

    // Half of the turns go to the session on show, and half to a new one.
    void takeTurns(int count)
    {
        const std::string fresh = api::newId();
        for (int turn = 0; turn < count; ++turn, ++turns) {
            const Reply answer{
                .text = {"## Found\n\nSome **words**", ", and code:\n\n```cpp\nint x;\n```\n"}};
            user.model.add({turn == count - 1 ? callTool("round", Json::object())
                            : turn % 7 == 0   ? bash("echo ran | tee ran.txt")
                                              : callTool("read", {{"file_path", "notes.md"}}),
                            answer});
            user.model.requests.clear();
            client.turn(turn % 2 == 0 ? client.id : fresh, fill("Turn %1", turns));
        }
        VERIFY_CONTAINS(user.results().back(), fill("round %1.", round));
        client.call<api::RunCommand>({client.id, {}, "/compact"});
        client.seen.clear();
    }

    // Once the host has let go of its sessions.
    std::pair<Usage, Usage> measure(const char *moment)
    {
        if (!eventually([&] {
                return !dumpJson(toJson(client.call<api::InspectTree>({}))).contains("\"agent " + client.id);
            }))
            throw Error("the session was never released");
        pause(500);
        const std::pair usage{Usage(client.connection.hostProcessId()), Usage(window->processId())};
        std::cout << fill("%1, after %2 turns and %3 reloads. Host: %4. Window: %5.\n", moment, turns,
                          3 * round, usage.first.text(), usage.second.text())
                  << std::flush;
        return usage;
    }

    void runUntil(int lastRound)
    {
        while (round < lastRound && !QTest::currentTestFailed()) {
            reload();
            takeTurns(amount(8, turnsPerRound));
            if (round % 30 == 0)
                measure("On the way");
        }
    }

    Family family;
    QRandomGenerator random;
    Scratch user;
    HostClient client{user};
    std::unique_ptr<Program> window;
    std::set<std::string> injected;
    int round = 0;
    int turns = 0;
};

} // namespace

class SoakFaultsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void turnsAndReloadsLeaveMemoryDescriptorsThreadsAndProcessesFlat()
    {
        const int rounds = amount(6, 334);
        Soak soak(*seeds(1, 1).begin());
        soak.awaitTrees();
        soak.runUntil(amount(2, 10));
        soak.measure("Start");
        soak.runUntil(amount(4, rounds / 2));
        const auto [host, window] = soak.measure("Middle");
        soak.runUntil(rounds);
        soak.measure("End");
        QVERIFY(eventually([&] { return Usage(soak.client.connection.hostProcessId()).isLevelWith(host); }));
        QVERIFY(eventually([&] { return Usage(soak.window->processId()).isLevelWith(window); }));
    }
};

QTEST_GUILESS_MAIN(SoakFaultsTest)
#include "soak_faults_test.moc"
