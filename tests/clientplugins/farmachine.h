#pragma once

#include "client/machines.h"
#include "lists.h"
#include "loader/launch.h"
#include "remote/socket.h"

#include <QDir>
#include <unistd.h>

namespace graft::test {

inline void writeScript(const Scratch &user, const Path &file, const std::string &text)
{
    permissions(user.write(file, "#!/bin/sh\n" + text + '\n'), std::filesystem::perms::owner_all);
}

/// Another home, workspace and model, whose `graft` shares nothing with the user's.
struct FarMachine
{
    explicit FarMachine(const Scratch &user, std::vector<Reply> replies = {})
        : home(user.root / "far")
        , work(home / "project")
        , program(home / "bin/graft")
        , model(std::move(replies))
    {
        create_directories(work);
        user.write(home / ".graft/cordis.patch.yml",
                   "- { id: remote-socket, config: { farLingerMs: 3000 } }\n");
        writeScript(
            user, program,
            fill(
                "export PATH='%4' HOME='%1' GRAFT_HOME='%1/.graft' SHELL=/bin/sh DEEPSEEK_API_KEY=sk-far DEEPSEEK_BASE_URL=%2\n"
                "for name in OLLAMA_HOST LLAMACPP_BASE_URL LMSTUDIO_BASE_URL VLLM_BASE_URL; do export $name=%2/absent; done\n"
                "exec '%3' \"$@\"",
                home, model.url(), Scratch::program("graft"), qEnvironmentVariable("PATH")));
    }

    /// For a machine's address.
    std::string command() const { return fill("\"%1\" host --stdio", program); }

    Path home;
    Path work;
    Path program;
    ModelServer model;
};

/// Passes connections on to another port of loopback, until it is cut.
class Wire
{
public:
    explicit Wire(quint16 target)
    {
        m_server.listen(QHostAddress::LocalHost);
        QObject::connect(&m_server, &QTcpServer::newConnection, [this, target] {
            QTcpSocket *near = m_server.nextPendingConnection();
            if (m_isCut)
                return near->abort();
            auto *far = new QTcpSocket(near);
            far->connectToHost(QHostAddress::LocalHost, target);
            QObject::connect(near, &QTcpSocket::readyRead, far, [=] { far->write(near->readAll()); });
            QObject::connect(far, &QTcpSocket::readyRead, near, [=] {
                if (const QByteArray bytes = far->readAll(); near->isOpen())
                    near->write(bytes);
            });
            m_open.push_back(near);
        });
    }

    quint16 port() const { return m_server.serverPort(); }
    /// As when a laptop loses its network, the far end is not told.
    void cut()
    {
        m_isCut = true;
        for (QTcpSocket *near : std::exchange(m_open, {}))
            near->abort();
    }
    void mend() { m_isCut = false; }

private:
    QTcpServer m_server;
    std::vector<QTcpSocket *> m_open;
    bool m_isCut = false;
};

/// A real sshd on loopback that logs in to a FarMachine, and a user whose ssh knows it as "box".
class SshServer
{
public:
    SshServer(const Scratch &user, const FarMachine &far, const QString &passphrase = {})
        : knownHosts(user.home / ".ssh/known_hosts")
        , m_port(freePort())
        , wire(m_port)
    {
        for (const auto &[name, words] :
             {std::pair("host_key", QString()), std::pair("user_key", passphrase)})
            QProcess::execute("ssh-keygen", {"-q", "-t", "ed25519", "-a", "1", "-N", words, "-f",
                                             qs((user.root / name).native())});
        const Path config = user.write(
            user.root / "sshd_config",
            fill(
                "ListenAddress 127.0.0.1:%1\nHostKey %2/host_key\nAuthorizedKeysFile %2/user_key.pub\nPidFile none\n"
                "StrictModes no\nPermitUserRC no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
                "SetEnv HOME=%3 PATH=%3/bin\nForceCommand printf 'Welcome!\\n{ \"half\": '; eval \"$SSH_ORIGINAL_COMMAND\"\n",
                m_port, user.root, far.home));
        // Its service would make this folder, without which it does not start as root.
        if (::geteuid() == 0)
            QDir().mkpath("/run/sshd");
        m_sshd.start("/usr/sbin/sshd", {"-D", "-e", "-f", qs(config.native())});
        QByteArray log;
        if (!eventually([&] { return (log += m_sshd.readAllStandardError()).contains("Server listening"); }))
            throw Error("sshd did not start: %1", log.constData());

        user.write(user.home / ".ssh/config", "Include conf.d/*\r\n\r\nHost *.example.org !other\r\n");
        user.write(
            user.home / ".ssh/conf.d/box",
            fill(
                "Host box\n HostName 127.0.0.1\n Port %1\n HostKeyAlias box\n IdentityFile %2/user_key\n IdentitiesOnly yes\n"
                " UserKnownHostsFile %3\n GlobalKnownHostsFile /dev/null\n"
                " SessionType none\n StdinNull yes\n",
                wire.port(), user.root, knownHosts));
        user.write(knownHosts, "box " + user.read(user.root / "host_key.pub"));
        // ssh looks for its configuration in the account's real home, whatever HOME says.
        user.write(user.root / "ssh_config", fill("Include %1/.ssh/conf.d/box\n", user.home));
        writeScript(user, user.root / "bin/ssh",
                    fill("exec /usr/bin/ssh -F '%1/ssh_config' \"$@\"", user.root));
        qputenv("PATH", fill("%1/bin:%2", user.root, qEnvironmentVariable("PATH")).c_str());
    }

