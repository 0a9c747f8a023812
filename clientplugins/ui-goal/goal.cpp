#include "api/goals.h"
#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/callcard.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/meter.h"
#include "widgets/paint.h"
#include "widgets/toast.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

using enum api::GoalPhase;

/// The open session's goal, and what the user can do to it.
class GoalControls
{
public:
    GoalControls(Context ctx, CurrentSession &current)
        : current(current)
        , m_ctx(std::move(ctx))
    {
        const Conversation *conversation = &current.conversation();
        m_ctx.connect(conversation, &Conversation::began, [this] { m_isBetweenRounds = false; });
        m_ctx.on<ConnectionChange>([this] { m_isBetweenRounds = false; });
        m_ctx.connect(conversation, &Conversation::turnEnded, [this] {
            const auto end = this->current.setting<api::TurnEnd>();
            m_isBetweenRounds = end && end->reason.kind == api::TurnEndKind::Completed;
        });
    }

    std::optional<api::Goal> goal() const
    {
        auto goal = current.setting<api::GoalChange>().value_or(api::GoalChange()).goal;
        if (goal && goal->phase == Active && !current.conversation().isRunning() && !m_isBetweenRounds
            && !m_ctx.get<SessionList>().hasBusySubagent(current.id()))
            goal->phase = Paused;
        return goal;
    }
    bool canPause() const { return goal().value_or(api::Goal{.phase = Complete}).phase == Active; }
    bool canResume() const
    {
        return !canPause() && goal().value_or(api::Goal{.phase = Complete}).phase != Complete;
    }

    void resume() const { current.send(api::userMessage("/goal resume")); }

    void clear()
    {
        // A command waits for the running turn, which would be a whole round.
        spawnFor(
            m_ctx, &m_requests, "clearing a goal",
            [ctx = m_ctx, id = current.id(), stops = canPause()](Stop stop) -> Task<> {
                if (stops)
                    co_await ctx.get<Connection>().call<api::CancelTurn>({id}, stop);
                co_await ctx.get<Connection>().call<api::Prompt>(
                    {.sessionId = id, .message = api::userMessage("/goal clear")}, stop);
            },
            toastFailure(m_ctx, Tr::tr("The goal was not cleared: %1")));
    }

    CurrentSession &current;

private:
    Context m_ctx;
    bool m_isBetweenRounds = false;
    QObject m_requests;
};

std::pair<QString, Ink> lookOf(api::GoalPhase phase)
{
    switch (phase) {
    case Active:
        return {Tr::tr("Goal"), Ink::Accent};
    case Paused:
        return {Tr::tr("Goal paused"), Ink::Muted};
    case Blocked:
        return {Tr::tr("Goal blocked"), Ink::Warning};
    case Exhausted:
        return {Tr::tr("Budget used up"), Ink::Warning};
    case Complete:
        break;
    }
    return {Tr::tr("Goal met"), Ink::Accent};
}

/// Each limit in words, and the largest share of one that is used.
std::pair<QString, double> progressOf(const api::GoalBudget &budget, const api::GoalProgress &spent)
{
    QStringList parts{Tr::tr("Round %1 of %2").arg(spent.rounds).arg(budget.rounds)};
    double share = double(spent.rounds) / std::max(budget.rounds, 1);
    const auto add = [&](auto used, auto limit, const QString &pattern, auto textOf) {
        if (limit) {
            parts << pattern.arg(textOf(used), textOf(*limit));
            share = std::max(share, double(used) / double(*limit));
        }
    };
    add(spent.cost, budget.cost, Tr::tr("%1 of %2"), costText);
    add(spent.tokens, budget.tokens, Tr::tr("%1 of %2 tokens"),
        [](qlonglong count) { return QLocale().toString(count); });
    add(spent.milliseconds, budget.milliseconds, Tr::tr("%1 of %2"), durationText);
    return {parts.join(" · "), std::min(share, 1.0)};
}

