#include "choices.h"

#include "api/turns.h"
#include "editor.h"

namespace graft::acp {
namespace {

constexpr std::string_view usualEffort = "default";

ConfigOption effortOption(const api::ModelSelection &model, const std::vector<std::string> &efforts)
{
    ConfigOption option{"effort",
                        fill(Tr::tr("Effort")),
                        {},
                        "thought_level",
                        model.effort.value_or(std::string(usualEffort)),
                        {{std::string(usualEffort), fill(Tr::tr("Default"))}}};
    for (const std::string &effort : efforts)
        option.choices.push_back({effort, effort});
    return option;
}

bool offers(const ConfigOption &option, const Json &value)
{
    return std::ranges::any_of(option.choices, [&](const Choice &choice) { return value == choice.value; });
}

} // namespace

Choices::Choices(Providers &providers, api::PresetRoster roster, api::Permissions permissions)
    : m_providers(providers)
    , m_presets(std::move(roster.presets))
    , m_preset(std::move(roster.defaultPreset))
    , m_permissions(permissions)
{}

bool Choices::take(const api::SessionEvent &event)
{
    if (const auto model = event.as<api::ModelSelection>()) {
        m_model = model;
    } else if (event.type == api::PresetChoice::type || event.type == api::PresetComposition::type) {
        m_preset = fromJson<api::PresetChoice>(event.data).agentPreset;
        m_hasPreset = true;
    } else if (event.type == api::TurnStart::type || event.type == api::CommandRun::type) {
        // Any other than the standard one is logged before the session begins.
        if (!m_hasPreset)
            m_preset = api::standardPreset;
        return !std::exchange(m_hasBegun, true);
    } else {
        const api::Permissions before = m_permissions;
        m_permissions.apply(event);
        return m_permissions != before;
    }
    return true;
}

std::vector<ConfigOption> Choices::options() const
{
    std::vector all{mode()};
    if (const auto current = model()) {
        all.push_back(modelOption(*current));
        if (const auto levels = efforts(*current); !levels.empty())
            all.push_back(effortOption(*current, levels));
    }
    if (!m_presets.empty())
        all.push_back(presetOption());
    return all;
}

ConfigOption Choices::mode() const
{
    using enum api::PermissionPreset;
    const auto preset = m_permissions.preset();
    ConfigOption option{std::string(modeOption),
                        fill(Tr::tr("Permission")),
                        {},
                        "mode",
                        preset ? toJson(*preset) : Json("custom")};
    const auto offer = [&](api::PermissionPreset value, const Text &name, const Text &meaning) {
        option.choices.push_back({reflect::nameOf(value), name.value, meaning.value});
    };
    offer(ReadOnly, Tr::tr("Read only"), Tr::tr("asks before any change"));
    offer(WorkspaceWrite, Tr::tr("Workspace write"), Tr::tr("asks to go beyond this folder"));
    offer(DangerFullAccess, Tr::tr("Full access"), Tr::tr("no sandbox, never asks"));
    if (!preset)
        option.choices.push_back({"custom", fill(Tr::tr("Custom"))});
    return option;
}

std::vector<std::string> Choices::efforts(const api::ModelSelection &current) const
{
    const auto agent = std::ranges::find(m_agents, api::acpInstanceOf(current), &api::AcpAgentOffer::id);
    if (agent == m_agents.end())
        return modelSpec().value_or(ModelSpec()).efforts;
    std::vector<std::string> levels;
    const auto known = std::ranges::find(agent->models, current.model, &api::AcpModel::id);
    if (known == agent->models.end() || !known->reasoning)
        return levels;
    for (const api::AcpChoice &level : known->reasoning->choices) {
        if (!level.value.empty() && level.value != usualEffort)
            levels.push_back(level.value);
    }
    return levels;
}

ConfigOption Choices::modelOption(const api::ModelSelection &current) const
{
    const std::string name = fill("%1/%2", current.provider, current.model);
    ConfigOption option{"model", fill(Tr::tr("Model")), {}, "model", name};
    std::string currentGroup = current.provider;
    for (const Provider &provider : m_providers.list()) {
        if (provider.spec.id == current.provider)
            currentGroup = provider.spec.name;
        if (!provider.ready)
            continue;
        for (const api::ModelInfo &info : m_providers.describe(provider).models) {
            option.choices.push_back({fill("%1/%2", provider.spec.id, info.id),
                                      info.name.empty() ? info.id : info.name,
                                      {},
                                      provider.spec.name});
        }
    }
    for (const api::AcpAgentOffer &agent : m_agents) {
        const std::string provider = api::acpProviderOf(agent.id);
        if (provider == current.provider)
            currentGroup = agent.name;
        if (agent.models.empty()) {
            option.choices.push_back(
                {fill("%1/%2", provider, api::acpDefaultModel), agent.name, agent.unconfined, agent.name});
        }
        for (const api::AcpModel &info : agent.models) {
            option.choices.push_back({fill("%1/%2", provider, info.id),
                                      info.name.empty() ? info.id : info.name, agent.unconfined, agent.name});
        }
    }
    if (!offers(option, name))
        option.choices.push_back({name, current.model, {}, currentGroup});
    return option;
}

ConfigOption Choices::presetOption() const
{
    ConfigOption option{"preset",
                        fill(Tr::tr("Preset")),
                        fill(Tr::tr("A session keeps the preset that it began with.")),
                        {},
                        m_preset};
    for (const api::PresetInfo &preset : m_presets) {
        if (preset.id == m_preset || (!m_hasBegun && preset.problem.empty()))
            option.choices.push_back({preset.id, preset.title, preset.description});
    }
    if (!offers(option, m_preset))
        option.choices.push_back({m_preset, m_preset});
    return option;
}

api::SessionSetting Choices::settingFor(const ConfigChange &change) const
{
    const std::vector<ConfigOption> all = options();
    const auto option = std::ranges::find(all, change.configId, &ConfigOption::id);
    if (option == all.end())
        throw invalidParams(Tr::tr("This session has no option \"%1\"."), change.configId);
    if (!offers(*option, change.value) || (option->id == modeOption && change.value == "custom")) {
        throw invalidParams("%1", trimmed(fill("%1 %2",
                                               fill(Tr::tr("The option \"%1\" cannot be set to %2."),
                                                    option->id, dumpJson(change.value)),
                                               option->description.value_or(""))));
    }
    const auto value = change.value.get<std::string>();
    if (option->id == modeOption)
        return api::SessionSetting::of(api::PermissionChoice{fromJson<api::PermissionPreset>(value)});
    if (option->id == "preset")
        return api::SessionSetting::of(api::PresetChoice{value});
    if (option->id == "model")
        return api::SessionSetting::of(change.value == option->currentValue ? model().value()
                                                                            : api::parseModel(value));
    api::ModelSelection selection = model().value();
    selection.effort = value == usualEffort ? std::nullopt : std::optional(value);
    return api::SessionSetting::of(selection);
}

std::optional<ModelSpec> Choices::modelSpec() const
{
    try {
        const auto current = model();
        return current ? std::optional(m_providers.route({current->provider, current->model}).model)
                       : std::nullopt;
    } catch (const Error &) {
        return std::nullopt;
    }
}

} // namespace graft::acp
