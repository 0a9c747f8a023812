#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/titleslots.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

void apply(Context ctx, Slots &slots, SessionList &sessions, CurrentSession &current)
{
    const auto title = [&] {
        const api::SessionInfo *info = sessions.find(current.id());
        return printable(titleText(info ? info->title : "")).simplified();
    };
    const auto project = [&] {
        const api::SessionInfo *info = sessions.find(current.id());
        return baseName(info ? workspaceOf(*info) : current.folder());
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
