#include "api/acpagents.h"
#include "api/presented.h"
#include "host/hookpoints.h"
#include "host/steps.h"
#include "host/systemprompt.h"
#include "host/tools.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "replydraft.h"

// The standard loop: ask the model, run the calls that it makes, and go round until it makes none.
namespace graft {
namespace {

struct Config
{
    int maxParallelCalls = 10;
};

using Calls = std::vector<api::ToolCallBlock>;

class Turn
{
public:
    Turn(const Context &ctx, Config config, AgentPtr agent, int number)
        : m_ctx(ctx.within(agent->scope()))
        , m_config(config)
        , m_llm(ctx.get<Llm>())
        , m_tools(ctx.get<Tools>())
        , m_session(agent->session())
        , m_step{std::move(agent), number}
    {}

    Task<api::TurnEndReason> run(Stop stop)
    {
        // Pinned, so that a later default does not move this conversation to another model.
        if (!m_session.latestEvent(api::ModelSelection::type))
            m_session.append(co_await m_llm.defaultModel(stop));
        m_system = co_await m_ctx.get<SystemPrompt>().assemble(m_step.agent, stop);

        while (true) {
            ++m_step.number;
            m_step.request = prepareRequest();
            if (co_await m_ctx.waterfall<AgentPreStep>(m_step, answering(StepDecision::Enter), stop)
                == StepDecision::Reject)
                co_return {api::TurnEndKind::Blocked};

            m_session.append(api::StepStart{m_step.turn, m_step.number});
            const LlmReply reply = co_await askModel(stop);
            Calls calls;
            for (const auto *call : api::blocksOf<api::ToolCallBlock>(reply.message.content))
                calls.push_back(*call);
            co_await runCalls(calls, stop);
            m_session.append(api::StepEnd{m_step.turn, m_step.number});

            throwIfStopped(stop);
            const bool isDone = std::exchange(m_isConcluded, false) || calls.empty();
            if (m_step.agent->claimMessages() || !isDone)
                continue;
            co_await m_ctx.parallel<AgentTurnStopping>(m_step.agent, stop);
            if (!m_step.agent->claimMessages())
                co_return {reply.finish == Finish::MaxTokens ? api::TurnEndKind::MaxTokens
                                                             : api::TurnEndKind::Completed};
        }
    }

private:
    LlmRequestPtr prepareRequest()
    {
        auto model = m_session.latest<api::ModelSelection>().value_or(api::ModelSelection());
        // An external agent takes over only with the next turn.
        if (m_step.request && api::acpInstanceOf(model))
            model = m_step.request->model;
        api::RequestPrefix prefix{m_system, m_tools.schemas(m_ctx.scope())};
        const bool isKnown = m_prefix && *m_prefix == prefix;
        if (!isKnown)
            m_prefix = std::make_shared<const api::RequestPrefix>(std::move(prefix));
        if (!isKnown || m_step.request->model != model) {
            const auto logged = m_session.latest<api::RequestHeader>();
            if (!logged || logged->config != model || logged->prefix != *m_prefix)
                m_session.append(api::RequestHeader{model, *m_prefix});
        }
        return std::make_shared<LlmRequest>(
            LlmRequest{.model = model, .prefix = m_prefix, .sessionId = m_session.info().id});
    }

    Task<LlmReply> askModel(Stop stop)
    {
        for (int attempt = 1;; ++attempt) {
            co_await m_session.flush(Durability::Crash, stop);
            m_step.request->messages = m_session.history();
            const LlmRequestPtr request =
                co_await m_ctx.waterfall<AgentRequest>(m_step, answering(m_step.request), stop);

            ReplyDraft draft(m_session);
            api::LlmFailure failure;
            try {
                LlmReply reply =
                    co_await m_llm.stream(request, std::bind_front(&ReplyDraft::add, &draft), stop);
                draft.drop();
                m_session.append(api::AssistantMessage{
                    m_step.turn, m_step.number, reply.message, reply.usage, {}, draft.reasoningMs()});
                co_return reply;
            } catch (const LlmError &error) {
                failure = error.failure;
            }
            draft.drop();
            if (co_await m_ctx.waterfall<AgentRequestError>(m_step, failure, attempt,
                                                            answering(Recovery::Fail), stop)
                == Recovery::Fail)
                throw LlmError(failure);
        }
    }

    // Neighbouring calls that change nothing run together; any other runs alone.
    Task<> runCalls(Calls calls, Stop stop)
    {
        const auto isSafe = [this](const api::ToolCallBlock &call) {
            return m_tools.isConcurrencySafe(call.name, m_ctx.scope());
        };
        for (auto first = calls.begin(); first != calls.end();) {
            throwIfStopped(stop);
            const auto limit = first + std::min<ptrdiff_t>(calls.end() - first, m_config.maxParallelCalls);
            const auto last = std::max(std::find_if_not(first, limit, isSafe), first + 1);
            co_await runTogether({first, last}, isSafe(*first) ? Durability::Crash : Durability::PowerLoss,
                                 stop);
            first = last;
        }
    }

    Task<> runTogether(Calls calls, Durability durability, Stop stop)
    {
        for (const api::ToolCallBlock &call : calls)
            m_session.append(api::ToolCall{m_step.turn, m_step.number, call.id, call.name, call.arguments});
        co_await m_session.flush(durability, stop);

        std::vector<Task<ToolResult>> running;
        for (const api::ToolCallBlock &call : calls)
            running.push_back(m_tools.execute(call, m_step.agent, stop));
        // Each is awaited even after a stop, but a result is logged only if all before it were.
        bool isStopped = false;
        for (size_t index = 0; index < calls.size(); ++index) {
            try {
                ToolResult result = co_await running[index];
                if (!isStopped)
                    logResult(calls[index].id, std::move(result));
            } catch (const Cancelled &) {
                isStopped = true;
            }
        }
        if (isStopped)
            throw Cancelled();
    }

    void logResult(std::string callId, ToolResult result)
    {
        m_isConcluded |= !result.isError && valueAt(result.meta, {api::concludesTurnKey}) == true;
        m_session.dropDrafts();
        m_session.append(api::ToolResult{
            m_step.turn, m_step.number,
            api::resultMessage({std::move(callId), std::move(result.content), result.isError}),
            std::move(result.meta)});
    }

    Context m_ctx;
    Config m_config;
    Llm &m_llm;
    Tools &m_tools;
    Session &m_session;
    Step m_step;
    bool m_isConcluded = false;
    std::string m_system;
    std::shared_ptr<const api::RequestPrefix> m_prefix;
};

void apply(Context ctx, Config config, Agents &agents, Llm &, Tools &, SystemPrompt &)
{
    config.maxParallelCalls = std::max(config.maxParallelCalls, 1);
    agents.setLoop(ctx, [ctx, config](AgentPtr agent, int number, Stop stop) -> Task<api::TurnEndReason> {
        Turn turn(ctx, config, std::move(agent), number);
        co_return co_await turn.run(std::move(stop));
    });
}

GRAFT_PLUGIN("agent-loop", apply)

} // namespace
} // namespace graft
