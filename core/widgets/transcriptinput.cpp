// TranscriptView's keyboard and mouse.

#include "client/markdown/filelink.h"
#include "label.h"
#include "paint.h"
#include "transcript/accessible.h"
#include "transcript/arranger.h"
#include "transcript/selection.h"
#include "transcriptview.h"

#include <QApplication>
#include <QClipboard>
#include <QDesktopServices>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>

namespace graft {
namespace {

constexpr int sidewaysStep = 60;

/// What is under a position in the viewport.
struct Hit
{
    Hit(const transcript::Arranger &arranger, QPoint position)
        : point{arranger.rowAt(position.y())}
    {
        if (point.row && point.row->widget && position.y() > point.row->widget->geometry().center().y())
            point.offset = transcript::pastTheEnd;
        if (!point.row || !point.row->layout || !point.row->block())
            return;
        const transcript::RowLayout &layout = *point.row->layout;
        position -= QPoint(arranger.columnLeft(), *point.row->y);
        point.offset = layout.offsetAt(position);
        isText = layout.hasTextAt(position);
        isCopyButton = layout.copyButton().contains(position);
        isScrollTrack = layout.scrollTrack().contains(position);
        link = isText ? layout.linkAt(position) : QString();
    }

    transcript::Point point;
    bool isText = false;
    bool isCopyButton = false;
    bool isScrollTrack = false;
    QString link;
};

/// A link's text can claim anything, so this says where it really goes.
QString addressOf(const QString &link)
{
    return transcript::isOutsideLink(link) ? QString(QUrl(link).toEncoded()) : printable(link);
}

QString menuText(const QString &text)
{
    constexpr int longest = 80;
    return text.left(longest).append(text.size() > longest ? "…" : "").replace('&', "&&");
}

} // namespace

void TranscriptView::focusOutEvent(QFocusEvent *event)
{
    QAbstractScrollArea::focusOutEvent(event);
    m_showsCurrent &= event->reason() == Qt::PopupFocusReason || isAncestorOf(QApplication::focusWidget());
    scheduleFrame();
}

void TranscriptView::keyPressEvent(QKeyEvent *event)
{
    if (event == QKeySequence::Copy)
        copySelection();
    else if (event == QKeySequence::SelectAll)
        selectAll();
    else if (event->key() == Qt::Key_Home)
        verticalScrollBar()->triggerAction(QScrollBar::SliderToMinimum);
    else if (event->key() == Qt::Key_End)
        jumpToEnd();
    else if (!moveByKey(*event))
        QAbstractScrollArea::keyPressEvent(event);
}

void TranscriptView::jumpToEnd()
{
    scrollToEnd();
    Q_EMIT endRequested();
}

/// Ctrl with Up or Down goes from item to item, and Shift with an arrow selects from there.
bool TranscriptView::moveByKey(const QKeyEvent &event)
{
    const bool isVertical = event.key() == Qt::Key_Up || event.key() == Qt::Key_Down;
    const bool isForward = event.key() == Qt::Key_Down || event.key() == Qt::Key_Right;
    const bool isArrow = isVertical || isForward || event.key() == Qt::Key_Left;
    const bool hasControl = event.modifiers() & Qt::ControlModifier;
    const bool isSelecting = event.modifiers() & Qt::ShiftModifier;
    if (isArrow && !isVertical && !isSelecting) {
        bool hasMoved = false;
        for (transcript::Row *row : std::vector(m_rows->live)) {
            if (row->y && (row == m_arranger->topRow() || row == &row->firstPiece()))
                hasMoved |= shiftTable(row, isForward ? sidewaysStep : -sidewaysStep);
        }
        return hasMoved;
    }
    if (!isArrow || !(isSelecting || (isVertical && hasControl)))
        return false;
    showFrame();
    if (!m_arranger->topRow())
        return true;
    if (!isSelecting) {
        moveToItem(isForward);
        return true;
    }

    if (!m_selection->caret().row)
        m_selection->start({m_arranger->topRow(), 0});
    m_arranger->reveal(m_selection->caret());
    showFrame();
    transcript::Point caret = m_selection->caret();
    if (!isVertical || !caret.row->layout) {
        caret = transcript::stepFrom(*m_rows, caret, isForward, hasControl);
    } else if (const auto offset = caret.row->layout->offsetBeside(caret.offset, isForward)) {
        caret.offset = *offset;
    } else {
        caret.offset = isForward ? transcript::pastTheEnd : 0;
        caret = transcript::stepFrom(*m_rows, caret, isForward, false);
    }
    m_selection->extend(caret);
    m_arranger->reveal(caret);
    showFrame();
    return true;
}

void TranscriptView::moveToItem(bool isForward)
{
    const std::vector<transcript::Item *> &items = m_rows->items();
    const transcript::Row *from = m_selection->caret().row;
    const bool isResumed = from && from->y && m_showsCurrent;
    if (!isResumed)
        from = m_arranger->rowAt(isForward ? 0 : viewport()->height());
    const ptrdiff_t step = isForward ? 1 : -1;
    ptrdiff_t index = std::ranges::find(items, from->item) - items.begin() + (isResumed ? step : 0);
    for (; index >= 0 && index < std::ssize(items); index += step) {
        transcript::Item &item = *items[size_t(index)];
        m_rows->refresh(item);
        transcript::Row *first = item.rows.front().get();
        if (!first->block() && first->text().isEmpty())
            continue;
        m_showsCurrent = true;
        m_selection->start({first, 0});
        m_arranger->reveal({first, 0});
        showFrame();
        return transcript::announceFocus(this, item);
    }
}

void TranscriptView::contextMenuEvent(QContextMenuEvent *event)
{
    const bool isByKey = event->reason() == QContextMenuEvent::Keyboard;
    const Hit hit(*m_arranger, event->pos());
    const transcript::Row *row = isByKey ? m_selection->caret().row : hit.point.row;
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(Tr::tr("Copy"), this, &TranscriptView::copySelection)
        ->setDisabled(m_selection->isEmpty());
    if (!isByKey && !hit.link.isEmpty())
        menu->addAction(Tr::tr("Copy link"), this,
                        [link = hit.link] { QApplication::clipboard()->setText(link); });
    menu->addAction(Tr::tr("Select all"), this, &TranscriptView::selectAll);
    const QPoint corner(m_arranger->columnLeft(), row ? std::max(0, row->y.value_or(0)) : 0);
    if (row)
        addItemEntries(*menu, *row->item, isByKey);
    menu->popup(isByKey ? viewport()->mapToGlobal(corner) : event->globalPos());
}

/// `listsContents` adds the item's links and code, which only the mouse could otherwise reach.
void TranscriptView::addItemEntries(QMenu &menu, transcript::Item &item, bool listsContents)
{
    constexpr int mostEntries = 24;
    menu.addSeparator();
    for (const auto &[text, icon, run] :
         item.actions ? item.actions() : std::vector<TranscriptItem::Action>()) {
        if (run)
            menu.addAction(menuText(text), this, run);
    }
    if (!listsContents)
        return;
    menu.addSeparator();
    QSet<QString> links{QString()};
    for (const auto &row : item.rows) {
        const markdown::Block *block = row->block();
        if (!block || menu.actions().size() >= mostEntries)
            break;
        if (block->kind == markdown::Block::Code && !block->continues) {
            const QString code = transcript::codeFrom(*row);
            menu.addAction(
                menuText(Tr::tr("Copy code: %1").arg(printable(code.section('\n', 0, 0)).simplified())), this,
                [code] { QApplication::clipboard()->setText(code); });
        }
        for (const markdown::Span &span : block->spans) {
            const QString link = transcript::linkOf(span);
            if (!links.contains(link))
                menu.addAction(menuText(Tr::tr("Open %1").arg(addressOf(link))), this,
                               [this, link] { openLink(link); });
            links.insert(link);
        }
    }
}

void TranscriptView::openLink(const QString &link)
{
    if (transcript::isOutsideLink(link))
        QDesktopServices::openUrl(QUrl(link));
    else if (const std::optional<FileLocation> file = markdown::linkedFile(link.toStdString()))
        Q_EMIT fileActivated(*file);
}

/// Returns whether the row is part of a table that is wider than the column.
bool TranscriptView::shiftTable(transcript::Row *row, int distance)
{
    if (!row || !row->layout || row->layout->overflow() == 0)
        return false;
    row->firstPiece().shift += distance;
    scheduleFrame();
    return true;
}

void TranscriptView::wheelEvent(QWheelEvent *event)
{
    const QPoint turn =
        event->modifiers() & Qt::ShiftModifier ? event->angleDelta().transposed() : event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())
        && shiftTable(m_arranger->rowAt(int(event->position().y())), -turn.x() / 2))
        showFrame();
    else
        QAbstractScrollArea::wheelEvent(event);
}

