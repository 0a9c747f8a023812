#include "agentinspector.h"

#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/layouts.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"
#include "widgets/rowlist.h"
#include "widgets/stateview.h"

#include <QKeyEvent>
#include <QLineEdit>

namespace graft {
namespace {

QString kindText(api::CapabilityKind kind)
{
    switch (kind) {
    case api::CapabilityKind::Tool:
        return Tr::tr("Tool");
    case api::CapabilityKind::Skill:
        return Tr::tr("Skill");
    case api::CapabilityKind::Section:
        return Tr::tr("Prompt section");
    case api::CapabilityKind::Command:
        break;
    }
    return Tr::tr("Command");
}

QString sourceText(const api::Provenance &from)
{
    return (from.scope == api::ScopeKind::Profile  ? Tr::tr("%1, in the profile")
            : from.scope == api::ScopeKind::Preset ? Tr::tr("%1, in the preset")
                                                   : Tr::tr("%1, for this agent alone"))
        .arg(printable(qs(from.row)));
}

QString costOf(const api::Capability &capability)
{
    if (capability.tokens == 0)
        return Tr::tr("Nothing until it is used");
    return capability.kind == api::CapabilityKind::Skill
               ? Tr::tr("About %Ln token(s) of the section that lists skills", nullptr,
                        int(capability.tokens))
               : Tr::tr("About %Ln token(s) in each request", nullptr, int(capability.tokens));
}

class AgentInspector : public Overlay
{
public:
    AgentInspector(const Context &ctx, const PresetStore &store)
        : Overlay(ctx, Tr::tr("What the agent has"), 780)
        , m_ctx(ctx)
        , m_store(store)
    {
        auto *close = new Button({}, Button::Flat);
        close->setIcon(themeIcon("close"));
        close->setAccessibleName(Tr::tr("Close"));
        m_filter->setAccessibleName(Tr::tr("Filter capabilities"));
        m_filter->setPlaceholderText(Tr::tr("Filter by name, kind, row or scope"));
        m_filter->installEventFilter(this);
        m_rows->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        QWidget *details =
            scrolling(holding(column({m_details, stretch}, 0, {0, 4, 12, 0}), new Panel(Ink::Background)));
        details->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        m_content = holding(row({{column({m_filter, {m_rows, 1}}), 1}, {details, 1}}, 20));
        QBoxLayout *room = row({{m_content, 1}, {m_state, 1}}, 0);
        room->addStrut(std::min(14 * listRowHeight(), window()->height() * 3 / 5));
        body()->addLayout(column(
            {row({{column({new Label(accessibleName(), Label::Title), m_summary}, 2), 1}, close}), room}, 12,
            {20, 16, 12, 16}));

        connect(close, &Button::clicked, this, &Overlay::dismiss);
        connect(m_state, &StateView::triggered, this, &AgentInspector::load);
        connect(m_filter, &QLineEdit::textChanged, this, &AgentInspector::showRows);
        connect(m_rows->selectionModel(), &QItemSelectionModel::currentChanged, this,
                &AgentInspector::showCurrent);
        m_content->hide();
        close->show();
        close->setFocus();
        load();
    }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (watched == m_filter && event->type() == QEvent::KeyPress)
            return m_rows->navigate(*static_cast<QKeyEvent *>(event));
        return Overlay::eventFilter(watched, event);
    }

private:
    void load()
    {
        m_state->setState({.title = Tr::tr("Loading…")});
        callFor<api::InspectAgent>(m_ctx, this, m_store.place(),
                                   std::bind_front(&AgentInspector::present, this),
                                   [this](const std::string &message) {
                                       m_state->setState({"alert", Tr::tr("The agent cannot be inspected"),
                                                          sentenceOf(message), Tr::tr("Try again"), true});
                                   });
    }

    void present(api::AgentReport report)
    {
        m_report = std::move(report);
        showText(m_summary,
                 Tr::tr("With the preset %1, tools and prompt take about %Ln token(s) of each request.",
                        nullptr, int(m_report.tokens))
                     .arg(m_store.titleOf(m_report.agentPreset)));
        m_state->hide();
        m_content->show();
        m_filter->setFocus();
        showRows();
    }

    void showRows()
    {
        m_shown.clear();
        std::vector<ListRow> rows;
        for (const api::Capability &one : m_report.capabilities) {
            const QString text =
                QStringList{qs(one.name), kindText(one.kind), sourceText(one.from)}.join('\n');
            if (std::ranges::any_of(m_filter->text().split(' '), [&](const QString &word) {
                    return !text.contains(word, Qt::CaseInsensitive);
                }))
                continue;
            m_shown.push_back(&one);
            const bool isOfPreset = one.from.scope == api::ScopeKind::Preset;
            rows.push_back({.title = printable(qs(one.name)),
                            .detail = kindText(one.kind),
                            .hint = one.tokens > 0 ? QLocale().toString(qlonglong(one.tokens)) : QString(),
                            .mark = isOfPreset ? Ink::Accent : Ink::Line});
        }
        m_rows->setRows(std::move(rows));
        showCurrent();
    }

    void showCurrent()
    {
        clearLayout(m_details);
        const auto index = size_t(m_rows->currentIndex().row());
        if (index >= m_shown.size())
            return m_details->addWidget(paragraph(Tr::tr("Nothing matches.")));
        const api::Capability &one = *m_shown[index];
        const auto addPart = [this](const QString &title, const QString &text) {
            if (!text.isEmpty())
                m_details->addLayout(
                    column({new Label(title, Label::Small), paragraph(text, Label::Body)}, 2));
        };
        QStringList shadowed;
        std::ranges::transform(one.shadows, std::back_inserter(shadowed), sourceText);
        m_details->addWidget(new Label(printable(qs(one.name)), Label::Strong));
        addPart(Tr::tr("Comes from"), sourceText(one.from));
        addPart(Tr::tr("Takes the place of"), shadowed.join('\n'));
        addPart(Tr::tr("Costs"), costOf(one));
        addPart(one.kind == api::CapabilityKind::Section ? Tr::tr("Text") : Tr::tr("Description"),
                printable(qs(one.description)));
    }

    Context m_ctx;
    const PresetStore &m_store;
    api::AgentReport m_report;
    std::vector<const api::Capability *> m_shown;
    Label *m_summary = paragraph();
    QLineEdit *m_filter = new QLineEdit;
    RowList *m_rows = new RowList(Tr::tr("Capabilities"));
    QBoxLayout *m_details = column({}, 12);
    StateView *m_state = new StateView({});
    QWidget *m_content = nullptr;
};

} // namespace

void inspectAgent(const Context &ctx, const PresetStore &store)
{
    new AgentInspector(ctx, store);
}

} // namespace graft
