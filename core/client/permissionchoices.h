#pragma once

#include "api/permissions.h"
#include "client/currentsession.h"
#include "client/listrow.h"

namespace graft {

std::pair<QString, QString> nameAndMeaningOf(api::PermissionPreset preset);

/// What the open session may do, and the presets to choose from.
class PermissionChoices
{
public:
    /// A default has changed.
    using Change = Emit<"ui-permission-presets/default">;

    /// `ctx` has injected Connection and CurrentSession.
    explicit PermissionChoices(const Context &ctx);

    api::PermissionPreset inUse() const;
    std::vector<ListRow> rows() const;

private:
    CurrentSession &m_current;
    api::PermissionChoice m_unchosen;
    api::PermissionChoice m_starting;
};

} // namespace graft
