#include "client/turnwindow.h"

#include "client/eventbudget.h"
#include "client/insist.h"

#include <ranges>

namespace graft {
namespace {

constexpr int turnPageBytes = 48 << 10;
/// A turn has at least three, so that a page is a small part of the window.
constexpr int turnPageEvents = 100;

} // namespace

TurnWindow::TurnWindow(Context ctx, const CurrentSession &current, std::function<bool()> isReadingEnd)
    : m_ctx(std::move(ctx))
    , m_current(current)
    , m_isReadingEnd(std::move(isReadingEnd))
{
    connect(&current.conversation(), &Conversation::began, this, &TurnWindow::showEnd);
    connect(&current.conversation(), &Conversation::turnBegan, this, &TurnWindow::takeNewTurn);
    showEnd();
}

bool TurnWindow::holds(int64_t seq) const
{
    return m_turns.front()->firstSeq() <= seq && (!m_later || seq < *m_later);
}

void TurnWindow::showEnd()
{
    m_load.reset();
    m_problem.clear();
    m_later.reset();
    m_turns = {m_current.conversation().lastTurn()};
    Q_EMIT replaced();
    loadEarlier();
}

void TurnWindow::showTurnOf(int64_t seq)
{
    load(std::bind_front(&TurnWindow::jump, this, seq), true);
}

void TurnWindow::stopJump()
{
    if (m_isJumping)
        m_load.reset();
}

Task<> TurnWindow::jump(int64_t seq, Stop stop)
{
    const api::EventQuery query{.sessionId = m_current.id(),
                                .before = seq + 1,
                                .types = {std::string(api::TurnStart::type)},
                                .newestFirst = true,
                                .maxEvents = 1};
    const api::EventPage start = co_await insist<api::ReadEvents>(&m_ctx.get<Connection>(), query, stop);
    throwIfStopped(stop);
    Page page = co_await readFrom(start.events.empty() ? 0 : start.events.front().seq, stop);
    throwIfStopped(stop);
    m_turns = std::move(page.turns);
    m_later = page.next;
    if (m_turns.empty()) {
        m_turns = {m_current.conversation().lastTurn()};
        m_later.reset();
    }
    Q_EMIT replaced();
    joinLastTurn();
}

void TurnWindow::loadEarlier()
{
    if (m_load || !hasEarlier())
        return;
    load([this](Stop stop) -> Task<> {
        const Page page =
            co_await readTurns({.before = m_turns.front()->firstSeq(), .newestFirst = true}, stop);
        throwIfStopped(stop);
        for (const auto &turn : std::views::reverse(page.turns))
            add(turn, true);
    });
}

void TurnWindow::loadLater()
{
    if (m_load || !m_later)
        return;
    load([this](Stop stop) -> Task<> {
        const Page page = co_await readFrom(*m_later, stop);
        throwIfStopped(stop);
        for (const ShownTurnPtr &turn : page.turns)
            add(turn, false);
        m_later = page.next;
        joinLastTurn();
    });
}

void TurnWindow::load(std::function<Task<>(Stop)> job, bool isJump)
{
    m_isJumping = isJump;
    m_problem.clear();
    const auto finish = [this](const std::string &problem) {
        m_problem = problem;
        m_load.reset();
        Q_EMIT settled();
    };
    m_load = std::make_unique<QObject>();
    spawnFor(
        m_ctx, m_load.get(), "reading turns",
        [finish, job = std::move(job)](Stop stop) -> Task<> {
            co_await job(stop);
            throwIfStopped(stop);
            finish({});
        },
        finish);
}

// The last turn is never read here: the Conversation has it, with its drafts.
Task<TurnWindow::Page> TurnWindow::readFrom(int64_t firstSeq, Stop stop) const
{
    return readTurns({.after = firstSeq - 1, .before = m_current.conversation().lastTurn()->firstSeq()},
                     std::move(stop));
}

// Reads on until it has a whole turn, and gives up the part of one at which it stopped.
Task<TurnWindow::Page> TurnWindow::readTurns(api::EventQuery query, Stop stop) const
{
    Connection *connection = &m_ctx.get<Connection>();
    query.sessionId = m_current.id();
    query.maxEvents = turnPageEvents;
    query.maxBytes = turnPageBytes;
    const bool isFromStart = query.after < 0;
    std::vector<api::SessionEvent> events;
    api::EventPage page;
    EventBudget budget;
    for (ptrdiff_t starts = 0; !page.caughtUp && starts < (query.newestFirst ? 1 : 2);) {
        page = co_await insist<api::ReadEvents>(connection, query, stop);
        budget.spend(page);
        budget.check();
        query.pass(page);
        starts += std::ranges::count(page.events, api::TurnStart::type, &api::SessionEvent::type);
        std::ranges::move(page.events, std::back_inserter(events));
    }
    if (query.newestFirst)
        std::ranges::reverse(events);

    Page whole{.next = query.before.value_or(0)};
    std::shared_ptr<ShownTurn> turn;
    if (query.newestFirst ? page.caughtUp : isFromStart)
        whole.turns.push_back(turn = std::make_shared<ShownTurn>(0));
    for (const api::SessionEvent &event : events) {
        if (event.type == api::TurnStart::type)
            whole.turns.push_back(turn = std::make_shared<ShownTurn>(event.seq));
        if (turn)
            turn->read(event);
    }
    if (!query.newestFirst && !page.caughtUp) {
        whole.next = turn->firstSeq();
        whole.turns.pop_back();
    }
    co_return whole;
}

void TurnWindow::joinLastTurn()
{
    if (const ShownTurnPtr last = m_current.conversation().lastTurn(); m_later == last->firstSeq()) {
        m_later.reset();
        add(last, false);
    }
}

void TurnWindow::takeNewTurn()
{
    if (m_later)
        return;
    const ShownTurnPtr turn = m_current.conversation().lastTurn();
    if (m_turns.size() < maxTurns)
        return add(turn, false);
    if (m_isReadingEnd()) {
        // A load of earlier turns would no longer meet the first one.
        if (!m_isJumping)
            m_load.reset();
        add(turn, false);
    } else {
        m_later = turn->firstSeq();
    }
    Q_EMIT settled();
}

void TurnWindow::add(ShownTurnPtr turn, bool isFirst)
{
    if (m_turns.size() >= maxTurns) {
        if (isFirst)
            m_later = m_turns.back()->firstSeq();
        m_turns.erase(isFirst ? m_turns.end() - 1 : m_turns.begin());
        Q_EMIT dropped(!isFirst);
    }
    m_turns.insert(isFirst ? m_turns.begin() : m_turns.end(), turn);
    Q_EMIT added(turn);
}

} // namespace graft
