#include "client/presetstore.h"

#include "client/printable.h"

namespace graft {

PresetStore::PresetStore(Context ctx, CurrentSession &current)
    : current(current)
    , m_ctx(std::move(ctx))
{
    auto &connection = m_ctx.get<Connection>();
    connection.on<api::PresetsChanged>(m_ctx, [this](Nothing) { refresh(); });
    m_ctx.on<ConnectionChange>([this] { refresh(); });
    m_ctx.connect(&current, &CurrentSession::opened, [this] { refresh(); });
    refresh();
}

void PresetStore::refresh()
{
    if (!m_ctx.get<Connection>().isConnected())
        return;
    const auto take = [this](api::PresetRoster roster) {
        m_roster = std::move(roster);
        m_ctx.emit<Change>();
    };
    // The last list stays. The page in Settings asks by itself, and shows a failure.
    callFor<api::ListPresets>(m_ctx, &m_requests, {}, take, [](const std::string &) {});
}

QString PresetStore::titleOf(const std::string &id) const
{
    const auto found = std::ranges::find(m_roster.presets, id, &api::PresetInfo::id);
    return printable(qs(firstBytes(found == m_roster.presets.end() ? id : found->title, 64)));
}

std::string PresetStore::inUse() const
{
    if (const auto pinned = current.setting<api::PresetComposition>())
        return pinned->agentPreset;
    if (const auto chosen = current.setting<api::PresetChoice>())
        return chosen->agentPreset;
    if (m_roster.presets.empty())
        return {};
    if (current.isBlank() || (current.conversation().lastSeq() == 0 && !current.starting().empty()))
        return m_roster.defaultPreset;
    return current.conversation().status().isLoaded ? std::string(api::standardPreset) : "";
}

api::Whereabouts PresetStore::place() const
{
    const auto chosen = current.setting<api::PresetChoice>();
    return {current.folder(), current.id(), chosen ? std::optional(chosen->agentPreset) : std::nullopt};
}

std::vector<ListRow> PresetStore::choices()
{
    std::vector<ListRow> rows;
    for (const api::PresetInfo &preset : roster().presets)
        rows.push_back({titleOf(preset.id), printable(qs(firstBytes(preset.description, 100))),
                        preset.id == inUse() ? Tr::tr("In use") : QString(), [this, id = preset.id] {
                            current.choose(api::SessionSetting::of(api::PresetChoice{id}));
                        }});
    return rows;
}

} // namespace graft
