#pragma once

#include "client/clientscripts.h"
#include "client/scriptentry.h"
#include "loader/patch.h"

namespace graft {

/// By the name of the value's type.
using SlotShapes = Registry<SlotShape>;

/// Null if no script can fill the slot.
SlotShapes::EntryPtr shapeOf(const std::string &slot, const SlotShapes &shapes);
SlotKind kindOf(const std::string &slot);

/// Keeps a row's module running on the host, and its entries in the slots. They stay there while it restarts
/// or has failed, so that its views can say so.
class ScriptRow
{
public:
    ScriptRow(Row row, std::shared_ptr<ScriptLink> link, const ClientScripts &scripts,
              const SlotShapes &shapes, std::function<void()> changed);

    ClientScriptStatus status() const;
    /// The names of its `slot` nodes.
    std::vector<std::string> declaredSlots() const;
    /// It has told the host which slots there are.
    bool hasStarted() const { return !m_link->instance.empty(); }

private:
    struct Placed
    {
        ScriptEntryPtr entry;
        std::string key;
        Effect effect;
        std::string problem;
    };

    Task<> follow(Stop stop);
    void take(api::ClientScriptNews news);
    void takeState(const api::ClientScriptState &state);
    Placed place(const api::SlotEntry &described) const;
    void reviewViews() const;

    const Row m_row;
    const std::shared_ptr<ScriptLink> m_link;
    const ClientScripts &m_scripts;
    const SlotShapes &m_shapes;
    const std::function<void()> m_changed;
    std::vector<Placed> m_placed;
};

} // namespace graft
