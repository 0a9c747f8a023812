#include "client/slots.h"

namespace graft {

std::map<std::string, SlotType, std::less<>> &slotCatalog()
{
    static std::map<std::string, SlotType, std::less<>> catalog;
    return catalog;
}

std::string attempt(const Contribution &contribution, const std::function<void()> &code)
{
    try {
        code();
        return {};
    } catch (...) {
        std::string failure =
            fill(Tr::tr("\"%1\" failed: %2"), contribution->name, messageOf(std::current_exception()));
        logWarning(failure);
        return failure;
    }
}

Effect Slots::add(const Context &ctx, std::string_view slot, std::string key, Filling filling)
{
    const std::string name(slot);
    const auto announce = [this, name] { Q_EMIT changed(name); };
    Registry<Filling> &registry = m_slots.try_emplace(name, name + " entry", announce).first->second;
    const auto made = filling.made = std::make_shared<QObjectCleanupHandler>();
    const Effect effect = registry.add(ctx, std::move(key), std::move(filling));
    effect.onUndo([made] { made->clear(); });
    return effect;
}

std::vector<Contribution> Slots::inOrder(std::string_view slot) const
{
    const auto found = m_slots.find(slot);
    std::vector<Contribution> all =
        found == m_slots.end() ? std::vector<Contribution>() : found->second.list();
    // The key breaks ties, so that the order of loading never shows.
    std::ranges::sort(all, {}, [](const Contribution &one) { return std::tie(one->value.order, one->name); });
    return all;
}

} // namespace graft
