#include "remote/peer.h"

#include <QScopeGuard>

namespace graft {
namespace {

using enum RpcError::Code;

constexpr std::string_view itemMethod = "$/item";
constexpr size_t maxOpenRequests = 4096;

struct ErrorObject
{
    int code = Internal;
    std::string message;
    Json data;
};

Json take(Json &object, std::string_view key)
{
    const auto found = object.find(key);
    return found == object.end() ? Json() : std::move(*found);
}

Unavailable linkLost()
{
    return Unavailable(Tr::tr("the connection was lost"));
}

} // namespace

Peer::Peer(Descriptor input, Descriptor output, Handlers handlers)
    : m_channel(std::in_place, std::move(input), std::move(output))
    , m_transport([&channel = *m_channel](const Json &message) { channel.send(dumpJson(message)); })
    , m_handlers(std::move(handlers))
{}

Peer::Peer(Transport transport, Handlers handlers)
    : m_transport(std::move(transport))
    , m_handlers(std::move(handlers))
{}

Task<> Peer::run(Stop stop)
{
    std::exception_ptr failure;
    try {
        if (m_channel)
            co_await m_channel->run(std::bind_front(&Peer::receive, this), std::move(stop));
        else
            co_await Promise<>().wait(std::move(stop));
    } catch (...) {
        failure = std::current_exception();
    }
    m_ended = true;
    for (const auto &[id, call] : m_outgoing)
        call->result.reject(std::make_exception_ptr(linkLost()));
    for (auto &[id, source] : m_incoming)
        source.request_stop();
    while (!m_incoming.empty() || !m_outgoing.empty())
        co_await m_served.wait({});
    if (failure)
        std::rethrow_exception(failure);
}

Task<Json> Peer::request(std::string method, Json params, Stop stop, OnItem onItem)
{
    throwIfStopped(stop);
    if (m_ended)
        throw linkLost();
    const Json id = ++m_lastId;
    const auto call = m_outgoing[id] = std::make_shared<Outgoing>(Promise<Json>(), std::move(onItem));
    const auto forget = qScopeGuard([&] {
        if (!call->answered)
            notify(m_handlers.cancelMethod, {{"requestId", id}});
        m_outgoing.erase(id);
        m_served.notifyAll();
    });
    send({{"id", id}, {"method", std::move(method)}, {"params", std::move(params)}});
    co_return co_await call->result.wait(std::move(stop));
}

void Peer::notify(std::string_view method, Json params)
{
    send({{"method", method}, {"params", std::move(params)}});
}

void Peer::fail(const Json &id, std::exception_ptr error)
{
    if (const auto call = outgoing(id)) {
        call->answered = true;
        call->result.reject(std::move(error));
    }
}

void Peer::receive(std::string_view frame)
{
    if (m_ended || trimmed(frame).empty())
        return;
    Json message;
    try {
        message = parseJson(frame);
    } catch (const Error &error) {
        return refuse(frame, {}, {Parse, error});
    }
    const Json method = take(message, "method");
    if (method.is_string() && message.contains("id"))
        serve(take(message, "id"), method.get<std::string>(), take(message, "params"));
    else if (method.is_string())
        receiveNotification(method.get<std::string>(), take(message, "params"));
    else if (message.contains("result") || message.contains("error"))
        receiveReply(std::move(message));
    else
        refuse(frame, take(message, "id"), {InvalidRequest, Error("not a JSON-RPC message")});
}

void Peer::refuse(std::string_view frame, const Json &id, const RpcError &error)
{
    if (m_handlers.noise)
        m_handlers.noise(frame);
    else
        sendError(id, error);
}

void Peer::receiveNotification(const std::string &method, const Json &params)
{
    const Json id = params.contains("requestId") ? params["requestId"] : Json();
    const auto call = method == itemMethod ? outgoing(id) : nullptr;
    try {
        if (method == m_handlers.cancelMethod) {
            if (const auto found = m_incoming.find(id); found != m_incoming.end())
                found->second.request_stop();
            // An MCP server may also cancel a request that it was sent.
            else if (m_handlers.cancelMethod != Handlers().cancelMethod && m_handlers.notification)
                m_handlers.notification(method, params);
        } else if (call && call->onItem) {
            call->onItem(params.at("item"));
        } else if (method != itemMethod && m_handlers.notification) {
            m_handlers.notification(method, params);
        }
    } catch (const std::exception &error) {
        if (call)
            call->result.reject(std::current_exception());
        else
            logWarning(fill("%1: %2", method, error.what()));
    }
}

void Peer::receiveReply(Json reply)
{
    const auto call = outgoing(take(reply, "id"));
    if (!call)
        return;
    call->answered = true;
    try {
        const auto error = fromJson<std::optional<ErrorObject>>(take(reply, "error"));
        if (error && (error->code == MethodNotFound || error->code == RequestCancelled))
            throw Unavailable("%1", error->message);
        if (error)
            throw RpcError(error->code, Error("%1", error->message), error->data);
        call->result.resolve(take(reply, "result"));
    } catch (const Error &) {
        call->result.reject(std::current_exception());
    }
}

// Never throws, and run() waits for it through m_incoming.
Task<> Peer::serve(Json id, std::string method, Json params)
{
    if (m_incoming.contains(id) || m_incoming.size() >= maxOpenRequests) {
        sendError(id, {InvalidRequest, Error("this id is in use, or too many requests are open")});
        co_return;
    }
    const Stop stop = m_incoming[id].get_token();
    try {
        if (!m_handlers.request)
            throw Unavailable("no method %1", method);
        Json result = co_await m_handlers.request(method, std::move(params),
                                                  std::bind_front(&Peer::sendItem, this, id), stop);
        send({{"id", id}, {"result", std::move(result)}});
    } catch (const Cancelled &) {
        if (!stop.stop_requested() || m_handlers.cancelMethod == Handlers().cancelMethod)
            sendError(id, {RequestCancelled, Error(Tr::tr("%1 was interrupted"), method)});
    } catch (const RpcError &error) {
        sendError(id, error);
    } catch (...) {
        sendError(id, {Internal, Error("%1", messageOf(std::current_exception()))});
    }
    m_incoming.erase(id);
    m_served.notifyAll();
}

Task<> Peer::sendItem(Json id, Json item, Stop stop)
{
    throwIfStopped(stop);
    notify(itemMethod, {{"requestId", std::move(id)}, {"item", std::move(item)}});
    return m_channel ? m_channel->roomToSend(std::move(stop)) : nextTurn();
}

void Peer::send(Json message)
{
    message["jsonrpc"] = "2.0";
    if (const auto params = message.find("params"); params != message.end() && params->is_null())
        message.erase(params);
    m_transport(message);
}

void Peer::sendError(const Json &id, const RpcError &error)
{
    Json object{{"code", error.code}, {"message", firstBytes(error.what(), 8192)}};
    if (!error.data.is_null())
        object["data"] = error.data;
    send({{"id", id}, {"error", std::move(object)}});
}

std::shared_ptr<Peer::Outgoing> Peer::outgoing(const Json &id) const
{
    const auto found = m_outgoing.find(id);
    return found == m_outgoing.end() || found->second->result.isSettled() ? nullptr : found->second;
}

} // namespace graft
