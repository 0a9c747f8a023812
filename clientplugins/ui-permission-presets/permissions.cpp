#include "client/permissionchoices.h"
#include "client/sessionlist.h"
#include "widgets/filterlist.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current, SessionList &sessions, Connection &)
{
    const auto &choices = ctx.make<PermissionChoices>(ctx);
    const auto preset = [&] { return choices.inUse(); };
    const auto rows = [&] { return choices.rows(); };

    // A sub-agent has its parent's, which its own log does not show.
    const auto isOwn = [&] { return !sessions.isSubagent(current.id()); };
    const QString prompt = Tr::tr("Choose what the agent may do");
    slots.fill<slot::Actions>(ctx, "permission",
                              {prompt, {}, [=] { (new FilterList(ctx, prompt))->setRows(rows()); }, isOwn});
    slots.fill<slot::InputLeft>(ctx, "permission", [ctx, preset, rows, isOwn, &current, &sessions] {
        auto *button = new Button({}, Button::Flat);
        button->setDropdown([rows](QMenu &menu) {
            for (const ListRow &row : rows())
                addChoice(menu, Tr::tr("%1: %2").arg(row.title, row.detail), !row.hint.isEmpty(), row.choose);
        });
        const auto refresh = [button, preset, isOwn] {
            if (button->parentWidget() || !isOwn())
                button->setVisible(isOwn());
            button->setText(nameAndMeaningOf(preset()).first);
            // Even the same icon would have the composer laid out again.
            if (const bool warns = preset() == api::PermissionPreset::DangerFullAccess;
                warns == button->icon().isNull())
                button->setIcon(warns ? themeIcon("alert", Ink::Warning) : QIcon());
            button->setAccessibleName(Tr::tr("Permission: %1").arg(button->text()));
        };
        QObject::connect(&current, &CurrentSession::changed, button, refresh);
        QObject::connect(&sessions, &SessionList::changed, button, refresh);
        listen<PermissionChoices::Change>(ctx, button, refresh);
        refresh();
        return button;
    });
}

GRAFT_PLUGIN("ui-permission-presets", apply)

} // namespace
} // namespace graft
