#include "api/host.h"
#include "api/settings.h"
#include "clientplugins/desktop.h"
#include "workload.h"

#include <fcntl.h>
#include <fstream>
#include <sys/mount.h>
#include <unistd.h>

using namespace graft;
using namespace graft::test;

namespace {

// Graft's home, on a small disk of its own.
class SmallDisk
{
public:
    explicit SmallDisk(const Scratch &user)
        : m_folder(user.graftHome)
    {
        create_directories(m_folder);
        if (::mount("tmpfs", m_folder.c_str(), "tmpfs", 0, "size=32m,mode=700") != 0)
            throw systemError("cannot mount a tmpfs");
    }
    ~SmallDisk() { ::umount2(m_folder.c_str(), MNT_DETACH); }
    Q_DISABLE_COPY_MOVE(SmallDisk)

    void fillUp(int sparePages = 0) const
    {
        const Descriptor filler(::open((m_folder / "filler").c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600));
        const std::string block(1 << 20, 'x');
        while (::write(filler.number(), block.data(), block.size()) > 0) {
        }
        resize_file(m_folder / "filler", file_size(m_folder / "filler") - (4096UL * sparePages));
    }
    void free() const { remove(m_folder / "filler"); }
    [[nodiscard]] bool makeReadOnly() const
    {
        return eventually([&] { return ::mount("", m_folder.c_str(), "", MS_REMOUNT | MS_RDONLY, "") == 0; });
    }

private:
    Path m_folder;
};

auto namingOnFailure(int seed)
{
    return qScopeGuard([seed, hadFailed = QTest::currentTestFailed()] {
        if (QTest::currentTestFailed() != hadFailed || std::uncaught_exceptions() > 0)
            qInfo("GRAFT_SEED=%d", seed);
    });
}

enum class Damage { Flips, WipedPage, Truncation, Header, Log, Junk, Count };

constexpr int storedSessions = 6;

// Leaves sessions in the file and, since the host is killed, more in its write-ahead log.
std::vector<std::string> storeSessions(Scratch &user)
{
    std::vector<std::string> ids;
    for (const bool isKilled : {false, true}) {
        HostClient client(user);
        client.startHost();
        for (int count = 0; count < storedSessions / 2; ++count) {
            user.model.add({callTool("glob", {{"pattern", "*"}}), say(std::string(9000, 'a') + " quince")});
            client.turn(ids.emplace_back(api::newId()), fill("Session %1", ids.size()));
        }
        if (isKilled)
            client.host->kill();
        else
            client.host->terminate();
        client.host->finish();
    }
    return ids;
}

void inflict(Damage damage, std::string &pages, std::string &log, QRandomGenerator &random)
{
    const auto flip = [&](std::string &bytes, size_t within) {
        bytes[random.bounded(int(within))] ^= char(1 + random.bounded(255));
    };
    if (damage == Damage::Flips) {
        for (int count = 0; count < 40; ++count)
            flip(pages, pages.size());
    } else if (damage == Damage::WipedPage) {
        pages.replace(4096UL * random.bounded(int(pages.size() / 4096)), 4096, 4096, '\0');
    } else if (damage == Damage::Truncation) {
        pages.resize(random.bounded(int(pages.size())));
    } else if (damage == Damage::Header) {
        flip(pages, 16);
    } else if (damage == Damage::Log) {
        flip(log, log.size() / 2);
    } else {
        pages.assign(5000, 'x');
        log.clear();
    }
}

std::vector<Path> keptFiles(const Path &folder)
{
    std::vector<Path> kept;
    for (const auto &entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().filename().native().starts_with("damaged-") && entry.path().extension() == ".db")
            kept.push_back(entry.path());
    }
    return kept;
}

} // namespace

class DiskFaultsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void aDiskThatFillsInMidTurnLosesNothingAndRepeatsNothing()
    {
        for (const int seed : seeds(1, 20)) {
            const auto naming = namingOnFailure(seed);
            const Family family;
            QRandomGenerator random(seed);
            Scratch user;
            const SmallDisk disk(user);
            Workload work(user, random);
            HostClient client(user);
            client.startHost();
            // As a window does, since a save that began on the full disk may still fail.
            const auto insist = [&](const api::PromptParams &prompt) {
                int tries = 0;
                while (!errorOf([&] { client.call<api::Prompt>(prompt); }).empty())
                    QCOMPARE_LT(++tries, 5);
            };
            for (int round = 0; round < amount(3, 8); ++round) {
                insist(work.nextPrompt(client));
                pause(random.bounded(60));
                disk.fillUp(random.bounded(12));
                const api::PromptParams prompt = work.nextPrompt(client);
                const std::string refusal = errorOf([&] { client.call<api::Prompt>(prompt); });
                QVERIFY2(refusal.empty() || refusal.contains("Free some space"), refusal.c_str());
                pause(random.bounded(60));
                if (random.bounded(3) == 0) {
                    client.killHost();
                    client.startHost();
                }
                disk.free();
                if (!refusal.empty())
                    insist(prompt);
            }
            work.verify(client);
            QVERIFY(keptFiles(user.graftHome / "sessions").empty());
        }
    }

    void sessionsCanBeReadOnAFullOrReadOnlyDisk()
    {
        const Scratch user({say("Remember the quince")});
        const SmallDisk disk(user);
        QCOMPARE(user.run().code, 0);
        const std::string id = user.graft({"session", "list"}).out.substr(0, 36);
        const auto verify = [&](const char *advice) {
            VERIFY_CONTAINS(user.graft({"session", "export", id}).out, "Remember the quince");
            VERIFY_CONTAINS(user.graft({"session", "search", "quince"}).out, id);
            const Outcome outcome = user.run();
            QCOMPARE(outcome.code, 1);
            VERIFY_CONTAINS(outcome.err, advice);
        };
        disk.fillUp();
        verify("Free some space");
        disk.free();
        QCOMPARE(user.run({"--continue"}).code, 0);
        QVERIFY(disk.makeReadOnly());
        verify("set GRAFT_HOME");
    }

    void aWindowOnAReadOnlyHomeSaysWhatToDo()
    {
        const Scratch user;
        const SmallDisk disk(user);
        QCOMPARE(user.run().code, 0);
        QVERIFY(disk.makeReadOnly());
        const Warnings warnings;
        const Tree tree(Side::Client, {user.work.string()});
        QVERIFY(eventually(Desktop::window));
        QVERIFY(Desktop::shows("set GRAFT_HOME"));
    }

    void aSettingThatCannotBeSavedIsRefusedAndADraftWaitsForRoom()
    {
        const Scratch user;
        const SmallDisk disk(user);
        const Desktop desktop(user);
        const auto set = [&](int steps) {
            return errorOf([&] {
                wait(desktop.connection().call<api::SetSetting>({{"turnLimit", "maxSteps"}, steps}, {}));
            });
        };
        const auto isStored = [&](const char *text) {
            return std::ranges::any_of(
                std::filesystem::recursive_directory_iterator(user.graftHome), [&](const auto &entry) {
                    return entry.path().extension() == ".json" && user.read(entry.path()).contains(text);
                });
        };
        QCOMPARE(set(123456), "");
        disk.fillUp();
        VERIFY_CONTAINS(set(654321), "No space left");
        QVERIFY(isStored("123456"));
        Desktop::type("Unsent words");
        QVERIFY(Desktop::shows("Your unsent words cannot be saved"));
        disk.free();
        QVERIFY(Desktop::hides("cannot be saved"));
        QVERIFY(isStored("Unsent words"));
        QCOMPARE(set(654321), "");
        QVERIFY(isStored("654321"));
    }

    void anUpdateOnAFullDiskHappensWholeOrNotAtAll()
    {
        Scratch user;
        const SmallDisk disk(user);
        const auto install = [&](int version) {
            user.write(
                "pack/package.json",
                fill(R"({"name": "pack", "version": "%1.0.0", "dsh": {"bundle": {"patch": "patch.yml"}}})",
                     version));
            user.write("pack/patch.yml", fill("- {id: persona, config: {text: Persona %1.}}\n", version));
            return user.graft({"plugin", "add", "./pack", "--yes"});
        };
        QCOMPARE(install(1).code, 0);
        int installed = 1;
        for (const int seed : seeds(3, 24)) {
            const auto naming = namingOnFailure(seed);
            disk.fillUp(seed * amount(3, 1));
            const Outcome outcome = install(seed + 2);
            disk.free();
            if (outcome.code == 0)
                installed = seed + 2;
            else
                VERIFY_CONTAINS(outcome.err, "No space left");
            QCOMPARE(user.run().err, "");
            VERIFY_CONTAINS(user.model.requests.back().text(), fill("Persona %1.", installed));
        }
        QCOMPARE(install(1000).code, 0);
    }

    void aDamagedDatabaseIsKeptAndWhatIsReadableIsRecovered()
    {
        Scratch user;
        const std::vector<std::string> ids = storeSessions(user);
        const Path folder = user.graftHome / "sessions";
        const std::string soundPages = user.read(folder / "sessions.db");
        const std::string soundLog = user.read(folder / "sessions.db-wal");
        std::map<Damage, std::pair<int, int>> recovered;
        for (const int seed : seeds(int(Damage::Count), 300)) {
            const auto naming = namingOnFailure(seed);
            QRandomGenerator random(seed);
            const auto damage = Damage(seed % int(Damage::Count));
            std::string pages = soundPages;
            std::string log = damage == Damage::Log || random.bounded(2) == 0 ? soundLog : "";
            const size_t stored = log.empty() ? ids.size() / 2 : ids.size();
            inflict(damage, pages, log, random);
            remove_all(folder);
            user.write(folder / "sessions.db", pages);
            user.write(folder / "sessions.db-wal", log);

            HostClient client(user);
            client.startHost();
            client.turn(client.id, "A new session");
            int whole = 0;
            for (const std::string &id : ids | std::views::take(stored)) {
                whole += dumpJson(toJson(client.stored(id))).contains("quince") ? 1 : 0;
                const std::string failure = errorOf([&] { client.turn(id, "Go on"); });
                // Its folder or its model may be what was damaged.
                QVERIFY2(!failure.contains("sessions.db"), failure.c_str());
            }
            client.turn(client.id, "And again");
            recovered[damage].first += whole;
            recovered[damage].second += int(stored);

            const std::vector<Path> kept = keptFiles(folder);
            const std::string said = client.host->readAllStandardError().toStdString();
            QCOMPARE(said.contains("is kept as"), !kept.empty());
            if (damage == Damage::Log || damage == Damage::Junk
                || (damage == Damage::Header && log.empty())) {
                QCOMPARE(kept.size(), size_t(1));
                QVERIFY(user.read(kept.front()) == pages && user.read(kept.front().native() + "-wal") == log);
            }
            if (damage == Damage::Header || damage == Damage::Log)
                QCOMPARE_GE(whole, int(stored) - (damage == Damage::Log ? 1 : 0));
        }
        for (const auto &[damage, counts] : recovered)
            qInfo("Damage %d: %d of %d answers can be read", int(damage), counts.first, counts.second);
    }

    void theWindowTellsOfARepairAndGoesOn()
    {
        const Scratch user({say("Remember the quince"), say("Still here")});
        QCOMPARE(user.run().code, 0);
        const Path file = user.graftHome / "sessions/sessions.db";
        user.write(file, user.read(file).replace(0, 4096, 4096, 'x'));
        const Desktop desktop(user);
        QVERIFY(Desktop::shows("The file of sessions was damaged"));
        VERIFY_CONTAINS(user.graft({"session", "search", "quince"}).out, "Do the task.");
        Desktop::send("Again");
        QVERIFY(desktop.finishes("Still here"));
    }

    void aFileThatAnotherGraftHasOpenIsNotReplacedUnderIt()
    {
        const Scratch user({say("Remember the quince")});
        QCOMPARE(user.run().code, 0);
        HostClient client(user);
        client.startHost();
        const Path file = user.graftHome / "sessions/sessions.db";
        std::fstream(file, std::ios::in | std::ios::out) << "damage";
        VERIFY_CONTAINS(user.run().err, "Quit every Graft");
        client.host->kill();
        client.host->finish();
        VERIFY_CONTAINS(user.graft({"session", "search", "quince"}).out, "Do the task.");
    }

    void twoGraftsShareAHome()
    {
        const Family family;
        QRandomGenerator random(*seeds(1, 1).begin());
        Scratch user;
        Workload work(user, random);
        HostClient client(user);
        client.startHost();
        const Outcome second = user.graft({"host"});
        QCOMPARE(second.code, 0);
        VERIFY_CONTAINS(second.err, "already running");
        for (int round = 0; round < amount(1, 15); ++round) {
            const std::array commands{user.startRun(), user.startRun()};
            client.call<api::Prompt>(work.nextPrompt(client));
            for (const auto &command : commands) {
                const Outcome outcome = command->finish();
                QVERIFY2(outcome.code == 0, outcome.err.c_str());
            }
        }
        work.verify(client);
    }

    void aHostDropsWhatItKeptForASessionThatAnotherGraftDeletes()
    {
        const Family family;
        Scratch user({bash("echo -n $TMPDIR > temporary")});
        user.write(user.profilePatch, R"(
- {id: agent, config: {releaseAfterMs: 50}}
- insert: [{id: mine, name: hooks, config: {hooks: {Stop: [{hooks: [{type: command, command: cat > seen}]}]}}}])");
        HostClient client(user);
        client.startHost();
        client.turn(client.id, "Go");
        const Path transcript = parseJson(user.read("seen")).value("transcript_path", "");
        const Path temporary = user.read("temporary");
        QVERIFY(exists(transcript) && exists(temporary));
        QVERIFY(eventually([&] { return user.graft({"session", "remove", client.id}).code == 0; }));
        QVERIFY(eventually([&] { return !exists(transcript) && !exists(temporary); }));
    }

    void aHostOfAnotherVersionFinishesItsTurnAndMakesWay()
    {
        const Family family;
        Scratch user({{.text = {"Begun before"}, .hold = true}});
        user.write(user.profilePatch, "- {id: remote-socket, config: {lingerMs: 50}}\n");
        HostClient client(user);
        {
            HostClient old(user);
            old.startHost();
            old.call<api::Prompt>(old.promptOf(client.id, "Work"));
            client.host = std::move(old.host);
        }
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        Peer newer(connectToSocket(client.address()), Descriptor(), {});
        LinkedStop link({});
        Task<> running = newer.run(link.stop());
        VERIFY_CONTAINS(
            errorOf([&] {
                wait(newer.request(std::string(Hello::method), toJson(Greeting{remoteVersion + 1}), {}));
            }),
            "ends once its turns are done");
        link.cancel();
        errorOf([&] { wait(std::move(running)); });
        user.model.release({", ended after"});
        QCOMPARE(client.host->finish().code, 0);
        const Desktop desktop(user, {"--session", client.id});
        QVERIFY(desktop.finishes("Begun before, ended after"));
    }

    void aGraftThatIsUpdatedInMidTurnLoadsNoneOfTheNewCode()
    {
        Scratch user;
        const Path program = user.root / "bin/graft";
        create_directories(program.parent_path());
        copy_file(Scratch::program("graft"), program);
        create_directory_symlink(Scratch::program("../lib"), user.root / "lib");
        user.model.add({{.calls = {child("Help")}, .before = [&] { remove(program); }}});
        Program old;
        old.setWorkingDirectory(qs(user.work.native()));
        old.start(qs(program.native()), {"run", "--model", "deepseek/scripted", "Work"});
        old.closeWriteChannel();
        QCOMPARE(old.finish().code, 0);
        VERIFY_CONTAINS(user.results().at(0), "Graft was updated while it ran");
    }
};

// It starts itself again in namespaces of its own, where any user may mount a disk.
int main(int argc, char **argv)
{
    if (!qEnvironmentVariableIsSet("GRAFT_MAY_MOUNT")) {
        qputenv("GRAFT_MAY_MOUNT", "1");
        std::vector<const char *> words{"unshare", "--map-root-user", "--mount"};
        words.insert(words.end(), argv, argv + argc + 1);
        return ::execvp(words.front(), const_cast<char **>(words.data()));
    }
    const QApplication application(argc, argv);
    DiskFaultsTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "disk_faults_test.moc"
