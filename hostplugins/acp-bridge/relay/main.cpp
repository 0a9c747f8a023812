#include "mcp/protocol.h"
#include "remote/peer.h"

#include <QCoreApplication>
#include <QNetworkAccessManager>
#include <QNetworkProxy>
#include <QNetworkReply>
#include <QSocketNotifier>
#include <iostream>
#include <unistd.h>

// graft-relay URL: the bridge as an MCP server on standard input and output, for an agent that takes no other
// kind. The token is in $GRAFT_BRIDGE_TOKEN. It ends with its input.
using namespace graft;

namespace {

Json messageIn(QByteArrayView line)
{
    return Json::parse(line.begin(), line.end(), nullptr, false);
}

void print(const Json &message)
{
    std::cout << dumpJson(message) << '\n' << std::flush;
}

class Relay
{
public:
    explicit Relay(const QUrl &url)
        : m_request(url)
    {
        m_network.setProxy(QNetworkProxy::NoProxy);
        m_request.setRawHeader("Authorization", "Bearer " + qgetenv("GRAFT_BRIDGE_TOKEN"));
        m_request.setRawHeader("Content-Type", "application/json");
        m_request.setRawHeader("Accept", "application/json, text/event-stream");
    }

    void readInput()
    {
        std::array<char, 65536> chunk{};
        const ssize_t count = ::read(STDIN_FILENO, chunk.data(), chunk.size());
        if (count <= 0)
            return QCoreApplication::quit();
        for (const char byte : std::span(chunk).first(size_t(count))) {
            if (byte != '\n')
                m_line += byte;
            else if (const QByteArray line = std::exchange(m_line, {}).trimmed(); !line.isEmpty())
                post(line);
        }
    }

private:
    void post(const QByteArray &line)
    {
        const Json message = messageIn(line);
        const std::string method = mcp::textAt(message, {"method"});
        const Json &params = mcp::at(message, {"params"});
        // Over HTTP, the modern revision cancels by hanging up.
        if (method == mcp::cancelMethod) {
            if (const auto cancelled = m_unanswered.extract(mcp::at(params, {"requestId"})))
                cancelled.mapped()->abort();
        }
        QNetworkRequest request = m_request;
        const auto setHeader = [&](const char *name, const std::string &value) {
            if (!value.empty())
                request.setRawHeader(name, QByteArray::fromStdString(mcp::encodeHeaderValue(value)));
        };
        setHeader(mcp::versionHeader, mcp::textAt(params, {"_meta", mcp::versionKey}));
        setHeader(mcp::methodHeader, method);
        setHeader(mcp::nameHeader, mcp::routingName(method, params).value_or(""));

        QNetworkReply *reply = m_network.post(request, line);
        const Json id = method.empty() ? Json() : mcp::at(message, {"id"});
        if (!id.is_null())
            m_unanswered[id] = reply;
        QObject::connect(reply, &QNetworkReply::readyRead, reply, [this, reply] {
            while (reply->canReadLine())
                passOn(*reply, reply->readLine());
        });
        QObject::connect(reply, &QNetworkReply::finished, reply, [this, reply, id] {
            reply->deleteLater();
            if (reply->isOpen())
                passOn(*reply, reply->readAll());
            if (m_unanswered.erase(id) == 0)
                return;
            const Json error{{"code", RpcError::Internal}, {"message", reply->errorString().toStdString()}};
            print({{"jsonrpc", "2.0"}, {"id", id}, {"error", error}});
        });
    }

    // The bridge writes each message on one line, bare or as an event.
    void passOn(const QNetworkReply &reply, QByteArrayView line)
    {
        if (reply.hasRawHeader(mcp::sessionHeader))
            m_request.setRawHeader(mcp::sessionHeader, reply.rawHeader(mcp::sessionHeader));
        const QByteArrayView event = "data:";
        const Json message = messageIn(line.startsWith(event) ? line.sliced(event.size()) : line);
        if (message.contains("method") || m_unanswered.erase(mcp::at(message, {"id"})) > 0)
            print(message);
    }

    QNetworkRequest m_request;
    QByteArray m_line;
    std::map<Json, QNetworkReply *> m_unanswered;
    QNetworkAccessManager m_network;
};

} // namespace

int main(int argc, char **argv)
{
    const QCoreApplication application(argc, argv);
    Relay relay(QUrl(QCoreApplication::arguments().value(1)));
    QSocketNotifier input(STDIN_FILENO, QSocketNotifier::Read);
    QObject::connect(&input, &QSocketNotifier::activated, &input, [&] { relay.readInput(); });
    return QCoreApplication::exec();
}
