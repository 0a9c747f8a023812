#include "api/startingpermission.h"
#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "widgets/filterlist.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

using enum api::PermissionPreset;
using DefaultChange = Emit<"ui-permission-presets/default">;

std::pair<QString, QString> nameAndMeaningOf(api::PermissionPreset preset)
{
    switch (preset) {
    case ReadOnly:
        return {Tr::tr("Read only"), Tr::tr("asks before any change")};
    case WorkspaceWrite:
        return {Tr::tr("Workspace write"), Tr::tr("asks to go beyond this folder")};
    case DangerFullAccess:
        break;
    }
    return {Tr::tr("Full access"), Tr::tr("no sandbox, never asks")};
}

template<class Watch>
const api::PermissionChoice &watched(const Context &ctx)
{
    auto &latest = ctx.make<api::PermissionChoice>();
    ctx.get<Connection>().watch<Watch>(ctx, [ctx, &latest](api::PermissionChoice choice) {
        latest = choice;
        ctx.emit<DefaultChange>();
    });
    return latest;
}

void apply(Context ctx, Slots &slots, CurrentSession &current, SessionList &sessions, Connection &)
{
    const auto &unchosen = watched<api::WatchDefaultPermission>(ctx);
    const auto &starting = watched<api::WatchStartingPermission>(ctx);
    const auto preset = [&] {
        const bool isStarting =
            current.isBlank() || (current.conversation().lastSeq() == 0 && !current.starting().empty());
        return current.setting<api::PermissionChoice>().value_or(isStarting ? starting : unchosen).preset;
    };

    const auto rows = [preset, &current] {
        std::vector<ListRow> rows;
        for (const api::PermissionPreset one : {ReadOnly, WorkspaceWrite, DangerFullAccess}) {
            const auto [name, meaning] = nameAndMeaningOf(one);
            rows.push_back({name, meaning, one == preset() ? Tr::tr("In use") : QString(), [&current, one] {
                                current.choose(api::SessionSetting::of(api::PermissionChoice{one}));
                            }});
        }
        return rows;
    };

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
            button->setIcon(preset() == DangerFullAccess ? themeIcon("alert", Ink::Warning) : QIcon());
            button->setAccessibleName(Tr::tr("Permission: %1").arg(button->text()));
        };
        QObject::connect(&current, &CurrentSession::changed, button, refresh);
        QObject::connect(&sessions, &SessionList::changed, button, refresh);
        listen<DefaultChange>(ctx, button, refresh);
        refresh();
        return button;
    });
}

GRAFT_PLUGIN("ui-permission-presets", apply)

} // namespace
} // namespace graft
