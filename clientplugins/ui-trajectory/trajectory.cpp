#include "client/wording.h"
#include "inspector.h"
#include "labels.h"
#include "spanlist.h"
#include "timeline.h"
#include "widgets/card.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/stateview.h"

#include <QSplitter>

namespace graft::trajectory {
namespace {

constexpr Milliseconds redrawInterval(80);
constexpr Milliseconds searchPause(120);
constexpr Milliseconds reconnectPause(200);

QString filterName(Filter filter)
{
    return std::array{
        Tr::tr("All three lanes"), laneName(Lane::Input), laneName(Lane::Model),
        laneName(Lane::Tools),     Tr::tr("Failures"),    Tr::tr("The whole log")}[size_t(filter)];
}

Task<api::BriefPage> readBriefs(Connection *connection, api::BriefQuery query, Stop stop)
{
    while (true) {
        try {
            api::BriefPage page = co_await connection->call<api::ReadBriefs>(query, stop);
            throwIfStopped(stop);
            co_return page;
        } catch (const Unavailable &) {
            if (connection->isConnected())
                throw;
        }
        co_await sleep(reconnectPause, stop);
    }
}

/// Reads the log only while it is on show, and goes on from where it was.
class TrajectoryView : public QStackedWidget
{
public:
    TrajectoryView(Context ctx, Connection &connection, CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_connection(connection)
        , m_current(current)
        , m_inspector(new Inspector(m_ctx))
    {
        m_search->setPlaceholderText(Tr::tr("Search the events"));
        m_search->setAccessibleName(Tr::tr("Search the events"));
        m_filter->setAccessibleName(Tr::tr("Filter"));
        m_filter->setDropdown([this](QMenu &menu) {
            for (int filter = 0; filter <= int(Filter::Everything); ++filter) {
                const QString name = filterName(Filter(filter));
                addChoice(menu, name, name == m_filter->text(),
                          [this, filter] { setFilter(Filter(filter)); });
            }
        });
        m_note->setContentsMargins(10, 4, 0, 0);
        auto *split = new QSplitter;
        split->addWidget(
            holding(column({row({{m_search, 1}, m_filter}, 4), m_note, {m_list, 1}}, 6, {20, 8, 12, 4})));
        split->addWidget(m_inspector);
        split->setChildrenCollapsible(false);
        // With less room than this it is cut off, not squashed.
        split->setMinimumHeight(3 * m_search->sizeHint().height());
        split->setSizes({10'000, 11'000});
        auto *rule = new graft::Panel(Ink::Line);
        rule->setFixedHeight(1);
        addWidget(m_state);
        addWidget(holding(column({holding(column({m_totals, m_timeline}, 8, {20, 10, 20, 12}),
                                          new graft::Panel(Ink::Background, Qt::BottomEdge)),
                                  {split, 1},
                                  rule},
                                 0, {0, 0, 0, 12})));
        // A hidden page must not keep the conversation from being narrow or low.
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

        m_redraw.setSingleShot(true);
        m_redraw.callOnTimeout(this, &TrajectoryView::redraw);
        connect(&current, &CurrentSession::opened, this, &TrajectoryView::startOver);
        connect(m_state, &StateView::triggered, this, &TrajectoryView::startOver);
        connect(m_search, &QLineEdit::textChanged, this, &TrajectoryView::search);
        connect(m_search, &QLineEdit::returnPressed, m_list, qOverload<>(&QWidget::setFocus));
        connect(m_list, &SpanList::chosen, this, &TrajectoryView::inspect);
        connect(m_timeline, &Timeline::chosen, this, [this](size_t span) {
            m_list->choose(span);
            inspect(span);
        });
        connect(m_inspector, &Inspector::closed, this, [this] {
            m_list->setFocus(Qt::MouseFocusReason);
            m_list->setCurrentIndex({});
            inspect({});
        });
        startOver();
    }

protected:
    void showEvent(QShowEvent *) override { follow(); }
    void hideEvent(QHideEvent *) override { m_follower.reset(); }

    // Where there is little height, the list has all of it.
    void resizeEvent(QResizeEvent *) override
    {
        m_timeline->parentWidget()->setHidden(height() < 3 * m_timeline->sizeHint().height());
    }

private:
    void startOver()
    {
        m_follower.reset();
        inspect({});
        m_spans = {};
        m_last = 0;
        m_isLoaded = false;
        m_timeline->showAll();
        m_list->rebuild();
        m_search->clear();
        redraw();
        if (isVisible())
            follow();
    }

    void follow()
    {
        m_follower = std::make_unique<QObject>();
        spawnFor(m_ctx, m_follower.get(), "following a trajectory",
                 std::bind_front(&TrajectoryView::read, this), [this](const std::string &failure) {
                     m_redraw.stop();
                     m_state->setState({.title = Tr::tr("The trajectory cannot be read"),
                                        .detail = sentenceOf(failure),
                                        .action = Tr::tr("Try again"),
                                        .isFailure = true});
                     setCurrentWidget(m_state);
                 });
    }

    // The past comes in brief, and what happens from then on in full, as it does for the chat.
    Task<> read(Stop stop)
    {
        const std::string id = m_current.id();
        for (api::BriefPage page; !page.caughtUp;) {
            page = co_await readBriefs(&m_connection, {id, m_last}, stop);
            throwIfStopped(stop);
            m_isLoaded |= page.caughtUp;
            std::ranges::for_each(page.events, std::bind_front(&TrajectoryView::take, this));
        }
        redraw();
        const auto takePage = [this, stop](const api::EventPage &page) {
            for (const api::SessionEvent &event : page.events) {
                if (!stop.stop_requested())
                    take(api::briefOf(event));
            }
        };
        co_await m_connection.follow<api::FollowSession>([this, id] { return api::FollowParams{id, m_last}; },
                                                         takePage, stop);
    }

    void take(const api::EventBrief &event)
    {
        m_spans.add(event);
        m_last = event.seq;
        if (!m_redraw.isActive())
            m_redraw.start(m_isLoaded ? redrawInterval : 4 * redrawInterval);
    }

    void redraw()
    {
        m_list->extend();
        m_timeline->update();
        m_totals->setText(describe(m_spans.totals()));
        if (m_chosen)
            m_inspector->present(m_current.id(), m_spans.all()[*m_chosen]);
        m_state->setState(
            m_isLoaded
                ? StateView::State{"lanes", Tr::tr("Nothing has happened yet"),
                                   Tr::tr(
                                       "Each message, request and tool call will be here, with its timing.")}
                : StateView::State{.title = Tr::tr("Loading…")});
        setCurrentIndex(m_spans.totals().turns > 0 ? 1 : 0);
        showNote();
        m_grew.notifyAll();
    }

    void showNote()
    {
        showText(m_note, !m_isLoaded         ? Tr::tr("Loading…")
                         : m_isSearching     ? Tr::tr("Searching…")
                         : m_list->isEmpty() ? Tr::tr("Nothing matches.")
                                             : QString());
    }

    void setFilter(Filter filter)
    {
        m_filter->setText(filterName(filter));
        m_list->setFilter(filter);
        showNote();
    }

    void search()
    {
        const QString words = m_search->text().trimmed();
        m_searcher = std::make_unique<QObject>();
        m_isSearching = !words.isEmpty();
        m_list->setWords(words);
        showNote();
        if (m_isSearching)
            spawnFor(m_ctx, m_searcher.get(), "searching a trajectory",
                     std::bind_front(&TrajectoryView::searchLog, this,
                                     api::BriefQuery{m_current.id(), 0, words.toStdString()}),
                     [this](const std::string &failure) { showText(m_note, sentenceOf(failure)); });
    }

    Task<> searchLog(api::BriefQuery query, Stop stop)
    {
        co_await sleep(searchPause, stop);
        while (true) {
            throwIfStopped(stop);
            const int64_t known = m_last;
            const api::BriefPage page = co_await readBriefs(&m_connection, query, stop);
            throwIfStopped(stop);
            query.after = page.last;
            m_list->addMatches(page.events);
            m_isSearching = !page.caughtUp;
            showNote();
            if (page.caughtUp && known == m_last)
                co_await m_grew.wait(stop);
        }
    }

    void inspect(std::optional<size_t> span)
    {
        m_chosen = span;
        m_timeline->setChosen(span);
        m_inspector->setVisible(span.has_value());
        if (span)
            m_inspector->present(m_current.id(), m_spans.all()[*span]);
    }

    Context m_ctx;
    Connection &m_connection;
    CurrentSession &m_current;
    Spans m_spans;
    int64_t m_last = 0;
    bool m_isLoaded = false;
    bool m_isSearching = false;
    std::optional<size_t> m_chosen;
    Condition m_grew;
    QTimer m_redraw;
    StateView *m_state = new StateView({});
    Label *m_totals = paragraph(" ", Label::Small);
    Timeline *m_timeline = new Timeline(m_spans);
    QLineEdit *m_search = new QLineEdit;
    Button *m_filter = new Button(filterName(Filter::Conversation), Button::Flat);
    Label *m_note = paragraph();
    SpanList *m_list = new SpanList(m_spans);
    Inspector *m_inspector;
    /// Each job runs while its object lives.
    std::unique_ptr<QObject> m_follower;
    std::unique_ptr<QObject> m_searcher;
};

void apply(Context ctx, Slots &slots, Connection &connection, CurrentSession &current)
{
    auto &view = ctx.make<QPointer<QWidget>>();
    const auto make = [ctx, &connection, &current, &view]() -> QWidget * {
        return view = new TrajectoryView(ctx, connection, current);
    };
    slots.fill<slot::SessionView>(ctx, "trajectory", {Tr::tr("Trajectory"), make}, 10);
    slots.fill<slot::Actions>(
        ctx, "trajectory",
        {Tr::tr("Switch between the chat and the trajectory"), Qt::CTRL | Qt::SHIFT | Qt::Key_T,
         [&] { slots.choose<slot::SessionView>(view && view->isVisible() ? "chat" : "trajectory"); }});
}

GRAFT_PLUGIN("ui-trajectory", apply)

} // namespace
} // namespace graft::trajectory
