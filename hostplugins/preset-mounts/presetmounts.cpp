#include "generation.h"
#include "host/turnstile.h"

// Keeps a generation for each composition that is in use.
namespace graft {
namespace {

struct Config
{
    int unmountAfterMs = 0;
};

class MountService final : public PresetMounts
{
public:
    MountService(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_config(config)
    {}

    Task<> check(api::PresetComposition composition, Stop stop) override
    {
        co_await m_ctx.get<Loader>().ready(std::move(stop));
        planOf(m_ctx, composition);
    }

    Task<ScopePtr> mount(api::PresetComposition composition, Stop stop) override
    {
        if (const auto entry = find(composition); entry && entry->isReady && entry->generation.isActive())
            co_return lease(entry);
        // One at a time, since a row's service is in the common realm until the row has loaded.
        const Turnstile::Pass pass = co_await m_turnstile.enter({}, stop);
        co_await m_ctx.get<Loader>().ready(stop);
        auto entry = find(composition);
        if (!entry) {
            co_await dropUnused(composition.agentPreset, stop);
            entry = m_entries.emplace_back(std::make_shared<Entry>(m_ctx, composition));
        }
        const bool wasUsed = !entry->users.expired();
        const ScopePtr scope = lease(entry);
        entry->isReady = false;
        auto forget = qScopeGuard([&] {
            if (!wasUsed)
                std::erase(m_entries, entry);
        });
        co_await entry->generation.activate(stop);
        forget.dismiss();
        entry->isReady = true;
        co_return auto(scope);
    }

private:
    struct Entry
    {
        Entry(const Context &parent, api::PresetComposition composition)
            : generation(parent, std::move(composition))
        {}

        Generation generation;
        bool isReady = false;
        std::weak_ptr<Scope> users;
        /// Ends the wait before it is unmounted.
        std::stop_source wanted;
    };
    using EntryPtr = std::shared_ptr<Entry>;

    EntryPtr find(const api::PresetComposition &composition) const
    {
        const auto found = std::ranges::find(
            m_entries, composition, [](const auto &entry) { return entry->generation.composition(); });
        return found == m_entries.end() ? nullptr : *found;
    }

    ScopePtr lease(const EntryPtr &entry)
    {
        if (ScopePtr held = entry->users.lock())
            return held;
        std::exchange(entry->wanted, {}).request_stop();
        const ScopePtr &scope = entry->generation.scope();
        // The holder may outlast this service, whose context then says so.
        const std::shared_ptr<void> hold(
            nullptr, [this, ctx = m_ctx, scope, weak = std::weak_ptr(entry)](void *) {
                if (ctx.isLive() && !weak.expired())
                    ctx.spawn("unmounting a preset", std::bind_front(&MountService::dropLater, this, weak));
            });
        ScopePtr held(hold, scope.get());
        entry->users = held;
        return held;
    }

    Task<> dropLater(std::weak_ptr<Entry> entry, Stop stop)
    {
        const LinkedStop either(stop, entry.lock()->wanted.get_token());
        co_await sleep(Milliseconds(m_config.unmountAfterMs), either.stop());
        throwIfStopped(either.stop());
        std::erase(m_entries, entry.lock());
    }

    // The rows of an earlier edit give up what they hold before their successors want it.
    Task<> dropUnused(std::string preset, Stop stop)
    {
        std::vector<FiberPtr> leaving;
        std::erase_if(m_entries, [&](const EntryPtr &entry) {
            if (!entry->users.expired() || entry->generation.composition().agentPreset != preset)
                return false;
            leaving.push_back(entry->generation.fiber());
            return true;
        });
        for (const FiberPtr &fiber : leaving)
            co_await fiber->settled(stop);
    }

    Context m_ctx;
    Config m_config;
    std::vector<EntryPtr> m_entries;
    Turnstile m_turnstile;
};

void apply(Context ctx, Config config, Loader &)
{
    ctx.provide<PresetMounts>(ctx.make<MountService>(ctx, config));
}

GRAFT_PLUGIN("preset-mounts", apply)

} // namespace
} // namespace graft
