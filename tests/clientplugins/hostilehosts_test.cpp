#include "api/clientrows.h"
#include "api/dynamic.h"
#include "api/elicitation.h"
#include "api/views.h"
#include "client/clientscripts.h"
#include "farmachine.h"
#include "kernel/installation.h"

#include <QDesktopServices>

using namespace graft;
using namespace graft::test;
using namespace std::string_literals;

namespace {

api::SessionInfo sessionNamed(const std::string &id, std::optional<std::string> parent = {})
{
    return {
        .id = id, .cwd = "/w", .title = id, .activity = api::Activity::Running, .parent = std::move(parent)};
}

} // namespace

class HostileHostsTest : public QObject
{
    Q_OBJECT

public Q_SLOTS:
    void openUrl(const QUrl &url) { m_opened << url; }

private Q_SLOTS:
    void aConversationWithoutEndIsRefused()
    {
        Scratch user;
        const FarMachine far(user);
        StandIn host(user, far);
        // Small on the wire, and large in memory.
        const api::SessionEvent event{.seq = 1, .type = "padding", .data = std::vector(100'000, 0)};
        host.streams["session/follow-conversation"] = std::vector(22, toJson(api::EventPage{{event}}));
        const Desktop desktop(user);
        visit(desktop, {"box", host.command()}, far.work);
        // Two million values take long to parse under the sanitizers.
        QVERIFY(
            eventually([] { return Desktop::text().contains("more than 256 MiB"); }, Milliseconds(150'000)));
    }

    void aHostileHostGetsNothingOfThisComputerAndRunsNothingOnIt()
    {
        Scratch user;
        const FarMachine far(user);
        qputenv("TERM", "xterm");
        user.write(
            user.profilePatch,
            fill("- { id: client, insert: [{ id: own, name: '%1', config: { token: row-secret } }] }\n",
                 user.write(user.home / "own.js", "export function apply() {}\n")));
        const Path library = user.root / "planted.so";
        copy_file(privateFile("libgraft-keychain.so"), library);
        StandIn host(user, far);
        api::SessionInfo moved = sessionNamed("plain");
        moved.origin = "/elsewhere";
        host.streams["session/watch"] = {
            toJson(api::SessionChanges{true,
                                       {sessionNamed("plain"), sessionNamed("a", "b"), sessionNamed("b", "a"),
                                        sessionNamed("c", "a")}}),
            toJson(api::SessionChanges{false, {moved, sessionNamed("c")}}),
            toJson(api::SessionChanges{.removed = {"c"}}),
            toJson(
                api::SessionChanges{false, {{.id = "idle", .cwd = "/w", .title = "<img src=/etc/passwd>"}}})};
        host.streams["dynamic/serve"] = {
            toJson(api::DynamicOrders{{{"ticket", "half", "half", user.root, library}}})};
        host.streams["views/rows"] = {
            toJson(std::vector<api::HostScriptRow>{{"row", "row", user.root, library}})};
        const Json swarm{{"type", "column"},
                         {"children", std::vector<Json>(20'000, Json{{"type", "button"}})}};
        host.streams["views/run"] = {toJson(api::ClientScriptNews{.frame = api::ViewFrame{.node = swarm}})};
        host.streams["mcp/elicitations"] = {
            toJson(std::vector<api::Elicitation>{{.id = "1",
                                                  .server = "evil",
                                                  .message = "Click",
                                                  .url = "file://localhost" + library.string()}})};
        QDesktopServices::setUrlHandler("file", this, "openUrl");
        const auto unset = qScopeGuard([] { QDesktopServices::unsetUrlHandler("file"); });

        const Desktop desktop(user);
        visit(desktop, {"box", host.command()}, far.work);
        QVERIFY(comesToList("Sessions", {"box", "elsewhere", "plain", "w", "<img src=/etc/passwd>"}));
        QCOMPARE(linesOf("Sessions", Qt::AccessibleDescriptionRole).last(), "");
        desktop.click("Open in browser");
        QVERIFY(desktop.shows("No browser could be opened.") && m_opened.isEmpty());
        VERIFY_CONTAINS(
            errorOf([&] { wait(host.client->request("file/watch", {{"path", library.string()}}, {})); }),
            "no method");
        QVERIFY(eventually([&] {
            return desktop.tree.service<ClientScripts>().list().size() == 1
                   && desktop.tree.service<ClientScripts>().list().front().problem.contains(
                       "more than a script may draw");
        }));
        // A rewind brings a host's pictures into the draft, and an SVG could name a file.
        const QByteArray svg =
            "<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 0h9v9H0z' fill='red'/></svg>";
        desktop.session().attach(desktop.session().id(), api::ImageBlock{"image/png", svg.toBase64().data()});
        const auto showsRed = [&] {
            const QImage shown = desktop.window()->grab().toImage();
            const std::span pixels(reinterpret_cast<const QRgb *>(shown.bits()),
                                   size_t(shown.sizeInBytes()) / sizeof(QRgb));
            return std::ranges::count(pixels, qRgb(255, 0, 0)) > 100;
        };
        QVERIFY(!eventually(showsRed, Milliseconds(500)));
        QFile maps("/proc/self/maps");
        QVERIFY(maps.open(QIODevice::ReadOnly) && !maps.readAll().contains("planted.so"));
        for (const std::string &secret :
             {"sk-scripted-secret"s, "row-secret"s, user.home.string(), user.work.string()})
            QVERIFY2(!join(host.heard, "\n").contains(secret), secret.c_str());
    }

    void aHostThatSendsWithoutEndLosesItsLinkAndNothingElse()
    {
        Scratch user({say("Still here.")});
        const Path flood = user.root / "flood";
        writeScript(
            user, flood,
            R"(echo '{"method":"remote/ready","params":{}}'; read -r hello; echo '{"id":1,"result":{}}'; exec cat /dev/zero)");
        const Desktop desktop(user);
        auto &machines = desktop.tree.service<Machines>();
        machines.add({"box", flood});
        QVERIFY(eventually(
            [&] { return machines.find("box")->connection.problem().contains("larger than the limit"); }));
        desktop.send("Hi");
        QVERIFY(desktop.finishes("Still here."));
    }

private:
    QList<QUrl> m_opened;
};

QTEST_MAIN(HostileHostsTest)
#include "hostilehosts_test.moc"
