#include "api/todos.h"
#include "client/currentsession.h"
#include "widgets/boundedscroll.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

using Todos = std::vector<api::Todo>;

constexpr int markSize = 14;

Todos todosIn(const Json &list)
{
    const api::SessionEvent event{.type = std::string(api::TodoWrite::type), .data = list};
    return event.as<api::TodoWrite>().value_or(api::TodoWrite()).todos;
}

QString progressOf(const Todos &todos)
{
    return Tr::tr("%1 of %2 done").arg(std::ranges::count_if(todos, &api::Todo::isDone)).arg(todos.size());
}

class Step : public QWidget
{
public:
    explicit Step(api::Todo todo)
        : m_todo(std::move(todo))
    {
        const QString text = printable(qs(m_todo.content));
        setAccessibleName((m_todo.isDone()     ? Tr::tr("Done: %1")
                           : m_todo.isActive() ? Tr::tr("In progress: %1")
                                               : Tr::tr("To do: %1"))
                              .arg(text));
        setLayout(column({paragraph(text, m_todo.isDone() ? Label::Muted : Label::Body)}, 0,
                         {markSize + 6, 0, 0, 0}));
    }

    const api::Todo &todo() const { return m_todo; }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        const QRect mark(0, (fontMetrics().height() - markSize) / 2, markSize, markSize);
        if (m_todo.isDone())
            themeIcon("check").paint(&painter, mark);
        else if (m_todo.isActive())
            paintBox(painter, mark.adjusted(3, 3, -3, -3), 4, Ink::Accent);
        else
            paintBox(painter, mark.adjusted(3, 3, -3, -3), 4, {}, Ink::Muted);
    }

private:
    api::Todo m_todo;
};

/// Steps that are as they were keep their widgets, which are slow to measure.
void showSteps(QBoxLayout *steps, const Todos &todos)
{
    for (int index = 0; const api::Todo &todo : todos) {
        const QLayoutItem *item = steps->itemAt(index);
        if (const auto *shown = item ? static_cast<Step *>(item->widget()) : nullptr;
            !shown || shown->todo() != todo) {
            delete shown;
            steps->insertWidget(index, new Step(todo));
        }
        ++index;
    }
    while (steps->count() > std::ssize(todos))
        delete steps->itemAt(steps->count() - 1)->widget();
}

/// Calls `show` now and whenever the open session's list differs.
void followTodos(const CurrentSession &current, QObject *view, const std::function<void(const Todos &)> &show)
{
    auto refresh = [&current, show, shown = std::optional<Json>()]() mutable {
        const Json &list = current.conversation().latest(std::string(api::TodoWrite::type));
        if (!shown || *shown != list)
            show(todosIn(shown.emplace(list)));
    };
    refresh();
    QObject::connect(&current, &CurrentSession::changed, view, refresh);
}

/// Whether the side panel has the list in view.
struct Placement
{
    using Change = Emit<"ui-todo/placement">;
    bool isInPanel = false;
};

class PanelList : public QWidget
{
public:
    PanelList(Context ctx, const CurrentSession &current, Placement &placement)
        : m_ctx(std::move(ctx))
        , m_placement(placement)
    {
        auto *progress = new Label({}, Label::Small);
        QBoxLayout *steps = column({}, 12);
        QBoxLayout *all = column({row({new Label(Tr::tr("Plan"), Label::Strong), stretch, progress}), steps},
                                 12, {20, 16, 20, 16});
        QWidget *list = new BoundedScroll(holding(all, new Panel(Ink::Side, Qt::TopEdge)));
        list->setAccessibleName(Tr::tr("Plan steps"));
        setLayout(column({list}));
        followTodos(current, list, [list, progress, steps](const Todos &todos) {
            progress->setText(progressOf(todos));
            showSteps(steps, todos);
            list->setHidden(todos.empty());
        });
    }

protected:
    bool event(QEvent *event) override
    {
        if ((event->type() == QEvent::Show || event->type() == QEvent::Hide) && m_ctx.isLive()) {
            m_placement.isInPanel = event->type() == QEvent::Show;
            m_ctx.emit<Placement::Change>();
        }
        return QWidget::event(event);
    }

private:
    Context m_ctx;
    Placement &m_placement;
};