    Path knownHosts;

private:
    static quint16 freePort()
    {
        QTcpServer probe;
        probe.listen(QHostAddress::LocalHost);
        return probe.serverPort();
    }

    quint16 m_port;
    Program m_sshd;

public:
    Wire wire;
};

/// Stands where a machine's host would, and passes on to a FarMachine's what it has no script for.
class StandIn
{
public:
    StandIn(const Scratch &user, const FarMachine &far)
        : m_home(user.root / "stand-in")
    {
        Launch launch;
        create_directories(m_home);
        m_listener = SocketListener::listen(hostSocketPath(m_home, launch.layerArguments()));
        m_farHost.start(qs(far.program.native()), {"host"});
        Descriptor socket;
        const Path address = hostSocketPath(far.home / ".graft", launch.layerArguments());
        if (!eventually([&] { return bool(socket = connectToSocket(address)); }))
            throw Error("the far host did not start");
        m_far.emplace(std::move(socket), Descriptor(), Peer::Handlers());
        m_running.push_back(m_far->run(m_end.get_token()));
        m_running.push_back(serveClient());
    }

    ~StandIn()
    {
        m_end.request_stop();
        wait(allSettled(std::move(m_running)));
    }
    Q_DISABLE_COPY_MOVE(StandIn)

    std::string command() const
    {
        return fill(R"(env "GRAFT_HOME=%1" "%2" host --stdio)", m_home, Scratch::program("graft"));
    }

    /// Lets the requests that have come so far through, and holds all later ones. Waits for those about the
    /// log.
    void passOneRound()
    {
        m_allowed = heard.size();
        m_passed.notifyAll();
        QVERIFY(eventually([&] { return m_unanswered.empty() || *m_unanswered.begin() >= m_allowed; }));
    }

    void passAll()
    {
        m_allowed = SIZE_MAX;
        m_passed.notifyAll();
    }

    /// The items that it gives for these streams.
    std::map<std::string, std::vector<Json>, std::less<>> streams;
    /// Each request, as its method and parameters.
    std::vector<std::string> heard;
    std::optional<Peer> client;

private:
    Task<> serveClient()
    {
        client.emplace(co_await m_listener->accept(m_end.get_token()), Descriptor(),
                       Peer::Handlers{.request = std::bind_front(&StandIn::serve, this)});
        co_await client->run(m_end.get_token());
    }

    Task<Json> serve(std::string method, Json params, Peer::SendItem send, Stop stop)
    {
        const size_t number = heard.size();
        heard.push_back(method + ' ' + dumpJson(params));
        if (streams.contains(method)) {
            for (const Json &item : streams.at(method))
                co_await send(item, stop);
            co_await Promise<>().wait(stop);
        }
        if (method.starts_with("session/"))
            m_unanswered.insert(number);
        const auto answered = qScopeGuard([&] { m_unanswered.erase(number); });
        while (number >= m_allowed)
            co_await m_passed.wait(stop);
        const auto pass = [&](const Json &item) {
            m_unanswered.erase(number);
            m_running.push_back(send(item, {}));
        };
        co_return co_await m_far->request(method, params, stop, pass);
    }

    Path m_home;
    Program m_farHost;
    std::unique_ptr<SocketListener> m_listener;
    std::optional<Peer> m_far;
    std::stop_source m_end;
    std::vector<Task<>> m_running;
    size_t m_allowed = SIZE_MAX;
    std::set<size_t> m_unanswered;
    Condition m_passed;
};

/// Waits until the window shows the machine, and has its link.
inline void arriveAt(const Desktop &desktop, const std::string &name)
{
    auto &machines = desktop.tree.service<Machines>();
    QVERIFY(eventually([&] {
        return machines.present().address.name == name && machines.present().connection.isConnected();
    }));
    wait(desktop.tree.kernel.settled());
    desktop.ready();
}

inline void visit(const Desktop &desktop, const MachineAddress &address, const Path &folder)
{
    auto &machines = desktop.tree.service<Machines>();
    machines.add(address);
    machines.open({address.name, {}, folder});
    arriveAt(desktop, address.name);
}

/// Picks from the menu of a session of "box", while another machine is the present one.
inline void pickAfar(const Desktop &desktop, const QString &title, const QString &item)
{
    QWidget *window = Desktop::window();
    const QPoint place = placeOfLine("Sessions", title).center();
    QContextMenuEvent event(QContextMenuEvent::Mouse, place, place);
    QApplication::sendEvent(Desktop::get<QListView>("Sessions")->viewport(), &event);
    Desktop::clickInOpenMenu(item);
    window->activateWindow();
    arriveAt(desktop, "box");
}

} // namespace graft::test
