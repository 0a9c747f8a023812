#include "api/turns.h"
#include "shownapp.h"

#include <QUdpSocket>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

using namespace graft;
using namespace graft::test;

namespace {

/// Answers every request with one text that is both a script and a page.
class Site : public QTcpServer
{
public:
    Site()
    {
        listen(QHostAddress::LocalHost);
        connect(this, &Site::newConnection, [this] {
            QTcpSocket *socket = nextPendingConnection();
            ++connections;
            connect(socket, &QTcpSocket::readyRead, [this, socket] {
                heard += socket->readAll().toStdString();
                socket->write(
                    "HTTP/1.1 200 OK\r\nAccess-Control-Allow-Origin: *\r\nConnection: close\r\n\r\n");
                socket->write(body.c_str());
                socket->disconnectFromHost();
            });
        });
    }

    std::string address() const { return fill("127.0.0.1:%1", serverPort()); }
    std::string url() const { return "http://" + address(); }

    std::string body;
    std::string heard;
    int connections = 0;
};

/// Each way in which a page can send a request, by the path that it asks for. %1 is the address.
const std::map<std::string, std::string> connecting{
    {"/fetch", "fetch('http://%1/fetch').catch(() => {})"},
    {"/beacon", "navigator.sendBeacon('http://%1/beacon')"},
    {"/socket", "new WebSocket('ws://%1/socket')"},
    {"/events", "new EventSource('http://%1/events')"},
    {"/worker", "new Worker(URL.createObjectURL(new Blob([`fetch('http://%1/worker')`])))"},
    {"/parent", "parent.fetch('http://%1/parent').catch(() => {})"},
    {"/blank", "add('iframe').contentWindow.fetch('http://%1/blank').catch(() => {})"},
};
const std::map<std::string, std::string> loading{
    {"/image", "add('img', {src: 'http://%1/image'})"},
    {"/script", "add('script', {src: 'http://%1/script'})"},
    {"/style", "add('link', {rel: 'stylesheet', href: 'http://%1/style'})"},
};

void attempt(const AppUser &user, const std::map<std::string, std::string> &ways, const Site &site)
{
    for (const auto &[path, code] : ways)
        user.run(fill(code, site.address()));
}

bool hearsAll(const Site &site, const std::map<std::string, std::string> &ways)
{
    return eventually([&] {
        return std::ranges::all_of(ways,
                                   [&](const auto &way) { return site.heard.contains(way.first + ' '); });
    });
}

size_t countOf(const Desktop &desktop, std::vector<std::string> types = {})
{
    api::EventQuery query{desktop.session().id()};
    query.types = std::move(types);
    query.maxBytes = 8 << 20;
    return wait(desktop.connection().call<api::ReadEvents>(query, {})).events.size();
}

} // namespace

class AppGuardsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        if (!exists(privateFile("graft-app-viewer")))
            QSKIP("Built without Qt WebEngine");
    }

    void anAppCallsOnlyItsOwnServersToolsForApps()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        QVERIFY(user.run("return call('show')")["_meta"]["aside"] == 8);
        for (const char *name : {"private", "mcp__other__show", "mcp__mine__private", "bash", "mcp_call"})
            QVERIFY2(user.run(fill("return call('%1')", name)).contains("error"), name);
        user.run("return ask('tools/call', {name: 'show', server: 'other', app: {callId: 'other'}})");
        QCOMPARE(dumpJson(user.run("return (await ask('tools/list')).tools.map(tool => tool.name).sort()")),
                 R"(["change","give","show","take"])");
        for (const char *method : {"sampling/createMessage", "prompts/get", "agent/prompt", "open"})
            QVERIFY2(user.run(fill("return ask('%1', {})", method))["error"]["code"] == -32601, method);
        QVERIFY(!user.heard().contains(R"("name":"private")") && !user.heard("other").contains("tools/call"));

        const auto ask = [&](const std::string &callId) {
            return errorOf([&] {
                wait(desktop.connection().call<api::AskForApp>(
                    {{desktop.session().id(), 0, callId}, "tools/list"}, {}));
            });
        };
        QCOMPARE(ask("call_one"), "");
        VERIFY_CONTAINS(ask("call_none"), "no such app");
    }

    void itsCallsNeedTheOrdinaryApproval()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        user.order("return call('change')");
        QVERIFY(Desktop::shows("mine/show"));
        Desktop::click("Deny");
        QVERIFY(user.answer()["isError"] == true && !user.heard().contains(R"("name":"change")"));
        QVERIFY(eventually([] { return !Desktop::find("Deny"); }));
        user.order("return call('change')");
        Desktop::click("Allow once");
        QVERIFY(user.answer()["_meta"]["aside"] == 9);
        QCOMPARE(user.model.requests.size(), 2);
    }

    void everyCallThatMayChangeSomethingIsLoggedAndReadOnlyPollingIsNot()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        user.order("return Promise.all([call('change'), call('change'), call('change')])");
        Desktop::click("This session");
        user.answer();
        QVERIFY(eventually([&] { return countOf(desktop, {std::string(api::NestedResult::type)}) == 3; }));
        const size_t events = countOf(desktop);
        const QString text = Desktop::get<TranscriptView>("Conversation")->plainText();
        user.run("for (let n = 0; n < 20; ++n) await call('show', {n})");
        QCOMPARE(countOf(desktop), events);

        const Json refusal = user.run("for (;;) { const {error} = await call('change', {x: 'x'.repeat(3e5)});"
                                      "if (error) return error.message }");
        VERIFY_CONTAINS(dumpJson(refusal), "too many calls");
        QCOMPARE(countOf(desktop, {std::string(api::NestedCall::type)}),
                 size_t(qs(user.heard()).count(R"("name":"change")")));
        QVERIFY(user.run("return call('show')").contains("content"));
        QCOMPARE(Desktop::get<TranscriptView>("Conversation")->plainText(), text);
    }

    void inAReopenedSessionItsCallsFollowThatSessionsPreset()
    {
        AppUser user;
        user.write(user.graftHome / "presets/narrow/agent.cordis.yml",
                   "- {name: tool-filter, config: {deny: [mcp__mine__change]}}");
        std::string id;
        {
            const Desktop desktop(user);
            Desktop::pick("Preset: Standard", "narrow");
            user.show(desktop);
            id = desktop.session().id();
        }
        const Desktop desktop(user);
        desktop.session().open(id, user.work);
        QVERIFY(user.run("return call('show')")["_meta"]["aside"] == 8);
        VERIFY_CONTAINS(dumpJson(user.run("return call('change')")), "no tool named");
    }

    void itCannotKeepAskingForApprovalAndTakingThatBack()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        for (int id = 0; id < 20; ++id) {
            user.run(fill("post({id: %1, method: 'tools/call', params: {name: 'change'}})", id));
            QVERIFY(Desktop::get("Deny"));
            user.order(fill("tell('notifications/cancelled', {requestId: %1})", id));
            QVERIFY(eventually([] { return !Desktop::find("Deny"); }));
            if (id < 19)
                user.answer();
        }
        const auto refusal = errorOf([&] {
            const Json params{{"name", "change"}};
            wait(desktop.connection().call<api::AskForApp>(
                {{desktop.session().id(), 0, "call_one"}, "tools/call", params}, {}));
        });
        VERIFY_CONTAINS(refusal, "taken back too many");
    }

    void itReachesOnlyWhatItDeclaresAndOnlyForThatUse()
    {
        const Site api;
        const Site cdn;
        const Site stranger;
        AppUser user({{"csp",
                       {{"connectDomains", Json::array({api.url(), "ws://" + api.address()})},
                        {"resourceDomains", Json::array({cdn.url()})}}}});
        const Desktop desktop(user);
        user.show(desktop);
        for (const Site *site : {&stranger, &cdn, &api}) {
            attempt(user, connecting, *site);
            attempt(user, loading, *site);
            user.run(fill("add('iframe', {src: '%1/frame'}); add('object', {data: '%1/object'});"
                          "for (const rel of ['preconnect', 'dns-prefetch', 'prefetch', 'prerender'])"
                          "  add('link', {rel, href: '%1/' + rel});"
                          "add('form', {action: '%1/form'}).submit()",
                          site->url()));
        }
        QVERIFY(hearsAll(api, connecting) && hearsAll(cdn, loading));
        QVERIFY(user.run("await sleep(500); return eval('1')") == "threw EvalError");
        QCOMPARE(stranger.connections, 0);
        for (const auto &[path, code] : connecting)
            QVERIFY2(!cdn.heard.contains(path), path.c_str());
        for (const char *path : {"/image", "/script", "/style", "/frame", "/object", "/form"})
            QVERIFY2(!api.heard.contains(path), path);
        QVERIFY(!cdn.heard.contains("/frame") && !cdn.heard.contains("/form"));
    }

    void theInterceptorHoldsInADeclaredFrameThatHasNoCsp()
    {
        Site frame;
        const Site cdn;
        frame.body =
            fill("<script>fetch('%1/fetch').finally(() => new Image().src = '%1/image')</script>", cdn.url());
        AppUser user({{"csp",
                       {{"frameDomains", Json::array({frame.url()})},
                        {"resourceDomains", Json::array({cdn.url()})}}}});
        const Desktop desktop(user);
        user.show(desktop);
        user.run(fill("add('iframe', {src: '%1/'})", frame.url()));
        QVERIFY(eventually([&] { return cdn.heard.contains("/image"); }));
        QVERIFY(!cdn.heard.contains("/fetch"));
    }

    void aDeclaredDomainIsNeverSyntax()
    {
        const Site site;
        const Site stranger;
        const std::string url = stranger.url();
        AppUser user({{"csp",
                       {{"connectDomains",
                         Json::array({site.url(), "*", "http:", "http://*", "http://127.0.0.1:*",
                                      "http://*.localhost", "'unsafe-eval'", url + "; script-src *",
                                      url + " *", url + "\n", url + "\r\nA: b", url + ",MAP * 127.0.0.1",
                                      url + "\" --no-sandbox", "file:///", 7})}}}});
        const Desktop desktop(user);
        user.show(desktop);
        QVERIFY(user.run("return greeting.hostCapabilities.sandbox.csp.connectDomains")
                == Json::array({site.url()}));
        QVERIFY(user.run(fill("return (await fetch('%1')).ok", site.url())) == true);
        QVERIFY(user.run(fill("return (await fetch('%1')).ok", url)) == "threw TypeError");
        QCOMPARE(stranger.connections, 0);
    }

    void anAppOfAFarHostRunsButCannotDeclareLocalAddresses()
    {
        const Site site;
        AppUser user({{"csp", {{"connectDomains", Json::array({site.url()})}}}});
        const Desktop desktop(user, {"--model=deepseek/scripted", "--machine=box",
                                     fill("--via=%1 host --stdio", Scratch::program("graft"))});
        user.show(desktop);
        QVERIFY(user.run(fill("return (await fetch('%1')).ok", site.url())) == "threw TypeError");
        QCOMPARE(site.connections, 0);
    }

    void aFarHostsAppKeepsOnlyNamesThatLeadToPublicAddresses()
    {
        Program probe;
        probe.start("unshare", {"-rm", "true"});
        if (probe.finish().code != 0)
            QSKIP("No user namespace can be made here");
        // Only this file is asked about these names, and the app asks nothing of them.
        const Json names = Json::array({"https://loop.example.com", "https://lan.example.com",
                                        "https://both.example.com", "https://absent.example.com",
                                        "https://*.example.com", "https://public.example.com"});
        AppUser user({{"csp", {{"connectDomains", names}}}});
        user.write(user.root / "hosts",
                   "127.0.0.1 loop.example.com both.example.com\n10.1.2.3 lan.example.com\n"
                   "2001:db8::1 public.example.com both.example.com\n");
        user.write(user.root / "nsswitch.conf", "hosts: files\n");
        user.write(
            user.root / "viewer",
            fill(
                "#!/bin/sh\nexport XDG_RUNTIME_DIR='%1'; cd '%1'\nexec unshare -rm sh -c 'for file in hosts nsswitch.conf; do "
                "mount --bind $file /etc/$file || exit; done; exec \"$0\" \"$@\"' '%2' \"$@\"",
                user.root, privateFile("graft-app-viewer")));
        permissions(user.root / "viewer", std::filesystem::perms::owner_all);
        user.patch(fill("- {id: ui-mcp-apps, config: {viewer: '%1/viewer'}}", user.root));
        const Desktop desktop(user, {"--model=deepseek/scripted", "--machine=box",
                                     fill("--via=%1 host --stdio", Scratch::program("graft"))});
        user.show(desktop);
        QVERIFY(user.run("return greeting.hostCapabilities.sandbox.csp.connectDomains")
                == Json::array({"https://public.example.com"}));
    }

    void aRemoteServerCannotDeclareLocalAddresses()
    {
        const Scratch user;
        std::array<int, 2> ends{};
        QCOMPARE(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
        Peer link(Descriptor(ends.front()), Descriptor(), {});
        const Descriptor farEnd(ends.back());
        const Descriptor pixels(::memfd_create("pixels", 0));
        Program viewer;
        viewer.start(qs(privateFile("graft-app-viewer").native()),
                     {QString::number(farEnd.number()), QString::number(pixels.number())});
        std::stop_source done;
        Task<> linked = link.run(done.get_token());

        // The page is empty, so nothing is asked of any of these.
        api::AppPage page;
        page.csp.connectDomains = {"http://localhost:3000", "http://127.0.0.1",   "http://0x7f.1",
                                   "http://2130706433",     "http://192.168.0.1", "http://printer.local",
                                   "https://*.example.com", "example.org"};
        const Json look{{"width", 10}, {"height", 10}};
        const Json granted = wait(link.request("open", {{"page", toJson(page)}, {"look", look}}, {}));
        done.request_stop();
        errorOf([&] { wait(std::move(linked)); });
        QVERIFY(granted["connectDomains"] == Json::array({"https://*.example.com", "https://example.org"}));
    }

    void webRtcIsNoSideDoor()
    {
        const Site declared;
        const Site stranger;
        QUdpSocket datagrams;
        QVERIFY(datagrams.bind(QHostAddress::LocalHost));
        AppUser user({{"csp", {{"connectDomains", Json::array({declared.url()})}}}});
        const Desktop desktop(user);
        user.show(desktop);
        for (const std::string &server : {fill("stun:127.0.0.1:%1", datagrams.localPort()),
                                          fill("turn:127.0.0.1:%1", datagrams.localPort()),
                                          fill("turn:%1?transport=tcp", stranger.address()),
                                          fill("turn:%1?transport=tcp", declared.address())}) {
            user.run(fill(
                "const link = new RTCPeerConnection({iceServers: [{urls: '%1', username: 'a', credential: 'b'}]});"
                "(window.links ||= []).push(link); link.createDataChannel('a'); await link.setLocalDescription()",
                server));
        }
        QVERIFY(eventually([&] { return declared.connections > 0; }));
        user.run("await sleep(1000)");
        QCOMPARE(stranger.connections, 0);
        QVERIFY(!datagrams.hasPendingDatagrams());
    }

    void itCannotNavigateOrOpenWindowsEvenToADeclaredSite()
    {
        const Site site;
        const Json urls = Json::array({site.url()});
        AppUser user(
            {{"csp", {{"connectDomains", urls}, {"resourceDomains", urls}, {"frameDomains", urls}}}});
        const Desktop desktop(user);
        user.show(desktop);
        for (const char *code :
             {"open('%1/left')", "parent.open('%1/left')", "top.location = '%1/left'", "location = '%1/left'",
              "add('a', {href: '%1/left', target: '_blank'}).click()",
              "add('a', {href: '%1/left', download: 'a'}).click()"}) {
            clickApp();
            user.run(fill(code, site.url()));
        }
        QVERIFY(user.run(fill("return (await fetch('%1/stayed')).ok", site.url())) == true);
        // Past the script that keeps a careless app alive.
        user.order(fill("Event.prototype.preventDefault = () => {}; location = '%1/left';"
                        "await sleep(500); location = 'about:blank'",
                        site.url()));
        QVERIFY(Desktop::shows("It tried to go to another page."));
        QVERIFY(site.heard.contains("/stayed") && !site.heard.contains("/left"));
    }

    void itGetsNoFilesDevicesOrClipboard()
    {
        AppUser user({{"permissions", {{"camera", Json::object()}, {"geolocation", Json::object()}}}});
        const Desktop desktop(user);
        const Path script = user.write("secret.js", "window.secret = 1");
        user.show(desktop);
        const std::string load =
            "return new Promise(done => add('script', {src: %1, onload: () => done(true), "
            "onerror: () => done(false)}))";
        QVERIFY(user.run(fill(load, "URL.createObjectURL(new Blob(['1']))")) == true);
        QVERIFY(user.run(fill(load, dumpJson("file://" + script.string()))) == false);
        QVERIFY(user.run(fill(load, "'qrc:///qtwebchannel/qwebchannel.js'")) == false);
        for (const std::string &code :
             {fill("fetch('file://%1')", script), std::string("showOpenFilePicker()"),
              std::string("navigator.mediaDevices.getUserMedia({video: true})"),
              std::string("navigator.mediaDevices.getDisplayMedia()"),
              std::string("navigator.clipboard.readText()"),
              std::string("new Promise((yes, no) => navigator.geolocation.getCurrentPosition(yes, no))")}) {
            clickApp();
            VERIFY_CONTAINS(dumpJson(user.run("await " + code)), "threw");
        }
        QVERIFY(user.run("return ['camera', 'microphone', 'geolocation', 'sync-xhr']"
                         ".filter(one => document.featurePolicy.allowsFeature(one)).join()")
                == "sync-xhr");
        QVERIFY(user.run("return Notification.requestPermission()") != "granted");
        QVERIFY(user.run("return confirm('Really?')") == false);
        user.run("window.chooser = add('input', {type: 'file'})");
        clickApp();
        QVERIFY(user.run("await sleep(300); return chooser.files.length") == 0);
    }

    void eachAppHasItsOwnOriginAndStorageAndNoWayToTheBridge()
    {
        AppUser user;
        const Desktop desktop(user);
        user.show(desktop);
        user.show(desktop, "two");
        const std::string first =
            user.run("localStorage.mark = 'kept'; return location.href").get<std::string>();
        QVERIFY(user.run("return localStorage.mark") == "kept");
        QVERIFY(user.run("return localStorage.mark", "two").is_null());
        QVERIFY(user.run("return location.href", "two") != first);
        QVERIFY(user.run(fill("return fetch('%1', {mode: 'no-cors'})", first), "two") == "threw TypeError");
        QVERIFY(user.run("return typeof parent.qt") == "undefined");
        QVERIFY(user.run("return top.document.title") == "threw SecurityError");
        QVERIFY(user.run("return typeof qt + typeof QWebChannel + typeof showApp")
                == "undefinedundefinedundefined");

        // A local program that knows the port but not the name gets nothing.
        const QUrl url(qs(first));
        for (const auto &[host, status] :
             {std::pair{url.authority(), " 200 "}, {QString("127.0.0.1"), " 404 "}}) {
            QTcpSocket socket;
            socket.connectToHost(QHostAddress::LocalHost, quint16(url.port()));
            socket.write(fill("GET / HTTP/1.1\r\nHost: %1\r\n\r\n", host).c_str());
            QVERIFY(eventually([&] { return socket.canReadLine(); }));
            VERIFY_CONTAINS(socket.readLine().toStdString(), status);
        }

        Desktop::click("Show text");
        QVERIFY(eventually([] { return viewerCount() == 1; }));
        Desktop::click("Show app");
        QVERIFY(user.run("return localStorage.mark").is_null());
    }

    void chromiumKeepsItsSandboxExceptForRootAndSeesNoKeys()
    {
        AppUser user;
        qputenv("QTWEBENGINE_DISABLE_SANDBOX", "1");
        const Desktop desktop(user);
        user.show(desktop);
        const QString renderer = rendererOf(viewers().value(0));
        QCOMPARE(aboutProcess(renderer, "cmdline").contains("--no-sandbox"), ::geteuid() == 0);
        QVERIFY(::geteuid() == 0 || aboutProcess(renderer, "status").contains("Seccomp:\t2"));
        const QByteArray environment = aboutProcess(viewers().value(0), "environ");
        QVERIFY(qEnvironmentVariableIsSet("DEEPSEEK_API_KEY"));
        QVERIFY(environment.contains("HOME=") && !environment.contains("API_KEY")
                && !environment.contains("SANDBOX"));
    }

    void withoutUserNamespacesAPageNeverRunsUnfiltered()
    {
        // A user that its namespace does not map is not root, and can make no further namespace.
        Program probe;
        probe.start("unshare", {"--user", "true"});
        if (probe.finish().code != 0)
            QSKIP("No user namespace can be made here");
        AppUser user;
        const Path viewer = user.write(user.root / "viewer",
                                       fill("#!/bin/sh\nXDG_RUNTIME_DIR='%1' exec unshare --user '%2' \"$@\"",
                                            user.root, privateFile("graft-app-viewer")));
        permissions(viewer, std::filesystem::perms::owner_all);
        user.patch("- {id: ui-mcp-apps, config: {viewer: " + viewer.string() + "}}");
        user.model.add({{.calls = {AppUser::showing("one")}}});
        const Desktop desktop(user);
        Desktop::send("Show it");
        // Builds of Chromium differ in whether they go on.
        const auto hasRefused = [] { return Desktop::text().contains("start its sandbox"); };
        QVERIFY(eventually([&] { return hasRefused() || Desktop::find("Full screen"); }));
        QVERIFY(hasRefused()
                || aboutProcess(rendererOf(viewers().value(0)), "status").contains("Seccomp:\t2"));
    }
};

QTEST_MAIN(AppGuardsTest)
#include "appguards_test.moc"
