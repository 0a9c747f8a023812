#pragma once

#include "api/presetroster.h"
#include "client/currentsession.h"
#include "client/listrow.h"

namespace graft {

/// What a client knows of the host's presets, which people may also change by hand.
class PresetStore
{
public:
    using Change = Emit<"ui-agent-presets/change">;

    /// `ctx` has injected Connection.
    PresetStore(Context ctx, CurrentSession &current);

    void refresh();
    const api::PresetRoster &roster() const { return m_roster; }
    QString titleOf(const std::string &id) const;
    /// The preset of the open session; empty while that is not known.
    std::string inUse() const;
    /// The open session, with the preset that is chosen for it.
    api::Whereabouts place() const;
    /// For a picker.
    std::vector<ListRow> choices();

    CurrentSession &current;
    /// An edit that is not saved, which outlasts the page.
    std::optional<api::PresetEdit> edit;

private:
    Context m_ctx;
    api::PresetRoster m_roster;
    QObject m_requests;
};

} // namespace graft