/// An unfinished list above the composer, as one line that unfolds, while the side panel is out of view.
class Strip : public QWidget
{
public:
    Strip(const Context &ctx, const CurrentSession &current, const Placement &placement)
        : m_current(current)
        , m_placement(placement)
    {
        auto *toggle = new Button(Tr::tr("Plan"), Button::Flat);
        toggle->setAccessibleName(Tr::tr("Show the plan's steps"));
        toggle->setIcon(themeIcon("chevron-right"));
        auto *active = new Label({}, Label::Muted);
        active->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        auto *progress = new Label({}, Label::Small);
        QBoxLayout *steps = column({}, 8, {7, 4, 7, 8});
        QWidget *list = new BoundedScroll(holding(steps, new Panel(Ink::Background)));
        auto *card = new Card;
        card->body()->addLayout(column({row({toggle, {active, 1}, progress}), list}, 0, {6, 4, 13, 4}));
        m_holder = holding(column({card}, 0, {0, 0, 0, 8}));
        setLayout(column({m_holder}));
        list->hide();
        connect(toggle, &Button::clicked, list, [list, toggle] {
            list->setHidden(!list->isHidden());
            toggle->setIcon(themeIcon(list->isHidden() ? "chevron-right" : "chevron-down"));
        });
        connect(&current, &CurrentSession::changed, this, &Strip::place);
        listen<Placement::Change>(ctx, this, [this] { place(); });
        followTodos(current, this, [=, this](const Todos &todos) {
            const auto step = std::ranges::find_if(todos, &api::Todo::isActive);
            active->setText(step == todos.end() ? QString() : printable(qs(step->content)));
            progress->setText(progressOf(todos));
            showSteps(steps, todos);
            m_isUnfinished = !std::ranges::all_of(todos, &api::Todo::isDone);
            place();
        });
    }

private:
    // A card that waits for an answer needs the room more.
    void place()
    {
        const Conversation::Status &status = m_current.conversation().status();
        m_holder->setVisible(m_isUnfinished && !m_placement.isInPanel && !status.questions
                             && status.approvals.empty());
    }

    const CurrentSession &m_current;
    const Placement &m_placement;
    QWidget *m_holder;
    bool m_isUnfinished = false;
};

class TodoLine : public slot::ToolCard
{
public:
    TodoLine() { setLayout(row({new Label(Tr::tr("Plan"), Label::Strong), m_progress, {m_step, 1}})); }

    void present(const ToolUse &use) override
    {
        const Todos todos = todosIn(Json::parse(use.arguments, nullptr, false));
        const auto active = std::ranges::find_if(todos, &api::Todo::isActive);
        const bool hasFailed = use.state == ToolUse::State::Failed;
        m_progress->setText(hasFailed ? Tr::tr("not changed") : progressOf(todos));
        m_step->setText(printable(qs(firstBytes(hasFailed               ? use.result
                                                : active == todos.end() ? ""
                                                                        : active->content,
                                                500))));
    }

private:
    Label *m_progress = new Label({}, Label::Muted);
    Label *m_step = new Label;
};

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    auto &placement = ctx.make<Placement>();
    slots.fill<slot::DetailsFooter>(ctx, "todo", [&, ctx] { return new PanelList(ctx, current, placement); });
    slots.fill<slot::ComposerDock>(ctx, "todo", [&, ctx] { return new Strip(ctx, current, placement); }, -10);
    slots.fill<slot::ToolViews>(ctx, "todo_write", {[] { return new TodoLine; }});
}

GRAFT_PLUGIN("ui-todo", apply)

} // namespace
} // namespace graft
