#include "exchange.h"

#include "host/secrets.h"
#include "mcp/protocol.h"

#include <set>

namespace graft::mcp {
namespace {

constexpr int maxRounds = 32;
constexpr Milliseconds progressInterval(200);

} // namespace

Exchange::Exchange(ConnectionPtr connection, McpCaller caller, const Stop &stop)
    : m_connection(std::move(connection))
    , m_caller(std::move(caller))
    , m_stop(stop)
    , m_token(++m_connection->m_lastToken)
{
    m_connection->m_exchanges[m_token] = this;
    m_silence.callOnTimeout([this] {
        if (m_isAsking || m_connection->m_openQuestions > 0)
            return;
        m_hasTimedOut = !m_stop.stop().stop_requested();
        m_stop.cancel();
    });
    m_silence.start(m_connection->around().server->config().toolCallTimeoutMs);
    m_showing.setSingleShot(true);
    m_showing.callOnTimeout([this] {
        m_caller.agent->session().draft(
            withoutSecrets(m_connection->around().ctx, api::ToolOutput{m_caller.callId, m_progress}));
    });
}

Exchange::~Exchange()
{
    m_connection->m_exchanges.erase(m_token);
    m_stop.cancel();
}

Task<Json> Exchange::run(std::string method, Json params)
{
    if (!params.is_null() && !params.is_object())
        throw Error("the params of %1 must be an object", method);
    if (!at(params, {"_meta"}).is_object())
        params["_meta"] = Json::object();
    params["_meta"]["progressToken"] = m_token;
    std::exception_ptr failure;
    try {
        co_return co_await complete(std::move(method), std::move(params));
    } catch (...) {
        failure = std::current_exception();
    }
    co_await windUp(failure);
    if (m_hasTimedOut)
        throw Error(
            Tr::tr("The server sent nothing for %1 ms, its toolCallTimeoutMs. The request was cancelled, "
                   "but may have taken effect."),
            m_silence.interval());
    std::rethrow_exception(failure);
}

Task<Json> Exchange::complete(std::string method, Json params)
{
    if (mustBeLegacyTask(method, params)) {
        params["task"] = Json::object();
        const Json result = co_await m_connection->send(method, params, stop());
        co_return result.contains("task") ? co_await followLegacyTask(result["task"]) : result;
    }
    for (int round = 0; round < maxRounds; ++round) {
        Json result = co_await m_connection->send(method, params, stop());
        const std::string type = m_connection->isModern() ? textAt(result, {"resultType"}) : "";
        if (type == "task")
            co_return co_await followTask(std::move(result));
        if (type.empty() || type == "complete")
            co_return result;
        if (type != "input_required")
            throw Error(Tr::tr("Its answer is of the type \"%1\", which Graft does not know."),
                        firstBytes(type, 40));
        params.erase("requestState");
        params.erase("inputResponses");
        if (result.contains("requestState"))
            params["requestState"] = result["requestState"];
        if (!result["inputRequests"].empty())
            params["inputResponses"] = co_await answerAll(result["inputRequests"]);
        else
            co_await sleep(Milliseconds(50 * round), stop());
        noteLife();
    }
    throw Error(Tr::tr("The server still wants more input after %1 rounds."), maxRounds);
}

Task<Json> Exchange::answerAll(Json requests)
{
    m_isAsking = true;
    const auto resume = qScopeGuard([this] {
        m_isAsking = false;
        noteLife();
    });
    Json responses = Json::object();
    for (const auto &item : requests.items()) {
        Json response = co_await m_connection->answer(textAt(item.value(), {"method"}),
                                                      at(item.value(), {"params"}), m_caller, stop());
        responses[item.key()] = std::move(response);
    }
    co_return responses;
}

Task<Json> Exchange::followTask(Json task)
{
    m_taskId = textAt(task, {"taskId"});
    std::set<std::string> answered;
    while (true) {
        task = co_await poll(std::move(task));
        const std::string status = textAt(task, {"status"});
        if (status == "input_required" && task["inputRequests"].is_object()) {
            std::erase_if(task["inputRequests"].get_ref<Json::object_t &>(),
                          [&](const auto &request) { return !answered.insert(request.first).second; });
            if (task["inputRequests"].empty())
                continue;
            const Json responses = co_await answerAll(task["inputRequests"]);
            co_await m_connection->send("tasks/update", {{"taskId", m_taskId}, {"inputResponses", responses}},
                                        stop());
        } else if (status != "working") {
            m_taskId.clear();
            if (status == "completed" && task["result"].is_object())
                co_return std::move(task["result"]);
            throw Error(Tr::tr("The server's task ended as \"%1\". %2"), status,
                        task.contains("error") ? textAt(task, {"error", "message"})
                                               : textAt(task, {"statusMessage"}));
        }
    }
}

// Here the server puts its questions while the result is being waited for.
Task<Json> Exchange::followLegacyTask(Json task)
{
    m_taskId = textAt(task, {"taskId"});
    while (at(task, {"status"}) == "working")
        task = co_await poll(std::move(task));
    co_return co_await m_connection->send("tasks/result", {{"taskId", m_taskId}}, stop());
}

Task<Json> Exchange::poll(Json task)
{
    show(textAt(task, {"statusMessage"}));
    const Json &wish = at(task, {m_connection->isModern() ? "pollIntervalMs" : "pollInterval"});
    const double interval = std::clamp(wish.is_number() ? wish.get<double>() : 1000, 20.0, 60'000.0);
    m_silence.stop();
    if (const Json &status = at(task, {"status"}); status == "working" || status == "input_required")
        co_await sleep(Milliseconds(int(interval)), stop());
    noteLife();
    co_return co_await m_connection->send("tasks/get", {{"taskId", m_taskId}}, stop());
}

bool Exchange::mustBeLegacyTask(const std::string &method, const Json &params) const
{
    if (method != "tools/call" || m_connection->isModern()
        || at(m_connection->introduction().capabilities, {"tasks", "requests", "tools", "call"}).is_null())
        return false;
    const McpTools tools = m_connection->around().server->tools();
    const auto tool = std::ranges::find(*tools, textAt(params, {"name"}), &McpTool::name);
    return tool != tools->end() && at(tool->definition, {"execution", "taskSupport"}) == "required";
}

// A task would go on without its caller, and an error may name pages that the user has to visit.
Task<> Exchange::windUp(std::exception_ptr failure)
{
    Json pages;
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const RpcError &error) {
        if (error.code == UrlElicitationRequired)
            for (const Json &page : at(error.data, {"elicitations"}))
                pages.push_back({{"method", "elicitation/create"}, {"params", page}});
    } catch (const std::exception &) {
        pages = {};
    }
    co_await answerAll(std::move(pages));
    if (m_taskId.empty())
        co_return;
    const Timeout limit(Milliseconds(500), {});
    try {
        co_await m_connection->send("tasks/cancel", {{"taskId", m_taskId}}, limit.stop());
    } catch (const std::exception &error) {
        m_connection->around().log->writeLine(fill("tasks/cancel: %1", error.what()));
    }
}

void Exchange::noteProgress(const Json &params)
{
    noteLife();
    const auto number = [&](std::string_view key) {
        const Json &value = at(params, {key});
        return value.is_number() ? QString::number(value.get<double>(), 'g', 12).toStdString() : "";
    };
    show(fill("%1%2%3 %4", number("progress"), number("total").empty() ? "" : "/", number("total"),
              textAt(params, {"message"})));
}

void Exchange::show(std::string text)
{
    text = std::string(trimmed(firstBytes(text, 1000)));
    if (!m_caller.agent || m_caller.callId.empty() || text.empty() || text == m_progress)
        return;
    m_progress = std::move(text);
    if (!m_showing.isActive())
        m_showing.start(progressInterval);
}

} // namespace graft::mcp
