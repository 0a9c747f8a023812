#pragma once

#include "check.h"
#include "host/scriptbridge.h"
#include "host/windowscripts.h"
#include "remote/remote.h"

#include <QDeadlineTimer>
#include <deque>

namespace graft {

/// One client row of one window. It passes on what the script describes no faster than a window can show it.
class Instance : public std::enable_shared_from_this<Instance>
{
public:
    Instance(api::ClientScriptRow row, WindowScripts &scripts);

    /// Mounts the row under `ctx`, and sends its news until `stop`.
    Task<> serve(Context ctx, Sink<api::ClientScriptNews> send, Stop stop);
    /// Call this when its fiber or its process may have changed state.
    void review() const { m_changed.notifyAll(); }
    bool owns(const ScriptObject &object) const { return &object.ctx.fiber() == m_fiber.get(); }

    // From the window
    void show(const api::ViewProps &shown);
    Task<Json> call(api::EntryCall call, Stop stop);

    // From the script
    ScriptRegistration accept(const ScriptObject &object, api::SlotEntry entry);
    /// Returns once the frame is on its way.
    Task<> draw(ScriptPtr script, api::ViewFrame frame, Stop stop);

private:
    struct Entry
    {
        api::SlotEntry described;
        ScriptObject object;
    };
    struct View
    {
        int64_t entry = 0;
        Load load;
        /// It is in the queue.
        std::optional<api::ViewFrame> frame;
    };

    api::ClientScriptState state() const;
    std::string freeKey(const api::SlotEntry &entry) const;
    void withdraw(int64_t entry);
    Load admit(api::ViewFrame &frame) const;

    const api::ClientScriptRow m_row;
    WindowScripts &m_scripts;
    FiberPtr m_fiber;
    std::map<int64_t, Entry> m_entries;
    int64_t m_lastEntry = 0;
    std::map<int64_t, View> m_views;
    std::deque<int64_t> m_queue;
    /// Until when the user's last click or command lets it open something.
    QDeadlineTimer m_gesture;
    Condition m_changed;
};

} // namespace graft
