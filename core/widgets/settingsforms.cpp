#include "settingsforms.h"

#include "client/lifetime.h"
#include "client/preferences.h"
#include "client/wording.h"
#include "layouts.h"
#include "schemaform.h"

#include <QPointer>

namespace graft {
namespace {

class SettingsForms : public QWidget
{
public:
    SettingsForms(Context ctx, SectionFilter wanted, QString whenEmpty)
        : m_ctx(std::move(ctx))
        , m_wanted(std::move(wanted))
        , m_whenEmpty(std::move(whenEmpty))
    {
        setLayout(column({m_problems, m_sections, m_note}, 16));
        listen<PreferencesChange>(m_ctx, this, [this](const std::string &) { refresh(); });
        const auto take = [this](api::SettingsState state) {
            m_host = std::move(state);
            refresh();
        };
        spawnFor(
            m_ctx, this, "settings",
            [ctx = m_ctx, take](Stop stop) {
                return ctx.get<Connection>().follow<api::WatchSettings>([] { return Nothing(); }, take,
                                                                        std::move(stop));
            },
            [take](const std::string &message) { take({.problems = {message}}); });
        refresh();
    }

    ~SettingsForms() override
    {
        // A field that loses the focus reports its edit, which needs this whole.
        if (QWidget *focused = focusWidget())
            focused->clearFocus();
    }

private:
    struct Shown
    {
        Json schema;
        QWidget *block = nullptr;
        SchemaForm *form = nullptr;
    };
    /// Whether it is the host's, and its name.
    using Key = std::pair<bool, std::string>;

    void refresh()
    {
        if (!m_ctx.isLive())
            return;
        const api::SettingsState own = m_ctx.get<Preferences>().state();
        const api::SettingsState host = m_host.value_or(api::SettingsState());
        std::map<std::pair<int, Key>, const api::SettingsSection *> wanted;
        QStringList problems;
        for (const api::SettingsState *state : {&own, &host}) {
            for (const api::SettingsSection &section : state->sections) {
                if (m_wanted(section))
                    wanted[{section.order, {state == &host, section.name}}] = &section;
            }
            for (const std::string &problem : state->problems)
                problems.append(sentenceOf(problem));
        }

        std::map<Key, Shown> old = std::exchange(m_shown, {});
        for (const auto &[place, section] : wanted) {
            const Key &key = place.second;
            const auto kept = old.find(key);
            const bool isKept = kept != old.end() && kept->second.schema == section->schema;
            const Shown shown = isKept ? old.extract(kept).mapped() : make(key, section->schema);
            if (!isKept)
                m_sections->insertWidget(int(m_shown.size()), shown.block);
            m_shown[key] = shown;
            shown.form->setValues(section->values, section->savedSecrets);
        }
        for (const auto &[key, shown] : old) {
            m_sections->removeWidget(shown.block);
            shown.block->hide();
            shown.block->deleteLater();
        }
        showText(m_problems, problems.join('\n'));
        showText(m_note, !m_shown.empty() ? QString() : m_host ? m_whenEmpty : Tr::tr("Loading…"));
    }

    Shown make(const Key &key, const Json &schema)
    {
        auto *form = new SchemaForm(schema);
        connect(form, &SchemaForm::edited, this, [this, form, key](const JsonPath &path, const Json &value) {
            if (m_ctx.isLive())
                save(form, key, path, value);
        });
        const std::string title = schema::wordOf(schema, "title");
        QLayout *heading =
            sectionHeading(qs(title.empty() ? key.second : title), qs(schema::wordOf(schema, "description")));
        return {schema, holding(column({heading, form})), form};
    }

    void save(SchemaForm *form, const Key &key, const JsonPath &keys, const Json &value) const
    {
        api::SettingEdit edit{{key.second}, value};
        edit.path.insert(edit.path.end(), keys.begin(), keys.end());
        // Not tied to the form: closing the page is one way to finish an edit.
        m_ctx.spawn(
            "saving a setting",
            [ctx = m_ctx, form = QPointer(form), isHosts = key.first, keys, edit](Stop stop) -> Task<> {
                QString problem;
                try {
                    if (isHosts)
                        co_await ctx.get<Connection>().call<api::SetSetting>(edit, stop);
                    else
                        ctx.get<Preferences>().set(edit.path, edit.value);
                } catch (const Error &error) {
                    problem = sentenceOf(error.what());
                }
                if (form)
                    form->finishEdit(keys, problem);
            });
    }

    Context m_ctx;
    SectionFilter m_wanted;
    QString m_whenEmpty;
    std::optional<api::SettingsState> m_host;
    std::map<Key, Shown> m_shown;
    Label *m_problems = paragraph({}, Label::Failure);
    QBoxLayout *m_sections = column({}, 24);
    Label *m_note = paragraph();
};

} // namespace

QWidget *settingsForms(const Context &ctx, SectionFilter wanted, const QString &whenEmpty)
{
    return new SettingsForms(ctx, std::move(wanted), whenEmpty);
}

} // namespace graft
