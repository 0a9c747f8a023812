#pragma once

#include "acp/model.h"
#include "api/acpagents.h"
#include "api/agents.h"
#include "api/permissions.h"
#include "api/presetroster.h"
#include "host/providers.h"

namespace graft::acp {

/// What is chosen for a session, as config options.
class Choices
{
public:
    static constexpr std::string_view modeOption = "permission";

    Choices(Providers &providers, api::PresetRoster roster, api::Permissions permissions);

    /// Takes in the next event of the log, of whatever kind, and says whether the options may have changed.
    bool take(const api::SessionEvent &event);

    void setAgents(std::vector<api::AcpAgentOffer> agents) { m_agents = std::move(agents); }

    std::vector<ConfigOption> options() const;
    ConfigOption mode() const;
    /// What to log for a change. Throws RpcError unless the option offers the value.
    api::SessionSetting settingFor(const ConfigChange &change) const;

    const std::string &preset() const { return m_preset; }
    /// Nothing if the model is not known.
    std::optional<ModelSpec> modelSpec() const;
    std::optional<api::ModelSelection> model() const
    {
        return m_model ? m_model : m_providers.defaultModel();
    }

private:
    std::vector<std::string> efforts(const api::ModelSelection &current) const;
    ConfigOption modelOption(const api::ModelSelection &current) const;
    ConfigOption presetOption() const;

    Providers &m_providers;
    std::vector<api::PresetInfo> m_presets;
    std::vector<api::AcpAgentOffer> m_agents;
    std::string m_preset;
    api::Permissions m_permissions;
    std::optional<api::ModelSelection> m_model;
    /// From then on it keeps its preset.
    bool m_hasBegun = false;
    bool m_hasPreset = false;
};

} // namespace graft::acp
