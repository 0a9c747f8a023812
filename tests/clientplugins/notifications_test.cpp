#include "client/machines.h"
#include "client/preferences.h"
#include "lists.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusVirtualObject>
#include <fstream>

using namespace graft;
using namespace graft::test;

namespace {

constexpr auto service = "org.freedesktop.Notifications";
constexpr auto servicePath = "/org/freedesktop/Notifications";

const std::string busAddress = "unix:abstract=graft-test-" + api::newId();

/// A desktop's notification server, on the test's own bus.
class NotificationServer : public QDBusVirtualObject
{
public:
    struct Shown
    {
        uint replaces;
        QString summary;
        QString body;
    };

    NotificationServer()
        : m_bus(QDBusConnection::connectToBus(qs(busAddress), qs(api::newId())))
    {
        qputenv("DBUS_SESSION_BUS_ADDRESS", busAddress.c_str());
        m_bus.registerVirtualObject(servicePath, this);
        m_bus.registerService(service);
    }
    ~NotificationServer() override
    {
        leaveBus();
        QDBusConnection::disconnectFromBus(m_bus.name());
    }

    void click(uint id) const
    {
        m_bus.send(QDBusMessage::createSignal(servicePath, service, "ActivationToken") << id << "token");
        m_bus.send(QDBusMessage::createSignal(servicePath, service, "ActionInvoked") << id << "default");
    }
    void leaveBus() { m_bus.unregisterService(service); }
    [[nodiscard]] bool comesToHave(size_t count) const
    {
        return eventually([&] { return shown.size() >= count; }) && shown.size() == count;
    }

    QString introspect(const QString &) const override { return {}; }
    bool handleMessage(const QDBusMessage &message, const QDBusConnection &) override
    {
        QMetaObject::invokeMethod(this, [this, message] { answer(message); }, Qt::QueuedConnection);
        return true;
    }

    /// The id of each is its place, from 1.
    std::vector<Shown> shown;
    std::vector<uint> closed;
    QStringList capabilities{"actions", "body", "body-markup"};
    bool hangs = false;
    int calls = 0;

private:
    void answer(const QDBusMessage &message)
    {
        ++calls;
        const QVariantList words = message.arguments();
        QDBusMessage reply = message.createReply();
        if (message.member() == "GetCapabilities") {
            reply << capabilities;
        } else if (message.member() == "Notify" && message.signature() == "susssasa{sv}i") {
            shown.push_back({words[1].toUInt(), words[3].toString(), words[4].toString()});
            reply << uint(shown.size());
        } else {
            closed.push_back(words.value(0).toUInt());
        }
        if (!hangs)
            m_bus.send(reply);
    }

    QDBusConnection m_bus;
};

// Starts a turn, goes to a new session, and only then lets the turn end.
void finishOutOfSight(Scratch &user, const Desktop &desktop, const QString &prompt, const std::string &reply)
{
    user.model.add({heldReply(reply)});
    Desktop::send(prompt);
    QVERIFY(eventually([&] { return user.model.isHolding(); }));
    Desktop::press(Qt::Key_N, Qt::ControlModifier);
    letHostCatchUp(desktop);
    user.model.release();
}

} // namespace

class NotificationsTest : public QObject
{
    Q_OBJECT

