#include "api/plan.h"
#include "client/permissionchoices.h"
#include "client/sessionlist.h"
#include "tuikit/dialogs.h"

namespace graft::tui {
namespace {

void apply(Context ctx, Slots &slots, CurrentSession &current, SessionList &sessions, Connection &)
{
    const auto &choices = ctx.make<PermissionChoices>(ctx);
    ctx.on<PermissionChoices::Change>([ctx] { ctx.emit<Redraw>(); });
    // A sub-agent has its parent's, which its own log does not show.
    const auto isOwn = [&] { return !sessions.isSubagent(current.id()); };
    const QString title = Tr::tr("Choose what the agent may do");
    slots.fill<slot::Actions>(ctx, "permission",
                              {title,
                               "permission",
                               {},
                               [=, &choices] { showPicker(ctx, title, [&] { return choices.rows(); }); },
                               isOwn},
                              10);
    slots.fill<slot::InputLeft>(ctx, "permission", [&, isOwn] {
        if (current.setting<api::PlanModeChoice>().value_or(api::PlanModeChoice()).active)
            return line({{Tr::tr("Plan mode"), Ink::Accent}});
        const bool isFull = choices.inUse() == api::PermissionPreset::DangerFullAccess;
        return isOwn() ? line({{nameAndMeaningOf(choices.inUse()).first, isFull ? Ink::Warning : Ink::Muted}})
                       : Node();
    });
}

GRAFT_PLUGIN("tui-permissions", apply)

} // namespace
} // namespace graft::tui
