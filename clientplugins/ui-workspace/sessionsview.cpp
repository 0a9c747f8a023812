#include "sessionsview.h"

#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/paint.h"
#include "widgets/rowlist.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

namespace graft {
namespace {

using Kind = SessionRows::Kind;

QRect boxOf(const QRect &row)
{
    return row.adjusted(12, 1, -2, -1);
}

QRect plusOf(const QRect &row)
{
    const QRect box = boxOf(row);
    return box.adjusted(box.width() - box.height(), 0, 0, 0);
}

bool appliesTo(const Contribution &entry, const api::SessionInfo &session)
{
    const auto &ask = valueOf<slot::SessionMenu>(entry).applies;
    bool applies = !ask;
    attempt(entry, [&] { applies = applies || ask(session); });
    return applies;
}

class SessionPainter : public QStyledItemDelegate
{
public:
    SessionPainter(const SessionRows &rows, const Machine &present, const CurrentSession &current,
                   QObject *parent)
        : QStyledItemDelegate(parent)
        , m_rows(rows)
        , m_present(present)
        , m_current(current)
    {}

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, listRowHeight()};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const SessionRows::Line line = m_rows.at(index);
        const auto status = m_rows.statusOf(line);
        const QRect box = boxOf(option.rect);
        const bool isHovered = option.state & QStyle::State_MouseOver;
        const bool hasFocus = option.state & QStyle::State_HasFocus;
        if (isHovered
            || (line.kind == Kind::Session && line.machine == &m_present
                && line.session->id == m_current.id()))
            paintBox(*painter, box, controlRadius, Ink::Selected);
        if (hasFocus)
            paintBox(*painter, box, controlRadius, {}, Ink::Accent);

        QRect room = box.adjusted(23, 0, -8, 0);
        const auto write = [&](const QString &text, const QFont &font, Ink ink, Qt::Alignment side) {
            painter->setFont(font);
            painter->setPen(themeColor(ink));
            painter->drawText(room, int(side | Qt::AlignVCenter),
                              painter->fontMetrics().elidedText(text, Qt::ElideRight, room.width()));
        };
        const auto dot = [&](int left) {
            if (status)
                paintBox(*painter, QRectF(left, box.center().y() - 3, 7, 7), 3.5, status->ink);
        };
        QFont font = themeFont(line.kind == Kind::Session ? Face::Body : Face::Small);
        const bool isMachine = line.kind == Kind::Machine;
        if (line.kind == Kind::Heading || isMachine) {
            if (isMachine && index.row() > 0)
                painter->fillRect(box.left(), option.rect.top(), box.width(), 1, themeColor(Ink::Line));
            themeIcon(m_rows.isCollapsed(line) ? "chevron-right"
                      : isMachine              ? "machine"
                                               : "chevron-down")
                .paint(painter, box.left() + 5, box.center().y() - 5, 12, 12);
            const QPoint middle = plusOf(option.rect).center();
            if (isHovered || hasFocus)
                themeIcon("plus", Ink::Text).paint(painter, middle.x() - 6, middle.y() - 6, 14, 14);
            else
                dot(middle.x() - 3);
            room.setRight(plusOf(option.rect).left());
            if (const auto link = isMachine ? SessionRows::linkOf(*line.machine) : std::nullopt) {
                write(link->text, font, link->ink, Qt::AlignRight);
                room.setWidth(room.width() - painter->fontMetrics().horizontalAdvance(link->text) - 8);
            }
            font.setWeight(QFont::DemiBold);
        } else if (line.kind == Kind::Session) {
            dot(box.left() + 8);
            const QString age = ageText(QDateTime::fromMSecsSinceEpoch(line.session->updatedAt),
                                        QDateTime::currentDateTime());
            write(age, themeFont(Face::Small), Ink::Muted, Qt::AlignRight);
            room.setWidth(room.width() - painter->fontMetrics().horizontalAdvance(age) - 8);
            if (line.session->origin) {
                themeIcon("fork").paint(painter, room.right() - 12, box.center().y() - 5, 12, 12);
                room.setWidth(room.width() - 18);
            }
            if (status && status->ink == Ink::Text)
                font.setWeight(QFont::DemiBold);
        }
        write(index.data().toString(), font, line.kind == Kind::Session || isMachine ? Ink::Text : Ink::Muted,
              Qt::AlignLeft);
    }

private:
    const SessionRows &m_rows;
    const Machine &m_present;
    const CurrentSession &m_current;
};

