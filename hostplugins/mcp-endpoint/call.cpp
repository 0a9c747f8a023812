#include "call.h"

#include "api/messages.h"
#include "mcp/protocol.h"
#include "mcp/serving.h"
#include "remote/peer.h"

namespace graft {
namespace {

constexpr size_t maxParkedCalls = 1024;

std::string capabilityFor(std::string_view method)
{
    return std::string(method.substr(0, method.find('/')));
}

} // namespace

std::optional<size_t> severityOf(std::string_view level)
{
    constexpr std::array<std::string_view, 8> levels{"debug", "info",     "notice", "warning",
                                                     "error", "critical", "alert",  "emergency"};
    const auto *found = std::ranges::find(levels, level);
    return found == levels.end() ? std::nullopt : std::optional(size_t(found - levels.begin()));
}

class Calls::Call final : public McpRequest, public std::enable_shared_from_this<Call>
{
public:
    Call(Offers::Match match, Json params)
        : match(std::move(match))
        , m_params(std::move(params))
    {}

    const Json &params() const override { return m_params; }
    const Json &arguments() const override { return match.arguments; }

    void progress(double done, std::optional<double> total, std::string message) override
    {
        if (!leg.send || leg.progressToken.is_null())
            return;
        Json params{{"progressToken", leg.progressToken}, {"progress", done}};
        if (total)
            params["total"] = *total;
        if (!message.empty())
            params["message"] = std::move(message);
        leg.send(mcp::notification("notifications/progress", std::move(params)));
    }

    void log(std::string level, Json data) override
    {
        if (const auto least = severityOf(leg.logLevel); leg.send && least && severityOf(level) >= least)
            leg.send(
                mcp::notification("notifications/message", {{"level", level}, {"data", std::move(data)}}));
    }

    bool canAsk(std::string_view method) const override
    {
        const Json &capability = mcp::at(leg.capabilities, {capabilityFor(method)});
        return capability.is_object() && (capability.contains("form") || !capability.contains("url"));
    }

    Task<Json> ask(Json wanted, Stop stop) override
    {
        for (const Json &question : wanted) {
            if (const std::string method = mcp::textAt(question, {"method"}); !canAsk(method))
                throw RpcError(mcp::MissingCapability, Error("the client must take %1", method),
                               {{"requiredCapabilities", {{capabilityFor(method), Json::object()}}}});
        }
        return leg.request ? askNow(std::move(wanted), std::move(stop))
                           : askInResult(std::move(wanted), std::move(stop));
    }

    Task<> run(Stop stop)
    {
        const McpOffer &offer = match.entry->value;
        try {
            const LinkedStop either(stop, cancel.get_token());
            const Work work(match.entry->owner, "MCP request", either.stop());
            result = co_await offer.handle(shared_from_this(), work.stop());
        } catch (const RpcError &) {
            failure = std::current_exception();
        } catch (const std::runtime_error &error) {
            if (offer.kind == McpOffer::Kind::Tool)
                result = {{"isError", true}, {"content", {{{"type", "text"}, {"text", error.what()}}}}};
            else
                failure = std::current_exception();
        } catch (...) {
            failure = std::current_exception();
        }
        isDone = true;
        changed.notifyAll();
    }

    void takeAnswers(const Json &given)
    {
        for (const auto &[key, answer] : given.items()) {
            if (answer.is_object()) {
                m_answers.emplace(key, answer);
                questions.erase(key);
            }
        }
        changed.notifyAll();
    }

    const Offers::Match match;
    /// It has no `send` while the call is parked.
    Leg leg;
    /// Those that are not answered yet.
    Json questions = Json::object();
    bool isDone = false;
    Json result;
    std::exception_ptr failure;
    Condition changed;
    std::stop_source cancel;
    std::stop_source resumed;

private:
    Task<Json> askNow(Json wanted, Stop stop) const
    {
        Json answers;
        for (const auto &[key, question] : wanted.items()) {
            const std::string method = mcp::textAt(question, {"method"});
            try {
                answers[key] = co_await leg.request(method, mcp::at(question, {"params"}), stop);
            } catch (const RpcError &error) {
                throw Error("the client failed at %1: %2", method, error.what());
            }
        }
        co_return answers;
    }

    Task<Json> askInResult(Json wanted, Stop stop)
    {
        for (const auto &[key, question] : wanted.items()) {
            if (!m_answers.contains(key))
                questions[key] = question;
        }
        const auto withdraw = qScopeGuard([&] {
            for (const auto &item : wanted.items())
                questions.erase(item.key());
        });
        changed.notifyAll();
        Json answers;
        for (const auto &item : wanted.items()) {
            while (!m_answers.contains(item.key()))
                co_await changed.wait(stop);
            answers[item.key()] = m_answers[item.key()];
        }
        co_return answers;
    }

    Json m_params;
    Json m_answers = Json::object();
};

Calls::Calls(Context ctx, Milliseconds patience)
    : m_ctx(std::move(ctx))
    , m_patience(patience)
{}

Task<Json> Calls::serve(Offers::Match match, Json params, Leg leg, Stop stop)
{
    const Json answers = params.value("inputResponses", Json::object());
    if (!answers.is_object())
        throw RpcError(RpcError::InvalidParams, Error("inputResponses must be an object"));
    throwIfStopped(m_ctx.stop());
    const bool isNew = !params.contains("requestState");
    const auto call = isNew ? std::make_shared<Call>(std::move(match), std::move(params))
                            : resume(match, params["requestState"]);
    call->leg = std::move(leg);
    const auto leave = qScopeGuard([&] { call->leg.send = {}; });
    call->takeAnswers(answers);
    if (isNew)
        m_ctx.spawn("MCP request", std::bind_front(&Call::run, call));

    const std::stop_callback forward(stop, [&] { call->cancel.request_stop(); });
    while (!call->isDone && (call->questions.empty() || stop.stop_requested()))
        co_await call->changed.wait({});
    throwIfStopped(stop);
    if (call->failure)
        std::rethrow_exception(call->failure);
    if (call->isDone)
        co_return auto(call->result);
    co_return {
        {"resultType", "input_required"}, {"inputRequests", call->questions}, {"requestState", park(call)}};
}

std::shared_ptr<Calls::Call> Calls::resume(const Offers::Match &match, const Json &state)
{
    const auto found = m_parked.find(mcp::textAt(state, {}));
    if (found == m_parked.end() || found->second->match.entry != match.entry
        || found->second->match.arguments != match.arguments)
        throw RpcError(RpcError::InvalidParams,
                       Error("this requestState is used up, has expired or belongs to another request"));
    found->second->resumed.request_stop();
    return std::move(m_parked.extract(found).mapped());
}

std::string Calls::park(const std::shared_ptr<Call> &call)
{
    if (m_parked.size() >= maxParkedCalls) {
        call->cancel.request_stop();
        throw Error("too many requests wait for answers");
    }
    std::string state = api::newId();
    m_parked[state] = call;
    call->resumed = {};
    m_ctx.spawn("waiting for answers",
                [this, state, resumed = call->resumed.get_token()](Stop stop) -> Task<> {
                    const LinkedStop either(stop, resumed);
                    co_await sleep(m_patience, either.stop());
                    if (const auto abandoned = m_parked.extract(state))
                        abandoned.mapped()->cancel.request_stop();
                });
    return state;
}

} // namespace graft
