#pragma once

#include "host/tools.h"
#include "program.h"
#include "transcripts.h"

namespace graft::hooks {

/// The `plugin` in the source of what hooks tell the model.
inline constexpr char messageSource[] = "hooks";

struct Occasion
{
    std::string event;
    /// What matchers are tried on.
    std::vector<std::string> subjects;
    /// The event's own fields.
    Json input = Json::object();
    /// Otherwise a hook that blocks is only reported.
    bool canBlock = false;
    /// For a hook's `if`.
    ToolCallPtr call;
};

struct HookSet
{
    Dialect dialect = Dialect::Claude;
    std::vector<Hook> hooks;
    Setting setting;
    /// If not empty, only sessions in this folder have the hooks.
    Path folder;
    int maxContinuations = 0;
};

/// Runs one row's hooks, and keeps what it must know of each session.
class Runner
{
public:
    Runner(Context ctx, HookSet set);

    Dialect dialect() const { return m_set.dialect; }

    /// Runs the matching hooks side by side, and logs their notices. Those that run in the background have no
    /// part in the verdict. Only `stop` makes it throw.
    Task<Verdict> run(AgentPtr agent, Occasion occasion, Stop stop);
    /// For an event that nothing waits for.
    void start(const AgentPtr &agent, const Occasion &occasion);

    /// Notes a session for SessionEnd. False if this has been done.
    bool begin(const AgentPtr &agent);
    Task<> end(std::string sessionId, Stop stop);
    /// Waits for the hooks in the background, and ends every session.
    Task<> endAll(Stop stop);

    /// How often hooks have set the agent going since the user spoke.
    int &continuations(const Agent &agent) { return m_sessions[agent.id()].continuations; }
    /// Counts one more, or tells the user that there have been too many.
    bool mayContinue(Agent &agent);

private:
    /// All that a hook needs of its session.
    struct Scene
    {
        Policy policy;
        Json input;
    };

    struct SessionState
    {
        bool hasBegun = false;
        /// Kept only if a hook waits for the session's end, since it is large and outlasts the agent.
        std::optional<Scene> beginning;
        /// The hooks with `once` that have run.
        std::set<const Hook *> spent;
        int continuations = 0;
    };

    bool covers(const Agent &agent) const { return m_set.folder.empty() || agent.cwd() == m_set.folder; }
    std::vector<const Hook *> claim(const Agent &agent, const Occasion &occasion);
    Scene sceneOf(const AgentPtr &agent);
    Task<> updateTranscripts(AgentPtr agent, Stop stop);
    Task<> runOne(const Hook *hook, Scene scene, Occasion occasion, Verdict *verdict, Stop stop);
    void runBehind(const Hook *hook, const AgentPtr &agent, const Occasion &occasion);

    Context m_ctx;
    HookSet m_set;
    Transcripts m_transcripts;
    std::map<std::string, SessionState> m_sessions;
    int m_inBackground = 0;
    Condition m_oneEnded;
};

/// A sub-agent's `agent_type`.
std::string typeOf(const Agent &agent);

/// Queues what hooks add to the context for the agent's next step.
void injectContext(Agent &agent, const Verdict &verdict);

/// These connect Graft's events to the hooks.
void followCalls(const Context &ctx, Runner &runner);
void followTurns(const Context &ctx, Runner &runner);

} // namespace graft::hooks