/// Enter or a loss of the focus commits, and Esc does not.
class TitleField : public QLineEdit
{
public:
    TitleField(const QString &title, std::function<void(const QString &)> commit, QWidget *parent)
        : QLineEdit(title, parent)
        , m_commit(std::move(commit))
        , m_focusBefore(window()->focusWidget())
    {
        setAccessibleName(Tr::tr("Title"));
        selectAll();
    }

protected:
    bool event(QEvent *event) override
    {
        if (event->type() != QEvent::ShortcutOverride)
            return QLineEdit::event(event);
        event->accept();
        return true;
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() == Qt::Key_Escape)
            setModified(false);
        if (event->key() == Qt::Key_Escape || event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
            (m_focusBefore ? m_focusBefore.data() : parentWidget())->setFocus();
        else
            QLineEdit::keyPressEvent(event);
        event->accept();
    }

    void focusOutEvent(QFocusEvent *event) override
    {
        QLineEdit::focusOutEvent(event);
        if (event->reason() == Qt::PopupFocusReason || event->reason() == Qt::ActiveWindowFocusReason)
            return;
        if (isModified() && !text().trimmed().isEmpty())
            m_commit(text());
        setModified(false);
        hide();
        deleteLater();
    }

private:
    std::function<void(const QString &)> m_commit;
    QPointer<QWidget> m_focusBefore;
};

} // namespace

SessionsView::SessionsView(const Context &ctx, SessionRows &rows)
    : m_ctx(ctx)
    , m_slots(ctx.get<Slots>())
    , m_machine(*ctx.get<Machines>().of(ctx.get<Connection>()))
    , m_current(ctx.get<CurrentSession>())
    , m_rows(rows)
{
    setModel(&rows);
    setItemDelegate(new SessionPainter(rows, m_machine, m_current, this));
    setAccessibleName(Tr::tr("Sessions"));
    flattenList(*this);
    // The bar's room is the list's right margin.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);

    connect(&rows, &SessionRows::modelReset, this, [this] {
        setAutoScroll(false);
        setCurrentIndex(m_rows.indexOf(m_cursor));
        setAutoScroll(true);
    });
    connect(&m_current, &CurrentSession::opened, this, &SessionsView::showOpenSession);
    listen<slot::EditTitleInPlace>(ctx, this, std::bind_front(&SessionsView::editTitle, this));
    m_cursor = keyFor(m_current.id());
}

SessionRows::Key SessionsView::keyFor(const std::string &sessionId) const
{
    return {Kind::Session, m_machine.address.name, sessionId};
}

void SessionsView::showOpenSession()
{
    m_rows.uncover(m_machine, m_current.id());
    m_cursor = keyFor(m_current.id());
    setCurrentIndex(m_rows.indexOf(m_cursor));
    viewport()->update();
}

void SessionsView::currentChanged(const QModelIndex &now, const QModelIndex &before)
{
    QListView::currentChanged(now, before);
    if (now.isValid())
        m_cursor = m_rows.keyOf(now);
}

void SessionsView::activate(const QModelIndex &index)
{
    const SessionRows::Line line = m_rows.at(index);
    if (line.kind == Kind::Session)
        m_ctx.get<Machines>().open({line.machine->address.name, line.session->id, line.session->cwd});
    else if (line.kind == Kind::More)
        m_rows.showAll(line);
    else if (line.kind == Kind::Machine && !line.machine->connection.isConnected())
        m_ctx.get<Machines>().connect(line.machine->address.name);
    else if (line.kind == Kind::Machine && line.machine->sessions.byWorkspace().empty())
        startIn(line)();
    else
        m_rows.toggle(line);
}

std::function<void()> SessionsView::startIn(const SessionRows::Line &line) const
{
    const Destination place{line.machine->address.name, {}, line.session ? workspaceOf(*line.session) : ""};
    return [ctx = m_ctx, place] {
        if (place.folder.empty())
            ctx.emit<PickFolder>(place.machine);
        else
            ctx.get<Machines>().open(place);
    };
}

std::function<void()> SessionsView::actElsewhere(const SessionRows::Line &line,
                                                 const Contribution &action) const
{
    const Destination session{line.machine->address.name, line.session->id, line.session->cwd};
    return [ctx = m_ctx, session, key = action->name] { ctx.emit<ActElsewhere>(session, key); };
}

