#include "api/host.h"
#include "api/permissions.h"
#include "workload.h"

using namespace graft;
using namespace graft::test;

namespace {

enum class Victim { Host, Window, Runner, Command };

std::string listOf(const std::map<qint64, QString> &processes)
{
    std::string list;
    for (const auto &[id, command] : processes)
        list += fill("%1 %2\n", id, command.left(200));
    return list;
}

// One home, whose processes are killed again and again.
struct Ordeal
{
    explicit Ordeal(int seed)
        : random(seed)
        , preset(seed % 2 == 0 ? api::PermissionPreset::WorkspaceWrite
                               : api::PermissionPreset::DangerFullAccess)
    {
        client.startHost();
        window = startWindow(user, client.id);
    }

    Task<Nothing> send(api::PromptParams prompt)
    {
        prompt.settings.push_back(api::SessionSetting::of(api::PermissionChoice{preset}));
        return client.connection.call<api::Prompt>(std::move(prompt), {});
    }

    // Counted in events, so that the kills fall all over a turn on a machine of any speed.
    void awaitRandomMoment()
    {
        const size_t goal = client.seen.size() + random.bounded(30);
        std::ignore = eventually([&] { return client.seen.size() >= goal; }, Milliseconds(amount(1000, 150)));
        pause(random.bounded(8));
    }

    void killRunner()
    {
        std::optional<qint64> runner;
        QVERIFY(eventually([&] {
            for (const auto &[id, command] : descendantsOf(client.connection.hostProcessId())) {
                if (command.section(' ', 0, 0).endsWith("node"))
                    runner = id;
            }
            return runner.has_value();
        }));
        awaitRandomMoment();
        ::kill(pid_t(*runner), SIGKILL);
    }

    void killCommand()
    {
        const auto command = user.startRun({"--json"});
        qsizetype lines = random.bounded(25);
        QVERIFY(eventually([&] {
            lines -= command->readAllStandardOutput().count('\n');
            return lines <= 0 || command->state() == QProcess::NotRunning;
        }));
        pause(random.bounded(8));
    }

    void strike(Victim victim)
    {
        std::vector<api::PromptParams> prompts(1 + random.bounded(3));
        std::ranges::generate(prompts, [&] { return work.nextPrompt(client); });
        std::vector<Task<Nothing>> answers;
        for (const api::PromptParams &prompt : prompts)
            answers.push_back(send(prompt));
        if (victim == Victim::Host) {
            awaitRandomMoment();
            client.killHost();
            client.startHost();
        } else if (victim == Victim::Window) {
            awaitRandomMoment();
            QVERIFY2(window->state() != QProcess::NotRunning, window->readAllStandardError().constData());
            window.reset();
            window = startWindow(user, client.id);
        } else if (victim == Victim::Runner) {
            killRunner();
        } else {
            killCommand();
        }
        // As a window does, it sends again only what was not acknowledged.
        for (size_t index = 0; index < prompts.size(); ++index) {
            if (!errorOf([&] { wait(std::move(answers[index])); }).empty())
                wait(send(prompts[index]));
        }
    }

    void end()
    {
        work.verify(client);
        QVERIFY2(window->state() != QProcess::NotRunning, window->readAllStandardError().constData());
        window.reset();
        client.killHost();
        // A host that the window had just started ends by itself, but only after a while.
        const auto isOver = [&] {
            const auto left = Family::members();
            for (const auto &[id, command] : left) {
                if (command.trimmed().contains("/graft host"))
                    ::kill(pid_t(id), SIGKILL);
            }
            return left.empty();
        };
        QVERIFY2(eventually(isOver), listOf(Family::members()).c_str());
    }

    Family family;
    QRandomGenerator random;
    api::PermissionPreset preset;
    Scratch user;
    Workload work{user, random};
    HostClient client{user};
    std::unique_ptr<Program> window;
};

} // namespace

class KillFaultsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void killsLoseNothingRepeatNothingAndLeaveNoProcess()
    {
        std::map<std::string, int> counts;
        for (const int seed : seeds(2, 50)) {
            const auto nameSeed = qScopeGuard([&] {
                if (QTest::currentTestFailed() || std::uncaught_exceptions() > 0)
                    qInfo("GRAFT_SEED=%d", seed);
            });
            Ordeal ordeal(seed);
            using enum Victim;
            std::array victims{Host, Host, Window, Runner, Command};
            for (int round = 0; round < amount(1, 4); ++round) {
                std::ranges::shuffle(victims, ordeal.random);
                for (const Victim victim : victims)
                    ordeal.strike(victim);
                counts["kills"] += int(victims.size());
            }
            ordeal.end();
            if (QTest::currentTestFailed())
                return;
            for (const auto &[type, count] : ordeal.work.counts)
                counts[type] += count;
        }
        for (const char *name : {"kills", "turn/end", "tool/call", "marks", "approval/asked",
                                 "session/parent", "compaction/summary"})
            qInfo("%s: %d", name, counts[name]);
    }
};

QTEST_GUILESS_MAIN(KillFaultsTest)
#include "kill_faults_test.moc"
