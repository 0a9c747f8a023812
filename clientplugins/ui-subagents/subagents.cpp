#include "api/acpagents.h"
#include "childrows.h"
#include "client/wording.h"
#include "widgets/callcard.h"
#include "widgets/composerslots.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/subagentslots.h"

// Sub-agents in their parent's transcript and Tasks tab, and the way back from a sub-agent's own.
namespace graft {
namespace {

/// Stands in for the row until there is one, and for a call that started nothing.
class RequestCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        const std::string agent = use.argument("agent");
        setHeading(agent.empty() ? Tr::tr("Sub-agent") : Tr::tr("Delegate to %1").arg(printable(qs(agent))),
                   use.argument("description"));
        setOutcome(use);
        setOutput(use.state == ToolUse::State::Failed ? use.result : "");
    }
};

class SubagentCard : public slot::ToolCard
{
public:
    SubagentCard(const Context &ctx, const Children &children, CallCard *request)
        : m_ctx(ctx)
        , m_children(children)
        , m_request(request)
    {
        setLayout(column({m_request, m_card}, 0));
        listen<ChildrenChange>(ctx, this, [this] { refresh(); });
    }

    void present(const ToolUse &use) override
    {
        if (!std::exchange(m_callId, use.callId))
            m_card->body()->addWidget(makeChildRows(m_ctx, m_children, use.callId, false));
        m_request->present(use);
        refresh();
    }

private:
    void refresh()
    {
        const bool hasRow = std::ranges::count(m_children.all(), m_callId, &api::SubagentInfo::callId) > 0;
        m_request->setHidden(hasRow);
        m_card->setVisible(hasRow);
    }

    Context m_ctx;
    const Children &m_children;
    std::optional<std::string> m_callId;
    CallCard *m_request;
    Card *m_card = new Card;
};

/// The card of the tools that act on sub-agents.
class ControlCard : public CallCard
{
public:
    ControlCard(const Children &children, QString verb)
        : m_children(children)
        , m_verb(std::move(verb))
    {}

    void present(const ToolUse &use) override
    {
        const std::string id =
            use.argument("subagent_id") + use.argument("agent_id") + use.argument("task_id");
        const auto child = std::ranges::find_if(m_children.all(), [&](const api::SubagentInfo &info) {
            return id == info.shortId() || id == info.taskId();
        });
        setHeading(m_verb, child == m_children.all().end() ? id : child->description);
        setOutcome(use);
        setOutput(use.state == ToolUse::State::Failed || use.name == "list_agents" ? use.result
                                                                                   : use.argument("message"));
    }

private:
    const Children &m_children;
    QString m_verb;
};

/// Null unless the open session is a sub-agent's.
const api::SessionInfo *parentOfOpen(const Context &ctx)
{
    const SessionList &sessions = ctx.get<SessionList>();
    const api::SessionInfo *open = sessions.find(ctx.get<CurrentSession>().id());
    return open && open->parent ? sessions.find(*open->parent) : nullptr;
}

const api::SessionInfo *rootOfOpen(const Context &ctx)
{
    const api::SessionInfo *root = parentOfOpen(ctx);
    while (root && root->parent)
        root = ctx.get<SessionList>().find(*root->parent);
    return root;
}

void openSession(const Context &ctx, const api::SessionInfo *session)
{
    if (!session)
        return;
    ctx.get<CurrentSession>().open(session->id, session->cwd);
    ctx.emit<FocusComposer>();
}

void keepFresh(const Context &ctx, QObject *view, const std::function<void()> &refresh)
{
    QObject::connect(&ctx.get<SessionList>(), &SessionList::changed, view, refresh);
    QObject::connect(&ctx.get<CurrentSession>(), &CurrentSession::changed, view, refresh);
    listen<ChildrenChange>(ctx, view, refresh);
    refresh();
}

/// A line above the composer with one button, there while `say` has words.
QWidget *makeStrip(const Context &ctx, const std::function<QString()> &say, const QString &action,
                   const std::function<void()> &run)
{
    auto *words = new Label({}, Label::Muted);
    auto *button = new Button(action, Button::Flat);
    QObject::connect(button, &Button::clicked, button, run);
    auto *card = new Card;
    card->body()->addLayout(row({{words, 1}, button}, 8, {13, 4, 6, 4}));
    QWidget *strip = holding(column({card}, 0, {0, 0, 0, 8}));
    QWidget *holder = holding(column({strip}));
    keepFresh(ctx, strip, [=] {
        words->setText(say());
        strip->setHidden(words->text().isEmpty());
    });
    return holder;
}

