#pragma once

#include "composition.h"

namespace graft {

/// One composition, mounted in a scope of its own until this is destroyed. A service that one of its rows
/// provides is seen by its other rows alone.
class Generation
{
public:
    Generation(const Context &parent, api::PresetComposition composition);
    ~Generation();
    Q_DISABLE_COPY_MOVE(Generation)

    const api::PresetComposition &composition() const { return m_composition; }
    const ScopePtr &scope() const { return m_ctx.scope(); }
    const FiberPtr &fiber() const { return m_fiber; }

    bool isActive() const;
    /// Tries the rows that have failed again, and waits for all. Throws unless every one is then active.
    Task<> activate(Stop stop);

private:
    void isolateServices(const Mounts &mounts, const Isolation &around);

    api::PresetComposition m_composition;
    Context m_ctx;
    FiberPtr m_fiber;
    Mounts m_mounts;
    Isolation m_isolation;
};

} // namespace graft
