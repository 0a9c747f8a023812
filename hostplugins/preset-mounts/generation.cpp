#include "generation.h"

#include "host/scripts.h"
#include "kernel/serviceclash.h"

namespace graft {
namespace {

constexpr Milliseconds patience(10'000);

// Equal labels share a realm, which no two generations may.
void makeLabelsUnique(std::vector<Row> &rows, const std::string &prefix)
{
    for (Row &row : rows) {
        for (auto &[service, label] : row.isolate) {
            if (!label.empty())
                label.insert(0, prefix);
        }
        makeLabelsUnique(row.children, prefix);
    }
}

void collectServices(const Fiber &fiber, std::vector<std::string> &names)
{
    constexpr std::string_view kind = "service ";
    for (const std::string &effect : fiber.effects()) {
        if (effect.starts_with(kind))
            names.push_back(effect.substr(kind.size()));
    }
    for (const FiberPtr &child : fiber.children())
        collectServices(*child, names);
}

std::string whyNotActive(const Mount &mount)
{
    try {
        if (mount.state() == FiberState::Failed)
            std::rethrow_exception(mount.fiber->error());
    } catch (const ServiceClash &clash) {
        return fill(Tr::tr("%1. To give the preset its own, put the rows that provide and use it in a group "
                           "with \"isolate: { %2: true }\""),
                    mount.problem(), clash.service);
    } catch (const std::exception &) {
        return mount.problem();
    }
    return mount.problem().empty() ? fill(Tr::tr("%1 did not finish loading"), mount.row.id)
                                   : mount.problem();
}

Task<> settle(Context ctx, bool hasScripts, Stop stop)
{
    const Timeout timeout(patience, stop);
    try {
        co_await ctx.fiber().treeSettled(timeout.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    if (auto *scripts = hasScripts ? ctx.find<Scripts>() : nullptr) {
        co_await scripts->ready(stop);
        co_await settle(ctx, false, stop);
    }
}

} // namespace

Generation::Generation(const Context &parent, api::PresetComposition composition)
    : m_composition(std::move(composition))
{
    PresetPlan plan = planOf(parent, m_composition);
    makeLabelsUnique(plan.rows, api::newId());
    m_ctx = parent.openScope("preset " + m_composition.agentPreset);
    m_fiber = m_ctx.fiber().shared_from_this();
    for (std::string &id : plan.leftOut)
        scope()->hide(std::move(id));
    // A service is offered just after its fiber says that it is active, so nothing outside ever has it.
    m_ctx.on<FiberStatus>(
        [this](Fiber *fiber, FiberState) {
            if (fiber->state() == FiberState::Active && fiber->context().scope() == scope())
                isolateServices(m_mounts, {});
        },
        {.prepend = true});
    updateMounts(m_ctx, m_mounts, plan.rows);
}

Generation::~Generation()
{
    m_fiber->dispose();
}

bool Generation::isActive() const
{
    bool isActive = true;
    forEachMount(m_mounts, [&](const Mount &mount) { isActive &= mount.state() == FiberState::Active; });
    return isActive;
}

Task<> Generation::activate(Stop stop)
{
    bool hasScripts = false;
    forEachMount(m_mounts, [&](const Mount &mount) {
        hasScripts |= mount.row.module && !mount.row.module->isNative();
        if (mount.state() == FiberState::Failed)
            mount.fiber->restart();
    });
    co_await settle(m_ctx, hasScripts, stop);
    forEachMount(m_mounts, [](const Mount &mount) {
        if (mount.state() != FiberState::Active)
            throw Error("%1: %2", mount.row.origins.back(), whyNotActive(mount));
    });
}

void Generation::isolateServices(const Mounts &mounts, const Isolation &around)
{
    for (const auto &mount : mounts) {
        Isolation isolated = around;
        isolated.insert(mount->row.isolate.begin(), mount->row.isolate.end());
        std::vector<std::string> names;
        if (mount->fiber && !mount->row.group)
            collectServices(*mount->fiber, names);
        for (const std::string &name : names) {
            if (!isolated.contains(name) && m_isolation.try_emplace(name).second)
                m_fiber->setIsolation(m_isolation);
        }
        isolateServices(mount->children, isolated);
    }
}

} // namespace graft
