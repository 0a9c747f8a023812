#include "screen.h"

#include <QApplication>
#include <QClipboard>
#include <QDeadlineTimer>
#include <QDialog>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QTextDocumentFragment>
#include <unistd.h>

namespace graft::viewer {
namespace {

constexpr Milliseconds frameTime(16);

} // namespace

Screen::Screen(Page &page, Tell tell)
    : m_page(page)
    , m_tell(std::move(tell))
{
    setWindowFlag(Qt::FramelessWindowHint);
    setContextMenuPolicy(Qt::NoContextMenu);
    setPage(&page);
    move(0, 0);
    qApp->installEventFilter(this);
    connect(QApplication::clipboard(), &QClipboard::dataChanged, this,
            [this] { m_tell(Clipboard{QApplication::clipboard()->text().toStdString()}); });
}

Task<> Screen::broadcast(Peer *window, Descriptor pixels, Stop stop)
{
    // The empty page is not sent, so the window keeps what it shows until the app has drawn.
    for (QImage shown = picture();; co_await sleep(frameTime, stop)) {
        while (!std::exchange(m_hasChanged, false))
            co_await m_changed.wait(stop);
        tellHints();
        const QImage image = picture();
        if (image == std::exchange(shown, image))
            continue;
        if (::pwrite(pixels.number(), image.constBits(), size_t(image.sizeInBytes()), 0)
            != image.sizeInBytes())
            throw systemError("writing a picture");
        co_await window->request(std::string(Show::method),
                                 toJson(Picture{image.width(), image.height(), !popupRect().isEmpty()}),
                                 stop);
    }
}

QImage Screen::picture()
{
    const QScopedValueRollback drawing(m_isDrawing, true);
    const QRect popup = popupRect();
    QImage image(width(), std::max(height(), popup.bottom() + 1), QImage::Format_RGB32);
    image.fill(m_page.backgroundColor());
    QPainter painter(&image);
    render(&painter);
    if (!popup.isEmpty())
        m_popup->render(&painter, popup.topLeft());
    painter.end();
    return image;
}

/// A drop-down list is moved into the page as far as it fits.
QRect Screen::popupRect() const
{
    if (!m_popup || !m_popup->isVisible())
        return {};
    const QSize size = m_popup->size().boundedTo({maxSide, maxSide});
    return {QPoint(std::max(0, std::min(m_popup->x(), width() - size.width())),
                   std::max(0, std::min(m_popup->y(), height() - size.height()))),
            size};
}

void Screen::tellHints()
{
    const QRect caret = receiver()->inputMethodQuery(Qt::ImCursorRectangle).toRect();
    const Hints hints{receiver()->cursor().shape(),
                      QTextDocumentFragment::fromHtml(toolTip()).toPlainText().toStdString(), caret.x(),
                      caret.y(), caret.height()};
    if (std::exchange(m_hints, hints) != hints)
        m_tell(hints);
}

bool Screen::eventFilter(QObject *watched, QEvent *event)
{
    auto *widget = qobject_cast<QWidget *>(watched);
    if (!widget || m_isDrawing)
        return false;
    switch (event->type()) {
    case QEvent::Show:
        // Nobody could answer one, such as the colour picker.
        if (auto *dialog = qobject_cast<QDialog *>(widget))
            QTimer::singleShot(0, dialog, &QDialog::reject);
        else if (widget->isWindow() && widget != this)
            m_popup = widget;
        [[fallthrough]];
    case QEvent::Hide:
    case QEvent::Paint:
    case QEvent::CursorChange:
    case QEvent::ToolTipChange:
        m_hasChanged = true;
        m_changed.notifyAll();
        break;
    default:
        break;
    }
    return false;
}

bool Screen::focusNextPrevChild(bool isForward)
{
    m_tell(Focus{false, isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason});
    return true;
}

void Screen::take(const Look &look)
{
    resize(look.width, look.height);
    m_page.setLook(look);
    show();
}

void Screen::take(const Message &message)
{
    m_page.deliver(message.text);
}

void Screen::take(const Mouse &mouse)
{
    const QRect popup = popupRect();
    QPointF place(mouse.x, mouse.y);
    QWidget *target = receiver();
    // The click that opens a list must not also choose from it, when that has come up under the pointer.
    const bool isForPopup = popup.contains(place.toPoint()) && !m_isPressed;
    m_isPressed = mouse.buttons != 0 && !isForPopup;
    if (isForPopup) {
        target = m_popup;
        place -= popup.topLeft();
    }
    const auto type = QEvent::Type(mouse.event);
    const auto buttons = Qt::MouseButtons::fromInt(mouse.buttons);
    const auto modifiers = Qt::KeyboardModifiers::fromInt(mouse.modifiers);
    const auto send = [target](QInputEvent &&event) {
        // Chromium tells a double click by the time between its halves.
        event.setTimestamp(quint64(QDeadlineTimer::current().deadline()));
        QApplication::sendEvent(target, &event);
    };
    if (type == QEvent::Leave) {
        QEvent leave(type);
        QApplication::sendEvent(receiver(), &leave);
    } else if (type == QEvent::Wheel) {
        send(QWheelEvent(place, target->mapToGlobal(place), {}, {mouse.wheelX, mouse.wheelY}, buttons,
                         modifiers, Qt::NoScrollPhase, false));
    } else {
        send(QMouseEvent(type, place, target->mapToGlobal(place), Qt::MouseButton(mouse.button), buttons,
                         modifiers));
    }
}

void Screen::take(const Key &key)
{
    QKeyEvent event(QEvent::Type(key.event), key.key, Qt::KeyboardModifiers::fromInt(key.modifiers),
                    key.scanCode, key.virtualKey, 0, qs(key.text), key.isRepeat);
    QApplication::sendEvent(receiver(), &event);
}

void Screen::take(const Composition &composition)
{
    QInputMethodEvent event(qs(composition.preedit), {});
    event.setCommitString(qs(composition.commit));
    QApplication::sendEvent(receiver(), &event);
}

void Screen::take(const Clipboard &clipboard)
{
    const QSignalBlocker silent(QApplication::clipboard());
    QApplication::clipboard()->setText(qs(clipboard.text));
}

void Screen::take(const Focus &focus)
{
    if (focus.hasFocus)
        setFocus(Qt::FocusReason(focus.reason));
    else
        receiver()->clearFocus();
}

} // namespace graft::viewer