void SessionsView::mouseReleaseEvent(QMouseEvent *event)
{
    QListView::mouseReleaseEvent(event);
    const QModelIndex index = indexAt(event->pos());
    if (event->button() != Qt::LeftButton || !index.isValid() || index != currentIndex())
        return;
    const SessionRows::Line line = m_rows.at(index);
    if ((line.kind == Kind::Heading || line.kind == Kind::Machine)
        && plusOf(visualRect(index)).contains(event->pos()))
        startIn(line)();
    else
        activate(index);
}

Contribution SessionsView::actionFor(const QKeyEvent &key) const
{
    if (!currentIndex().isValid() || m_rows.at(currentIndex()).kind != Kind::Session)
        return nullptr;
    for (const Contribution &entry : m_slots.list<slot::SessionMenu>()) {
        if (valueOf<slot::SessionMenu>(entry).shortcut == key.keyCombination()
            && appliesTo(entry, *m_rows.at(currentIndex()).session))
            return entry;
    }
    return nullptr;
}

// While the list has the focus, a session's shortcuts mean the one under the cursor.
bool SessionsView::event(QEvent *event)
{
    // An idle window runs no timer, so the ages catch up when the user comes back.
    if (event->type() == QEvent::WindowActivate || event->type() == QEvent::Enter)
        viewport()->update();
    if (event->type() != QEvent::ShortcutOverride || !actionFor(*static_cast<QKeyEvent *>(event)))
        return QListView::event(event);
    event->accept();
    return true;
}

void SessionsView::keyPressEvent(QKeyEvent *event)
{
    if (!currentIndex().isValid())
        return QListView::keyPressEvent(event);
    const SessionRows::Line line = m_rows.at(currentIndex());
    const int key = event->key();
    if (const Contribution entry = actionFor(*event)) {
        if (line.machine == &m_machine)
            attempt(entry, [&] { valueOf<slot::SessionMenu>(entry).run(auto(*line.session)); });
        else
            actElsewhere(line, entry)();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
        activate(currentIndex());
    } else if (key == (m_rows.isCollapsed(line) ? Qt::Key_Right : Qt::Key_Left)) {
        if (line.session)
            m_cursor = {Kind::Heading, line.machine->address.name, workspaceOf(*line.session)};
        m_rows.toggle(line);
        scrollTo(currentIndex());
    } else {
        QListView::keyPressEvent(event);
    }
}

void SessionsView::contextMenuEvent(QContextMenuEvent *event)
{
    const bool isByKey = event->reason() == QContextMenuEvent::Keyboard;
    const QModelIndex index = isByKey ? currentIndex() : indexAt(event->pos());
    if (!index.isValid())
        return;
    const SessionRows::Line line = m_rows.at(index);
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (line.kind == Kind::Session && line.machine == &m_machine) {
        slot::fillSessionMenu(*menu, m_slots, *line.session);
    } else if (line.kind == Kind::Session) {
        for (const Contribution &entry : m_slots.list<slot::SessionMenu>()) {
            const slot::SessionAction &action = valueOf<slot::SessionMenu>(entry);
            if (appliesTo(entry, *line.session))
                menu->addAction(QString(action.text).replace('&', "&&") + '\t'
                                    + slot::hintOf(action.shortcut),
                                this, actElsewhere(line, entry));
        }
    }
    menu->addSeparator();
    menu->addAction(line.session ? Tr::tr("New session here") : Tr::tr("Open folder"), this, startIn(line));
    if (!line.session)
        menu->addAction(Tr::tr("Manage machines…"), this, [this] { m_ctx.emit<OpenSettings>("machines"); });
    menu->popup(isByKey ? viewport()->mapToGlobal(visualRect(index).center()) : event->globalPos());
}

std::optional<bool> SessionsView::editTitle(const slot::TitleEdit &edit)
{
    const QModelIndex index = m_rows.indexOf(keyFor(edit.sessionId));
    if (!isVisible() || !index.isValid())
        return std::nullopt;
    scrollTo(index);
    m_editedId = edit.sessionId;
    m_editor = new TitleField(qs(m_rows.at(index).session->title), edit.commit, viewport());
    updateGeometries();
    m_editor->show();
    m_editor->setFocus();
    return true;
}

void SessionsView::updateGeometries()
{
    QListView::updateGeometries();
    if (m_editor)
        m_editor->setGeometry(boxOf(visualRect(m_rows.indexOf(keyFor(m_editedId)))));
}

} // namespace graft
