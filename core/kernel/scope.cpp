#include "kernel/scope.h"

#include "kernel/fiber.h"

namespace graft {

Scope::Binding::Binding(ScopePtr scope)
    : m_scope(std::move(scope))
{}

void Scope::Binding::rebind(ScopePtr parent) const
{
    if (isWithin(parent.get(), m_scope.get()))
        throw Error(Tr::tr("a scope cannot be its own ancestor"));
    m_scope->m_parent = std::move(parent);
}

Scope::Binding Scope::bind(ScopePtr parent)
{
    if (m_bound)
        throw Error(Tr::tr("this scope already has a parent"));
    Binding binding(shared_from_this());
    binding.rebind(std::move(parent));
    m_bound = true;
    return binding;
}

std::vector<const Scope *> Scope::chainTo(const Scope *scope)
{
    std::vector<const Scope *> chain{scope};
    while (scope) {
        scope = scope->m_parent.get();
        chain.insert(chain.begin(), scope);
    }
    return chain;
}

bool Scope::isWithin(const Scope *scope, const Scope *outer)
{
    while (scope && scope != outer)
        scope = scope->m_parent.get();
    return scope == outer;
}

bool Scope::isHiddenFrom(const Scope *scope, const Context &owner)
{
    for (; scope && scope != owner.scope().get(); scope = scope->m_parent.get()) {
        if (scope->m_hidden.empty() || !owner.isLive())
            continue;
        for (const Fiber *fiber = &owner.fiber(); fiber; fiber = fiber->parent()) {
            if (std::ranges::count(scope->m_hidden, fiber->name()) > 0)
                return true;
        }
    }
    return false;
}

} // namespace graft