void TranscriptView::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return;
    const Hit hit(*m_arranger, event->pos());
    m_press = event->pos();
    m_showsCurrent = false;
    m_isDraggingTable = hit.isScrollTrack;
    m_dragPosition = event->pos();
    if (event->modifiers() & Qt::ShiftModifier) {
        m_selection->extend(hit.point);
    } else {
        m_selection->start(hit.point);
        // At once, since a stream may have moved the button by the time of the release.
        if (hit.isCopyButton)
            copyCode(*hit.point.row);
    }
    viewport()->update();
}

void TranscriptView::mouseDoubleClickEvent(QMouseEvent *event)
{
    const Hit hit(*m_arranger, event->pos());
    if (event->button() == Qt::LeftButton && hit.isText)
        m_selection->selectWord(hit.point);
    viewport()->update();
}

void TranscriptView::mouseMoveEvent(QMouseEvent *event)
{
    if (!m_press || !(event->buttons() & Qt::LeftButton)) {
        endDrag();
        const Hit hit(*m_arranger, event->pos());
        const bool isClickable = hit.isCopyButton || !hit.link.isEmpty();
        viewport()->setCursor(isClickable  ? Qt::PointingHandCursor
                              : hit.isText ? Qt::IBeamCursor
                                           : Qt::ArrowCursor);
        viewport()->setToolTip(hit.isCopyButton     ? Tr::tr("Copy code")
                               : hit.link.isEmpty() ? QString()
                                                    : plainToolTip(addressOf(hit.link)));
        return;
    }
    const int moved = event->pos().x() - std::exchange(m_dragPosition, event->pos()).x();
    if (m_isDraggingTable) {
        transcript::Row *row = m_selection->caret().row;
        const int width = m_arranger->columnWidth();
        if (row && row->layout && shiftTable(row, moved * (width + row->layout->overflow()) / width))
            showFrame();
        return;
    }
    if (!m_dragTimer.isActive()) {
        if ((m_dragPosition - *m_press).manhattanLength() < 3)
            return;
        m_arranger->setHeld(true);
        m_dragTimer.start();
    }
    m_selection->extend(Hit(*m_arranger, m_dragPosition).point);
    viewport()->update();
}

