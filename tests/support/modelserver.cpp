#include "support/modelserver.h"

#include "support/dialects.h"

#include <QTest>

namespace graft::test {
namespace {

void writeHead(QTcpSocket *socket, int status, std::map<std::string, std::string> headers)
{
    headers.emplace("Content-Type", status == 200 ? "text/event-stream" : "application/json");
    std::string head = fill("HTTP/1.1 %1 Scripted\r\nTransfer-Encoding: chunked\r\n", status);
    for (const auto &[name, value] : headers)
        head += fill("%1: %2\r\n", name, value);
    socket->write(QByteArray::fromStdString(head + "\r\n"));
}

// An empty piece ends the body.
void writePiece(QTcpSocket *socket, const std::string &piece)
{
    socket->write(QByteArray::number(piece.size(), 16) + "\r\n" + QByteArray::fromStdString(piece) + "\r\n");
    socket->flush();
}

void endBody(QTcpSocket *socket, const Reply &reply)
{
    if (reply.hangUp)
        socket->disconnectFromHost();
    else if (!reply.hold)
        writePiece(socket, {});
}

void trickle(QTcpSocket *socket, const std::string &bytes, const Reply &reply)
{
    if (bytes.empty())
        return endBody(socket, reply);
    writePiece(socket, bytes.substr(0, 1));
    QTimer::singleShot(1, socket, [=] { trickle(socket, bytes.substr(1), reply); });
}

void writeRaw(QTcpSocket *socket, const Reply &reply)
{
    writeHead(socket, reply.status, reply.headers);
    if (reply.trickle)
        return trickle(socket, join(reply.raw, ""), reply);
    for (const std::string &piece : reply.raw)
        writePiece(socket, piece);
    endBody(socket, reply);
}

} // namespace

Reply say(std::string text)
{
    return {.text = {std::move(text)}};
}

Reply callTool(std::string name, Json arguments)
{
    return {.calls = {{std::move(name), std::move(arguments)}}};
}

Reply bash(std::string command)
{
    return callTool("bash", {{"command", std::move(command)}, {"description", "Run a command"}});
}

Reply refuse(int status, std::string message, std::string code)
{
    const Json error{{"message", std::move(message)}, {"type", std::move(code)}};
    return {.status = status, .raw = {dumpJson({{"error", error}})}};
}

std::vector<std::string> Request::results() const
{
    std::vector<std::string> texts;
    for (const Turn &turn : turnsOf(*this)) {
        if (turn.kind == Turn::Kind::Result)
            texts.push_back(turn.text);
    }
    return texts;
}

std::vector<std::string> Request::toolNames() const
{
    std::vector<std::string> names;
    for (const Json &tool : body.value("tools", Json::array()))
        names.push_back(tool.value("function", tool).at("name").get<std::string>());
    return names;
}

ModelServer::ModelServer(std::vector<Reply> replies)
{
    add(std::move(replies));
    if (!m_server.listen(QHostAddress::LocalHost))
        qFatal("The model server cannot listen");
    QObject::connect(&m_server, &QTcpServer::newConnection, [this] {
        QTcpSocket *socket = m_server.nextPendingConnection();
        ++connections;
        socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
        QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
        QObject::connect(socket, &QTcpSocket::readyRead,
                         [this, socket, buffer = QByteArray()]() mutable { receive(socket, buffer); });
    });
}

ModelServer::~ModelServer() = default;

std::string ModelServer::url() const
{
    return fill("http://127.0.0.1:%1", m_server.serverPort());
}

void ModelServer::add(std::vector<Reply> replies)
{
    std::ranges::move(replies, std::back_inserter(m_replies));
}

void ModelServer::release(const std::vector<std::string> &text)
{
    QVERIFY2(isHolding(), "no reply is being held");
    for (const std::string &delta : text)
        writePiece(m_held, m_heldDialect->text(delta));
    writePiece(m_held, m_heldDialect->end(m_heldCalls));
    writePiece(std::exchange(m_held, nullptr), {});
}

void ModelServer::receive(QTcpSocket *socket, QByteArray &buffer)
{
    buffer += socket->readAll();
    const qsizetype headEnd = buffer.indexOf("\r\n\r\n");
    if (headEnd < 0)
        return;
    const QStringList lines = QString::fromUtf8(buffer.left(headEnd)).split("\r\n");
    Request request{.path = lines.front().section(' ', 1, 1).toStdString()};
    for (const QString &line : lines.mid(1))
        request.headers[line.section(':', 0, 0).toLower().toStdString()] =
            line.section(':', 1).trimmed().toStdString();
    const qsizetype size = qs(request.headers["content-length"]).toLongLong();
    if (buffer.size() < headEnd + 4 + size)
        return;
    request.bytes = buffer.mid(headEnd + 4, size).toStdString();
    if (size > 0)
        request.body = parseJson(request.bytes);
    buffer.remove(0, headEnd + 4 + size);
    answer(socket, std::move(request));
}

void ModelServer::answer(QTcpSocket *socket, Request request)
{
    const std::string path = request.path.substr(0, request.path.find('?'));
    std::unique_ptr<Dialect> dialect = dialectFor(path);
    if (path == "/api/ps")
        return writeRaw(socket, {.raw = {dumpJson({{"models", loaded}})}});
    if (path.starts_with("/absent") || (!dialect && !path.ends_with("/models") && path != "/api/pull"))
        return writeRaw(socket, refuse(404, "Not found"));
    if (path.ends_with("/models")) {
        listRequests.push_back(std::move(request));
        Json list = Json::array();
        for (const std::string &model : models)
            list.push_back({{"id", model}});
        return writeRaw(socket, listing.value_or(Reply{.raw = {dumpJson({{"data", list}})}}));
    }
    requests.push_back(std::move(request));
    if (const std::string fault = dialect ? whyRefused(requests.back()) : ""; !fault.empty()) {
        writeRaw(socket, refuse(400, fault));
        QFAIL(fault.c_str());
    }

    if (auto chosen = choose ? choose(requests.back()) : std::nullopt)
        m_replies.push_front(std::move(*chosen));
    if (m_replies.empty())
        m_replies.push_back(say("DONE"));
    const Reply reply = m_replies.front();
    m_replies.pop_front();
    if (reply.before)
        reply.before();
    if (reply.raw.empty() && dialect)
        stream(socket, reply, std::move(dialect));
    else
        writeRaw(socket, reply);
}

void ModelServer::stream(QTcpSocket *socket, const Reply &reply, std::unique_ptr<Dialect> dialect)
{
    Reply written = reply;
    for (Call &call : written.calls) {
        call.arguments = call.arguments.is_string() ? call.arguments : Json(dumpJson(call.arguments));
        call.id = call.id.empty() ? fill("call_%1", ++m_callCount) : call.id;
    }
    written.raw.push_back(dialect->begin(reply.reasoning));
    for (const std::string &delta : reply.text)
        written.raw.push_back(dialect->text(delta));
    if (reply.hold) {
        m_held = socket;
        m_heldCalls = written.calls;
        m_heldDialect = std::move(dialect);
    } else if (!reply.hangUp) {
        written.raw.push_back(dialect->end(written.calls));
    }
    writeRaw(socket, written);
}

} // namespace graft::test
