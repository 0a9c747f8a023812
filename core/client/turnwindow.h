#pragma once

#include "client/currentsession.h"

#include <deque>

namespace graft {

/// A bounded run of neighbouring turns of the current session, which slides or jumps through a log of any
/// length. It begins at the end, and goes back there when the Conversation begins anew.
class TurnWindow : public QObject
{
    Q_OBJECT

public:
    static constexpr size_t maxTurns = 80;

    /// `ctx` has injected the Connection. `isReadingEnd` decides which end gives way to a new turn.
    TurnWindow(Context ctx, const CurrentSession &current, std::function<bool()> isReadingEnd);

    /// Never empty.
    const std::deque<ShownTurnPtr> &turns() const { return m_turns; }
    bool hasEarlier() const { return m_turns.front()->firstSeq() > 0; }
    bool hasLater() const { return m_later.has_value(); }
    bool holds(int64_t seq) const;
    /// Why the last load failed; empty if it did not.
    const std::string &problem() const { return m_problem; }

    /// These give up any load that is under way.
    void showEnd();
    void showTurnOf(int64_t seq);
    /// Gives up a showTurnOf that is under way.
    void stopJump();
    /// These do nothing while one is.
    void loadEarlier();
    void loadLater();

Q_SIGNALS:
    /// All of the turns are others now.
    void replaced();
    void added(const graft::ShownTurnPtr &turn);
    void dropped(bool wasFirst);
    /// A load has ended, well or not, or hasLater has changed.
    void settled();

private:
    struct Page
    {
        std::deque<ShownTurnPtr> turns;
        /// The first seq of the turn that follows, for a page that was read forwards.
        int64_t next = 0;
    };

    void load(std::function<Task<>(Stop)> job, bool isJump = false);
    Task<> jump(int64_t seq, Stop stop);
    Task<Page> readFrom(int64_t firstSeq, Stop stop) const;
    Task<Page> readTurns(api::EventQuery query, Stop stop) const;
    void joinLastTurn();
    void takeNewTurn();
    void add(ShownTurnPtr turn, bool isFirst);

    Context m_ctx;
    const CurrentSession &m_current;
    std::function<bool()> m_isReadingEnd;
    std::deque<ShownTurnPtr> m_turns;
    /// The first seq of the turn after the last one here, unless that is the Conversation's own.
    std::optional<int64_t> m_later;
    /// Lives while a load is under way.
    std::unique_ptr<QObject> m_load;
    bool m_isJumping = false;
    std::string m_problem;
};

} // namespace graft
