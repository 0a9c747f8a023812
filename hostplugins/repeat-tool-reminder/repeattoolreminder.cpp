#include "host/pluginnote.h"
#include "host/spillfile.h"
#include "host/steps.h"
#include "host/tools.h"
#include "kernel/plugin.h"

#include <QElapsedTimer>
#include <deque>

// Notices a model that goes round in a circle: the same steps, with the same results.
namespace graft {
namespace {

constexpr size_t longestCycle = 5;

struct Config
{
    /// Rounds of the circle.
    size_t remindAfter = 3;
    size_t stopAfter = 8;
    /// A call that takes this long is waiting for something, and starts the count again.
    int64_t waitingMs = 10'000;
};

size_t fingerprintOf(const ToolCall &call, const ToolResult &result)
{
    Json arguments = call.arguments;
    // A label for the user, which models reword freely.
    if (call.name == "bash" || call.name == "run_code")
        arguments.erase("description");
    const std::hash<std::string> hash;
    size_t print = qHashMulti(0, hash(call.name), hash(dumpJson(arguments)),
                              hash(withoutSpillName(api::textOf(result.content))));
    for (const auto *image : api::blocksOf<api::ImageBlock>(result.content))
        print = qHashMulti(0, print, hash(image->data));
    return print;
}

// An agent's last steps since the user spoke.
class Trail
{
public:
    struct Circle
    {
        size_t rounds = 0;
        bool isRoundComplete = false;
        std::string tools;
    };

    void startCall() { m_sinceCall.start(); }
    bool hasWaited(int64_t milliseconds) const
    {
        return m_sinceCall.isValid() && m_sinceCall.elapsed() >= milliseconds;
    }

    void addCall(const ToolCall &call, const ToolResult &result)
    {
        // A sum, since calls that run together end in any order.
        m_open.print += fingerprintOf(call, result);
        m_open.tools.emplace(firstBytes(call.name, 64));
    }

    /// The circle that has gone round most often by the end of this step.
    Circle endStep()
    {
        m_steps.push_front(std::exchange(m_open, {}));
        if (m_steps.size() > longestCycle + 1)
            m_steps.pop_back();
        Circle circle;
        std::set<std::string> tools;
        for (size_t length = 1; length < m_steps.size(); ++length) {
            tools.insert(m_steps[length - 1].tools.begin(), m_steps[length - 1].tools.end());
            size_t &repeats = m_repeats[length - 1];
            repeats = m_steps[length].print == m_steps.front().print ? repeats + 1 : 0;
            if (const size_t rounds = repeats / length + 1; rounds > circle.rounds && !tools.empty())
                circle = {rounds, repeats % length == 0, join({tools.begin(), tools.end()}, ", ")};
        }
        return circle;
    }

private:
    struct Calls
    {
        size_t print = 0;
        std::set<std::string> tools;
    };

    QElapsedTimer m_sinceCall;
    Calls m_open;
    /// Newest first.
    std::deque<Calls> m_steps;
    /// For each length of cycle, how many steps in a row have equalled the one that far back.
    std::array<size_t, longestCycle> m_repeats{};
};

void check(const Config &config, const Trail::Circle &circle, Session &session)
{
    if (circle.rounds >= config.stopAfter)
        throw Error(
            Tr::tr("The turn was ended because the model made the same calls (%1) %2 times over, with the "
                   "same results. Tell it what to try instead."),
            circle.tools, circle.rounds);
    if (circle.rounds != config.remindAfter || !circle.isRoundComplete)
        return;
    appendNote(
        session, "repeat-tool-reminder",
        fill(
            "You have made the same calls (%1) %2 times with the same results. Use what they told you, try another "
            "way, or tell the user what is in the way. If you are waiting for something, wait much longer in one "
            "call. At %3 times the turn is ended.",
            circle.tools, circle.rounds, config.stopAfter));
}

void apply(Context ctx, Config config)
{
    if (config.remindAfter < 2 || config.stopAfter <= config.remindAfter)
        throw Error(Tr::tr("remindAfter must be at least 2, and stopAfter more than that"));
    auto &trails = ctx.make<std::map<std::string, Trail>>();
    // Not timed around tools/execute, where unloading this plugin would cancel the call.
    ctx.on<SessionAppended>([&trails](Session *session, const api::SessionEvent &event) {
        if (event.type == api::ToolCall::type)
            trails[session->info().id].startCall();
    });
    ctx.on<ToolsResult>([config, &trails](const ToolCallPtr &call, const ToolResult &result) {
        // An app's calls are not the model's. Those of code count, since the same code may get further.
        if (!call->origin.app.empty())
            return;
        Trail &trail = trails[call->agent->id()];
        if (trail.hasWaited(config.waitingMs))
            trail = {};
        trail.addCall(*call, result);
    });
    ctx.on<AgentPreStep>([config, &trails](const Step &step, const Next<StepDecision> &next, Stop) {
        Session &session = step.agent->session();
        if (step.number == 1 || session.history().back()->message.source.kind == "user")
            trails.erase(step.agent->id());
        else
            check(config, trails[step.agent->id()].endStep(), session);
        return next();
    });
    ctx.on<AgentDisposed>([&trails](const AgentPtr &agent) { trails.erase(agent->id()); });
}

GRAFT_PLUGIN("repeat-tool-reminder", apply)

} // namespace
} // namespace graft
