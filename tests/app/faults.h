#pragma once

#include "api/agents.h"
#include "api/approvals.h"
#include "api/log.h"
#include "api/turns.h"
#include "remote/connection.h"
#include "remote/socket.h"
#include "support/scratch.h"
#include "support/seeds.h"

#include <QDir>
#include <QRandomGenerator>
#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>

// What the fault tests share.
namespace graft::test {

inline QString procFile(qint64 process, const char *name)
{
    QFile file(QString("/proc/%1/%2").arg(process).arg(name));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()).replace('\0', ' ') : QString();
}

/// The living processes below one, with their command lines.
inline std::map<qint64, QString> descendantsOf(qint64 ancestor)
{
    std::multimap<qint64, qint64> children;
    for (const QString &name : QDir("/proc").entryList({"[1-9]*"}, QDir::Dirs, QDir::Unsorted)) {
        const QStringList fields = procFile(name.toLongLong(), "stat").section(") ", -1).split(' ');
        if (fields.size() > 1 && fields[0] != "Z")
            children.emplace(fields[1].toLongLong(), name.toLongLong());
    }
    std::map<qint64, QString> found;
    for (std::vector parents{ancestor}; !parents.empty();) {
        const auto [first, last] = children.equal_range(parents.back());
        parents.pop_back();
        for (const auto &[parent, child] : std::ranges::subrange(first, last)) {
            found[child] = procFile(child, "cmdline");
            parents.push_back(child);
        }
    }
    return found;
}

/// While it lives, whatever this process starts stays below it, even as an orphan. It ends what is left.
struct Family
{
    Family() { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }
    ~Family()
    {
        std::ignore = eventually([] {
            const auto left = members();
            for (const auto &[id, command] : left)
                ::kill(pid_t(id), SIGKILL);
            return left.empty();
        });
        while (::waitpid(-1, nullptr, WNOHANG) > 0) {
        }
    }
    Q_DISABLE_COPY_MOVE(Family)

    static std::map<qint64, QString> members() { return descendantsOf(QCoreApplication::applicationPid()); }
};

inline void pause(int milliseconds)
{
    wait(sleep(Milliseconds(milliseconds), {}));
}

/// The real window, on a session. It starts a host if there is none.
inline std::unique_ptr<Program> startWindow(const Scratch &user, const std::string &sessionId)
{
    auto window = std::make_unique<Program>();
    window->start(qs(Scratch::program("graft-desktop").native()),
                  {"-platform", "offscreen", "--session", qs(sessionId), qs(user.work.native())});
    return window;
}

/// A client of the home's host, which follows one session and allows what that asks for.
class HostClient
{
public:
    explicit HostClient(const Scratch &user)
        : m_user(user)
    {
        std::signal(SIGPIPE, SIG_IGN);
        connection.watch<api::WatchSessions>(root, [this](const api::SessionChanges &changes) {
            for (const api::SessionInfo &info : changes.changed)
                listed[info.id] = info;
        });
        root.spawn("follow", [this](Stop stop) {
            return connection.follow<api::FollowSession>([this] { return api::FollowParams{id, m_lastSeq}; },
                                                         std::bind_front(&HostClient::see, this), stop);
        });
    }
    ~HostClient() { wait(kernel.shutDown()); }
    Q_DISABLE_COPY_MOVE(HostClient)

    /// To the host that runs, or is about to.
    void connect(const std::function<void()> &whileWaiting = [] {})
    {
        const auto attach = [&] {
            if (!m_isAttached)
                whileWaiting();
            Descriptor socket = m_isAttached ? Descriptor() : connectToSocket(address());
            if (socket) {
                root.spawn(
                    "link",
                    [this, owned = std::make_shared<Descriptor>(std::move(socket))](Stop stop) -> Task<> {
                        m_isAttached = true;
                        const auto detach = qScopeGuard([this] { m_isAttached = false; });
                        co_await connection.attach(std::move(*owned), Descriptor(), stop);
                    });
            }
            return connection.isConnected();
        };
        if (!eventually(attach))
            throw Error("no host: %1", host ? host->readAllStandardError().toStdString() : "");
    }

    void startHost()
    {
        host = m_user.start({"host"});
        // As a window does: a host gives way to one that was just killed and still holds the lock.
        connect([this] {
            if (host->state() == QProcess::NotRunning && host->exitCode() == 0)
                host = m_user.start({"host"});
        });
    }

    void killHost()
    {
        ::kill(pid_t(connection.hostProcessId()), SIGKILL);
        if (!eventually([&] { return !m_isAttached && !connectToSocket(address()); }, Milliseconds(1000)))
            std::ignore = eventually([&] { return !m_isAttached; });
    }

    template<class M>
    auto call(typename M::Params params)
    {
        return wait(connection.call<M>(std::move(params), {}));
    }

    api::PromptParams promptOf(const std::string &sessionId, std::string text) const
    {
        return {sessionId,
                m_user.work.string(),
                {api::SessionSetting::of(api::ModelSelection{"deepseek", "scripted"})},
                api::userMessage(std::move(text))};
    }

    /// Sends a prompt, and throws unless the turn that takes it completes.
    void turn(const std::string &sessionId, std::string text)
    {
        const api::PromptParams prompt = promptOf(sessionId, std::move(text));
        const int64_t after = call<api::SummarizeLog>({sessionId}).lastSeq;
        call<api::Prompt>(prompt);
        std::optional<api::TurnEnd> end;
        bool isTaken = false;
        Timeout following(Milliseconds(25'000), {});
        const auto watch = [&](const api::EventPage &page) {
            for (const api::SessionEvent &event : page.events) {
                isTaken |= event.type == api::UserMessage::type && event.data.at("id") == prompt.message.id;
                if (isTaken && !end && (end = event.as<api::TurnEnd>()))
                    following.cancel();
            }
        };
        errorOf([&] {
            wait(connection.stream<api::FollowSession>({sessionId, after}, watch, following.stop()));
        });
        if (!end || end->reason.kind != api::TurnEndKind::Completed)
            throw Error("a turn failed: %1",
                        end ? describe(end->reason) : dumpJson(toJson(stored(sessionId, after))));
    }

    std::vector<api::SessionEvent> stored(const std::string &sessionId, int64_t after = 0)
    {
        std::vector<api::SessionEvent> all;
        api::EventQuery query{.sessionId = sessionId, .after = after};
        for (api::EventPage page; !page.caughtUp; query.pass(page)) {
            page = call<api::ReadEvents>(query);
            all.insert(all.end(), page.events.begin(), page.events.end());
        }
        return all;
    }

    Path address() const { return hostSocketPath(m_user.graftHome, Launch().layerArguments()); }

    std::unique_ptr<Program> host;
    const std::string id = api::newId();
    std::vector<api::SessionEvent> seen;
    std::map<std::string, api::SessionInfo> listed;
    Warnings warnings;
    Kernel kernel;
    Context root = kernel.root();
    Connection &connection = root.make<Connection>(root);

private:
    void see(const api::EventPage &page)
    {
        for (const api::SessionEvent &event : page.events) {
            m_lastSeq = event.seq;
            seen.push_back(event);
            if (const auto asked = event.as<api::ApprovalAsked>()) {
                root.spawn("allowing", [this, approval = asked->id](Stop stop) -> Task<> {
                    co_await connection.call<api::AnswerApproval>(
                        {approval, {api::ApprovalOutcome::AllowedOnce}}, stop);
                });
            }
        }
    }

    const Scratch &m_user;
    int64_t m_lastSeq = 0;
    bool m_isAttached = false;
};

} // namespace graft::test
