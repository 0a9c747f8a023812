#include "loader/loader.h"

#include "loader/accepted.h"
#include "loader/clash.h"

namespace graft {
namespace {

// A plugin that never finishes loading or unloading holds up the others only this long.
constexpr Milliseconds patience(10'000);

std::string whyNotActive(const Mount &mount)
{
    const std::string problem = mount.problem();
    return problem.empty() ? fill(Tr::tr("%1 did not finish loading"), mount.row.id) : problem;
}

void requireEssentialRows(const std::vector<Row> &rows, bool isGroupDisabled = false)
{
    for (const Row &row : rows) {
        if (row.essential && (row.disabled || isGroupDisabled))
            throw Error(Tr::tr("%1: the row %2 is essential; to replace it, also set \"essential: false\""),
                        row.origins.back(), row.id);
        requireEssentialRows(row.children, row.disabled || isGroupDisabled);
    }
}

void disableRow(std::vector<Row> &rows, const Row &unwanted)
{
    for (Row &row : rows) {
        row.disabled |= row.id == unwanted.id && row.origins == unwanted.origins;
        disableRow(row.children, unwanted);
    }
}

// Such a row fails alone. Were an edit refused for it, so would every later one be.
bool isOfPackage(const Row &row)
{
    return row.module ? !row.module->package.starts_with('/')
                      : !row.origins.empty() && row.origins.front().contains(fill("/%1:", partsPatchName));
}

std::vector<Row> withoutPackages(std::vector<Row> rows)
{
    std::erase_if(rows, isOfPackage);
    for (Row &row : rows)
        row.children = withoutPackages(std::move(row.children));
    return rows;
}

void requireActiveRows(const Mounts &mounts, bool refusesFailures)
{
    forEachMount(mounts, [refusesFailures](const Mount &mount) {
        const bool hasFailed =
            mount.touched && mount.state() == FiberState::Failed && !isOfPackage(mount.row);
        if ((refusesFailures && hasFailed) || (mount.row.essential && mount.state() != FiberState::Active))
            throw Error("%1: %2", mount.row.origins.back(), whyNotActive(mount));
    });
}

/// Returns the problem to report.
std::string unseat(std::vector<Row> &rows, const Usurpation &usurpation)
{
    disableRow(rows, usurpation.later->row);
    usurpation.earlier->fiber->restart();
    return fill(Tr::tr("%1. Graft runs without it."), usurpation.problem);
}

std::vector<FiberReport> reportOn(const std::vector<Row> &rows, const Mounts &mounts)
{
    std::vector<FiberReport> reports;
    for (const Row &row : rows) {
        const auto found = std::ranges::find(mounts, row.id, [](const auto &one) { return one->row.id; });
        const Mount mount = found == mounts.end() ? Mount() : **found;
        FiberReport &report =
            reports.emplace_back(mount.fiber ? FiberReport::of(*mount.fiber) : FiberReport());
        report.name = row.id;
        report.plugin = row.name;
        report.origins = row.origins;
        if (row.group)
            report.children = reportOn(row.children, mount.children);
    }
    return reports;
}

} // namespace

Loader &Loader::install(const Context &ctx, Launch launch, Side side)
{
    auto &loader = ctx.make<Loader>(ctx, std::move(launch), side);
    ctx.provide<Launch>(loader.m_launch);
    ctx.provide<Loader>(loader);
    ctx.on<FiberStatus>([&loader](Fiber *, FiberState) {
        if (!loader.m_busy)
            loader.m_ctx.emit<LoaderChange>();
    });
    return loader;
}

Loader::Loader(Context ctx, Launch launch, Side side)
    : m_ctx(std::move(ctx))
    , m_launch(std::move(launch))
    , m_side(side)
{}

Task<> Loader::start()
{
    const Work work(m_ctx, "starting");
    Profile profile = readProfile(m_launch, m_applied);
    m_files = profile.files;
    m_layerProblems = profile.composition.warnings;
    for (const std::string &error : profile.errors)
        m_layerProblems.push_back(fill(Tr::tr("%1. Graft runs without this file."), error));
    std::vector<Row> rows = profile.rowsOf(m_side);
    requireEssentialRows(rows);
    co_await reconcile(rows, work.stop());
    while (const auto usurpation = findUsurpation(m_mounts)) {
        m_layerProblems.push_back(unseat(rows, *usurpation));
        co_await reconcile(rows, work.stop());
    }

    const auto refuseEssential = [this](auto isUnfit) {
        forEachMount(m_mounts, [&](const Mount &mount) {
            if (mount.row.essential && isUnfit(mount.state()))
                throw Error(Tr::tr("cannot start: %1"), whyNotActive(mount));
        });
    };
    // The rows that wait for one that failed would bury its reason.
    refuseEssential([](FiberState state) { return state == FiberState::Failed; });
    announce();
    refuseEssential([](FiberState state) { return state != FiberState::Active; });
    m_ctx.spawn("reloading", std::bind_front(&Loader::serveRequests, this));
}

Task<> Loader::ready(Stop stop) const
{
    while (m_busy)
        co_await m_idle.wait(stop);
}

void Loader::reload()
{
    request(m_wantsReload);
}

void Loader::restart()
{
    request(m_wantsRestart);
}

Task<> Loader::switchProfile(std::string name, Stop stop)
{
    Launch next = m_launch;
    next.profile = name;
    requireEssentialRows(readProfile(next).composition.rows);
    co_await m_ctx.parallel<ProfileStarting>(next, stop);
    m_wantedProfile = name;
    request(m_wantsSwitch);
    co_await ready(stop);
    if (m_launch.profile != name)
        throw Error("%1", m_switchRefusal);
}

void Loader::request(bool &wish)
{
    wish = true;
    if (!std::exchange(m_busy, true))
        m_ctx.spawn("reloading", std::bind_front(&Loader::serveRequests, this));
}

Task<> Loader::serveRequests(Stop stop)
{
    while (m_wantsReload || m_wantsRestart || m_wantsSwitch) {
        co_await nextTurn();
        if (std::exchange(m_wantsRestart, false)) {
            const std::vector<Row> rows = m_rows;
            co_await reconcile({}, stop);
            co_await reconcile(rows, stop);
        }
        if (std::exchange(m_wantsSwitch, false))
            co_await applySwitch(m_wantedProfile, stop);
        if (std::exchange(m_wantsReload, false))
            co_await applyEdit(stop);
        announce();
    }
    m_busy = false;
    m_idle.notifyAll();
}

Task<> Loader::applyEdit(Stop stop)
{
    if (const auto refusal = co_await tryLayers(Refusing::Failures, {}, stop))
        m_layerProblems = {fill(m_side == Side::Host ? Tr::tr("%1. The edit is not applied to the host.")
                                                     : Tr::tr("%1. The edit is not applied to the window."),
                                *refusal)};
}

Task<> Loader::applySwitch(std::string name, Stop stop)
{
    const auto goBack = [this, profile = m_launch.profile, files = m_files] {
        m_launch.profile = profile;
        m_files = files;
    };
    m_launch.profile = name;
    if (const auto refusal = co_await tryLayers(Refusing::Clashes, goBack, stop))
        m_switchRefusal = *refusal;
    else
        co_await m_ctx.parallel<ProfileChange>(stop);
}

Task<std::optional<std::string>> Loader::tryLayers(Refusing refusing, std::function<void()> beforeUndoing,
                                                   Stop stop)
{
    std::optional<std::string> refusal;
    const std::vector<Row> lastGood = m_rows;
    bool isUsersEdit = true;
    // A refusal must not keep a removed package running, so packages are then tried with the last good
    // patches.
    for (const bool isForPackages : {false, true}) {
        try {
            LayerTexts texts;
            const Profile profile = readProfile(m_launch, texts, isForPackages ? &m_applied : nullptr);
            if (isForPackages && texts.packages == m_applied.packages)
                break;
            m_files = profile.files;
            if (!profile.errors.empty())
                throw Error("%1", profile.errors.front());
            if (!isForPackages)
                isUsersEdit = texts.own != m_applied.own;
            co_await mountRows(profile, isForPackages ? Refusing::Nothing : refusing, stop);
            m_applied = std::move(texts);
            co_return isUsersEdit ? refusal : std::nullopt;
        } catch (const std::runtime_error &error) {
            refusal = refusal.value_or(error.what());
        }
        if (beforeUndoing)
            beforeUndoing();
        if (refusing != Refusing::Failures)
            break;
    }
    co_await reconcile(lastGood, stop);
    co_return refusal;
}

Task<> Loader::mountRows(Profile profile, Refusing refusing, Stop stop)
{
    std::vector<Row> rows = profile.rowsOf(m_side);
    requireEssentialRows(rows);
    if (refusing == Refusing::Failures)
        validateChanges(m_mounts, withoutPackages(rows));
    std::vector<std::string> problems = std::move(profile.composition.warnings);
    co_await reconcile(rows, stop);
    while (const auto usurpation = findUsurpation(m_mounts)) {
        if (refusing != Refusing::Nothing && !isOfPackage(usurpation->later->row)) {
            usurpation->earlier->fiber->restart();
            throw Error("%1", usurpation->problem);
        }
        problems.push_back(unseat(rows, *usurpation));
        co_await reconcile(rows, stop);
    }
    requireActiveRows(m_mounts, refusing == Refusing::Failures);
    m_layerProblems = std::move(problems);
}

Task<> Loader::reconcile(std::vector<Row> rows, Stop stop)
{
    m_rows = std::move(rows);
    retireMounts(m_mounts, m_rows);
    // What leaves gives up its sockets and files before its successor wants them.
    co_await settle(stop);
    updateMounts(m_ctx, m_mounts, m_rows);
    co_await settle(stop);
}

Task<> Loader::settle(Stop stop)
{
    const Timeout timeout(patience, stop);
    try {
        co_await m_ctx.fiber().treeSettled(timeout.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
}

std::vector<std::string> Loader::problems() const
{
    std::vector<std::string> problems = m_layerProblems;
    forEachMount(m_mounts, [&](const Mount &mount) {
        if (std::string problem = mount.problem(); !problem.empty())
            problems.push_back(std::move(problem));
    });
    return problems;
}

FiberPtr Loader::fiberOf(std::string_view id) const
{
    FiberPtr fiber;
    forEachMount(m_mounts, [&](const Mount &mount) {
        if (mount.row.id == id && !fiber)
            fiber = mount.fiber;
    });
    return fiber;
}

std::vector<FiberReport> Loader::report() const
{
    return reportOn(m_rows, m_mounts);
}

void Loader::announce()
{
    // A fiber logs its own failure.
    forEachMount(m_mounts, [this](const Mount &mount) {
        if (mount.state() == FiberState::Failed)
            m_logged.push_back(mount.problem());
    });
    std::vector<std::string> current = problems();
    for (const std::string &problem : current) {
        if (std::ranges::find(m_logged, problem) == m_logged.end())
            logWarning(problem);
    }
    m_logged = std::move(current);
    m_ctx.emit<LoaderChange>();
}

} // namespace graft
