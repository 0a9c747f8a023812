#include "client/preferences.h"

#include "kernel/plugin.h"
#include "loader/launch.h"

namespace graft {
namespace {

class FilePreferences final : public Preferences
{
public:
    FilePreferences(Context ctx, const Path &home)
        : m_ctx(std::move(ctx))
        , m_file(home / "preferences.json")
        , m_olderAppearance(JsonFile(home / "appearance.json").value())
    {
        watchFiles(m_ctx, {m_file.path()}, [this] { refresh(); });
        refresh();
    }

    Effect declare(const Context &ctx, Section section) override
    {
        const std::string name = section.name;
        return m_sections.add(ctx, name, std::move(section));
    }

    Json get(const std::string &section) const override
    {
        const auto declared = m_sections.find(section);
        const Json &saved = valueAt(m_values, {section});
        return declared ? schema::withDefaults(declared->value.schema, saved) : saved;
    }

    void set(JsonPath path, Json value) override
    {
        const auto declared = path.empty() ? nullptr : m_sections.find(path.front());
        if (!declared)
            throw Error(Tr::tr("There is no setting called %1."), join(path, "."));
        const Json &own = schema::at(declared->value.schema, {path.begin() + 1, path.end()});
        if (const std::string fault = value.is_null() ? "" : schema::faultOf(own, value); !fault.empty())
            throw Error("%1", fault);
        m_unsaved.push_back({std::move(path), std::move(value)});
        if (!std::exchange(m_isSaving, true))
            m_ctx.spawn("saving preferences", [this](Stop) { return save(); });
        refresh();
    }

    api::SettingsState state() const override
    {
        api::SettingsState state;
        for (const auto &declared : m_sections.list()) {
            const Section &section = declared->value;
            state.sections.push_back({section.name, declared->owner.fiber().name(), section.page,
                                      section.order, section.schema, get(section.name)});
        }
        if (!m_problem.empty())
            state.problems.push_back(m_problem);
        return state;
    }

private:
    void applyEdits(Json &root, const std::vector<api::SettingEdit> &edits) const
    {
        if (!root.contains("appearance") && !m_olderAppearance.empty())
            root["appearance"] = m_olderAppearance;
        for (const auto &[path, value] : edits) {
            for (JsonPath outer{path.front()}; outer.size() < path.size();
                 outer.push_back(path[outer.size()])) {
                if (!valueAt(root, outer).is_object())
                    setValueAt(root, outer, Json::object());
            }
            setValueAt(root, path, value);
        }
    }

    // It has no Stop, so that a choice made just before quitting is kept.
    Task<> save()
    {
        try {
            while (!m_unsaved.empty()) {
                const auto edits = m_unsaved;
                const auto edit = [&](Json &root) { applyEdits(root, edits); };
                co_await m_file.update(edit, {});
                m_unsaved.erase(m_unsaved.begin(), m_unsaved.begin() + std::ssize(edits));
            }
            m_saveProblem.clear();
        } catch (const std::runtime_error &error) {
            m_saveProblem = fill(Tr::tr("Your choices will not be remembered: %1"), error.what());
        }
        m_isSaving = false;
        if (m_ctx.isLive())
            refresh();
    }

    void refresh()
    {
        Json now = m_file.value();
        applyEdits(now, m_unsaved);
        const Json before = std::exchange(m_values, now);
        const std::string problem = m_saveProblem.empty() ? m_file.problem() : m_saveProblem;
        if (std::exchange(m_problem, problem) != problem)
            m_ctx.emit<PreferencesChange>(std::string());
        for (const auto &declared : m_sections.list()) {
            if (valueAt(before, {declared->name}) != valueAt(now, {declared->name}))
                m_ctx.emit<PreferencesChange>(declared->name);
        }
    }

    Context m_ctx;
    JsonFile m_file;
    /// Version 0.1.0 kept this section in a file of its own.
    Json m_olderAppearance;
    Json m_values;
    std::vector<api::SettingEdit> m_unsaved;
    bool m_isSaving = false;
    std::string m_saveProblem;
    std::string m_problem;
    Registry<Section> m_sections{"preferences section", [this] {
                                     if (m_ctx.isLive())
                                         m_ctx.emit<PreferencesChange>(std::string());
                                 }};
};

void apply(const Context &ctx, const Launch &launch)
{
    ctx.provide<Preferences>(ctx.make<FilePreferences>(ctx, launch.home));
}

GRAFT_PLUGIN("client-preferences", apply)

} // namespace
} // namespace graft
