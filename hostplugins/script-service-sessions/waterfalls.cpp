#include "waterfalls.h"

#include "host/approval.h"
#include "host/hookpoints.h"
#include "host/scriptcontent.h"
#include "host/secrets.h"
#include "host/steps.h"
#include "host/userquestions.h"

// node/waterfalls.js is the other half.
namespace graft::scriptsessions {
namespace {

constexpr int maxAttempts = 10;
// A script that answers by a rule has done so by then, and nobody is asked in vain.
constexpr Milliseconds headStart(1000);
constexpr Milliseconds longestAnswer(24 * 3'600'000);

struct Hook
{
    ScriptObject object;
    std::string event;
    /// The bridge's, which outlasts every script.
    Context bridge;
    const Feed *feed = nullptr;

    void noteFailure(const Error &error) const
    {
        object.script->note(fill(Tr::tr("A listener of %1 is passed over: %2"), event, error.what()));
    }
};

/// The rest of a waterfall, which runs once whether the script asks for it or not.
template<class Result>
struct Rest
{
    Task<Result> get()
    {
        if (!std::exchange(hasRun, true)) {
            try {
                result.emplace(co_await next());
            } catch (...) {
                failure = std::current_exception();
            }
            ended.notifyAll();
        }
        while (!result && !failure)
            co_await ended.wait({});
        if (!result)
            std::rethrow_exception(failure);
        co_return auto(*result);
    }

