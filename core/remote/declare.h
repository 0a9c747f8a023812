#pragma once

#include "kernel/json.h"

// Remote's methods, streams and events are each declared once, in core/api, with one of these templates. Both
// ends name the declaration, so the compiler checks both.
namespace graft {

/// Raised when a change to core/api would make an older window or host misread a newer one.
inline constexpr int remoteVersion = 2;

struct Nothing
{};

/// A call from a client with one answer.
template<Name MethodName, class ParamsType, class ResultType = Nothing>
struct Method
{
    static constexpr std::string_view method = MethodName;
    using Params = ParamsType;
    using Result = ResultType;
};

/// A call from a client that yields items until either end stops it. The host waits for a slow client.
template<Name StreamName, class ParamsType, class ItemType>
struct Stream
{
    static constexpr std::string_view stream = StreamName;
    using Params = ParamsType;
    using Item = ItemType;
};

/// News from the host for the clients attached at that moment. State that must survive a reconnect is a
/// Stream.
template<Name EventName, class PayloadType = Nothing>
struct Event
{
    static constexpr std::string_view event = EventName;
    using Payload = PayloadType;
};

struct Greeting
{
    int version = 0;
    int64_t processId = 0;
};

/// The first call on every link; the host serves nothing before it.
using Hello = Method<"remote/hello", Greeting, Greeting>;

} // namespace graft
