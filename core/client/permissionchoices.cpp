#include "client/permissionchoices.h"

#include "api/startingpermission.h"

namespace graft {

std::pair<QString, QString> nameAndMeaningOf(api::PermissionPreset preset)
{
    using enum api::PermissionPreset;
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

PermissionChoices::PermissionChoices(const Context &ctx)
    : m_current(ctx.get<CurrentSession>())
{
    const auto keepIn = [ctx](api::PermissionChoice &latest) {
        return [ctx, &latest](api::PermissionChoice choice) {
            latest = choice;
            ctx.emit<Change>();
        };
    };
    ctx.get<Connection>().watch<api::WatchDefaultPermission>(ctx, keepIn(m_unchosen));
    ctx.get<Connection>().watch<api::WatchStartingPermission>(ctx, keepIn(m_starting));
}

api::PermissionPreset PermissionChoices::inUse() const
{
    const bool isStarting =
        m_current.isBlank() || (m_current.conversation().lastSeq() == 0 && !m_current.starting().empty());
    return m_current.setting<api::PermissionChoice>().value_or(isStarting ? m_starting : m_unchosen).preset;
}

std::vector<ListRow> PermissionChoices::rows() const
{
    using enum api::PermissionPreset;
    std::vector<ListRow> rows;
    for (const api::PermissionPreset one : {ReadOnly, WorkspaceWrite, DangerFullAccess}) {
        const auto [name, meaning] = nameAndMeaningOf(one);
        rows.push_back({name, meaning, one == inUse() ? Tr::tr("In use") : QString(), [this, one] {
                            m_current.choose(api::SessionSetting::of(api::PermissionChoice{one}));
                        }});
    }
    return rows;
}

} // namespace graft
