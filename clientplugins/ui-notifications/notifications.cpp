#include "api/attention.h"
#include "api/schema.h"
#include "client/currentsession.h"
#include "client/machines.h"
#include "client/preferences.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "kernel/plugin.h"
#include "notifier.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"

#include <deque>

namespace graft {
namespace {

constexpr char section[] = "notifications";
constexpr size_t mostWaitingAlerts = 100;

struct Wishes
{
    bool finished = true;
    bool failed = true;
    bool waiting = true;
    bool showsText = true;
};

Json wishesSchema()
{
    return schema::object(Tr::tr("Notifications"),
                          Tr::tr("None comes for a session that is on show in the window you are using."),
                          {{"waiting", Tr::tr("When a session waits for me"), "", schema::flag(true)},
                           {"finished", Tr::tr("When a session finishes"), "", schema::flag(true)},
                           {"failed", Tr::tr("When a session fails"), "", schema::flag(true)},
                           {"showsText", Tr::tr("Include the start of the reply or question"),
                            Tr::tr("Your desktop may show it on the lock screen."), schema::flag(true)}});
}

// Empty if the user wants none of this kind.
QString summaryOf(const api::Alert &alert, const std::string &machine, const Wishes &wishes)
{
    const QString title = (machine.empty() ? "" : '[' + qs(machine) + "] ")
                          + printable(titleText(alert.session.title)).simplified();
    if (alert.kind == api::AlertKind::Finished && wishes.finished)
        return Tr::tr("Finished: %1").arg(title);
    if (alert.kind == api::AlertKind::Failed && wishes.failed)
        return Tr::tr("Failed: %1").arg(title);
    if (alert.kind == api::AlertKind::Waiting && wishes.waiting)
        return Tr::tr("Waiting for you: %1").arg(title);
    return {};
}

struct Alerts
{
    /// Each with the name of its machine.
    std::deque<std::pair<std::string, api::Alert>> queue;
    Condition grew;
    Notifier notifier;
};

Task<> deliver(Preferences *preferences, Alerts *alerts, Stop stop)
{
    for (bool hasWarned = false;; alerts->queue.pop_front()) {
        while (alerts->queue.empty())
            co_await alerts->grew.wait(stop);
        const auto [machine, alert] = alerts->queue.front();
        const std::string key = machine + '\n' + alert.session.id;
        const auto wishes = preferences->read<Wishes>(section);
        const QString summary = summaryOf(alert, machine, wishes);
        const QString body = wishes.showsText ? printable(qs(alert.text)) : baseName(alert.session.cwd);
        try {
            if (summary.isEmpty()) {
                co_await alerts->notifier.withdraw(key, stop);
            } else {
                QApplication::alert(&mainWindow());
                co_await alerts->notifier.show(key, summary, body, stop);
            }
        } catch (const Error &error) {
            if (!std::exchange(hasWarned, true))
                logWarning(fill(Tr::tr("notifications cannot be shown: %1"), error.what()));
        }
    }
}

void apply(Context ctx, Preferences &preferences, Machines &machines)
{
    preferences.declare(ctx, {section, wishesSchema()});
    auto &alerts = ctx.make<Alerts>();
    machines.forEach(ctx, [&alerts](const Context &own, Machine &machine) {
        machine.connection.watch<api::WatchAlerts>(own, [&alerts, &machine](api::Alert alert) {
            if (alerts.queue.size() < mostWaitingAlerts)
                alerts.queue.emplace_back(machine.address.name, std::move(alert));
            alerts.grew.notifyAll();
        });
    });
    ctx.spawn("notifying", std::bind_front(deliver, &preferences, &alerts));
    ctx.connect(&alerts.notifier, &Notifier::clicked, [ctx, &machines](const std::string &key) {
        const MachinePtr machine = machines.find(key.substr(0, key.find('\n')));
        const std::string id = key.substr(key.find('\n') + 1);
        const CurrentSession *current = ctx.find<CurrentSession>();
        const bool isOpen = machine.get() == &machines.present() && current && current->id() == id;
        if (const api::SessionInfo *session = machine ? machine->sessions.find(id) : nullptr;
            session && !isOpen)
            machines.open({machine->address.name, id, session->cwd});
        try {
            QWidget &window = mainWindow();
            window.setWindowState(window.windowState() & ~Qt::WindowMinimized);
            window.raise();
            window.activateWindow();
        } catch (const Error &error) {
            logWarning(error.what());
        }
    });
}

GRAFT_PLUGIN("ui-notifications", apply)

} // namespace
} // namespace graft
