#include "presetspage.h"

#include "client/wording.h"
#include "preseteditor.h"
#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"

#include <QApplication>

namespace graft {
namespace {

class PresetsPage : public QWidget
{
public:
    PresetsPage(Context ctx, PresetStore &store)
        : m_ctx(std::move(ctx))
        , m_store(store)
    {
        m_overview = holding(column(
            {sectionHeading(Tr::tr("Presets"),
                            Tr::tr("A preset decides which tools, skills and instructions an agent has. A "
                                   "session keeps the one that it began with.")),
             m_failure, m_list}));
        setLayout(column({m_overview, m_editing, stretch}));
        m_failure->hide();
        m_list->addWidget(paragraph(Tr::tr("Loading…")));
        const Effect news =
            m_ctx.get<Connection>().on<api::PresetsChanged>(m_ctx, [this](Nothing) { load(); });
        connect(this, &QObject::destroyed, [news] { news.dispose(); });
        showEditor();
    }

protected:
    void showEvent(QShowEvent *) override
    {
        m_store.refresh();
        load();
    }

private:
    void load()
    {
        callFor<api::ListPresets>(m_ctx, this, {.checks = true}, std::bind_front(&PresetsPage::present, this),
                                  [this](const std::string &message) {
                                      clearLayout(m_list);
                                      showFailure(message);
                                  });
    }

    void showFailure(const std::string &message) { showText(m_failure, sentenceOf(message)); }

    template<class M>
    void ask(typename M::Params params, std::function<void(typename M::Result)> done = {})
    {
        m_failure->hide();
        callFor<M>(m_ctx, this, std::move(params), std::move(done),
                   std::bind_front(&PresetsPage::showFailure, this));
    }

    void present(const api::PresetRoster &roster)
    {
        // The button that has the keyboard is about to go.
        if (m_overview->isAncestorOf(QApplication::focusWidget()))
            m_overview->setFocus();
        clearLayout(m_list);
        auto *card = new Card;
        for (const api::PresetInfo &preset : roster.presets)
            addCardLine(card, lineFor(preset, preset.id == roster.defaultPreset));
        m_list->addWidget(card);
    }

    QLayout *lineFor(const api::PresetInfo &preset, bool isDefault)
    {
        const std::string id = preset.id;
        const QString title = printable(qs(firstBytes(preset.title, 64)));
        QBoxLayout *heading = row({new Label(title, Label::Strong)});
        if (isDefault) {
            auto *mark = new Label(Tr::tr("Default"), Label::Small);
            mark->setInk(Ink::Accent);
            heading->addWidget(mark);
        }
        heading->addStretch();
        QBoxLayout *words = column({heading}, 2);
        if (!preset.description.empty())
            words->addWidget(paragraph(printable(qs(preset.description))));
        if (!preset.problem.empty())
            words->addWidget(paragraph(printable(qs(preset.problem)), Label::Failure));

        QBoxLayout *line = row({{words, 1}}, 2);
        const auto add = [&](const QString &text, const QString &name, const std::function<void()> &run) {
            auto *button = new Button(text, Button::Flat);
            button->setAccessibleName(name.arg(title));
            connect(button, &Button::clicked, this, run);
            line->addWidget(button);
        };
        if (!isDefault && preset.problem.empty())
            add(Tr::tr("Make default"), Tr::tr("Make %1 the default"),
                [this, id] { ask<api::SetDefaultPreset>({id}); });
        if (!preset.isShipped)
            add(Tr::tr("Delete"), Tr::tr("Delete %1"), [this, id, title] { remove(id, title); });
        add(preset.isShipped ? Tr::tr("View") : Tr::tr("Edit"),
            preset.isShipped ? Tr::tr("View %1") : Tr::tr("Edit %1"), [this, id] { open(id); });
        add(Tr::tr("Copy"), Tr::tr("Copy %1"), [this, id, title] { copy(id, title); });
        return line;
    }

    void copy(const std::string &from, const QString &title)
    {
        const DialogWords words{Tr::tr("Copy %1").arg(title),
                                Tr::tr("Name it with small letters, digits and hyphens."),
                                Tr::tr("Make the copy")};
        askForText(m_ctx, words, qs("my-" + from), [page = QPointer(this), from](const QString &name) {
            const std::string to = name.toStdString();
            if (page)
                page->ask<api::CopyPreset>({from, to}, [page, to](Nothing) { page->open(to); });
        });
    }

    void remove(const std::string &id, const QString &title)
    {
        const DialogWords words{Tr::tr("Delete the preset %1?").arg(title),
                                Tr::tr("Sessions that began with it keep it."), Tr::tr("Delete the preset"),
                                true};
        askToConfirm(m_ctx, words, [page = QPointer(this), id] {
            if (page)
                page->ask<api::DeletePreset>({id});
        });
    }

    void open(const std::string &id)
    {
        ask<api::ReadPreset>({id}, [this](const api::PresetComposition &saved) {
            m_store.edit = {saved, saved.rows};
            showEditor();
        });
    }

    void showEditor()
    {
        QWidget *shown = m_overview;
        if (m_store.edit)
            shown = makePresetEditor(m_ctx, m_store, std::bind_front(&PresetsPage::showEditor, this));
        clearLayout(m_editing);
        if (m_store.edit)
            m_editing->addWidget(shown);
        m_overview->setHidden(m_store.edit.has_value());
        if (isVisible()) {
            shown->show();
            shown->setFocus();
        }
    }

    Context m_ctx;
    PresetStore &m_store;
    Label *m_failure = paragraph({}, Label::Failure);
    QBoxLayout *m_list = column({});
    QBoxLayout *m_editing = column({});
    QWidget *m_overview = nullptr;
};

} // namespace

QWidget *makePresetsPage(const Context &ctx, PresetStore &store)
{
    return scrollingPage(column({new PresetsPage(ctx, store)}));
}

} // namespace graft
