#pragma once

#include "client/turnwindow.h"
#include "turnitems.h"

namespace graft {

/// Keeps a TranscriptView in step with a window of the current session's turns, which it slides as the user
/// scrolls. After the last turn come the prompts that are about to start one, and then the status line.
class Chat : public TranscriptView
{
public:
    /// `ctx` has injected the Connection and the Slots.
    Chat(Context ctx, CurrentSession &current);

    /// Scrolls to an event once its turn is read, or with `match` to a match of the highlighted text in it.
    void reveal(int64_t seq, std::optional<int> match = {});
    TurnWindow &turnWindow() { return m_window; }
    /// As ReadingPlace says.
    std::optional<int64_t> readingPlace() const;

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Target
    {
        int64_t seq = 0;
        std::optional<int> match;
        bool isRequested = false;
    };

    void showAll();
    void redraw();
    void addTurn(const ShownTurnPtr &turn);
    std::string idAfter(int64_t firstSeq) const;
    void showFooter();
    void settle();
    void loadNearby();
    void approachTarget();
    void goToEnd();
    void announceEnd();

    Context m_ctx;
    CurrentSession &m_current;
    TurnWindow m_window;
    /// By their first seq.
    std::map<int64_t, std::unique_ptr<TurnItems>> m_turns;
    /// The items after the turns, and the messages among them.
    std::vector<std::string> m_footerIds;
    std::vector<std::string> m_startingIds;
    std::optional<Target> m_target;
};

} // namespace graft