    Next<Result> next;
    bool hasRun = false;
    std::optional<Result> result;
    std::exception_ptr failure;
    Condition ended;
};

Json describeStep(const Step &step)
{
    return {{"agent", describeForScript(*step.agent)}, {"turn", step.turn}, {"step", step.number}};
}

// What has been said since the last step, which Graft has already logged.
Json enteringMessages(const Hook &hook, const Session &session)
{
    int64_t since = 0;
    for (const std::string_view type : {api::TurnStart::type, api::StepEnd::type}) {
        if (const api::SessionEvent *event = session.latestEvent(type))
            since = std::max(since, event->seq);
    }
    Json messages = Json::array();
    const HistoryItems &history = session.history();
    for (auto item = std::ranges::upper_bound(history, since, {}, &HistoryItem::seq); item != history.end();
         ++item)
        messages.push_back(toJson((*item)->message));
    return withoutSecrets(hook.bridge, messages);
}

struct Entry
{
    StepDecision kind = StepDecision::Enter;
    std::vector<api::Message> messages;
};

// A listener that fails is passed over, as a prompt section is. One that rejects or throws inside it counts.
Task<StepDecision> beforeStep(Hook hook, Step step, Next<StepDecision> next, Stop stop)
{
    Rest<StepDecision> rest{std::move(next)};
    Session &session = step.agent->session();
    // NOLINTNEXTLINE(graft-coroutine-capture): it is called only while this frame waits
    const Next<Json> inner = [&]() -> Task<Json> {
        const StepDecision kind = co_await rest.get();
        co_return Json{{"kind", toJson(kind)}, {"messages", enteringMessages(hook, session)}};
    };
    try {
        co_await hook.feed->caughtUp(hook.object.script, stop);
        Json payload = describeStep(step);
        payload["messages"] = enteringMessages(hook, session);
        auto entry = fromJson<Entry>(co_await hook.object.wrap("listen", std::move(payload), inner, stop));
        if (entry.kind == StepDecision::Reject && !rest.failure)
            co_return StepDecision::Reject;
        for (api::Message &message : entry.messages)
            message = co_await messageFromScript(hook.bridge, hook.object.script, std::move(message), stop);
        if (co_await rest.get() == StepDecision::Enter) {
            for (api::Message &message : entry.messages)
                session.append(
                    api::UserMessage{message.id, message.role, std::move(message.content), message.source});
        }
    } catch (const Error &error) {
        if (!rest.failure)
            hook.noteFailure(error);
    }
    co_return co_await rest.get();
}

struct CallConfig
{
    api::ModelSelection model;
    std::optional<int64_t> maxTokens;
};

Task<LlmRequestPtr> beforeRequest(Hook hook, Step step, Next<LlmRequestPtr> next, Stop stop)
{
    Rest<LlmRequestPtr> rest{std::move(next)};
    // NOLINTNEXTLINE(graft-coroutine-capture): it is called only while this frame waits
    const Next<Json> inner = [&]() -> Task<Json> {
        const LlmRequestPtr request = co_await rest.get();
        co_return toJson(CallConfig{request->model, request->maxTokens});
    };
    std::optional<CallConfig> config;
    try {
        config = fromJson<CallConfig>(co_await hook.object.wrap("listen", describeStep(step), inner, stop));
    } catch (const Error &error) {
        if (!rest.failure)
            hook.noteFailure(error);
    }
    LlmRequestPtr request = co_await rest.get();
    if (config && (config->model != request->model || config->maxTokens != request->maxTokens)) {
        request = std::make_shared<LlmRequest>(*request);
        request->model = config->model;
        request->maxTokens = config->maxTokens;
    }
    co_return request;
}

Task<Recovery> afterFailure(Hook hook, Step step, api::LlmFailure failure, int attempt, Next<Recovery> next,
                            Stop stop)
{
    Rest<Recovery> rest{std::move(next)};
    // NOLINTNEXTLINE(graft-coroutine-capture): it is called only while this frame waits
    const Next<Json> inner = [&]() -> Task<Json> { co_return toJson(co_await rest.get()); };
    Json payload = describeStep(step);
    payload.update({{"provider", step.request->model.provider}, {"failure", toJson(failure)}});
    try {
        // It may pause before a retry.
        const Milliseconds limit = 30 * hook.object.script->patience();
        const auto recovery =
            fromJson<Recovery>(co_await hook.object.wrap("listen", std::move(payload), inner, stop, limit));
        if (!rest.failure && recovery == Recovery::Fail)
            co_return recovery;
        if (!rest.failure && rest.result != Recovery::Retry && attempt < maxAttempts) {
            step.agent->session().append(api::LlmRetry{attempt, maxAttempts, 0, failure});
            co_return recovery;
        }
    } catch (const Error &error) {
        if (!rest.failure)
            hook.noteFailure(error);
    }
    co_return co_await rest.get();
}

bool isGiven(const api::ApprovalAnswer &answer)
{
    return answer.outcome != api::ApprovalOutcome::Unavailable;
}

bool isGiven(const std::optional<api::QuestionAnswers> &answers)
{
    return answers.has_value();
}

// Only the user saves a rule.
api::ApprovalAnswer fromScript(api::ApprovalAnswer answer)
{
    return {answer.isAllowed() ? api::ApprovalOutcome::AllowedOnce : answer.outcome};
}

std::optional<api::QuestionAnswers> fromScript(std::optional<api::QuestionAnswers> answers)
{
    return answers;
}

template<class Answer>
Task<> askTheRest(std::shared_ptr<Rest<Answer>> rest, std::shared_ptr<LinkedStop> asking)
{
    try {
        co_await sleep(headStart, asking->stop());
        throwIfStopped(asking->stop());
        if (isGiven(co_await rest->get()))
            asking->cancel();
    } catch (const Cancelled &) {
        // The script has answered.
    }
}

// The script may be waiting for someone far away, so the user here is asked as well. The first answer counts.
template<class Answer>
Task<Answer> askBoth(Hook hook, Json payload, Next<Answer> next, Stop stop)
{
    const auto rest = std::make_shared<Rest<Answer>>(std::move(next));
    const auto asking = std::make_shared<LinkedStop>(stop);
    const auto done = qScopeGuard([&] { asking->cancel(); });
    hook.object.ctx.spawn(hook.event, [=](const Stop &) { return askTheRest(rest, asking); });
    // NOLINTNEXTLINE(graft-coroutine-capture): it is called only while this frame waits
    const Next<Json> inner = [&]() -> Task<Json> { co_return toJson(co_await rest->get()); };
    try {
        co_await hook.feed->caughtUp(hook.object.script, asking->stop());
        const auto own = fromJson<Answer>(co_await hook.object.wrap(
            "listen", withoutSecrets(hook.bridge, payload), inner, asking->stop(), longestAnswer));
        if (isGiven(own) && !(rest->result && isGiven(*rest->result)))
            co_return fromScript(own);
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    } catch (const Error &error) {
        hook.noteFailure(error);
    }
    co_return co_await rest->get();
}

Task<api::ApprovalAnswer> approve(Hook hook, AgentPtr agent, api::ApprovalAsked asked,
                                  Next<api::ApprovalAnswer> next, Stop stop)
{
    // Otherwise it could give a plugin any grant.
    if (asked.need == api::Need::Plugin)
        co_return co_await next();
    const Json payload{{"agent", describeForScript(*agent)}, {"asked", toJson(asked)}};
    co_return co_await askBoth(std::move(hook), payload, std::move(next), std::move(stop));
}

Task<std::optional<api::QuestionAnswers>> answer(Hook hook, const AgentPtr &agent,
                                                 const api::QuestionsAsked &asked,
                                                 Next<std::optional<api::QuestionAnswers>> next, Stop stop)
{
    return askBoth(std::move(hook), {{"agent", describeForScript(*agent)}, {"asked", toJson(asked)}},
                   std::move(next), std::move(stop));
}

Task<> callListener(Hook hook, AgentPtr agent, Stop stop)
{
    const int turn = agent->session().latest<api::TurnStart>().value_or(api::TurnStart()).turn;
    const Json payload{{"agent", describeForScript(*agent)}, {"turn", turn}};
    try {
        co_await hook.feed->caughtUp(hook.object.script, stop);
        co_await hook.object.call("listen", payload, stop);
    } catch (const Error &error) {
        hook.noteFailure(error);
    }
}

// DSH puts the prompt together for each step.
Task<StepDecision> assemble(Hook hook, Step step, Next<StepDecision> next, Stop stop)
{
    co_await callListener(std::move(hook), step.agent, std::move(stop));
    co_return co_await next();
}

} // namespace

void offerWaterfalls(ScriptOffer &service, const Context &ctx, const Feed &feed)
{
    // The shipped listeners of these events do not all pass them on, so scripts come first.
    const auto offer = [&]<class Event>(Event, const std::string &name, auto listener, api::Grants needs) {
        needs.sessions = true;
        service.event(
            name,
            [=, &feed](const ScriptObject &object, const Json &) -> ScriptRegistration {
                const Hook hook{object, name, ctx, &feed};
                return {{object.ctx.on<Event>(std::bind_front(listener, hook), {.prepend = true})},
                        {{api::Contribution::Kind::Listener, name}}};
            },
            needs);
    };
    offer(AgentPreStep(), "agent/pre-step", beforeStep, {});
    offer(AgentRequest(), "agent/request", beforeRequest, {.agents = true});
    offer(AgentRequestError(), "agent/request-error", afterFailure, {});
    offer(AgentTurnStopping(), "agent/turn-stopping", callListener, {});
    offer(AgentPreStep(), "system-prompt/assemble", assemble, {.agents = true});
    offer(ApprovalRequest(), "approval/request", approve, {.approvals = true});
    offer(QuestionRequest(), "user-questions/request", answer, {.approvals = true});
}

} // namespace graft::scriptsessions