void TranscriptView::mouseReleaseEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton)
        return;
    const bool isClick = m_press && m_selection->isEmpty() && !m_dragTimer.isActive();
    endDrag();
    if (const QString link = Hit(*m_arranger, event->pos()).link; isClick && !link.isEmpty())
        openLink(link);
    if (QClipboard *clipboard = QApplication::clipboard();
        clipboard->supportsSelection() && !m_selection->isEmpty())
        clipboard->setText(selectedText(), QClipboard::Selection);
}

/// Scrolls while the pointer is dragged past an edge.
void TranscriptView::dragSelection()
{
    const int y = m_dragPosition.y();
    const int beyond = y - std::clamp(y, 0, viewport()->height());
    if (beyond == 0)
        return;
    verticalScrollBar()->setValue(verticalScrollBar()->value() + beyond);
    m_selection->extend(Hit(*m_arranger, m_dragPosition).point);
}

void TranscriptView::endDrag()
{
    m_press.reset();
    m_dragTimer.stop();
    m_arranger->setHeld(false);
}

void TranscriptView::copyCode(const transcript::Row &row)
{
    QApplication::clipboard()->setText(transcript::codeFrom(row));
    m_copiedRow = &row;
    m_copiedTimer.start(std::chrono::milliseconds(1500));
}

void TranscriptView::copySelection()
{
    if (!m_selection->isEmpty())
        QApplication::clipboard()->setText(selectedText());
    else if (const transcript::Row *row = m_selection->caret().row; row && m_showsCurrent)
        QApplication::clipboard()->setText(transcript::itemText(*m_rows, *row->item));
}

} // namespace graft
