#include "process.h"

#include "agentscope.h"
#include "host/scriptwork.h"
#include "loader/commandline.h"

#include <QElapsedTimer>

namespace graft {
namespace {

// For its disposers to run, or for its exit to be reported.
constexpr Milliseconds timeToLeave(500);
constexpr Milliseconds longestExcuse(600'000);
constexpr Milliseconds floodWindow(10'000);
constexpr size_t floodBytes = 8 << 20;
constexpr size_t maxRegistrations = 1000;
constexpr size_t maxAskedBytes = 128 << 20;
constexpr size_t maxMissing = 50;
constexpr int maxAttemptsPerCheck = 200;
constexpr int checksPerLimit = 5;
// With the default limit, a minute.
constexpr int maxBusyChecks = 30;

struct Health
{
    int64_t memoryBytes = 0;
    /// The share of the time since the last check in which its event loop was not waiting.
    double busy = 0;
};

struct Offering
{
    std::string kind;
    int key = 0;
    int64_t handle = 0;
    Json params;
    /// If it is registered on an agent's context.
    std::optional<std::string> agent;
};

Json expressionsOf(const Row &row)
{
    return {{"config", row.config}, {"disabledIf", row.disabledIf}};
}

} // namespace

ScriptProcess::ScriptProcess(Runtime &runtime, Enclosure enclosure, Journal &journal,
                             std::function<void()> changed)
    : m_runtime(runtime)
    , m_config(runtime.config)
    , m_enclosure(std::move(enclosure))
    , m_seen(m_enclosure)
    , m_journal(journal)
    , m_changed(std::move(changed))
{}

Task<> ScriptProcess::run(std::function<Task<>(Stop)> job, Stop stop)
{
    m_process = co_await m_runtime.start(m_enclosure, stop);
    m_policy = m_runtime.policyOf(m_enclosure);
    m_peer.emplace(
        std::move(m_process->output), std::move(m_process->input),
        Peer::Handlers{[this](std::string method, Json params, const Peer::SendItem &, Stop serving) {
                           return serve(std::move(method), std::move(params), std::move(serving));
                       },
                       std::bind_front(&ScriptProcess::hear, this)});
    const std::stop_callback onStop(stop, [this] { m_ending.request_stop(); });
    LinkedStop logging({});
    Task<> log = part(readLog(logging.stop()));
    std::vector<Task<>> parts;
    parts.push_back(part(converse(m_ending.get_token())));
    parts.push_back(part(checkHealth(m_ending.get_token())));
    parts.push_back(part(job(m_ending.get_token())));
    co_await allSettled(std::move(parts));
    co_await finish();

    const Timeout lastWords(timeToLeave, {});
    const std::stop_callback giveUp(lastWords.stop(), [&] { logging.cancel(); });
    co_await log;
    m_process.reset();
    m_hasEnded = true;
    for (const auto &[handle, registered] : m_registered)
        std::ranges::for_each(registered.registration.effects, &Effect::dispose);
    m_progress.notifyAll();
    throwIfStopped(stop);
    if (m_fault)
        std::rethrow_exception(m_fault);
}

Task<> ScriptProcess::part(Task<> task)
{
    try {
        co_await task;
    } catch (...) {
        if (!m_ending.stop_requested())
            m_fault = std::current_exception();
    }
    m_ending.request_stop();
}

void ScriptProcess::hangUp()
{
    m_hasHungUp |= !m_ending.stop_requested();
    m_ending.request_stop();
}

Task<> ScriptProcess::converse(Stop stop)
{
    co_await m_peer->run(std::move(stop));
    hangUp();
}

Task<> ScriptProcess::readLog(Stop stop)
{
    QElapsedTimer window;
    window.start();
    size_t bytes = 0;
    const auto take = [&](std::string_view output) {
        m_journal.write(output);
        if (window.hasExpired(floodWindow.count())) {
            window.restart();
            bytes = 0;
        }
        return (bytes += output.size()) <= floodBytes;
    };
    co_await readPipe(m_process->errors.number(), take, std::move(stop));
    if (bytes > floodBytes)
        throw Error(Tr::tr("it flooded its log"));
    hangUp();
}

Task<> ScriptProcess::checkHealth(Stop stop)
{
    const Milliseconds interval = patience() / checksPerLimit;
    for (int busyChecks = 0; busyChecks < maxBusyChecks;) {
        co_await sleep(interval, stop);
        while (m_isAsleep && m_calls == 0)
            co_await m_progress.wait(stop);
        m_attemptsHeard = 0;
        std::optional<Health> health;
        for (Milliseconds waited{}; !health; waited += patience()) {
            const Timeout limit(patience(), stop);
            try {
                health = fromJson<Health>(co_await m_peer->request("health", {}, limit.stop()));
            } catch (const Unavailable &) {
                hangUp();
                co_return;
            } catch (const Cancelled &) {
                throwIfStopped(stop);
                if ((m_excuses == 0 && !m_waitsForProgram) || waited > longestExcuse)
                    throw Error(Tr::tr("it stopped responding"));
            }
        }
        if (health->memoryBytes >> 20 > m_config.memoryMiB)
            throw Error(Tr::tr("it used more than %1 MiB of memory"), m_config.memoryMiB);
        busyChecks = health->busy > 0.9 && m_calls == 0 ? busyChecks + 1 : 0;
    }
    throw Error(Tr::tr("it kept a processor busy while nothing was asked of it"));
}

// The end of its input is what tells a healthy process to leave.
Task<> ScriptProcess::finish()
{
    std::optional<ProcessExit> exit;
    const Timeout limit(timeToLeave, {});
    try {
        if (!m_fault)
            exit = co_await m_process->exited(limit.stop());
    } catch (...) {
        if (!limit.hasExpired())
            m_fault = std::current_exception();
    }
    co_await m_process->end();
    if (!m_hasHungUp || m_fault)
        co_return;
    m_fault =
        std::make_exception_ptr(!exit        ? Error(Tr::tr("it closed its connection to Graft"))
                                : exit->code ? Error(Tr::tr("it exited with code %1"), *exit->code)
                                : lastBytes(m_journal.log(), 8192).contains("out of memory")
                                    ? Error(Tr::tr("it used more than %1 MiB of memory"), m_config.memoryMiB)
                                    : Error(Tr::tr("it was ended by signal %1"), exit->signal));
}

Task<Json> ScriptProcess::startingRequest(std::string method, Json params, Stop stop)
{
    const Timeout limit(Milliseconds(m_config.startLimitMs), stop);
    try {
        co_return co_await m_peer->request(std::move(method), std::move(params), limit.stop());
    } catch (const Unavailable &) {
        hangUp();
        throw;
    } catch (const Cancelled &) {
        throwIfStopped(stop);
        throw Error(Tr::tr("it did not finish loading within %1 ms"), m_config.startLimitMs);
    }
}

Task<std::vector<ScriptProcess::Outcome>> ScriptProcess::load(Rows rows, Stop stop)
{
    m_rows = std::move(rows);
    Json params{{"package", package()},
                {"root", m_enclosure.root},
                {"rows", Json::array()},
                {"services", Json::array()},
                {"withheld", Json::array()}};
    for (const auto &service : m_runtime.services.list()) {
        params["services"].push_back(toJson(service->value));
        if (withholds(service->value))
            params["withheld"].push_back(service->name);
    }
    for (const auto &[key, loading] : m_rows) {
        Json &row = params["rows"].emplace_back(expressionsOf(loading.row));
        row["key"] = key;
        row["id"] = loading.row.id;
        row["isClient"] = loading.isClient;
        row["entry"] = loading.row.module.value_or(Module()).entry;
    }
    const int refusals = m_refusalCount;
    auto outcomes =
        fromJson<std::vector<Outcome>>(co_await startingRequest("load", std::move(params), std::move(stop)));
    for (Outcome &outcome : outcomes) {
        if (!outcome.missingServices.empty())
            outcome.problem = fill(Tr::tr("it needs services that Graft does not offer to scripts: %1"),
                                   join(outcome.missingServices, ", "));
        else if (!outcome.problem.empty())
            outcome.problem = withRefusalsSince(refusals, firstBytes(outcome.problem, 2000));
        // It is printed at a terminal.
        outcome.problem = withoutControls(outcome.problem);
    }
    co_return outcomes;
}

Task<Row> ScriptProcess::evaluate(Row row, Stop stop)
{
    const Json values = co_await startingRequest("evaluate", expressionsOf(row), std::move(stop));
    row.config = values.value("config", Json());
    row.disabled = values.value("disabled", false);
    co_return row;
}

Task<> ScriptProcess::untilIdle(Stop stop) const
{
    while (m_calls > 0)
        co_await m_progress.wait(stop);
}

bool ScriptProcess::worksWithAgents() const
{
    const Script *self = this;
    return (grants().sessions && m_excuses > 0) || m_runtime.ctx.bail<ScriptAtWork>(self).has_value();
}

std::vector<api::Contribution> ScriptProcess::contributions(std::optional<int> key) const
{
    std::vector<api::Contribution> found;
    for (const auto &[handle, registered] : m_registered) {
        if (registered.registration.contribution && key.value_or(registered.key) == registered.key)
            found.push_back(*registered.registration.contribution);
    }
    for (const std::string &name : m_missing)
        found.push_back({api::Contribution::Kind::Missing, name});
    return found;
}

void ScriptProcess::note(const std::string &line)
{
    if (!m_hasEnded)
        m_journal.note(line);
}

void ScriptProcess::refuse(api::Refusal refusal)
{
    ++m_refusalCount;
    m_lastRefusal = describe(refusal);
    m_journal.add(std::move(refusal));
    m_changed();
}

std::string ScriptProcess::withRefusalsSince(int count, std::string_view problem) const
{
    if (count == m_refusalCount)
        return std::string(problem);
    const std::string_view between = problem.ends_with(m_lastRefusal) ? "" : "\n";
    problem.remove_suffix(between.empty() ? m_lastRefusal.size() : 0);
    return fill("%1%2%3", problem, between,
                fill(Tr::tr("%1 It can be allowed on the Plugins page."), m_lastRefusal));
}

Task<Json> ScriptProcess::request(std::string method, Json params, Stop stop, Peer::OnItem onItem)
{
    const int refusals = m_refusalCount;
    ++m_calls;
    m_progress.notifyAll();
    const auto done = qScopeGuard([this] {
        --m_calls;
        m_progress.notifyAll();
    });
    try {
        co_return co_await m_peer->request(std::move(method), std::move(params), stop, std::move(onItem));
    } catch (const Unavailable &) {
        // The adapter never answers with this, so the link is gone. The reason comes with the end.
        hangUp();
    } catch (const Error &error) {
        throw Error("%1", withRefusalsSince(refusals, error.what()));
    }
    while (!m_hasEnded)
        co_await m_progress.wait(stop);
    if (!m_fault)
        throw Error(Tr::tr("the plugin %1 was restarted before it answered"), package());
    throw Error(Tr::tr("the plugin %1 stopped before it answered: %2"), package(), messageOf(m_fault));
}

void ScriptProcess::notify(std::string_view method, Json params)
{
    m_peer->notify(method, std::move(params));
}

Task<Json> ScriptProcess::serve(std::string method, Json params, Stop stop)
{
    if (method == "register") {
        accept(params);
        co_return {};
    }
    const auto handler = m_runtime.handlers.find(method);
    if (!handler)
        throw Error(Tr::tr("Graft does not offer %1 to scripts"), method);
    const Work work(handler->owner, method, stop);
    const size_t bytes = dumpJson(params).size();
    if (m_askedBytes + bytes > maxAskedBytes)
        throw Error(Tr::tr("the open calls of a package can hold at most %1 MiB"), maxAskedBytes >> 20);
    m_askedBytes += bytes;
    ++m_excuses;
    const auto done = qScopeGuard([&] {
        m_askedBytes -= bytes;
        --m_excuses;
    });
    co_return co_await handler->value(shared_from_this(), std::move(params), work.stop());
}

void ScriptProcess::hear(const std::string &method, const Json &params)
{
    if (method == "withdraw") {
        withdraw(params.get<int64_t>());
    } else if (method == "uses") {
        noteUse(params.get<std::string>());
    } else if (method == "lacks" && m_missing.size() < maxMissing) {
        if (m_missing.insert(withoutControls(std::string(firstBytes(params.get<std::string>(), 100)))).second)
            m_changed();
    } else if (method == "asleep") {
        m_isAsleep = params == true;
        m_progress.notifyAll();
    } else if (method == "waiting") {
        m_waitsForProgram = params == true && grants().programs;
    } else if (method == "attempt" && ++m_attemptsHeard <= maxAttemptsPerCheck) {
        auto attempt = fromJson<Attempt>(params);
        attempt.subject = firstBytes(attempt.subject, 4096);
        if (auto refusal = refusalOf(attempt, m_seen, m_policy, m_runtime.graftHome))
            refuse(std::move(*refusal));
    }
}

// A trial is shown every service, as the plugin will be once it has the grants.
bool ScriptProcess::withholds(const ScriptDeclaration &service) const
{
    return !isTrial() && grants().with(service.needs) != grants();
}

void ScriptProcess::noteUse(const std::string &name)
{
    const auto service = m_runtime.services.find(name);
    if (!service)
        return;
    imply(service->value.needs);
    if (withholds(service->value))
        refuse({api::Refusal::Kind::Service, name, service->value.needs});
}

void ScriptProcess::accept(const Json &params)
{
    const auto offering = fromJson<Offering>(params);
    const auto acceptor = m_runtime.acceptors.find(offering.kind);
    const auto row = m_rows.find(offering.key);
    if (!acceptor)
        throw Error(Tr::tr("Graft does not offer %1 to scripts"), offering.kind);
    if (row == m_rows.end() || !row->second.ctx.isLive() || m_registered.contains(offering.handle))
        throw Error(Tr::tr("the plugin is being unloaded"));
    if (m_registered.size() == maxRegistrations)
        throw Error(Tr::tr("a package can register at most %1 things"), maxRegistrations);
    const ScriptObject object{shared_from_this(), offering.handle, row->second.ctx};
    ScriptRegistration registration =
        offering.agent ? acceptForAgent(m_runtime, *offering.agent, offering.kind, object, offering.params)
                       : acceptor->value(object, offering.params);
    m_registered[offering.handle] = {offering.key, std::move(registration)};
    m_changed();
}

void ScriptProcess::withdraw(int64_t handle)
{
    if (const auto entry = m_registered.extract(handle)) {
        std::ranges::for_each(entry.mapped().registration.effects, &Effect::dispose);
        m_changed();
    }
}

} // namespace graft
