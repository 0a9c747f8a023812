#pragma once

#include "offers.h"

namespace graft {

/// The JSON-RPC request that a call is running under. A modern call that asks questions has several in turn.
struct Leg
{
    McpSend send;
    Json capabilities;
    Json progressToken;
    /// Empty for no messages.
    std::string logLevel;
    /// Sends a request to a legacy caller. Empty for a modern one.
    std::function<Task<Json>(std::string method, Json params, Stop stop)> request;
};

/// The place of a log level, from the least severe; nothing for any other word.
std::optional<size_t> severityOf(std::string_view level);

/// The running handlers. A modern caller is asked by ending its request, so the handler waits here, under a
/// random `requestState` that is good for one use, until the request is repeated with the answers.
class Calls
{
public:
    Calls(Context ctx, Milliseconds patience);

    /// Starts the handler, or resumes it. Gives its result, or one with the `resultType` "input_required".
    Task<Json> serve(Offers::Match match, Json params, Leg leg, Stop stop);

private:
    class Call;

    std::shared_ptr<Call> resume(const Offers::Match &match, const Json &state);
    std::string park(const std::shared_ptr<Call> &call);

    Context m_ctx;
    Milliseconds m_patience;
    std::map<std::string, std::shared_ptr<Call>> m_parked;
};

} // namespace graft
