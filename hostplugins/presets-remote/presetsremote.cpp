#include "api/presetroster.h"
#include "host/paths.h"
#include "host/presets.h"
#include "host/settings.h"
#include "host/turnstile.h"
#include "kernel/savefile.h"
#include "kernel/yaml.h"
#include "remote/remote.h"

#include <unistd.h>

// Lets clients list, copy, edit and delete presets.
namespace graft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view labelFile = "preset.yml";

std::vector<api::PresetInfo> shippedPresets()
{
    const auto info = [](const char *id, const Text &title, const Text &description) {
        return api::PresetInfo{id, title.value, description.value, true};
    };
    return {info("standard", Tr::tr("Standard"), Tr::tr("Every tool, skill and plugin of the profile")),
            info("minimal", Tr::tr("Minimal"), Tr::tr("A shell and files, with no skills and no compaction")),
            info("ptc", Tr::tr("Code mode"), Tr::tr("Can also call its tools from a script")),
            info("creator", Tr::tr("Creator"), Tr::tr("Can also write and run plugins for Graft"))};
}

api::PresetInfo describeOwn(const Path &folder)
{
    api::PresetInfo info{folder.filename(), folder.filename()};
    try {
        const Path file = folder / labelFile;
        const Json label = parseYaml(readTextFile(file, 4096).value_or(""), file).value;
        if (const Json &name = valueAt(label, {"name"}); name.is_string())
            info.title = name.get<std::string>();
        if (const Json &description = valueAt(label, {"description"}); description.is_string())
            info.description = description.get<std::string>();
    } catch (const Error &error) {
        // It works without a label, so this is no problem of the preset's.
        info.description = error.what();
    }
    return info;
}

// Made beside its place first, so that half a copy is never a preset.
void copyFolder(const Path &from, const Path &to)
{
    const Path draft = to.parent_path() / ("." + api::newId());
    const auto tidy = qScopeGuard([&] {
        std::error_code ignored;
        fs::remove_all(draft, ignored);
    });
    try {
        fs::create_directories(draft);
        fs::copy(from, draft, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
        fs::remove(draft / labelFile);
        fs::rename(draft, to);
    } catch (const fs::filesystem_error &error) {
        throw Error(Tr::tr("cannot copy %1: %2"), from, error.code().message());
    }
}

class Roster
{
public:
    Roster(AgentPresets &presets, Settings &settings, Remote &remote)
        : m_presets(presets)
        , m_settings(settings)
        , m_remote(remote)
    {}

    Task<api::PresetRoster> list(api::RosterQuery query, Stop stop) const
    {
        api::PresetRoster roster{shippedPresets(), m_presets.defaultPreset()};
        for (const Path &folder : entriesIn(m_presets.ownFolder())) {
            const std::string name = folder.filename();
            if (statusOf(folder / AgentPresets::rowsFile) && !name.starts_with('.')
                && std::ranges::count(roster.presets, name, &api::PresetInfo::id) == 0)
                roster.presets.push_back(describeOwn(folder));
        }
        for (const auto &entry : m_presets.supplied.list())
            roster.presets.push_back({entry->name, entry->name, entry->value.description, true});
        for (api::PresetInfo &preset : roster.presets) {
            try {
                if (const api::PresetComposition composition = m_presets.read(preset.id); query.checks)
                    co_await m_presets.check(composition, stop);
            } catch (const Error &error) {
                preset.problem = error.what();
            }
        }
        co_return roster;
    }

    Task<> setDefault(api::PresetChoice choice, Stop stop) const
    {
        co_await m_presets.check(m_presets.read(choice.agentPreset), stop);
        co_await m_settings.set({std::string(AgentPresets::settingsSection), "default"},
                                choice.agentPreset == api::standardPreset ? Json() : Json(choice.agentPreset),
                                stop);
        announce();
    }

    api::PresetComposition read(const api::PresetChoice &choice) const
    {
        const Path file = m_presets.folderOf(choice.agentPreset) / AgentPresets::rowsFile;
        const auto text = readTextFile(file, AgentPresets::maxRowsBytes);
        return text ? api::PresetComposition{choice.agentPreset, *text} : m_presets.read(choice.agentPreset);
    }

    Task<> save(api::PresetEdit edit, Stop stop)
    {
        const std::string name = edit.before.agentPreset;
        const Path file = ownFolder(name) / AgentPresets::rowsFile;
        if (edit.rows.size() > AgentPresets::maxRowsBytes)
            throw Error(Tr::tr("%1 would be larger than the limit of %2 bytes"), file,
                        AgentPresets::maxRowsBytes);
        const Turnstile::Pass pass = co_await m_turnstile.enter(name, stop);
        co_await m_presets.check({name, edit.rows}, stop);
        if (read({name}) != edit.before)
            throw Error(Tr::tr("%1 has changed since you opened it. Copy your text, and open it again."),
                        file);
        co_await offThread([&] { saveFile(file, edit.rows); });
        announce();
    }

    Task<> copy(api::PresetCopy names, Stop) const
    {
        const api::PresetComposition original = m_presets.read(names.from);
        const Path from = m_presets.folderOf(original.agentPreset);
        const Path to = m_presets.folderOf(names.to);
        if (statusOf(to) || !isWithin(to, m_presets.ownFolder()))
            throw Error(Tr::tr("The name \"%1\" is taken by %2."), names.to, to);
        const bool isSupplied = m_presets.supplied.find(names.from) != nullptr;
        co_await offThread([&] {
            if (!isSupplied)
                return copyFolder(resolvePath(from), to);
            fs::create_directories(to);
            saveFile(to / AgentPresets::rowsFile, original.rows);
        });
        announce();
    }

    Task<> remove(api::PresetChoice choice, Stop stop) const
    {
        const Path folder = ownFolder(choice.agentPreset);
        if (m_presets.defaultPreset() == choice.agentPreset)
            co_await setDefault({}, stop);
        // A link goes alone, and leaves whatever it leads to.
        const Path doomed = is_symlink(folder) ? folder : folder / AgentPresets::rowsFile;
        if (::unlink(doomed.c_str()) != 0)
            throw systemError(doomed);
        std::error_code hasMore;
        fs::remove(folder / labelFile, hasMore);
        fs::remove(folder, hasMore);
        announce();
    }

private:
    Path ownFolder(const std::string &name) const
    {
        const Path folder = m_presets.folderOf(name);
        if (!isWithin(folder, m_presets.ownFolder()))
            throw Error(Tr::tr("The preset \"%1\" comes with Graft. Change a copy of it."), name);
        return folder;
    }

    void announce() const { m_remote.publish<api::PresetsChanged>({}); }

    AgentPresets &m_presets;
    Settings &m_settings;
    Remote &m_remote;
    Turnstile m_turnstile;
};

void apply(Context ctx, AgentPresets &presets, Settings &settings, Remote &remote)
{
    auto &roster = ctx.make<Roster>(presets, settings, remote);
    remote.handle<api::ListPresets>(ctx, std::bind_front(&Roster::list, &roster));
    remote.handle<api::SetDefaultPreset>(ctx, std::bind_front(&Roster::setDefault, &roster));
    remote.handle<api::ReadPreset>(ctx, std::bind_front(&Roster::read, &roster));
    remote.handle<api::SavePreset>(ctx, std::bind_front(&Roster::save, &roster));
    remote.handle<api::CopyPreset>(ctx, std::bind_front(&Roster::copy, &roster));
    remote.handle<api::DeletePreset>(ctx, std::bind_front(&Roster::remove, &roster));
}

GRAFT_PLUGIN("presets-remote", apply)

} // namespace
} // namespace graft
