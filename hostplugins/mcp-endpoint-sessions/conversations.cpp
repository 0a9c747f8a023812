#include "asking.h"
#include "host/approval.h"
#include "host/commands.h"
#include "host/presets.h"
#include "host/providers.h"
#include "host/sandboxpolicy.h"
#include "host/subagents.h"
#include "host/userquestions.h"
#include "host/workspace.h"
#include "served.h"

// The tools that run turns.
namespace graft {
namespace {

constexpr int64_t quietMs = 1000;

struct StartArguments
{
    std::string prompt;
    std::optional<std::string> folder;
    std::optional<std::string> model;
    std::optional<std::string> preset;
};
struct ContinueArguments
{
    std::string sessionId;
    std::string prompt;
    std::optional<std::string> model;
};

/// A turn that a caller waits for.
struct CalledTurn
{
    void follow(const api::SessionEvent &event)
    {
        if (const auto reply = event.as<api::AssistantMessage>())
            answer = api::textOf(reply->message.content);
        if (const auto call = event.as<api::ToolCall>())
            report(event, fill("%1 %2", call->name, firstBytes(call->arguments, 200)));
        else if (event.type == api::TurnStart::type)
            report(event, fill(Tr::tr("Working in the session %1"), sessionId));
        else if (event.time - lastReport >= quietMs) // A caller may give up on a call that shows no life.
            report(event, "");
    }

    void report(const api::SessionEvent &event, std::string message)
    {
        lastReport = event.time;
        request->progress(++reports, {}, std::move(message));
    }

    std::string sessionId;
    McpRequestPtr request;
    std::string answer;
    int reports = 0;
    int64_t lastReport = 0;
};

// Slash commands are the user's own: some change what a session may do.
api::Message messageFor(const std::string &prompt)
{
    if (trimmed(prompt).empty())
        throw Error("The prompt is empty.");
    api::Message message = api::userMessage(prompt);
    return commandIn(message) ? api::userMessage("Task: " + prompt) : message;
}

class Conversations
{
public:
    Conversations(const Context &ctx, const Served &served)
        : m_ctx(ctx)
        , m_served(served)
        , m_agents(ctx.get<Agents>())
    {}

    Task<Json> start(McpRequestPtr request, Stop stop)
    {
        const auto arguments = argumentsOf<StartArguments>(*request);
        const api::Message message = messageFor(arguments.prompt);
        const auto model = modelNamed(arguments.model);
        Path folder = m_served.folders().at(0);
        if (arguments.folder)
            folder = co_await offThread([&] { return resolveWorkspace(folder / *arguments.folder); });
        if (!m_served.has(folder))
            throw Error("%1 is not served. The user can add it with --folder.", folder);
        const AgentPtr agent = co_await m_agents.open(api::newId(), folder.string(), stop);
        if (arguments.preset)
            co_await choosePreset(agent, *arguments.preset, stop);
        co_return co_await runTurn(request, agent, message, model, stop);
    }

    Task<Json> resume(McpRequestPtr request, Stop stop)
    {
        const auto arguments = argumentsOf<ContinueArguments>(*request);
        const api::Message message = messageFor(arguments.prompt);
        const auto model = modelNamed(arguments.model);
        if ((co_await m_served.find(arguments.sessionId)).parent)
            throw Error("This session is a sub-agent's. Continue the one that started it.");
        const AgentPtr agent = co_await m_agents.open(arguments.sessionId, {}, stop);
        const SandboxPolicy &policy = m_ctx.get<SandboxPolicy>();
        if (policy.permissionsOf(*agent).mode > policy.defaultPermissions().mode)
            throw Error("The user gave this session more rights than callers have. Start a new one.");
        co_return co_await runTurn(request, agent, message, model, stop);
    }

    Task<Json> stopTurn(McpRequestPtr request, Stop stop)
    {
        const std::string id = argumentsOf<api::SessionRef>(*request).sessionId;
        const bool isRunning = m_turns.contains(id);
        if (isRunning) {
            const AgentPtr agent = co_await m_agents.open(id, {}, stop);
            agent->cancel();
            co_await whenTreeSettled(m_ctx, agent, stop);
        }
        co_return resultOf({{"stopped", isRunning}});
    }

    void follow(const Session *session, const api::SessionEvent &event)
    {
        if (const auto turn = m_turns.find(session->info().id); turn != m_turns.end())
            turn->second.follow(event);
    }

