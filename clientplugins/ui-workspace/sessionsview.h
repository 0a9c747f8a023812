#pragma once

#include "sessionrows.h"
#include "widgets/frameslots.h"

#include <QListView>

namespace graft {

/// Asks that a session of another machine be opened, and the entry of SessionMenu with this key run for it.
using ActElsewhere = Emit<"ui-workspace/act-elsewhere", Destination, std::string>;

/// The sessions under their workspaces. `ctx` has injected Slots, Machines, Connection and CurrentSession.
class SessionsView : public QListView
{
public:
    SessionsView(const Context &ctx, SessionRows &rows);

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    void currentChanged(const QModelIndex &now, const QModelIndex &before) override;
    void updateGeometries() override;

private:
    void activate(const QModelIndex &index);
    /// What starts a session in the line's workspace, or on its machine.
    std::function<void()> startIn(const SessionRows::Line &line) const;
    SessionRows::Key keyFor(const std::string &sessionId) const;
    void showOpenSession();
    std::function<void()> actElsewhere(const SessionRows::Line &line, const Contribution &action) const;
    Contribution actionFor(const QKeyEvent &key) const;
    std::optional<bool> editTitle(const slot::TitleEdit &edit);

    Context m_ctx;
    Slots &m_slots;
    const Machine &m_machine;
    CurrentSession &m_current;
    SessionRows &m_rows;
    /// The keyboard's place, which a change of the order would otherwise lose.
    SessionRows::Key m_cursor;
    QPointer<QLineEdit> m_editor;
    std::string m_editedId;
};

} // namespace graft
