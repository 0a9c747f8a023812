#pragma once

#include "kernel/json.h"

#include <QPointer>
#include <QTcpServer>
#include <QTcpSocket>
#include <deque>

namespace graft::test {

class Dialect;

struct Call
{
    std::string name;
    /// A string is sent as it is, so that it can be malformed.
    Json arguments = Json::object();
    /// Empty for a new one.
    std::string id;
};

struct Reply
{
    /// One delta each.
    std::vector<std::string> text;
    std::vector<Call> calls;
    std::string reasoning;
    /// The stream stays open after the text, until ModelServer::release.
    bool hold = false;
    int status = 200;
    std::map<std::string, std::string> headers;
    /// The exact body in place of all the above, a write each.
    std::vector<std::string> raw;
    /// Runs when the request arrives.
    std::function<void()> before;
    /// The connection closes after the text or the raw body, which is left unfinished.
    bool hangUp = false;
    /// Each byte of the body goes by itself, a millisecond after the last.
    bool trickle = false;
};

Reply say(std::string text);
Reply callTool(std::string name, Json arguments);
Reply bash(std::string command);
/// An error in the form that all providers share.
Reply refuse(int status, std::string message, std::string code = "invalid_request_error");

/// Pieces of a raw body.
std::string sseEvent(const Json &data);
std::string chatDelta(const Json &delta, const Json &finish = {});
/// What the server attaches to reasoning on the wires that have signatures.
std::string signatureOf(const std::string &reasoning);

struct Request
{
    /// The texts of the tool results in its history, in order.
    std::vector<std::string> results() const;
    std::vector<std::string> toolNames() const;
    const Json &history() const { return body.at(body.contains("input") ? "input" : "messages"); }
    std::string text() const { return dumpJson(body); }

    std::string path;
    /// Names are in lower case.
    std::map<std::string, std::string> headers;
    Json body;
    /// The body as it arrived.
    std::string bytes;
};

/// A scripted provider on loopback, served by the test's own event loop. It speaks Chat Completions, Messages
/// and Responses, and gives its replies in order, then says "DONE". Like a real one it refuses a history that
/// is not valid; that also fails the test. Ollama's /api/pull takes a raw reply. Under /absent it knows no
/// path.
class ModelServer
{
public:
    explicit ModelServer(std::vector<Reply> replies = {});
    ~ModelServer();

    std::string url() const;
    void add(std::vector<Reply> replies);
    /// Sends more text in the held reply, and ends it.
    void release(const std::vector<std::string> &text = {});
    bool isHolding() const { return m_held && m_held->state() == QAbstractSocket::ConnectedState; }

    std::vector<Request> requests;
    /// If set, it is asked first. It lets conversations that run at the same time have a script each.
    std::function<std::optional<Reply>(const Request &)> choose;
    /// What it lists at /models.
    std::vector<std::string> models{"scripted"};
    /// Its answer at /models in place of that list, and the requests made there.
    std::optional<Reply> listing;
    std::vector<Request> listRequests;
    /// The models that Ollama's /api/ps lists.
    Json loaded = Json::array();
    int connections = 0;

private:
    void receive(QTcpSocket *socket, QByteArray &buffer);
    void answer(QTcpSocket *socket, Request request);
    void stream(QTcpSocket *socket, const Reply &reply, std::unique_ptr<Dialect> dialect);

    QTcpServer m_server;
    std::deque<Reply> m_replies;
    QPointer<QTcpSocket> m_held;
    std::vector<Call> m_heldCalls;
    std::unique_ptr<Dialect> m_heldDialect;
    int m_callCount = 0;
};

} // namespace graft::test
