#pragma once

#include "kernel/json.h"
#include "remote/channel.h"

namespace graft {

/// A JSON-RPC error, as received or to be sent.
struct RpcError : Error
{
    enum Code {
        Parse = -32700,
        InvalidRequest = -32600,
        MethodNotFound = -32601,
        InvalidParams = -32602,
        Internal = -32603,
        RequestCancelled = -32800,
    };

    RpcError(int code, const Error &error, Json data = {})
        : Error(error)
        , code(code)
        , data(std::move(data))
    {}

    int code;
    Json data;
};

/// A call got no answer because the link dropped, or the plugin that serves it is not loaded. It may or may
/// not have taken effect, and may work later.
struct Unavailable : RpcError
{
    explicit Unavailable(const auto &...words)
        : RpcError(MethodNotFound, Error(words...))
    {}
};

/// One end of a JSON-RPC 2.0 conversation. Both ends may call. Beyond the standard,
/// "$/cancel_request" stops a request, and "$/item" carries the items that a request streams before its
/// result.
class Peer
{
public:
    /// Sends an item, then waits while the other end is behind.
    using SendItem = std::function<Task<>(Json item, Stop stop)>;
    using OnItem = std::function<void(const Json &item)>;

    struct Handlers
    {
        /// Its Stop is requested when the caller cancels or the link ends. What it throws becomes the error
        /// reply.
        std::function<Task<Json>(std::string method, Json params, SendItem send, Stop stop)> request;
        std::function<void(const std::string &method, const Json &params)> notification;
        /// Takes each frame that is not JSON-RPC. Without it, those get an error reply.
        std::function<void(std::string_view frame)> noise;
        /// MCP's "notifications/cancelled" also means that a cancelled request gets no reply.
        std::string_view cancelMethod = "$/cancel_request";
    };
    using Transport = std::function<void(const Json &message)>;

    /// A message to a line.
    Peer(Descriptor input, Descriptor output, Handlers handlers);
    /// For any other framing. Its owner passes on what arrives to `receive`, and stops `run` to end the link.
    Peer(Transport transport, Handlers handlers);

    /// Serves until the link ends or `stop`; then fails every pending call and waits for every handler.
    Task<> run(Stop stop);

    /// Throws the other end's RpcError, or Unavailable. A stop tells the other end, whose late
    /// reply is dropped. If `onItem` throws, the request is cancelled and fails with that.
    Task<Json> request(std::string method, Json params, Stop stop, OnItem onItem = {});
    void notify(std::string_view method, Json params);

    void receive(std::string_view frame);
    /// Fails a request that is still open, because its transport could not carry it or its reply.
    void fail(const Json &id, std::exception_ptr error);

private:
    struct Outgoing
    {
        Promise<Json> result;
        OnItem onItem;
        bool answered = false;
    };

    void refuse(std::string_view frame, const Json &id, const RpcError &error);
    void receiveNotification(const std::string &method, const Json &params);
    void receiveReply(Json reply);
    Task<> serve(Json id, std::string method, Json params);
    Task<> sendItem(Json id, Json item, Stop stop);
    void send(Json message);
    void sendError(const Json &id, const RpcError &error);
    std::shared_ptr<Outgoing> outgoing(const Json &id) const;

    std::optional<Channel> m_channel;
    Transport m_transport;
    Handlers m_handlers;
    std::map<Json, std::shared_ptr<Outgoing>> m_outgoing;
    std::map<Json, std::stop_source> m_incoming;
    Condition m_served;
    int64_t m_lastId = 0;
    bool m_ended = false;
};

} // namespace graft
