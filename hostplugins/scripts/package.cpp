#include "package.h"

#include <QElapsedTimer>

namespace graft {
namespace {

// A process that has lasted this long starts with a clean record.
constexpr Milliseconds healthyTime(600'000);

Path rootOf(const Row &row)
{
    return row.module.value_or(Module()).root;
}

} // namespace

bool Package::Member::isGone() const
{
    return fiber->state() == FiberState::Disposed;
}

std::string Package::Member::problem() const
{
    return fiber->state() == FiberState::Failed && !isReviving ? messageOf(fiber->error()) : failure;
}

Package::Package(Runtime &runtime, Host host)
    : m_runtime(runtime)
    , m_host(std::move(host))
{}

// A row that replaces another of its id takes its place, so that no call slips past a guard in between.
Package::Member &Package::memberFor(const Context &ctx, const Row &row, bool isClient)
{
    const auto found = std::ranges::find_if(m_members, [&](const Member &member) {
        return member.fiber.get() == &ctx.fiber()
               || (member.isGone() && member.row.id == row.id && member.isClient == isClient);
    });
    Member &member = found == m_members.end() ? m_members.emplace_back() : *found;
    if (member.fiber.get() != &ctx.fiber())
        member.isFailureThrown = true;
    member.isReviving = false;
    member.row = row;
    member.isClient = isClient;
    member.fiber = ctx.fiber().shared_from_this();
    member.scope = ctx.scope();
    return member;
}

// A window and its host take up a new version at different moments, and the host's counts.
void Package::chooseRoot()
{
    const auto rank = [](const Member &member) {
        return std::tuple(!member.isGone(), !member.isClient, member.key);
    };
    const auto newest = std::ranges::max_element(m_members, {}, rank);
    if (newest != m_members.end() && std::exchange(m_root, rootOf(newest->row)) != m_root)
        m_changed.notifyAll();
}

void Package::run(const Context &ctx, const Row &row, bool isClient)
{
    Member &member = memberFor(ctx, row, isClient);
    if (!std::exchange(member.isFailureThrown, true))
        throw Error("%1", member.failure);
    if (!hasLiveRows())
        m_faults = 0;
    // This row may provide what another lacked, or be the half that a client row called.
    for (Member &other : m_members) {
        if (!isClient && (other.isClient || (other.lacksServices && !member.lacksServices)))
            revive(other);
    }
    member.failure.clear();
    member.ctx = ctx;
    member.key = ++m_lastKey;
    chooseRoot();

    ctx.make<std::stop_callback<std::function<void()>>>(ctx.stop(), [this, &member] {
        takeDown(member);
        if (!hasLiveRows())
            m_attempt.request_stop();
    });
    ctx.defer("script", [this]() -> Task<> {
        while (m_process && !hasLiveRows())
            co_await m_changed.wait({});
    });
    if (!std::exchange(m_isSupervised, true))
        m_runtime.ctx.spawn("script process", std::bind_front(&Package::supervise, this));
    m_changed.notifyAll();
    m_host.changed();
}

Task<Row> Package::evaluate(Context ctx, Row row)
{
    memberFor(ctx, row, false).isUp = true;
    const auto process =
        std::make_shared<ScriptProcess>(m_runtime, m_host.enclosure(), journal, m_host.changed);
    m_grants = process->grants();
    co_await process->run([&](Stop running) -> Task<> { row = co_await process->evaluate(row, running); },
                          ctx.stop());
    co_return row;
}

bool Package::hasGuard(const Member &member) const
{
    return std::ranges::count(m_process->contributions(member.key), api::Contribution::Kind::Guard,
                              &api::Contribution::kind)
           > 0;
}

void Package::takeDown(Member &member)
{
    if (std::exchange(member.isUp, false))
        member.guards = hasGuard(member);
    m_changed.notifyAll();
    m_host.changed();
}

void Package::fail(Member &member, const std::string &problem)
{
    journal.note(fill("%1: %2", member.row.id, problem));
    member.failure = problem;
    member.isFailureThrown = false;
    member.fiber->restart();
}

void Package::revive(Member &member)
{
    if (member.problem().empty())
        return;
    member.failure.clear();
    member.isFailureThrown = true;
    member.isReviving = true;
    member.fiber->restart();
}

void Package::restart()
{
    m_faults = 0;
    for (Member &member : m_members) {
        revive(member);
        if (!member.row.module)
            member.fiber->restart();
    }
    m_attempt.request_stop();
    m_host.changed();
}

void Package::review()
{
    const Enclosure now = m_host.enclosure();
    if (m_process)
        m_process->setWorkspaces(now.workspaces);
    if (std::exchange(m_grants, now.grants) != now.grants)
        restart();
    m_changed.notifyAll();
}

void Package::offerWorkspace(const Path &workspace)
{
    if (!m_process || m_process->grants().workspace == api::Grants::Workspace::None
        || std::ranges::count(m_process->enclosure().workspaces, workspace) > 0
        || m_process->worksWithAgents())
        return;
    m_lacksWorkspace = true;
    m_changed.notifyAll();
}

void Package::prune()
{
    m_members.remove_if(std::mem_fn(&Member::isGone));
    for (Member &member : m_members)
        member.isReviving &= member.fiber->state() == FiberState::Failed;
    chooseRoot();
}

bool Package::isUp(const Fiber &fiber) const
{
    return std::ranges::any_of(
        m_members, [&](const Member &member) { return member.fiber.get() == &fiber && member.isUp; });
}

bool Package::hasLiveRows() const
{
    return std::ranges::any_of(m_members, [](const Member &member) { return member.ctx.isLive(); });
}

bool Package::isStale() const
{
    return m_lacksWorkspace || m_process->enclosure().root != m_root;
}

bool Package::isAwaited() const
{
    if (m_faults > 0 && m_failedToStart)
        return false;
    return (m_process && hasLiveRows() && (m_attempt.stop_requested() || isStale()))
           || std::ranges::any_of(m_members, [](const Member &member) {
                  return member.row.module && !member.isClient && !member.isUp && !member.isGone()
                         && member.fiber->missingServices().empty()
                         && (member.fiber->state() != FiberState::Failed || member.isReviving);
              });
}

std::optional<std::string> Package::absentGuard(const ScopePtr &scope) const
{
    for (const Member &member : m_members) {
        if (member.guards && !member.isUp && !member.isGone()
            && Scope::isWithin(scope.get(), member.scope.get()))
            return member.problem().empty() ? "it is restarting" : member.problem();
    }
    return {};
}

std::map<std::string, bool> Package::runningRows() const
{
    std::map<std::string, bool> rows;
    for (const Member &member : m_members) {
        if (member.isUp && !member.isClient && m_process)
            rows[member.row.id] = hasGuard(member);
    }
    return rows;
}

api::ScriptStatus Package::status() const
{
    using enum api::ScriptStatus::State;
    const Enclosure now = m_host.enclosure();
    api::ScriptStatus status{
        .package = now.package, .grants = now.grants, .refusals = journal.refusals(now.grants)};
    std::vector<std::string> problems;
    for (const Member &member : m_members) {
        if (std::ranges::count(status.rows, member.row.id) == 0)
            status.rows.push_back(member.row.id);
        if (const std::string problem = member.problem();
            !problem.empty() && std::ranges::count(problems, problem) == 0)
            problems.push_back(problem);
    }
    if (std::ranges::any_of(m_members, &Member::isUp))
        status.state = Running;
    else if (std::ranges::any_of(m_members, [](const Member &member) { return member.problem().empty(); }))
        status.state = m_faults > 0 ? Restarting : Starting;
    else
        status.state = m_lacksNode ? NoNode : SetAside;
    status.problem = status.state == Restarting ? m_fault : join(problems, "\n");
    if (m_process)
        status.contributions = m_process->contributions();
    return status;
}

Task<> Package::supervise(Stop stop)
{
    const auto done = qScopeGuard([this] { m_isSupervised = false; });
    while (hasLiveRows()) {
        m_attempt = {};
        const LinkedStop attempt(stop, m_attempt.get_token());
        try {
            co_await runOnce(attempt.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
    }
}

Task<> Package::runOnce(Stop stop)
{
    co_await m_host.due(stop);
    Enclosure enclosure = m_host.enclosure();
    enclosure.root = m_root;
    m_grants = enclosure.grants;
    m_wasUp = m_lacksNode = m_lacksWorkspace = false;
    m_process = std::make_shared<ScriptProcess>(m_runtime, std::move(enclosure), journal, m_host.changed);
    journal.note(fill(Tr::tr("Starting")));
    QElapsedTimer age;
    age.start();

    std::string fault;
    try {
        const auto ended = qScopeGuard([this] {
            for (Member &member : m_members)
                takeDown(member);
            m_process.reset();
            m_changed.notifyAll();
        });
        co_await m_process->run(std::bind_front(&Package::serveRows, this), stop);
        co_return;
    } catch (const NoNode &error) {
        m_lacksNode = true;
        fault = error.what();
    } catch (const std::runtime_error &error) {
        fault = error.what();
    }
    m_failedToStart = !m_wasUp;
    if (age.hasExpired(healthyTime.count()))
        m_faults = 0;
    co_await recover(std::move(fault), std::move(stop));
}

Task<> Package::serveRows(Stop stop)
{
    for (std::vector<int> loaded; !isStale();) {
        ScriptProcess::Rows rows;
        for (const Member &member : m_members) {
            if (member.ctx.isLive() && (!member.isClient || rootOf(member.row) == m_root))
                rows[member.key] = {member.ctx, member.row, member.isClient};
        }
        std::vector<int> keys;
        for (const auto &[key, loading] : rows)
            keys.push_back(key);
        if (std::exchange(loaded, keys) == keys) {
            co_await m_changed.wait(stop);
            continue;
        }
        for (const auto &outcome : co_await m_process->load(std::move(rows), stop)) {
            const auto member = std::ranges::find(m_members, outcome.key, &Member::key);
            if (member == m_members.end() || !member->ctx.isLive())
                continue;
            member->lacksServices = !outcome.missingServices.empty();
            if (outcome.problem.empty())
                m_wasUp = member->isUp = true;
            else
                fail(*member, outcome.problem);
        }
        m_failedToStart = false;
        m_host.changed();
    }
    co_await m_process->untilIdle(std::move(stop));
}

Task<> Package::recover(std::string fault, Stop stop)
{
    const ScriptsConfig &config = m_runtime.config;
    if (!m_lacksNode && m_faults < config.restarts) {
        m_fault = fill(Tr::tr("the plugin %1 is restarted, because %2"), m_host.enclosure().package, fault);
        journal.note(m_fault);
        logWarning(m_fault);
        const Milliseconds pause(int64_t(config.backoffMs) << 2 * std::min(m_faults++, 6));
        m_host.changed();
        co_await sleep(pause, std::move(stop));
        co_return;
    }
    for (Member &member : m_members) {
        if (member.ctx.isLive())
            fail(member,
                 m_lacksNode
                     ? fault
                     : fill(Tr::tr("it is set aside after repeated faults; the last time, %1"), fault));
    }
}

} // namespace graft