void offerWayBack(const Context &ctx, Slots &slots)
{
    const slot::Action back{Tr::tr("Back to the parent session"), Qt::ALT | Qt::Key_Left,
                            [ctx] { openSession(ctx, parentOfOpen(ctx)); },
                            [ctx] { return parentOfOpen(ctx) != nullptr; }};
    slots.fill<slot::Actions>(ctx, "subagent-parent", back);
    const auto makeBack = [ctx, back] {
        Button *button = slot::iconButtonFor(back, "chevron-left");
        QWidget *holder = holding(row({button}));
        keepFresh(ctx, button, [=] { button->setVisible(back.isAvailable()); });
        return holder;
    };
    slots.fill<slot::HeaderStart>(ctx, "subagent-parent", makeBack, 50);

    const auto standing = [ctx] {
        const api::SessionInfo *root = rootOfOpen(ctx);
        if (!root)
            return QString();
        const auto model = fromJson<api::ModelSelection>(
            ctx.get<CurrentSession>().conversation().latest(std::string(api::ModelSelection::type)));
        return (root->activity == api::Activity::Waiting ? Tr::tr("“%1” is waiting for your answer.")
                : api::acpInstanceOf(model) ? Tr::tr("This sub-agent has at most the permissions of “%1”.")
                                            : Tr::tr("This sub-agent has the model and permissions of “%1”."))
            .arg(printable(titleText(root->title)));
    };
    const auto makeStanding = [ctx, standing] {
        return makeStrip(ctx, standing, Tr::tr("Go there"), [ctx] { openSession(ctx, rootOfOpen(ctx)); });
    };
    slots.fill<slot::ComposerDock>(ctx, "subagent-parent", makeStanding, 30);
}

// The composer has its own Stop only during a turn.
void offerStop(const Context &ctx, Slots &slots, CurrentSession &current, const Children &children)
{
    const slot::Action stop{Tr::tr("Stop the agent and its sub-agents"),
                            {},
                            [ctx, &current] {
                                current.stopTurn();
                                ctx.emit<FocusComposer>();
                            },
                            [&children] { return children.unfinished() > 0; }};
    slots.fill<slot::Actions>(ctx, "subagents-stop", stop);
    const auto atWork = [&current, &children] {
        if (!children.problem().empty())
            return Tr::tr("The sub-agents cannot be listed: %1").arg(qs(children.problem()));
        return children.unfinished() == 0 || current.conversation().isRunning()
                   ? QString()
                   : Tr::tr("Sub-agents at work in the background: %1").arg(children.unfinished());
    };
    slots.fill<slot::ComposerDock>(
        ctx, "subagents", [=] { return makeStrip(ctx, atWork, Tr::tr("Stop all"), stop.run); }, 25);
}

void apply(Context ctx, Slots &slots, Connection &, CurrentSession &current, SessionList &)
{
    const auto &children = ctx.make<Children>(ctx);
    slots.fill<slot::CallSubagents>(ctx, [ctx, &children](const std::string &callId) {
        return makeChildRows(ctx, children, callId, false);
    });
    for (const char *tool : {"subagent", "acp_delegate"})
        slots.fill<slot::ToolViews>(
            ctx, tool, {[ctx, &children] { return new SubagentCard(ctx, children, new RequestCard); }});
    slots.fill<slot::ToolViews>(ctx, "send_message", {[ctx, &children] {
                                    return new SubagentCard(ctx, children,
                                                            new ControlCard(children, Tr::tr("Message to")));
                                }});
    for (const auto &[tool, verb] :
         {std::pair("acp_agents", Tr::tr("List external agents")),
          std::pair("acp_result", Tr::tr("Result of")), std::pair("acp_cancel", Tr::tr("Cancel")),
          std::pair("interrupt_agent", Tr::tr("Stop")), std::pair("list_agents", Tr::tr("List sub-agents"))})
        slots.fill<slot::ToolViews>(ctx, tool,
                                    {[&children, verb] { return new ControlCard(children, verb); }});

    const auto hasAny = [&children] { return !children.all().empty(); };
    const auto makeSection = [ctx, &children] {
        QWidget *rows =
            holding(column({makeChildRows(ctx, children, {}, true), stretch}), new Panel(Ink::Side));
        return holding(column(
            {row({new Label(Tr::tr("Sub-agents"), Label::Small)}, 0, {12, 0, 0, 0}), {scrolling(rows), 1}}, 4,
            {0, 12, 0, 0}));
    };
    slots.fill<slot::TaskAgents>(ctx, "subagents", {hasAny, makeSection});
    ctx.on<ChildrenChange>([&slots] { slots.refresh<slot::TaskAgents>(); });

    offerWayBack(ctx, slots);
    offerStop(ctx, slots, current, children);
}

GRAFT_PLUGIN("ui-subagents", apply)

} // namespace
} // namespace graft
