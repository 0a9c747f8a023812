#include "importview.h"

#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QCheckBox>

namespace graft::discover {
namespace {

constexpr int columnWidth = 720;

using State = api::Finding::State;

class ImportView : public QWidget
{
public:
    explicit ImportView(Findings &findings)
        : m_findings(findings)
    {
        setAccessibleName(Tr::tr("Import from other agents"));
        m_scroll = scrolling(holding(centered(column({m_homes, stretch}), columnWidth, {24, 4, 24, 24})));
        m_bar = holding(centered(row({{m_status, 1}, m_cancel, m_import}, 12), columnWidth, {24, 24, 24, 0}));
        setLayout(column({m_bar, {m_scroll, 1}, {m_state, 1}}, 12));
        connect(m_import, &Button::clicked, &findings, &Findings::importChosen);
        connect(m_cancel, &Button::clicked, &findings, &Findings::cancel);
        connect(m_state, &StateView::triggered, &findings, &Findings::refresh);
        connect(&findings, &Findings::changed, this, [this] { present(); });
        connect(&findings, &Findings::progressed, this, [this] { presentBar(); });
        present();
    }

protected:
    void showEvent(QShowEvent *) override { m_findings.refresh(); }

private:
    void present()
    {
        const auto homes = m_findings.homes().value_or(std::vector<api::FoundHome>());
        clearLayout(m_homes);
        for (const api::FoundHome &home : homes)
            m_homes->addWidget(makeCard(home));
        if (!m_findings.problem().empty())
            m_state->setState({"alert", Tr::tr("Graft could not look"), sentenceOf(m_findings.problem()),
                               Tr::tr("Look again"), true});
        else if (!m_findings.homes())
            m_state->setState({.title = Tr::tr("Loading…")});
        else
            m_state->setState(
                {"search", Tr::tr("Nothing to import"),
                 Tr::tr(
                     "Graft looks for the plugins, skills, MCP servers and instructions of Claude Code, Codex, DeepSeek Harness and Pi."),
                 Tr::tr("Look again")});
        const bool hasList = !homes.empty() && m_findings.problem().empty();
        m_state->setHidden(hasList);
        m_scroll->setVisible(hasList);
        m_bar->setVisible(hasList);
        presentBar();
    }

    void presentBar()
    {
        const int count = int(m_findings.chosen().size());
        const bool isBusy = !m_findings.current().empty();
        showText(
            m_status,
            isBusy
                ? Tr::tr("Importing %1…").arg(printable(qs(m_findings.current())))
                : Tr::tr(
                      "Graft copies what you choose and leaves the originals as they are. You review each plugin first."));
        m_import->setText(count > 0 ? Tr::tr("Import %n item(s)", nullptr, count) : Tr::tr("Import"));
        m_import->setEnabled(count > 0 && !isBusy);
        m_cancel->setVisible(isBusy);
        m_scroll->setEnabled(!isBusy);
    }

    QWidget *makeCard(const api::FoundHome &home)
    {
        auto *card = new Card;
        auto *all = new Button(Tr::tr("Select all"), Button::Flat);
        auto *none = new Button(Tr::tr("Select none"), Button::Flat);
        card->header()->addWidget(new Label(qs(home.title), Label::Strong), 1);
        for (Button *button : {all, none}) {
            button->setAccessibleDescription(qs(home.title));
            card->header()->addWidget(button);
            button->setVisible(std::ranges::count(home.findings, State::New, &api::Finding::state) > 1);
            connect(button, &Button::clicked, card, [card, isOn = button == all] {
                for (QCheckBox *box : card->findChildren<QCheckBox *>())
                    box->setChecked(isOn && box->isEnabled());
            });
        }
        QBoxLayout *rows = column({}, 8, {12, 10, 12, 12});
        for (const std::string &problem : home.problems)
            rows->addWidget(paragraph(printable(qs(problem)), Label::Failure));
        for (const api::Finding &finding : home.findings)
            rows->addLayout(makeRow(finding));
        card->body()->addLayout(rows);
        return card;
    }

    QLayout *makeRow(const api::Finding &finding)
    {
        const bool isNew = finding.state == State::New;
        auto *box = new QCheckBox;
        box->setAccessibleName(qs(finding.name));
        box->setAccessibleDescription(api::describe(finding.kind));
        box->setEnabled(isNew);
        if (!isNew) {
            QSizePolicy policy = box->sizePolicy();
            policy.setRetainSizeWhenHidden(true);
            box->setSizePolicy(policy);
            box->hide();
        }
        box->setChecked(m_findings.isChosen(finding));
        connect(box, &QCheckBox::toggled, this,
                [this, id = finding.id](bool isOn) { m_findings.choose(id, isOn); });
        auto *name = new Label(printable(qs(finding.name)), isNew ? Label::Body : Label::Muted);
        name->setToolTip(plainToolTip(qs(finding.place)));
        auto *detail = new Label(printable(qs(finding.description)), Label::Muted);
        detail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto *tag =
            new Label(isNew ? api::describe(finding.kind) : api::describe(finding.state), Label::Small);
        if (finding.state == State::Imported)
            tag->setInk(Ink::Accent);
        QBoxLayout *lines = column({row({box, name, {detail, 1}, tag})}, 2);
        const std::string failure = isNew ? m_findings.failureOf(finding.id) : "";
        const std::string &remark = failure.empty() ? finding.note : failure;
        if (!remark.empty() && finding.state != State::Imported)
            lines->addLayout(row(
                {paragraph(printable(sentenceOf(remark)), failure.empty() ? Label::Small : Label::Failure)},
                0, {box->sizeHint().width() + 8, 0, 0, 0}));
        return lines;
    }

    Findings &m_findings;
    QWidget *m_bar = nullptr;
    QWidget *m_scroll = nullptr;
    QBoxLayout *m_homes = column({}, 12);
    Label *m_status = paragraph();
    Button *m_import = new Button({}, Button::Primary);
    Button *m_cancel = new Button(Tr::tr("Cancel"));
    StateView *m_state = new StateView({});
};

} // namespace

QWidget *makeImportView(Findings &findings)
{
    return new ImportView(findings);
}

} // namespace graft::discover
