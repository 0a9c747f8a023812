#include "client/currentsession.h"
#include "client/insist.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/filterlist.h"
#include "widgets/paint.h"
#include "widgets/transcriptslots.h"
#include "widgets/windowslots.h"

// Moves through a conversation by its turns.
namespace graft {
namespace {

int64_t readingPlace(const Context &ctx)
{
    return ctx.bail<ReadingPlace>().value_or(conversationEnd);
}

void showEntries(const Context &ctx, FilterList &list, const std::vector<api::OutlineEntry> &entries)
{
    std::vector<ListRow> rows;
    for (const auto &[seq, text] : entries)
        rows.push_back(
            {text.empty() ? Tr::tr("An image") : qs(text), {}, QString::number(rows.size() + 1), [ctx, seq] {
                 ctx.emit<RevealEvent>(seq);
             }});
    list.setRows(std::move(rows));
}

void openOutline(const Context &ctx, const CurrentSession &current)
{
    auto *list = new FilterList(ctx, Tr::tr("Jump to a message"));
    list->setEmptyText(Tr::tr("There are no messages yet."));
    callFor<api::OutlineSession>(
        ctx, list, {current.id()},
        [ctx, list](const std::vector<api::OutlineEntry> &entries) {
            showEntries(ctx, *list, entries);
            if (!list->field()->text().isEmpty() || entries.empty())
                return;
            const auto next =
                std::ranges::lower_bound(entries, readingPlace(ctx), {}, &api::OutlineEntry::seq);
            RowList *rows = list->list();
            rows->setCurrentRow(int(std::min(next - entries.begin(), std::ssize(entries) - 1)));
            // The list has its size only once the overlay is laid out.
            QTimer::singleShot(0, rows,
                               [rows] { rows->scrollTo(rows->currentIndex(), RowList::PositionAtCenter); });
        },
        [list](const std::string &problem) {
            list->setEmptyText(sentenceOf(problem));
            list->setRows({});
        });
}

class Stepper
{
public:
    Stepper(Context ctx, const CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {}

    // One step at a time, so that each starts where the last one ended.
    Task<> step(bool isBack, Stop stop)
    {
        while (std::exchange(m_isStepping, true))
            co_await m_stepped.wait(stop);
        const auto leave = qScopeGuard([this] {
            m_isStepping = false;
            m_stepped.notifyAll();
        });
        api::EventQuery query{.sessionId = m_current.id(),
                              .types = {std::string(api::TurnStart::type)},
                              .newestFirst = isBack,
                              .maxEvents = 1};
        if (isBack)
            query.before = readingPlace(m_ctx);
        else
            query.after = readingPlace(m_ctx);
        const api::EventPage page = co_await insist<api::ReadEvents>(&m_ctx.get<Connection>(), query, stop);
        if (query.sessionId == m_current.id())
            m_ctx.emit<RevealEvent>(!page.events.empty() ? page.events.front().seq
                                    : isBack             ? conversationStart
                                                         : conversationEnd);
    }

private:
    Context m_ctx;
    const CurrentSession &m_current;
    bool m_isStepping = false;
    Condition m_stepped;
};

QWidget *makeButton(const slot::Action &action, CurrentSession &current)
{
    auto *button = new Button({}, Button::Flat);
    button->setIcon(themeIcon("outline"));
    button->setAccessibleName(Tr::tr("Outline"));
    button->setToolTip(Tr::tr("Outline (%1)").arg(action.shortcut.toString(QKeySequence::NativeText)));
    QObject::connect(button, &Button::clicked, button, action.run);
    const auto refresh = [button, action] { button->setEnabled(action.isAvailable()); };
    QObject::connect(&current, &CurrentSession::changed, button, refresh);
    refresh();
    return button;
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &stepper = ctx.make<Stepper>(ctx, current);
    const auto step = [ctx, &stepper](bool isBack) {
        return [=, &stepper] { ctx.spawn("stepping", std::bind_front(&Stepper::step, &stepper, isBack)); };
    };
    const auto reveal = [ctx](int64_t seq) { return [=] { ctx.emit<RevealEvent>(seq); }; };
    const auto hasBegun = [&current] { return !current.isBlank(); };
    const slot::Action outline{Tr::tr("Jump to a message…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O,
                               [ctx, &current] { openOutline(ctx, current); }, hasBegun};
    slots.fill<slot::Actions>(ctx, "outline", outline);
    slots.fill<slot::Actions>(
        ctx, "previous-turn",
        {Tr::tr("Go to the previous turn"), Qt::ALT | Qt::Key_Up, step(true), hasBegun});
    slots.fill<slot::Actions>(ctx, "next-turn",
                              {Tr::tr("Go to the next turn"), Qt::ALT | Qt::Key_Down, step(false), hasBegun});
    slots.fill<slot::Actions>(
        ctx, "first-turn",
        {Tr::tr("Go to the first message"), Qt::ALT | Qt::Key_Home, reveal(conversationStart), hasBegun});
    slots.fill<slot::Actions>(
        ctx, "last-turn",
        {Tr::tr("Go to the latest message"), Qt::ALT | Qt::Key_End, reveal(conversationEnd), hasBegun});
    slots.fill<slot::SessionHeaderActions>(ctx, "outline",
                                           [outline, &current] { return makeButton(outline, current); });
}

GRAFT_PLUGIN("ui-outline", apply)

} // namespace
} // namespace graft
