#include "api/plan.h"

#include "client/currentsession.h"
#include "widgets/callcard.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/transcriptview.h"

#include <QLineEdit>
#include <QShortcut>

namespace graft {
namespace {

/// The plan that is shown in place of the chat.
class PlanPage
{
public:
    PlanPage(Context ctx, Slots &slots)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
    {}

    bool isOpen() const { return !m_plan.empty(); }

    /// An empty plan closes it.
    void open(std::string plan)
    {
        // Closed first, so that the page is made anew.
        m_plan.clear();
        m_slots.refresh<slot::SessionPage>();
        m_plan = std::move(plan);
        m_slots.refresh<slot::SessionPage>();
    }

    QWidget *make()
    {
        auto *back = new Button(Tr::tr("Back to the chat"), Button::Flat);
        back->setIcon(themeIcon("close"));
        m_ctx.connect(back, &Button::clicked, [this] {
            open({});
            m_ctx.emit<FocusComposer>();
        });
        auto *view = new TranscriptView;
        view->setAccessibleName(Tr::tr("Plan text"));
        m_ctx.connect(view, &TranscriptView::fileActivated,
                      [this](const FileLocation &file) { m_ctx.emit<OpenFile>(file); });
        view->append("plan", TranscriptItem::markdown(m_plan));
        view->finish("plan");
        view->scrollTo("plan");
        return holding(column({centered(row({new Label(Tr::tr("Plan"), Label::Muted), stretch, back}),
                                        TranscriptView::columnWidth, {24, 12, 34, 0}),
                               {view, 1}},
                              0));
    }

private:
    Context m_ctx;
    Slots &m_slots;
    std::string m_plan;
};

// Enter never approves.
QWidget *makeReviewCard(const api::Question &question, const slot::AnswerQuestion &answer)
{
    auto *card = new Card;
    auto *changes = new QLineEdit;
    auto *refuse = new Button(Tr::tr("Keep planning"));
    auto *approve = new Button(Tr::tr("Approve"), Button::Primary);
    changes->setAccessibleName(Tr::tr("What should change"));
    changes->setPlaceholderText(Tr::tr("Say what should change (Alt+M)"));
    new QShortcut(Qt::ALT | Qt::Key_M, card, changes, qOverload<>(&QWidget::setFocus));
    refuse->setKey(Qt::ALT | Qt::Key_N);
    approve->setKey(Qt::ALT | Qt::Key_Y);
    card->setAccessibleName(printable(qs(question.question)));
    card->setBorder(Ink::Accent);
    card->setFocusProxy(changes);
    card->body()->setContentsMargins(13, 12, 13, 12);
    card->body()->addLayout(column(
        {new Label(card->accessibleName(), Label::Title),
         paragraph(Tr::tr("Approving ends plan mode, and the agent may change files again."), Label::Small)},
        2));
    card->body()->addLayout(row({{changes, 1}, refuse, approve}));

    const auto hasWords = [changes] { return !changes->text().trimmed().isEmpty(); };
    // What was typed would be lost with an approval.
    QObject::connect(changes, &QLineEdit::textChanged, card, [=] { approve->setEnabled(!hasWords()); });
    QObject::connect(changes, &QLineEdit::returnPressed, card, [=] {
        if (hasWords())
            refuse->click();
    });
    QObject::connect(refuse, &Button::clicked, card,
                     [=] { answer({question.id, {}, changes->text().toStdString()}); });
    QObject::connect(approve, &Button::clicked, card, [=] {
        answer({question.id, {question.intent.value_or(api::QuestionIntent()).approve}});
    });
    return card;
}

class PlanCard : public CallCard
{
public:
    explicit PlanCard(PlanPage &page)
    {
        auto *read = new Button(Tr::tr("Read"), Button::Flat);
        read->setAccessibleName(Tr::tr("Read the plan"));
        connect(read, &Button::clicked, this, [this, &page] { page.open(m_plan); });
        addToHeader(read);
    }

    void present(const ToolUse &use) override
    {
        m_plan = use.argument("plan");
        const std::string_view text = trimmed(m_plan);
        const std::string_view line = firstBytes(text.substr(0, text.find('\n')), 200);
        setHeading(Tr::tr("Plan"),
                   std::string(line.substr(std::min(line.find_first_not_of("# "), line.size()))));
        setOutcome(use, use.state == ToolUse::State::Done ? Tr::tr("approved") : QString());
        if (use.state == ToolUse::State::Failed)
            setFailure(Tr::tr("not approved"));
    }

private:
    std::string m_plan;
};

bool isPlanning(const CurrentSession &current)
{
    return current.setting<api::PlanModeChoice>().value_or(api::PlanModeChoice()).active;
}

QWidget *makeSwitch(const CurrentSession &current, const slot::Action &toggle)
{
    auto *button = new Button(Tr::tr("Plan"), Button::Flat);
    button->setAccessibleName(toggle.text);
    button->setToolTip(Tr::tr("Plan first: nothing is changed until you approve (%1)")
                           .arg(toggle.shortcut.toString(QKeySequence::NativeText)));
    button->setCheckable(true);
    const auto refresh = [button, &current] {
        button->setChecked(isPlanning(current));
        // Even the same icon would have the composer laid out again.
        if (button->isChecked() == button->icon().isNull())
            button->setIcon(button->isChecked() ? themeIcon("check", Ink::Accent) : QIcon());
    };
    QObject::connect(button, &Button::clicked, button, toggle.run);
    QObject::connect(&current, &CurrentSession::changed, button, refresh);
    refresh();
    return button;
}

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    const slot::Action toggle{
        Tr::tr("Plan mode"), Qt::ALT | Qt::Key_P,
        [&current] { current.choose(api::SessionSetting::of(api::PlanModeChoice{!isPlanning(current)})); }};
    slots.fill<slot::Actions>(ctx, "plan", toggle);
    slots.fill<slot::InputLeft>(ctx, "plan", [&current, toggle] { return makeSwitch(current, toggle); }, 10);

    auto &page = ctx.make<PlanPage>(ctx, slots);
    slots.fill<slot::SessionPage>(ctx, "plan", {[&] { return page.isOpen(); }, [&] { return page.make(); }},
                                  -1);
    slots.fill<slot::ToolViews>(ctx, "exit_plan_mode", {[&] { return new PlanCard(page); }});
    slots.fill<slot::QuestionViews>(ctx, std::string(api::QuestionIntent::planReview), makeReviewCard);

    const auto followReview = [&current, &page, &shownId = ctx.make<std::string>()] {
        const auto &asked = current.conversation().status().questions;
        const api::Question *first = asked && !asked->questions.empty() ? &asked->questions.front() : nullptr;
        const bool isReview =
            first && first->intent && first->intent->kind == api::QuestionIntent::planReview;
        if (const std::string id = isReview ? asked->id : ""; std::exchange(shownId, id) != id)
            page.open(isReview ? first->detail : "");
    };
    ctx.connect(&current, &CurrentSession::changed, followReview);
    ctx.connect(&current, &CurrentSession::opened, [&page] { page.open({}); });
    followReview();
}

GRAFT_PLUGIN("ui-plan", apply)

} // namespace
} // namespace graft
