#include "../machine/workbench.h"
#include "api/permissions.h"
#include "host/credentials.h"
#include "host/settings.h"
#include "host/web.h"
#include "remote/reach.h"

#include <QBuffer>
#include <QImage>
#include <QImageWriter>
#include <QRandomGenerator>
#include <QUrlQuery>

using namespace graft;
using namespace graft::test;
using namespace std::string_literals;

namespace {

std::string encoded(const QImage &image, const char *format, QImageIOHandler::Transformation turn = {})
{
    QBuffer bytes;
    QImageWriter writer(&bytes, format);
    writer.setTransformation(turn);
    if (!writer.write(image))
        qFatal("Cannot write %s", format);
    return bytes.data().toStdString();
}

QImage filled(int width, int height, QImage::Format format = QImage::Format_RGB32)
{
    QImage image(width, height, format);
    image.fill(Qt::red);
    return image;
}

QImage noise(int side)
{
    QImage image(side, side, QImage::Format_RGB32);
    QRandomGenerator(1).fillRange(reinterpret_cast<quint32 *>(image.bits()), qsizetype(side) * side);
    return image;
}

QByteArray imageBytesIn(const ToolResult &result)
{
    const auto images = api::blocksOf<api::ImageBlock>(result.content);
    return images.empty() ? QByteArray() : QByteArray::fromBase64(images.front()->data.c_str());
}

/// A web server on loopback.
class Site
{
public:
    struct Page
    {
        std::string body;
        std::string headers = "Content-Type: text/html";
        int status = 200;
        /// The connection stays open after the body.
        bool hangs = false;
    };
    static Page redirectTo(const std::string &url) { return {"", "Location: " + url, 302}; }

    Site()
    {
        m_server.listen(QHostAddress::LocalHost);
        QObject::connect(&m_server, &QTcpServer::newConnection, [this] {
            QTcpSocket *socket = m_server.nextPendingConnection();
            ++connections;
            QObject::connect(socket, &QTcpSocket::readyRead, [this, socket] { answer(socket); });
        });
    }

    std::string host(const std::string &name = "127.0.0.1") const
    {
        return fill("%1:%2", name, m_server.serverPort());
    }
    std::string url(const std::string &path = {}) const { return "http://" + host() + path; }
    /// A parameter of the latest request.
    QString parameter(const QString &name) const
    {
        return QUrlQuery(QUrl(qs(requests.back()).section(' ', 1, 1)))
            .queryItemValue(name, QUrl::FullyDecoded);
    }

    std::map<std::string, Page> pages;
    std::vector<std::string> requests;
    int connections = 0;

private:
    void answer(QTcpSocket *socket)
    {
        if (!socket->peek(socket->bytesAvailable()).endsWith("\r\n\r\n"))
            return;
        requests.push_back(socket->readAll().toStdString());
        const std::string path = QUrl(qs(requests.back()).section(' ', 1, 1)).path().toStdString();
        const Page page =
            pages.contains(path) ? pages[path] : Page{"<p>No such page", "Content-Type: text/html", 404};
        socket->write(QByteArray::fromStdString(
            fill("HTTP/1.0 %1 -\r\n%2\r\n\r\n%3", page.status, page.headers, page.body)));
        if (!page.hangs)
            socket->disconnectFromHost();
    }

    QTcpServer m_server;
};

std::string allowing(const std::vector<std::string> &hosts, Json config = Json::object())
{
    config["privateHosts"] = hosts;
    return fill("- { id: web-fetch-http, config: %1 }\n", dumpJson(config));
}

std::string fetch(Workbench &bench, const std::string &url, size_t offset = 0)
{
    return bench.call("web_fetch", {{"url", url}, {"offset", offset}});
}

std::string bodyOf(const std::string &result)
{
    return result.substr(result.find("\n\n") + 2);
}

bool offers(const Workbench &bench, const std::string &tool)
{
    return std::ranges::count(bench.tree->service<Tools>().schemas({}), tool, &api::ToolSchema::name) > 0;
}

Site::Page json(const std::string &text)
{
    return {text, "Content-Type: application/json"};
}

} // namespace

class ReadingTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void anImageReachesTheModelThroughTheRealProgram()
    {
        const Scratch scratch({callTool("read_image", {{"file_path", "shot é.png"}})});
        scratch.write("shot é.png", encoded(filled(30, 20), "png"));
        QCOMPARE(scratch.run().code, 0);
        VERIFY_CONTAINS(scratch.results().at(0), "shot é.png, 30x20 pixels.");
        VERIFY_CONTAINS(scratch.model.requests.back().text(), "data:image/png;base64,iVBOR");
    }

    void imagesAreKnownByContentTurnedUprightAndShrunk()
    {
        Workbench bench;
        const auto look = [&](const std::string &bytes) {
            bench.write("picture.txt", bytes);
            bench.call("read_image", {{"file_path", "picture.txt"}});
            return QImage::fromData(imageBytesIn(bench.last));
        };
        for (const char *format : {"png", "jpeg", "webp", "bmp"}) {
            const QImage seen = look(encoded(filled(40, 10), format));
            QCOMPARE(seen.size(), QSize(40, 10));
            QVERIFY(seen.pixelColor(5, 5).red() > 240 && seen.pixelColor(5, 5).green() < 15);
        }
        QCOMPARE(look("GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"s).pixelColor(0, 0),
                 Qt::red);
        QCOMPARE(look(encoded(filled(40, 10), "jpeg", QImageIOHandler::TransformationRotate90)).size(),
                 QSize(10, 40));
        QCOMPARE(look(encoded(filled(900, 9000), "png")).size(), QSize(200, 2000));
        VERIFY_CONTAINS(api::textOf(bench.last.content), "900x9000 pixels, shown at 200x2000");
        QCOMPARE(look(encoded(filled(1, 9000), "png")).size(), QSize(1, 2000));

        QImage labelled = filled(8, 8, QImage::Format_RGBA64);
        labelled.setPixelColor(0, 0, Qt::transparent);
        labelled.setText("Location", "home");
        const QImage plain = look(encoded(labelled, "png"));
        QCOMPARE(plain.pixelColor(0, 0).alpha(), 0);
        QCOMPARE(plain.textKeys(), QStringList());

        QVERIFY(look(encoded(noise(2000), "bmp")).width() > 1000);
        QVERIFY(imageBytesIn(bench.last).size() <= 1 << 20);
    }

    void whatIsNoSoundImageIsRefusedWithTheCause()
    {
        Workbench bench;
        const std::string png = encoded(noise(100), "png");
        const std::string jpeg = encoded(noise(100), "jpeg");
        QImage bomb(20'000, 20'000, QImage::Format_Mono);
        bomb.fill(0);
        for (const auto &[bytes, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"", "not a PNG"},
                 {"<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'/>", "not a PNG"},
                 {png.substr(0, png.size() / 2), "damaged"},
                 {png.substr(0, 200) + "rot" + png.substr(203), "damaged"},
                 {jpeg.substr(0, jpeg.size() / 2), "damaged"},
                 {encoded(bomb, "png"), "20000x20000 pixels, and the limit is 64 million"},
                 {png + std::string(32 << 20, '\0'), "limit of 32 MiB"}}) {
            bench.write("a.png", bytes);
            VERIFY_CONTAINS(bench.call("read_image", {{"file_path", "a.png"}}), cause);
            QVERIFY(bench.last.isError && imageBytesIn(bench.last).isEmpty());
        }
        VERIFY_CONTAINS(bench.call("read_image", {{"file_path", "."}}), "is a folder");
    }

    void aPrivateImageNeedsApprovalAndABlindModelIsToldSo()
    {
        Workbench bench;
        bench.write(bench.home / ".ssh/key.png", encoded(filled(4, 4), "png"));
        VERIFY_CONTAINS(bench.call("read_image", {{"file_path", "~/.ssh/key.png"}}), "refused");
        QCOMPARE(bench.asked.at(0).need, api::Need::Read);

        bench.agent->session().append(api::RequestHeader{{"cerebras", "gpt-oss-120b"}});
        VERIFY_CONTAINS(bench.call("read_image", {{"file_path", "any.png"}}),
                        "gpt-oss-120b cannot see images");
    }

    void htmlBecomesMarkdown()
    {
        Site site;
        Workbench bench(allowing({site.host()}));
        bench.allow();
        for (
            const auto &[html, markdown] : std::vector<std::pair<std::string, std::string>>{
                {"<title>A &amp; B</title><style>p{}</style><nav>Menu</nav><p>One\r\n  two<br>three<script>x</script>"
                 "<p hidden>no<p style='display: none'>no<p>a<b> bold </b><em>word</em>, 2<sup>8</sup>",
                 "# A & B\n\nOne two\nthree\n\na **bold** *word*, 2^8"},
                {"<title>T</title><header>Site</header><main><h1>Head<a href=#h>¶</a></h1>Text</main><footer>End",
                 "# Head\n\nText"},
                {"<base href='https://example.org/a/'><a href='../b c?d=1&amp;e'>rel</a> <a href='javascript:x()'>js</a> "
                 "<img src='data:image/png;base64,AAAA' alt='A chart'><img src=x>",
                 "[rel](https://example.org/b%20c?d=1&e) js ![A chart]"},
                {"<ol start=9><li>a<ul><li>b<li><p>c</ul><li>d</ol><blockquote><p>q<p>r</blockquote>",
                 "9. a\n   - b\n   - c\n10. d\n\n> q\n> \n> r"},
                {"<pre><code class='language-c++'>if (a &lt; b)\n  <span>```</span>\n</code></pre>Use <code>x`y</code>.",
                 "````c++\nif (a < b)\n  ```\n````\n\nUse `` x`y ``."},
                {"<table><tr><th>A<th>B<tr><td>a|b<td><p>c<p>d<tr><td colspan=2>e</table>",
                 "| A | B |\n|---|---|\n| a\\|b | c d |\n| e |  |"},
                {"<table><tr><td><table><tr><td>in</table><td>side</table>", "| in |\n|---|\n\nside"},
                {"<table><tr><td><h2>Laid out</h2><p>Text</table>", "## Laid out\n\nText"},
                {"<body style='visibility:hidden'><my-card>Grüße 🌱</my-card>", "Grüße 🌱"},
                {QString("<span>").repeated(50'000).toStdString() + "deep", "deep"},
                {"<title>App</title><div id=root></div>",
                 "[The page has no text. It may need scripts or a sign-in.]"}}) {
            site.pages["/"] = {html};
            QCOMPARE(bodyOf(fetch(bench, site.url("/"))), markdown);
        }
    }

    void textIsDecodedByItsMarkItsHeaderOrItsOwnWord()
    {
        Site site;
        Workbench bench(allowing({site.host()}));
        bench.allow();
        const auto get = [&](const std::string &type, const std::string &body) {
            site.pages["/"] = {body, "Content-Type: " + type};
            return fetch(bench, site.url("/"));
        };
        QCOMPARE(bodyOf(get("text/html; Charset=\"windows-1252\"", "<meta charset=utf-8>\x80 caf\xe9")),
                 "€ café");
        QCOMPARE(bodyOf(get("text/html", "<meta charset=\"Shift_JIS\">\x93\xfa\x96\x7b")), "日本");
        QCOMPARE(bodyOf(get("text/plain; charset=latin1", "\xef\xbb\xbf<é>\r\nb")), "<é>\nb");
        QCOMPARE(bodyOf(get("text/plain; charset=iso-8859-1", "\x93q\x94")), "“q”");
        QCOMPARE(bodyOf(get("text/plain; charset=us-ascii", "\x80")), "€");
        QCOMPARE(bodyOf(get("text/html", "<meta charset=\"gb2312\">\xe9\x46")), "镕");
        QCOMPARE(bodyOf(get("text/plain; charset=euc-kr", "\x8c\x63")), "똠");
        QCOMPARE(bodyOf(get("text/html", "<meta charset=\"utf-16\">é")), "é");
        QCOMPARE(bodyOf(get("text/plain", "\xff\xfeh\0i\0"s)), "hi");
        QCOMPARE(bodyOf(get("application/json; charset=nonsense", "[\"é\xff\"]")), "[\"é\uFFFD\"]");
        VERIFY_CONTAINS(get("application/pdf", "%PDF"), "not text but application/pdf");
        VERIFY_CONTAINS(get("application/octet-stream", "\177ELF\0\0"s), "not text");
        VERIFY_CONTAINS(fetch(bench, site.url("/absent")), "(HTTP 404)\n\nNo such page");
        QVERIFY(bench.last.isError);
    }

    void aFetchIsBoundedInSizeAndTime()
    {
        Site site;
        site.pages["/long"] = {"a" + QString("é").repeated(30'000).toStdString(), "Content-Type: text/plain"};
        site.pages["/endless"] = {std::string(200'000, 'x'), "Content-Type: text/plain", 200, true};
        site.pages["/stuck"] = {"begun", "Content-Type: text/plain", 200, true};
        site.pages["/loop"] = Site::redirectTo("/loop");
        Workbench bench(allowing({site.host()}, {{"maxBytes", 100'000}}));
        bench.allow();
        VERIFY_CONTAINS(fetch(bench, site.url("/long")), "é\n[Read on with offset 39999, of 60001.]");
        QCOMPARE(qs(bodyOf(fetch(bench, site.url("/long"), 39'999))), QString("é").repeated(10'001));
        VERIFY_CONTAINS(fetch(bench, site.url("/long"), 70'000), "ends at offset 60001");
        QCOMPARE(bodyOf(fetch(bench, site.url("/endless"), 99'999)),
                 "x\n[The page goes on, but is too large to fetch whole.]");
        VERIFY_CONTAINS(fetch(bench, site.url("/loop")), "redirects more than 10 times");

        const size_t requests = site.requests.size();
        auto running = bench.begin("web_fetch", {{"url", site.url("/stuck")}});
        QVERIFY(eventually([&] { return site.requests.size() > requests; }));
        bench.write(bench.profilePatch,
                    allowing({site.host()}) + "- { id: web, config: { timeoutMs: 100 } }");
        bench.tree->reload();
        VERIFY_CONTAINS(api::textOf(wait(std::move(running)).content), "unloaded");
        VERIFY_CONTAINS(fetch(bench, site.url("/stuck")), "took more than 100 ms");
    }

    void eachHostIsAskedForAndTheAnswerCanBeRemembered()
    {
        Site first;
        Site second;
        first.pages = {
            {"/a", Site::redirectTo("b")}, {"/b", Site::redirectTo(second.url("/c"))}, {"/d", {"D"}}};
        second.pages["/c"] = {"C"};
        Workbench bench(allowing({first.host(), second.host()}));
        VERIFY_CONTAINS(fetch(bench, first.url("/a")), "refused");
        QCOMPARE(first.connections, 0);
        QCOMPARE(bench.asked.at(0).subject, first.url("/a"));
        QCOMPARE(bench.asked.at(0).rule.value_or(""), "tool web_fetch " + first.host());

        bench.allow(api::ApprovalOutcome::AllowedForSession);
        auto beside = bench.begin("web_fetch", {{"url", first.url("/d")}});
        QCOMPARE(bodyOf(fetch(bench, first.url("/d"))), "D");
        wait(std::move(beside));
        QCOMPARE(bench.asked.size(), 2);

        bench.refuse();
        VERIFY_CONTAINS(fetch(bench, first.url("/a")), "refused");
        QCOMPARE(bench.asked.at(2).subject, second.url("/c"));
        QCOMPARE(second.connections, 0);

        bench.agent->session().append(api::ApprovalPolicyChoice{api::ApprovalPolicy::Never});
        VERIFY_CONTAINS(fetch(bench, first.url("/a")), "needs the user's approval");
        QCOMPARE(second.connections, 0);

        bench.agent->session().append(api::PermissionChoice{api::PermissionPreset::DangerFullAccess});
        QCOMPARE(fetch(bench, first.url("/a")), second.url("/c") + " (HTTP 200)\n\nC");
        QCOMPARE(bench.asked.size(), 3);
    }

    void aLoopbackServerIsRefusedUnlessListedAlsoAfterARedirect()
    {
        Site listed;
        Site unlisted;
        Workbench bench(allowing({listed.host()}));
        bench.agent->session().append(api::PermissionChoice{api::PermissionPreset::DangerFullAccess});
        for (const char *name : {"127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"}) {
            const std::string url = "http://" + unlisted.host(name);
            VERIFY_CONTAINS(fetch(bench, url), "not a public address");
            listed.pages["/"] = Site::redirectTo(url);
            VERIFY_CONTAINS(fetch(bench, listed.url("/")), "not a public address");
        }
        VERIFY_CONTAINS(fetch(bench, "http://" + listed.host("localhost")), "not a public address");
        QCOMPARE(unlisted.connections, 0);

        listed.pages["/"] = Site::redirectTo("file://" + bench.write("note", "text").string());
        VERIFY_CONTAINS(fetch(bench, listed.url("/")), "not an http or https address");
        VERIFY_CONTAINS(fetch(bench, "http://name:word@" + listed.host()), "user name or password");
    }

    void addressesAreClassedWithoutConnecting()
    {
        for (const char *address : {"10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.0.1", "169.254.7.7",
                                    "100.64.0.1", "224.0.0.1", "255.255.255.255", "fe80::1", "fd00::1",
                                    "ff02::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"})
            QVERIFY2(reachOf(address) == Reach::Private, address);
        for (const char *address : {"127.8.8.8", "0.0.0.0", "::1", "::"})
            QVERIFY2(reachOf(address) == Reach::Loopback, address);
        for (const char *address : {"172.15.255.255", "172.32.0.0", "100.128.0.0", "2606:4700::1"})
            QVERIFY2(reachOf(address) == Reach::Public, address);
    }

    void aHeaderOverSeveralLinesIsOneList()
    {
        Site site;
        site.pages["/"] = {
            "", "WWW-Authenticate: Basic\r\nWWW-Authenticate: Bearer scope=a\r\nAge: 1\r\nAge: 1", 401};
        Workbench bench;
        const HttpResponsePtr response = wait(bench.tree->service<Http>().send({site.url("/")}, {}));
        QCOMPARE(response->header("www-authenticate").value_or(""), "Basic, Bearer scope=a");
        QCOMPARE(response->header("age").value_or(""), "1");
    }

    void aSiteIsNamedAsItResolves()
    {
        QCOMPARE(siteOf(parseWebUrl(" HTTPS://Example.ORG:443/a#b")), "example.org");
        QCOMPARE(siteOf(parseWebUrl("http://bücher.example:443")), "xn--bcher-kva.example:443");
    }

    void searxngIsOfferedOnceItHasAnAddress()
    {
        Site server;
        server.pages["/sx/search"] = json(R"({"results": [
            {"url": "https:\/\/a.example/", "title": "A", "content": "About\n a", "publishedDate": "2024-05-01T00:00:00"},
            {"url": "https:\/\/b.example/", "title": "B", "publishedDate": null}]})");
        Workbench bench;
        QVERIFY(offers(bench, "web_fetch") && !offers(bench, "web_search"));
        auto &settings = bench.tree->service<Settings>();
        wait(settings.set({"searxng", "url"}, server.url("/sx/"), {}));
        QVERIFY(offers(bench, "web_search"));

        const auto search = [&](const std::vector<std::string> &queries) {
            return bench.call("web_search", {{"queries", queries}});
        };
        QCOMPARE(search({"a", "c++ & 100%#é"}),
                 "# a\n\nA\nhttps://a.example/\n2024-05-01\nAbout a\n\nB\nhttps://b.example/"
                 "\n\n# c++ & 100%#é\n\nNo further results.");
        QCOMPARE(server.parameter("q"), "c++ & 100%#é");
        QCOMPARE(server.parameter("format"), "json");
        search({"css :has !! a<b std::map"});
        QCOMPARE(server.parameter("q"), R"(css ":has" "!!" a<b std::map)");
        VERIFY_CONTAINS(search({}), "1 to 4 queries");
        for (const auto &[page, cause] : std::vector<std::pair<Site::Page, std::string>>{
                 {{"", "Server: mock", 403}, "search.formats"},
                 {{"<html>"}, "did not answer with search results"},
                 {Site::redirectTo("/new?q=a"), "moved to " + server.url("/new.")},
                 {json(R"({"results": [], "unresponsive_engines": [["one", "timeout"]]})"), "timeout"}}) {
            server.pages["/sx/search"] = page;
            VERIFY_CONTAINS(search({"a"}), cause);
            QVERIFY(bench.last.isError);
        }
        wait(settings.set({"searxng", "url"}, Json(), {}));
        QVERIFY(!offers(bench, "web_search"));
    }

    void braveTakesAStoredKeyOnlyForItsOwnAddress()
    {
        Site server;
        server.pages["/res/v1/web/search"] = json(
            R"({"web": {"results": [{"url": "https:\/\/a.example/", "title": "A", "description": "About a"}]}})");
        const auto braveAt = [](const std::string &url) {
            return fill("- { id: web-search-brave, config: { baseUrl: \"%1\" } }", url);
        };
        Workbench bench(braveAt(server.url()));
        wait(bench.tree->service<Credentials>().write("web-search-brave", server.url(), "the-key", {}));
        bench.tree->root.emit<WebChange>();
        QCOMPARE(bench.call("web_search", {{"queries", {"a b"}}}), "# a b\n\nA\nhttps://a.example/\nAbout a");
        VERIFY_CONTAINS(server.requests.back(), "X-Subscription-Token: the-key\r\n");
        QCOMPARE(server.parameter("q"), "a b");
        server.pages["/res/v1/web/search"] = json(R"({"type": "search"})");
        QCOMPARE(bench.call("web_search", {{"queries", {"a"}}}), "# a\n\nNo results.");
        server.pages["/res/v1/web/search"].status = 429;
        server.requests.clear();
        VERIFY_CONTAINS(bench.call("web_search", {{"queries", {"a"}}}), "rate or quota");
        QCOMPARE(server.requests.size(), 2);

        bench.write(bench.profilePatch, braveAt(server.url("/other")));
        bench.tree->reload();
        QVERIFY(!offers(bench, "web_search"));
    }
};

QTEST_GUILESS_MAIN(ReadingTest)
#include "reading_test.moc"
