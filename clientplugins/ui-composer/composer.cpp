#include "api/schema.h"
#include "client/navigation.h"
#include "client/preferences.h"
#include "client/wording.h"
#include "promptedit.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QShortcut>

namespace graft {
namespace {

struct Habits
{
    /// When a message that Enter sends during a turn reaches the model.
    api::Delivery enter = api::Delivery::NextStep;
};

Preferences::Section habitsSection()
{
    const Json steers = toJson(api::Delivery::NextStep);
    return {"composer",
            schema::object(Tr::tr("Composer"), "",
                           {{"enter", Tr::tr("Enter during a turn"), Tr::tr("Alt+Enter does the other."),
                             schema::choice(steers, {{steers, Tr::tr("Steers the agent at its next step")},
                                                     {toJson(api::Delivery::NextTurn),
                                                      Tr::tr("Queues the message for the next turn")}})}})};
}

class Composer : public Card
{
public:
    Composer(const Context &ctx, Slots &slots, CurrentSession &current, const Habits &habits)
        : m_ctx(ctx)
        , m_current(current)
        , m_habits(habits)
        , m_edit(new PromptEdit(ctx, slots, current, this, std::bind_front(&Composer::send, this)))
    {
        m_stop->setIcon(themeIcon("stop"));
        m_stop->setToolTip(Tr::tr("Stop the turn (Esc)"));
        m_send->setIcon(themeIcon("arrow-up", Ink::OnAccent));
        m_send->setAccessibleName(Tr::tr("Send"));
        m_send->setToolTip(Tr::tr("Send (Enter)"));
        body()->setContentsMargins(6, 12, 12, 10);
        m_stop->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        m_textRow = row({{m_edit, 1}});
        m_tools = row({Outlet::of<slot::InputLeft>(slots, Qt::Horizontal), stretch,
                       Outlet::of<slot::InputRight>(slots, Qt::Horizontal)},
                      0);
        m_toolRow = row({{m_tools, 1}, m_buttons}, 6);
        body()->addLayout(
            column({Outlet::of<slot::InputTop>(slots), column({m_refusal, m_textRow})}, 0, {7, 0, 0, 4}));
        body()->addLayout(m_toolRow);
        setFocusProxy(m_edit);
        setFocusPolicy(Qt::ClickFocus);

        connect(m_send, &Button::clicked, this, [this] { send(false); });
        connect(m_stop, &Button::clicked, &current, &CurrentSession::stopTurn);
        m_escape = new QShortcut(Qt::Key_Escape, this, &current, &CurrentSession::stopTurn);
        connect(&current, &CurrentSession::changed, this, &Composer::refresh);
        connect(&current, &CurrentSession::draftEdited, this, &Composer::refresh);
        listen<FocusComposer>(ctx, this, [this] { m_edit->setFocus(); });
        listen<PreferencesChange>(ctx, this, [this](const std::string &) { refresh(); });
        refresh();
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
            placeButtons();
        return Card::event(event);
    }

private:
    // Where the tools need their whole row, Stop and Send stand beside the text. Room is kept for both, so
    // that nothing jumps when a turn starts.
    void placeButtons()
    {
        constexpr int margins = 32;
        const int wanted =
            m_tools->sizeHint().width() + m_stop->sizeHint().width() + m_send->sizeHint().width();
        QBoxLayout *place = wanted + margins <= width() ? m_toolRow : m_textRow;
        if (place->indexOf(m_buttons) >= 0)
            return;
        (place == m_toolRow ? m_textRow : m_toolRow)->removeWidget(m_buttons);
        place->addWidget(m_buttons, 0, Qt::AlignBottom);
    }

    void send(bool isAlternative)
    {
        using enum api::Delivery;
        const api::Delivery delivery = (m_habits.enter == NextStep) != isAlternative ? NextStep : NextTurn;
        if (!m_ctx.bail<ComposerSend>(delivery))
            m_current.sendDraft(delivery);
    }

    void refresh()
    {
        const bool isRunning = m_current.conversation().isRunning();
        const bool hasDraft = m_current.hasDraft();
        const QString placeholder =
            m_current.isBlank() ? Tr::tr("Describe a task. Type @ for files and / for commands")
            : !isRunning        ? Tr::tr("Send a message")
            : m_habits.enter == api::Delivery::NextStep ? Tr::tr("Steer the agent")
                                                        : Tr::tr("Queue a message for the next turn");
        if (placeholder != m_edit->placeholderText()) {
            m_edit->setPlaceholderText(placeholder);
            // Qt 6.4 does not repaint for a new placeholder.
            m_edit->viewport()->update();
        }
        m_escape->setEnabled(isRunning);
        m_stop->setVisible(isRunning);
        m_send->setVisible(hasDraft || !isRunning);
        m_send->setEnabled(hasDraft);
        showText(m_refusal, sentenceOf(m_current.refusal()));
    }

    Context m_ctx;
    CurrentSession &m_current;
    const Habits &m_habits;
    PromptEdit *m_edit;
    Label *m_refusal = paragraph({}, Label::Failure);
    Button *m_stop = new Button(Tr::tr("Stop"));
    Button *m_send = new Button({}, Button::Primary);
    QWidget *m_buttons = holding(row({m_stop, m_send}, 6));
    QBoxLayout *m_textRow;
    QBoxLayout *m_tools;
    QBoxLayout *m_toolRow;
    QShortcut *m_escape;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Preferences &preferences)
{
    auto &habits = ctx.make<Habits>();
    preferences.declare(ctx, habitsSection());
    preferences.follow<Habits>(ctx, "composer", [&habits](const Habits &now) { habits = now; });
    slots.fill<slot::Actions>(ctx, "focus-composer",
                              {Tr::tr("Go to the composer"), Qt::CTRL | Qt::Key_L, [ctx] {
                                   ctx.emit<ClosePages>();
                                   ctx.emit<FocusComposer>();
                               }});
    slots.fill<slot::ComposerBar>(ctx, [&, ctx] { return new Composer(ctx, slots, current, habits); });
}

} // namespace

GRAFT_PLUGIN("ui-composer", apply)

} // namespace graft