    Program m_daemon;
    QTemporaryDir m_folder;

private Q_SLOTS:
    // One bus for all cases, since Qt keeps its connection to the session's. It can start no service.
    void initTestCase()
    {
        const QString config = m_folder.filePath("bus.conf");
        std::ofstream(config.toStdString()) << "<busconfig><listen>" << busAddress << R"(</listen>
            <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
            </busconfig>)";
        m_daemon.start("dbus-daemon", {"--nofork", "--print-address", "--config-file", config});
        QVERIFY(eventually([this] { return m_daemon.canReadLine(); }));
    }

    void onlyASessionOutOfSightNotifiesAndAClickOpensIt()
    {
        Scratch user;
        NotificationServer server;
        const Desktop desktop(user);
        desktop.send("In sight");
        QVERIFY(desktop.finishes("DONE"));
        QCOMPARE(server.calls, 0);

        const std::string id = desktop.session().id();
        finishOutOfSight(user, desktop, "More", "Use <a href=\"x\">this</a> & that");
        QVERIFY(server.comesToHave(1));
        QCOMPARE(server.shown[0].summary, "Finished: In sight");
        QCOMPARE(server.shown[0].body, "Use &lt;a href=&quot;x&quot;&gt;this&lt;/a&gt; &amp; that");
        QString token;
        const Effect listening = desktop.tree.root.on<MachineVisit>(
            [&](const Destination &) { token = qEnvironmentVariable("XDG_ACTIVATION_TOKEN"); });
        server.click(77);
        // The window may not yet have read the notification's id.
        QVERIFY(eventually([&] {
            server.click(1);
            return desktop.session().id() == id;
        }));
        listening.dispose();
        QCOMPARE(token, "token");
        QVERIFY(!qEnvironmentVariableIsSet("XDG_ACTIVATION_TOKEN"));
        QVERIFY(eventually([&] { return server.closed == std::vector<uint>{1}; }));
    }

    void aWindowWithoutTheFocusNotifiesOfWaitingAndFailure()
    {
        Reply asking = callTool("bash", {{"command", "echo <b>"}, {"description", "Go"}, {"network", true}});
        asking.text = {"Let me see."};
        asking.hold = true;
        Scratch user({asking, refuse(400, "Out of order.")});
        NotificationServer server;
        server.capabilities = {"body"};
        const Desktop desktop(user);
        desktop.send("Fetch");
        QVERIFY(desktop.shows("Let me see."));
        QWidget elsewhere;
        elsewhere.show();
        elsewhere.activateWindow();
        QVERIFY(eventually([&] { return elsewhere.isActiveWindow(); }));
        letHostCatchUp(desktop);
        user.model.release();
        QVERIFY(server.comesToHave(1));
        QCOMPARE(server.shown[0].summary, "Waiting for you: Fetch");
        QCOMPARE(server.shown[0].body, "Allow network access for this command?\necho <b>");

        QVERIFY(eventually([&] { return !desktop.session().conversation().status().approvals.empty(); }));
        desktop.session().answer(desktop.session().conversation().status().approvals.front().id, {});
        QVERIFY(server.comesToHave(2));
        QCOMPARE(server.shown[1].summary, "Failed: Fetch");
        QVERIFY(server.shown[1].body.contains("Out of order"));
        QCOMPARE(server.shown[1].replaces, 1U);
    }

    void twoWindowsNotifyOnceAndTheSecondTakesOver()
    {
        Scratch user;
        NotificationServer server;
        qputenv("QT_QPA_PLATFORM", "offscreen");
        const Desktop desktop(user);
        QVERIFY(desktop.shows("No sessions yet."));
        Program second;
        second.start(qs(Scratch::program("graft-desktop").native()), {qs(user.work.native())});
        finishOutOfSight(user, desktop, "One", "First");
        QVERIFY(server.comesToHave(1));

        user.write(user.profilePatch, "- {id: ui-notifications, disabled: true}");
        QVERIFY(eventually([&] { return !desktop.tree.loader.fiberOf("ui-notifications"); }));
        user.write(user.profilePatch, "[]");
        QVERIFY(eventually([&] { return desktop.tree.loader.fiberOf("ui-notifications") != nullptr; }));
        wait(sleep(Milliseconds(500), {}));
        finishOutOfSight(user, desktop, "Two", "Second");
        QVERIFY(server.comesToHave(2));
        wait(sleep(Milliseconds(300), {}));
        QCOMPARE(server.shown.size(), 2U);
        QCOMPARE(server.shown[1].body, "Second");
    }

    void thePreferencesAreHeeded()
    {
        Scratch user;
        NotificationServer server;
        const Desktop desktop(user);
        auto &preferences = desktop.tree.service<Preferences>();
        preferences.set({"notifications", "finished"}, false);
        finishOutOfSight(user, desktop, "Quiet", "Words");
        QVERIFY(
            comesToList("Sessions", {"Workspace", "Finished, not yet seen"}, Qt::AccessibleDescriptionRole));
        letHostCatchUp(desktop);
        preferences.set({"notifications", "finished"}, true);
        preferences.set({"notifications", "showsText"}, false);
        finishOutOfSight(user, desktop, "Discreet", "Private words");
        QVERIFY(server.comesToHave(1));
        QCOMPARE(server.shown[0].summary, "Finished: Discreet");
        QCOMPARE(server.shown[0].body, "my project é");
    }

    void aServerThatIsAbsentOrHangsHoldsNothingUp()
    {
        const Warnings warnings;
        Scratch user;
        NotificationServer server;
        server.hangs = true;
        const Desktop desktop(user);
        finishOutOfSight(user, desktop, "One", "Words");
        QVERIFY(eventually([&] { return server.calls == 1; }));
        desktop.send("Two");
        QVERIFY(desktop.finishes("DONE"));
        desktop.tree.loader.restart();
        desktop.ready();

        server.leaveBus();
        finishOutOfSight(user, desktop, "Three", "Words");
        QVERIFY(eventually([&] { return warnings.count("notifications cannot be shown") > 0; }));
    }
};

QTEST_MAIN(NotificationsTest)
#include "notifications_test.moc"
