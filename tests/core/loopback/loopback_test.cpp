#include "loopback/server.h"
#include "support/wait.h"

#include <QTcpSocket>

using namespace graft;
using namespace graft::test;

namespace graft::test {

struct Serving
{
    explicit Serving(LoopbackServer::Handler handler, LoopbackOptions options = {})
        : server(options, std::move(handler))
    {}
    ~Serving()
    {
        ended.request_stop();
        wait(std::move(running));
    }

    LoopbackServer server;
    std::stop_source ended;
    Task<> running = server.run(ended.get_token());
};

} // namespace graft::test

namespace {

struct Client
{
    Client(const Serving &serving, const std::string &request)
    {
        socket.connectToHost("127.0.0.1", serving.server.port());
        socket.write(request.data(), qint64(request.size()));
    }

    bool receives(std::string_view text)
    {
        return eventually([&] { return (received += socket.readAll().toStdString()).contains(text); });
    }
    bool isDropped()
    {
        return eventually([&] { return socket.state() == QAbstractSocket::UnconnectedState; });
    }

    QTcpSocket socket;
    std::string received;
};

std::string requestFor(const std::string &path, const std::string &host = "localhost:1")
{
    return fill("GET %1 HTTP/1.1\r\nHost: %2\r\n\r\n", path, host);
}

Task<> echo(LoopbackRequest request, LoopbackReplyPtr reply, Stop)
{
    co_await nextTurn();
    reply->send(201, {{"X-Query", "is " + request.query["q"]}},
                join({request.method, request.path, request.header("x-name"), request.body}, "|"));
}

} // namespace

class LoopbackTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void answersSeveralRequestsOnOneConnection()
    {
        const Serving serving(echo);
        Client client(serving,
                      "POST /a%20b?q=x+%26y HTTP/1.1\r\nHost: 127.0.0.1\r\nX-NAME: one\r\nx-name: two\r\n"
                      "Content-Length: 4\r\n\r\nbody"
                          + requestFor("/next", "app.localhost:80"));
        QVERIFY(client.receives("GET|/next||"));
        VERIFY_CONTAINS(client.received, "HTTP/1.1 201");
        VERIFY_CONTAINS(client.received, "X-Query: is x &y\r\n");
        VERIFY_CONTAINS(client.received, "POST|/a b|one, two|body");
    }

    void refusesAHostThatIsNotLoopback()
    {
        const Serving serving(echo);
        for (const char *host : {"example.com", "localhost.example.com", "127.0.0.1.example.com:80", ""})
            QVERIFY2(Client(serving, requestFor("/", host)).receives("HTTP/1.1 403"), host);
    }

    void refusesALongBodyWhetherOrNotItsLengthIsDeclared()
    {
        const Serving serving(echo, {.maxBodyBytes = 4});
        const std::string start = "POST / HTTP/1.1\r\nHost: localhost\r\n";
        QVERIFY(Client(serving, start + "Content-Length: 5\r\n\r\n").receives("HTTP/1.1 413"));
        QVERIFY(Client(serving, start + "Transfer-Encoding: chunked\r\n\r\n3\r\nabc\r\n2\r\nde\r\n0\r\n\r\n")
                    .receives("HTTP/1.1 413"));
    }

    void sendsEachPieceOfAStreamAsItIsWritten()
    {
        const Promise<> seen;
        const Serving serving([&](LoopbackRequest, LoopbackReplyPtr reply, Stop stop) -> Task<> {
            reply->begin(200, {});
            reply->write("first");
            co_await seen.wait(stop);
            reply->write(std::string(size_t(8) << 20, 'x'));
            co_await reply->drain(stop);
            reply->write("last");
        });
        Client client(serving, requestFor("/"));
        QVERIFY(client.receives("first"));
        seen.resolve();
        QVERIFY(client.receives("last\r\n0\r\n\r\n"));
        QCOMPARE(std::ranges::count(client.received, 'x'), 8 << 20);
    }

    void stopsTheHandlerWhenItsClientLeavesOrTheServerStops()
    {
        int waiting = 0;
        Serving serving([&](LoopbackRequest request, LoopbackReplyPtr reply, Stop stop) -> Task<> {
            if (request.path == "/stream")
                reply->begin(200, {});
            ++waiting;
            const auto leave = qScopeGuard([&] { --waiting; });
            co_await Promise<>().wait(stop);
        });
        for (const char *path : {"/silent", "/stream"}) {
            Client client(serving, requestFor(path));
            QVERIFY(eventually([&] { return waiting == 1; }));
            client.socket.close();
            QVERIFY(eventually([&] { return waiting == 0; }));
        }
        Client client(serving, requestFor("/stream"));
        QVERIFY(eventually([&] { return waiting == 1; }));
        serving.ended.request_stop();
        QVERIFY(client.isDropped());
        QCOMPARE(waiting, 0);
    }

    void keepsALineBreakOutOfTheHeaders()
    {
        const Warnings warnings;
        const Serving serving(echo);
        Client client(serving, requestFor("/?q=a%0D%0AInjected:%20yes"));
        QVERIFY(client.receives("HTTP/1.1 500"));
        QCOMPARE(warnings.count("X-Query"), 1);
    }

    void namesAPortThatIsTaken()
    {
        const Serving serving(echo);
        const uint16_t port = serving.server.port();
        QCOMPARE(errorOf([&] { LoopbackServer({.port = port}, echo); }),
                 fill("Cannot listen on port %1: Address already in use", port));
    }
};

QTEST_GUILESS_MAIN(LoopbackTest)
#include "loopback_test.moc"
