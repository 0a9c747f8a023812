#pragma once

#include "kernel/fiber.h"

#include <span>

namespace graft {

/// Named contributions, each owned by the context that added it and placed in that context's scope. From a
/// scope one sees the global entries, then its ancestors', then its own; the nearest wins a name and takes
/// the place of the entry it shadows. An entry is hidden from the moment its owner begins to unload.
template<class T>
class Registry
{
public:
    /// To call into `value` across a wait, hold the entry and a Work on its owner.
    struct Entry
    {
        std::string name;
        T value;
        Context owner;
    };
    using EntryPtr = std::shared_ptr<const Entry>;

    /// `kind` names an entry in errors and effect labels. `changed` is called after each addition and
    /// removal.
    explicit Registry(std::string kind, std::function<void()> changed = {})
        : m_state(std::make_shared<State>(std::move(kind), std::move(changed)))
    {}

    /// Throws if the scope already has the name.
    Effect add(const Context &ctx, std::string name, T value)
    {
        const Scope *scope = ctx.scope().get();
        if (const EntryPtr first = findIn(scope, name))
            throw Error(Tr::tr("the %1 \"%2\" is already registered by %3"), m_state->kind, name,
                        first->owner.fiber().name());
        const auto entry = std::make_shared<const Entry>(std::move(name), std::move(value), ctx);
        const Effect effect = ctx.defer(fill("%1 %2", m_state->kind, entry->name),
                                        [weak = std::weak_ptr(m_state), entry, scope] {
                                            const auto state = weak.lock();
                                            if (!state)
                                                return;
                                            std::erase(state->layers[scope], entry);
                                            if (state->layers[scope].empty())
                                                state->layers.erase(scope);
                                            if (state->changed)
                                                state->changed();
                                        });
        m_state->layers[scope].push_back(entry);
        if (m_state->changed)
            m_state->changed();
        return effect;
    }

    EntryPtr find(std::string_view name, const ScopePtr &scope = {}) const
    {
        EntryPtr nearest;
        for (const Scope *layer : Scope::chainTo(scope.get())) {
            if (EntryPtr entry = findIn(layer, name);
                entry && !Scope::isHiddenFrom(scope.get(), entry->owner))
                nearest = std::move(entry);
        }
        return nearest;
    }

    std::vector<EntryPtr> list(const ScopePtr &scope = {}) const
    {
        std::vector<EntryPtr> visible;
        std::map<std::string_view, size_t> places;
        for (EntryPtr &entry : listWithShadowed(scope)) {
            const auto [place, isNew] = places.try_emplace(entry->name, visible.size());
            (isNew ? visible.emplace_back() : visible[place->second]) = std::move(entry);
        }
        return visible;
    }

    /// The outermost scope's come first.
    std::vector<EntryPtr> listWithShadowed(const ScopePtr &scope) const
    {
        std::vector<EntryPtr> entries;
        for (const Scope *layer : Scope::chainTo(scope.get())) {
            for (const EntryPtr &entry : entriesOf(layer)) {
                if (entry->owner.isLive() && !Scope::isHiddenFrom(scope.get(), entry->owner))
                    entries.push_back(entry);
            }
        }
        return entries;
    }

private:
    struct State
    {
        std::string kind;
        std::function<void()> changed;
        std::map<const Scope *, std::vector<EntryPtr>> layers;
    };

    std::span<const EntryPtr> entriesOf(const Scope *layer) const
    {
        const auto found = m_state->layers.find(layer);
        return found == m_state->layers.end() ? std::span<const EntryPtr>() : found->second;
    }

    EntryPtr findIn(const Scope *layer, std::string_view name) const
    {
        for (const EntryPtr &entry : entriesOf(layer)) {
            if (entry->name == name && entry->owner.isLive())
                return entry;
        }
        return nullptr;
    }

    std::shared_ptr<State> m_state;
};

} // namespace graft