class GoalStrip : public QWidget
{
public:
    GoalStrip(const Context &ctx, GoalControls &controls)
        : m_controls(controls)
    {
        auto *clear = new Button({}, Button::Flat);
        clear->setIcon(themeIcon("close"));
        clear->setToolTip(Tr::tr("Clear the goal"));
        clear->setAccessibleName(clear->toolTip());
        m_pause->setAccessibleName(Tr::tr("Pause the goal"));
        m_resume->setAccessibleName(Tr::tr("Resume the goal"));
        m_objective->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        m_meter->setFixedWidth(48);
        auto *card = new Card;
        card->body()->setContentsMargins(13, 7, 6, 7);
        card->body()->addLayout(row(
            {{column({row({m_phase, {m_objective, 1}}), m_reason, row({m_meter, m_progress, stretch})}, 2),
              1},
             m_pause,
             m_resume,
             clear},
            2));
        setAccessibleName(Tr::tr("Goal"));
        setLayout(column({card}, 0, {0, 0, 0, 8}));

        // The button is about to go, and the keyboard must not go with it.
        for (const Button *button : {m_pause, m_resume, clear})
            connect(button, &Button::clicked, this, [ctx] { ctx.emit<FocusComposer>(); });
        connect(m_pause, &Button::clicked, &controls.current, &CurrentSession::stopTurn);
        connect(m_resume, &Button::clicked, this, [&controls] { controls.resume(); });
        connect(clear, &Button::clicked, this, [&controls] { controls.clear(); });
        connect(&controls.current, &CurrentSession::changed, this, &GoalStrip::refresh);
        connect(&ctx.get<SessionList>(), &SessionList::changed, this, &GoalStrip::refresh);
        listen<ConnectionChange>(ctx, this, [this] { refresh(); });
        hide();
        refresh();
    }

private:
    void refresh()
    {
        const std::optional<api::Goal> goal = m_controls.goal();
        setHidden(!goal);
        if (!goal)
            return;
        const auto [phase, ink] = lookOf(goal->phase);
        const auto [progress, share] = progressOf(
            goal->budget, m_controls.current.setting<api::GoalProgress>().value_or(api::GoalProgress()));
        m_phase->setText(phase);
        m_phase->setInk(ink);
        m_objective->setText(printable(qs(firstBytes(goal->objective, 1000))));
        m_objective->setToolTip(plainToolTip(m_objective->text()));
        showText(m_reason, goal->phase == Blocked ? printable(qs(firstBytes(goal->reason, 300))).simplified()
                                                  : QString());
        m_progress->setText(progress);
        m_meter->setShare(share, ink);
        m_pause->setVisible(m_controls.canPause());
        m_resume->setVisible(m_controls.canResume());
        m_resume->setToolTip(goal->phase == Exhausted ? Tr::tr("Go on, with the same budget again")
                                                      : QString());
    }

    GoalControls &m_controls;
    Label *m_phase = new Label({}, Label::Strong);
    Label *m_objective = new Label;
    Label *m_reason = paragraph();
    Label *m_progress = new Label({}, Label::Small);
    Meter *m_meter = new Meter;
    Button *m_pause = new Button(Tr::tr("Pause"), Button::Flat);
    Button *m_resume = new Button(Tr::tr("Resume"), Button::Flat);
};

class GoalCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        setHeading(use.argument("action") == "blocked" ? Tr::tr("Reported the goal blocked")
                                                       : Tr::tr("Reported the goal met"),
                   use.argument("blocked_reason"));
        setOutcome(use);
        setOutput(use.state == ToolUse::State::Failed ? use.result : "");
    }
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &, SessionList &)
{
    auto &controls = ctx.make<GoalControls>(ctx, current);
    slots.fill<slot::ComposerDock>(
        ctx, "goal", [ctx, &controls] { return new GoalStrip(ctx, controls); }, 25);
    slots.fill<slot::ToolViews>(ctx, "update_goal", {[] { return new GoalCard; }});
    slots.fill<slot::Actions>(ctx, "goal", {Tr::tr("Set a goal"), {}, [ctx, &current] {
                                                current.replaceDraft("/goal " + current.draft());
                                                ctx.emit<FocusComposer>();
                                            }});
    slots.fill<slot::Actions>(
        ctx, "goal-pause",
        {Tr::tr("Pause the goal"), {}, [&] { current.stopTurn(); }, [&] { return controls.canPause(); }});
    slots.fill<slot::Actions>(
        ctx, "goal-resume",
        {Tr::tr("Resume the goal"), {}, [&] { controls.resume(); }, [&] { return controls.canResume(); }});
    slots.fill<slot::Actions>(ctx, "goal-clear",
                              {Tr::tr("Clear the goal"),
                               {},
                               [&] { controls.clear(); },
                               [&] { return controls.goal().has_value(); }});
}

GRAFT_PLUGIN("ui-goal", apply)

} // namespace
} // namespace graft
