#include "client/currentsession.h"
#include "client/machines.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/titleslots.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

void apply(Context ctx, Slots &slots, SessionList &sessions, CurrentSession &current, Connection &)
{
    const QString machine = qs(farMachineOf(ctx));
    const auto title = [&] {
        const api::SessionInfo *info = sessions.find(current.id());
        return printable(titleText(info ? info->title : "")).simplified();
    };
    const auto project = [&, machine] {
        const api::SessionInfo *info = sessions.find(current.id());
        const QString folder = baseName(info ? workspaceOf(*info) : current.folder());
        return machine.isEmpty() ? folder : machine + ": " + folder;
    };
    const auto whenChanged = [&](QObject *receiver, const std::function<void()> &refresh) {
        QObject::connect(&sessions, &SessionList::changed, receiver, refresh);
        QObject::connect(&current, &CurrentSession::changed, receiver, refresh);
        refresh();
    };

    slots.fill<slot::WindowTitle>(ctx, [title, project] { return title() + " · " + project(); });
    whenChanged(&ctx.make<QObject>(), [&slots] { slots.refresh<slot::WindowTitle>(); });

    slots.fill<slot::SessionHeader>(ctx, [=, &slots, &current] {
        auto *name = new Label({}, Label::Title);
        auto *place = new Label({}, Label::Small);
        if (!machine.isEmpty())
            place->setInk(Ink::Accent);
        whenChanged(name, [=, &current] {
            name->setText(title());
            place->setText(project());
            place->setToolTip(plainToolTip(qs(current.folder())));
        });
        return holding(
            row({name, 12, place, Outlet::of<slot::TitleDetails>(slots, Qt::Horizontal), stretch}, 4));
    });
}

GRAFT_PLUGIN("ui-title", apply)

} // namespace
} // namespace graft