    /// Null unless someone waits for the agent's turn, and can ask their user.
    McpRequestPtr askableFor(const Agent &agent) const
    {
        const auto turn = m_turns.find(agent.id());
        return turn != m_turns.end() && turn->second.request->canAsk(elicitMethod) ? turn->second.request
                                                                                   : nullptr;
    }

private:
    // Checked first, since a session keeps its model.
    std::optional<api::ModelSelection> modelNamed(const std::optional<std::string> &name) const
    {
        if (!name)
            return std::nullopt;
        api::ModelSelection model = api::parseModel(*name);
        if (auto *providers = m_ctx.find<Providers>())
            providers->route(model);
        return model;
    }

    Task<> choosePreset(AgentPtr agent, std::string name, Stop stop) const
    {
        auto *presets = m_ctx.find<AgentPresets>();
        if (!presets)
            throw Error("This profile has no agent presets.");
        const Work work(m_ctx.providerOf<AgentPresets>(), "choosing a preset", stop);
        co_await presets->choose(std::move(agent), std::move(name), work.stop());
    }

    Task<Json> runTurn(McpRequestPtr request, AgentPtr agent, api::Message message,
                       std::optional<api::ModelSelection> model, Stop stop)
    {
        if (agent->isRunning() || m_turns.contains(agent->id()))
            throw Error("This session is in the middle of a turn. Wait for it, or call stop_session.");
        const auto turn = m_turns.emplace(agent->id(), CalledTurn{agent->id(), request}).first;
        const auto forget = qScopeGuard([&] { m_turns.erase(turn); });
        if (model)
            agent->session().append(*model);
        agent->send(std::move(message));
        const std::stop_callback cancel(stop, [&] { agent->cancel(); });
        const api::TurnEndReason end = co_await whenTreeSettled(m_ctx, agent, {});

        Json outcome{{"sessionId", agent->id()}, {"answer", turn->second.answer}};
        const bool failed = end.kind != api::TurnEndKind::Completed;
        if (failed)
            outcome["error"] = api::describe(end);
        Json result = resultOf(std::move(outcome));
        result["isError"] = failed;
        co_return result;
    }

    Context m_ctx;
    const Served &m_served;
    Agents &m_agents;
    std::map<std::string, CalledTurn> m_turns;
};

void offerTools(const Context &ctx, const Served &served, Conversations &conversations)
{
    const auto offer = [&](const char *name, const char *description, const Json &properties,
                           const std::vector<std::string> &required, auto handler) {
        ctx.get<McpEndpoint>().add(
            ctx, {McpOffer::Kind::Tool,
                  defineTool(name, description, {{"properties", properties}, {"required", required}}, false),
                  std::bind_front(handler, &conversations)});
    };
    const auto textFor = [](const std::string &description) {
        return Json{{"type", "string"}, {"description", description}};
    };
    const Json text{{"type", "string"}};
    const Json model = textFor("PROVIDER/ID, in place of the user's choice");
    const Json folder = textFor(fill("One of %1; by default the first", dumpJson(toJson(served.folders()))));
    offer(
        "start_session",
        "Give a task to Graft, a coding agent that reads and edits files and runs commands in a folder. Waits "
        "for its answer, and also gives the sessionId.",
        {{"prompt", text},
         {"folder", folder},
         {"model", model},
         {"preset", textFor("The name of an agent preset")}},
        {"prompt"}, &Conversations::start);
    offer("continue_session", "Send another message in one of Graft's sessions, and wait for the answer.",
          {{"sessionId", text}, {"prompt", text}, {"model", model}}, {"sessionId", "prompt"},
          &Conversations::resume);
    offer("stop_session", "Stop the turn that start_session or continue_session began.",
          {{"sessionId", text}}, {"sessionId"}, &Conversations::stopTurn);
}

} // namespace

void offerConversations(const Context &ctx, const Served &served, bool callerApproves)
{
    auto &conversations = ctx.make<Conversations>(ctx, served);
    offerTools(ctx, served, conversations);
    ctx.on<SessionAppended>(std::bind_front(&Conversations::follow, &conversations));
    ctx.on<ApprovalRequest>([&conversations, callerApproves](const AgentPtr &agent, api::ApprovalAsked asked,
                                                             const auto &next, Stop stop) {
        const McpRequestPtr request = conversations.askableFor(*agent);
        return request && callerApproves ? askForApproval(request, std::move(asked), std::move(stop))
                                         : next();
    });
    ctx.on<QuestionRequest>(
        [&conversations](const AgentPtr &agent, api::QuestionsAsked asked, const auto &next, Stop stop) {
            const McpRequestPtr request = conversations.askableFor(*agent);
            return request ? askQuestions(request, std::move(asked), std::move(stop)) : next();
        });
}

} // namespace graft
