#include "remote/connection.h"
#include "remote/remote.h"
#include "remote/socket.h"
#include "support/memorycap.h"
#include "support/wait.h"

#include <QTemporaryDir>
#include <csignal>
#include <sys/socket.h>
#include <unistd.h>

using namespace graft;
using namespace graft::test;

namespace {

struct Pair
{
    int left = 0;
    int right = 0;
};
using Add = Method<"test/add", Pair, int>;
using Echo = Method<"test/echo", std::string, std::string>;
using Hang = Method<"test/hang", Nothing>;
using Count = Stream<"test/count", int, int>;
using Flood = Stream<"test/flood", Nothing, std::string>;
using Value = Stream<"test/value", Nothing, int>;
using News = Event<"test/news", std::string>;

// A host and a client, each in a kernel of its own.
struct Link
{
    ~Link()
    {
        wait(clientKernel.shutDown());
        wait(hostKernel.shutDown());
    }

    /// Attaches one end of a new socket to the host, and returns the other.
    Descriptor openSocket()
    {
        std::array<int, 2> ends{};
        ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
        hostEnd = ends[0];
        host.spawn("link", [&](Stop stop) { return remote.attach(Descriptor(ends[0]), Descriptor(), stop); });
        return Descriptor(ends[1]);
    }

    void connect()
    {
        client.spawn("link",
                     [this](Stop stop) { return connection.attach(openSocket(), Descriptor(), stop); });
    }

    void cut() const
    {
        ::shutdown(hostEnd, SHUT_RDWR);
        QVERIFY(eventually([this] { return !connection.isConnected(); }));
    }

    void serveHang(const Context &owner)
    {
        remote.handle<Hang>(owner, [this](Nothing, Stop stop) -> Task<> {
            ++hanging;
            const auto end = qScopeGuard([this] { --hanging; });
            co_await Promise<>().wait(stop);
        });
    }

    Warnings warnings;
    Kernel hostKernel;
    Kernel clientKernel;
    Context host = hostKernel.root();
    Context client = clientKernel.root();
    Remote &remote = host.make<Remote>();
    Connection &connection = client.make<Connection>(client);
    int hostEnd = -1;
    int hanging = 0;
};

void writeAll(const Descriptor &socket, std::string_view bytes)
{
    QVERIFY(eventually([&] {
        const ssize_t count = ::send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        bytes.remove_prefix(count >= 0 ? size_t(count) : errno == EAGAIN ? 0 : bytes.size());
        return bytes.empty();
    }));
}

// One line; empty once the socket has closed.
std::string readLine(const Descriptor &socket)
{
    std::string line;
    const bool hasEnded = eventually([&] {
        char byte = 0;
        ssize_t count = 0;
        while ((count = ::read(socket.number(), &byte, 1)) == 1 && byte != '\n')
            line += byte;
        return count >= 0 || errno != EAGAIN;
    });
    return hasEnded ? line : "no line came";
}

std::string exchange(const Descriptor &socket, std::string_view method, const Json &params)
{
    writeAll(socket,
             dumpJson({{"jsonrpc", "2.0"}, {"id", "x"}, {"method", method}, {"params", params}}) + "\r\n");
    return readLine(socket);
}

} // namespace

class RemoteTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { std::signal(SIGPIPE, SIG_IGN); }

    void aCallWaitsForALinkAndCarriesValuesAndErrors()
    {
        Link link;
        link.remote.handle<Add>(link.host, [](Pair pair) {
            return pair.right >= 0 ? pair.left + pair.right : throw Error("too negative");
        });
        Task<int> sum = link.connection.call<Add>({40, 2}, {});
        link.connect();
        QCOMPARE(wait(std::move(sum)), 42);
        QCOMPARE(errorOf([&] { wait(link.connection.call<Add>({1, -1}, {})); }), "too negative");
        QVERIFY_THROWS_EXCEPTION(Unavailable, wait(link.connection.call<Hang>({}, {})));
    }

    void eventsReachAttachedClientsInOrder()
    {
        Link link;
        std::string heard;
        link.connection.on<News>(link.client, [&](const std::string &news) { heard += news; });
        link.remote.publish<News>("early ");
        link.connect();
        QVERIFY(eventually([&] { return link.connection.isConnected(); }));
        link.remote.publish<News>("one ");
        link.remote.publish<Event<"test/other", int>>(1);
        link.remote.publish<News>("two");
        QVERIFY(eventually([&] { return heard.ends_with("two"); }));
        QCOMPARE(heard, "one two");
    }

    void aHandlerStopsWhenItsCallerOrItsPluginOrTheLinkDoes()
    {
        Link link;
        const FiberPtr plugin = link.host.mount({.name = "plugin"});
        link.serveHang(plugin->context());
        link.connect();
        const auto start = [&](const Stop &stop) {
            Task<Nothing> call = link.connection.call<Hang>({}, stop);
            return eventually([&] { return link.hanging == 1; }) ? std::move(call)
                                                                 : throw Error("it never ran");
        };
        const auto hasStopped = [&] { return eventually([&] { return link.hanging == 0; }); };

        std::stop_source caller;
        Task<Nothing> call = start(caller.get_token());
        caller.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, wait(std::move(call)));
        QVERIFY(hasStopped());

        call = start({});
        link.cut();
        QVERIFY_THROWS_EXCEPTION(Unavailable, wait(std::move(call)));
        QVERIFY(hasStopped());

        link.connect();
        call = start({});
        plugin->dispose();
        QVERIFY_THROWS_EXCEPTION(Unavailable, wait(std::move(call)));
        QCOMPARE(link.warnings.count(), 0);
    }

    void aFollowerCatchesUpAfterEachLostLinkMissingAndDoublingNothing()
    {
        constexpr int total = 3000;
        Link link;
        link.remote.serve<Count>(link.host, [](int after, Sink<int> send, Stop) -> Task<> {
            while (after < total)
                co_await send(++after);
        });
        std::vector<int> seen;
        link.client.spawn("follow", [&](Stop stop) {
            return link.connection.follow<Count>([&] { return seen.empty() ? 0 : seen.back(); },
                                                 [&](int item) { seen.push_back(item); }, stop);
        });
        for (size_t reach = 500; reach <= total; reach += 500) {
            link.connect();
            QVERIFY(eventually([&] { return seen.size() >= reach; }));
            link.cut();
        }
        std::vector<int> expected(total);
        std::iota(expected.begin(), expected.end(), 1);
        QCOMPARE(seen, expected);
    }

    void aWatchedValueIsSentAtFirstAndWhenItDiffers()
    {
        Link link;
        const Condition changed;
        int value = 1;
        std::vector<int> seen;
        link.connect();
        link.connection.watch<Value>(link.client, [&](int item) { seen.push_back(item); });
        wait(sleep(Milliseconds(10), {}));
        link.remote.serveValue<Value>(link.host, changed, [&] { return value; });
        QVERIFY(eventually([&] { return !seen.empty(); }));
        changed.notifyAll();
        wait(nextTurn());
        value = 2;
        changed.notifyAll();
        QVERIFY(eventually([&] { return seen.back() == 2; }));
        QCOMPARE(seen, (std::vector{1, 2}));
    }

    void aStreamWaitsForAClientThatDoesNotRead()
    {
        size_t sent = 0;
        Link link;
        link.remote.serve<Flood>(link.host, [&](Nothing, Sink<std::string> send, Stop) -> Task<> {
            for (;; ++sent)
                co_await send(std::string(1000, 'x'));
        });
        const Descriptor socket = link.openSocket();
        exchange(socket, Hello::method, {{"version", remoteVersion}});
        exchange(socket, Flood::stream, {});
        wait(sleep(Milliseconds(50), {}));
        const size_t stalledAt = sent;
        QVERIFY(stalledAt < 2000);
        for (size_t line = 0; line < stalledAt; ++line)
            readLine(socket);
        QVERIFY(eventually([&] { return sent > stalledAt; }));
    }

    void aClientThatNeverReadsIsDropped()
    {
        Link link;
        const Descriptor socket = link.openSocket();
        exchange(socket, Hello::method, {{"version", remoteVersion}});
        const std::string news(maxFrameBytes / 8, 'x');
        for (int count = 0; count < 18; ++count)
            link.remote.publish<News>(news);
        QVERIFY(eventually([&] { return link.warnings.count("has stopped reading") == 1; }));
    }

    void nothingIsServedBeforeAHandshakeOfTheSameVersion()
    {
        Link link;
        link.remote.handle<Add>(link.host, [](Pair pair) { return pair.left + pair.right; });
        const Descriptor socket = link.openSocket();
        VERIFY_CONTAINS(exchange(socket, Add::method, {}), "the first call must be remote/hello");
        VERIFY_CONTAINS(exchange(socket, Hello::method, {{"version", 99}}), "speaks version 99");
        VERIFY_CONTAINS(exchange(socket, Add::method, {}), "the first call must be remote/hello");
        VERIFY_CONTAINS(exchange(socket, Hello::method, {{"version", remoteVersion}}), "\"result\"");
        QCOMPARE(exchange(socket, Add::method, {{"left", 2}}),
                 "{\"id\":\"x\",\"jsonrpc\":\"2.0\",\"result\":2}");
        VERIFY_CONTAINS(exchange(socket, Add::method, {{"left", "two"}}), "left: expected number");
    }

    void aMalformedFrameGetsAnErrorAndTheLinkGoesOn()
    {
        Link link;
        const Descriptor socket = link.openSocket();
        for (const std::string &frame : {std::string("{oops"), std::string(100'000, '[')}) {
            writeAll(socket, frame + "\n\n");
            VERIFY_CONTAINS(readLine(socket), "-32700");
        }
        for (const std::string frame : {"42", "[]", "{\"id\":1,\"method\":7}"}) {
            writeAll(socket, frame + "\n");
            VERIFY_CONTAINS(readLine(socket), "-32600");
        }
        writeAll(
            socket,
            "{\"id\":5,\"result\":1}\n{\"method\":\"$/item\",\"params\":3}\n{\"method\":\"$/cancel_request\"}\n");
        VERIFY_CONTAINS(exchange(socket, Hello::method, {{"version", remoteVersion}}), "\"result\"");
    }

    void aFramePastTheLimitIsRefusedAtEitherEnd()
    {
        const auto cap = capOwnMemory();
        Link link;
        link.remote.handle<Echo>(link.host, [](std::string text) {
            return text == "big" ? std::string(maxFrameBytes, 'x') : text;
        });
        link.connect();
        VERIFY_CONTAINS(
            errorOf([&] { wait(link.connection.call<Echo>(std::string(maxFrameBytes, 'x'), {})); }),
            "limit of 32 MiB");
        VERIFY_CONTAINS(errorOf([&] { wait(link.connection.call<Echo>("big", {})); }), "limit of 32 MiB");
        const std::string large = std::string(1 << 20, 'x') + "修\n";
        QVERIFY(wait(link.connection.call<Echo>(large, {})) == large);

        const Descriptor socket = link.openSocket();
        writeAll(socket, std::string(maxFrameBytes + 1, 'x'));
        QCOMPARE(readLine(socket), "");
        QVERIFY(eventually([&] { return link.warnings.count("limit of 32 MiB") == 1; }));
    }

    void oneHostListensInAHomeHoweverLongItsPath()
    {
        const QTemporaryDir folder;
        const Path home = Path(folder.path().toStdString()) / std::string(200, 'h');
        create_directory(home);
        const Path path = hostSocketPath(home, {"--profile", "default"});
        QVERIFY(path != hostSocketPath(home, {"--profile", "work"}));
        QVERIFY(!connectToSocket(path));
        auto listener = SocketListener::listen(path);
        QVERIFY(listener && !SocketListener::listen(path));
        QCOMPARE(status(path.parent_path()).permissions(), std::filesystem::perms::owner_all);
        const Descriptor client = connectToSocket(path);
        QVERIFY(client && wait(listener->accept({})));
        listener.reset();
        QVERIFY(!connectToSocket(path) && SocketListener::listen(path));
    }
};

QTEST_GUILESS_MAIN(RemoteTest)
#include "remote_test.moc"
