#pragma once

#include <memory>
#include <string>
#include <vector>

namespace graft {

class Context;
class Scope;
using ScopePtr = std::shared_ptr<Scope>;

/// A link of the chain agent → preset → global that registries and events follow. Null is the global scope.
class Scope : public std::enable_shared_from_this<Scope>
{
public:
    /// The right to move a scope, which only whoever bound it holds.
    class Binding
    {
    public:
        /// Throws if that would make a cycle.
        void rebind(ScopePtr parent) const;

    private:
        friend Scope;
        explicit Binding(ScopePtr scope);
        ScopePtr m_scope;
    };

    /// Throws if the scope was bound before, or if that would make a cycle.
    Binding bind(ScopePtr parent);

    /// The global scope first, `scope` last.
    static std::vector<const Scope *> chainTo(const Scope *scope);

    /// Whether `scope` is `outer` or lies inside it.
    static bool isWithin(const Scope *scope, const Scope *outer);

    /// From now on, this scope and those inside it neither see the entries nor reach the listeners that a
    /// fiber of this name, or a child of one, has in the scopes around it.
    void hide(std::string fiberName) { m_hidden.push_back(std::move(fiberName)); }
    static bool isHiddenFrom(const Scope *scope, const Context &owner);

private:
    ScopePtr m_parent;
    std::vector<std::string> m_hidden;
    bool m_bound = false;
};

} // namespace graft
