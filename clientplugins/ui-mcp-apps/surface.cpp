#include "surface.h"

#include "client/currentsession.h"
#include "hostcontext.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QClipboard>
#include <QPainterPath>

namespace graft {
namespace {

constexpr int settleMs = 150;

/// Such a key is the app's even if the window has a shortcut for it.
bool isForEditing(const QKeyEvent &event)
{
    using enum QKeySequence::StandardKey;
    const bool isPlain = !(event.modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier));
    return (isPlain && (event.key() < Qt::Key_F1 || event.key() > Qt::Key_F35)
            && event.key() != Qt::Key_Escape)
           || std::ranges::any_of(std::array{Copy, Cut, Paste, Undo, Redo, SelectAll},
                                  [&](auto key) { return event.matches(key); });
}

} // namespace

AppSurface::AppSurface(AppPtr app, bool isFullScreen)
    : m_app(std::move(app))
    , m_isFullScreen(isFullScreen)
    , m_state(new StateView({}))
{
    ++m_app->surfaces;
    setAccessibleName(Tr::tr("App %1").arg(m_app->name));
    setAccessibleDescription(Tr::tr("Choose \"Show text\" to read the tool's result."));
    setAttribute(Qt::WA_InputMethodEnabled);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setLayout(column({m_state}));
    m_settling.setSingleShot(true);
    m_settling.setInterval(settleMs);
    m_settling.callOnTimeout(this, &AppSurface::settle);
    connect(m_state, &StateView::triggered, m_app.get(), &App::reload);
    connect(m_app.get(), &App::changed, this, &AppSurface::refresh);
    connect(m_app.get(), &App::pictureChanged, this, &AppSurface::showPicture);
    connect(m_app.get(), &App::focusLeft, this, [this](bool isForward) {
        if (hasFocus())
            focusNextPrevChild(isForward);
    });
    refresh();
}

AppSurface::~AppSurface()
{
    if (--m_app->surfaces == 0 || isInCharge())
        m_app->setWanted(false);
}

int AppSurface::inlineHeight() const
{
    return qCeil(m_app->memory.height * appZoom());
}

QSize AppSurface::sizeHint() const
{
    return {0, std::max(inlineHeight(), m_popupHeight)};
}

void AppSurface::refresh()
{
    const QString &problem = m_app->problem();
    m_state->setState(problem.isEmpty() ? StateView::State{.title = Tr::tr("Loading…")}
                                        : StateView::State{.title = Tr::tr("This app is not running"),
                                                           .detail = problem,
                                                           .action = Tr::tr("Reload"),
                                                           .isFailure = true});
    if (isInCharge() && isVisible()) {
        m_app->setRoom({width(), m_isFullScreen ? height() : inlineHeight()}, devicePixelRatioF());
        if (std::exchange(m_app->takesFocus, false))
            setFocus();
    }
    showPicture();
    if (!m_isFullScreen)
        setMinimumHeight(std::max(sizeHint().height(), problem.isEmpty() ? 0 : m_state->sizeHint().height()));
    if (!m_settling.isActive())
        m_settling.start();
}

void AppSurface::showPicture()
{
    const App::Scene &scene = m_app->scene;
    m_state->setVisible(scene.picture.isNull());
    setCursor(Qt::CursorShape(std::clamp<int>(scene.hints.cursor, 0, Qt::LastCursor)));
    setToolTip(scene.hints.toolTip.empty() ? QString()
                                           : plainToolTip(qs(firstBytes(scene.hints.toolTip, 500))));
    const QRectF caret = inputMethodQuery(Qt::ImCursorRectangle).toRectF();
    if (std::exchange(m_caret, caret) != caret && hasFocus())
        QApplication::inputMethod()->update(Qt::ImCursorRectangle);
    const int popupHeight = scene.hasPopup ? qCeil(scene.picture.height() / devicePixelRatioF()) : 0;
    if (std::exchange(m_popupHeight, popupHeight) != popupHeight)
        refresh();
    update();
}

void AppSurface::settle()
{
    if (!isInCharge())
        return;
    // A question about its call may itself push the app out of sight.
    const bool awaitsUser =
        m_app->isWaiting() && !m_app->ctx.get<CurrentSession>().conversation().status().approvals.empty();
    m_app->setWanted(isVisible() && (awaitsUser || !visibleRegion().isEmpty()));
}

// The transcript moves a card's holder, and tells the card nothing.
bool AppSurface::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Move || event->type() == QEvent::Resize) {
        m_isPointedAt = false;
        m_settling.start();
    }
    return false;
}

void AppSurface::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    const QImage &picture = m_app->scene.picture;
    if (!m_isFullScreen) {
        QPainterPath inside;
        inside.addRoundedRect(rect().adjusted(0, -cardRadius, 0, 0), cardRadius - 1, cardRadius - 1);
        painter.setClipPath(inside);
    }
    painter.drawImage(QRectF({}, QSizeF(picture.size()) / devicePixelRatioF()), picture);
}

bool AppSurface::event(QEvent *event)
{
    switch (event->type()) {
    case QEvent::Show:
        for (QWidget *outer = parentWidget(); outer; outer = outer->parentWidget())
            outer->installEventFilter(this);
        [[fallthrough]];
    case QEvent::Resize:
    case QEvent::StyleChange:
    case QEvent::ScreenChangeInternal:
        refresh();
        break;
    case QEvent::Hide:
        m_settling.start();
        break;
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
        m_app->noteGesture();
        [[fallthrough]];
    case QEvent::MouseButtonRelease:
    case QEvent::MouseMove:
        m_isPointedAt = true;
        sendMouse(*static_cast<QMouseEvent *>(event));
        return true;
    case QEvent::Leave:
        m_app->tell(viewer::Mouse{QEvent::Leave});
        break;
    case QEvent::Wheel:
        event->setAccepted(sendWheel(*static_cast<QWheelEvent *>(event)));
        return event->isAccepted();
    case QEvent::ContextMenu:
        return true;
    case QEvent::ShortcutOverride:
        event->setAccepted(isForEditing(*static_cast<QKeyEvent *>(event)));
        return true;
    case QEvent::KeyPress:
    case QEvent::KeyRelease:
        if (sendKey(*static_cast<QKeyEvent *>(event)))
            return true;
        break;
    case QEvent::InputMethod: {
        const auto *typed = static_cast<QInputMethodEvent *>(event);
        m_app->tell(
            viewer::Composition{typed->preeditString().toStdString(), typed->commitString().toStdString()});
        return true;
    }
    case QEvent::FocusIn:
    case QEvent::FocusOut:
        m_app->tell(viewer::Focus{hasFocus(), static_cast<QFocusEvent *>(event)->reason()});
        break;
    default:
        break;
    }
    return QWidget::event(event);
}

void AppSurface::sendMouse(const QSinglePointEvent &event, QPoint wheel)
{
    const QPointF place = event.position() * devicePixelRatioF();
    m_app->tell(viewer::Mouse{event.type(), place.x(), place.y(), int(event.button()),
                              int(event.buttons().toInt()), int(event.modifiers().toInt()), wheel.x(),
                              wheel.y()});
}

bool AppSurface::sendWheel(const QWheelEvent &event)
{
    const App::Scene &scene = m_app->scene;
    const QPoint turn = event.angleDelta();
    const bool hasRoom =
        std::abs(turn.x()) > std::abs(turn.y()) || (turn.y() > 0 ? scene.scrollsUp : scene.scrollsDown);
    if (event.modifiers() & Qt::ControlModifier
        || !(m_isFullScreen || scene.hasPopup || (m_isPointedAt && hasRoom)))
        return false;
    sendMouse(event, turn);
    return true;
}

/// Esc stays the window's, so that no app can hold the keyboard.
bool AppSurface::sendKey(const QKeyEvent &event)
{
    const bool isPress = event.type() == QEvent::KeyPress;
    if (!m_app->isRunning() || m_app->scene.picture.isNull())
        return false;
    if (event.key() == Qt::Key_Escape && !m_app->scene.hasPopup) {
        if (isPress && m_isFullScreen)
            m_app->setFullScreen(false);
        else if (isPress)
            focusNextChild();
        return true;
    }
    if (isPress && !event.text().isEmpty() && event.key() != Qt::Key_Tab)
        m_app->noteGesture();
    if (isPress && event.matches(QKeySequence::Paste))
        m_app->tell(viewer::Clipboard{QApplication::clipboard()->text().left(1 << 20).toStdString()});
    m_app->tell(viewer::Key{event.type(), event.key(), int(event.modifiers().toInt()), event.nativeScanCode(),
                            event.nativeVirtualKey(), event.text().toStdString(), event.isAutoRepeat()});
    return true;
}

QVariant AppSurface::inputMethodQuery(Qt::InputMethodQuery query) const
{
    if (query != Qt::ImCursorRectangle)
        return QWidget::inputMethodQuery(query);
    const viewer::Hints &hints = m_app->scene.hints;
    const double ratio = devicePixelRatioF();
    return QRectF(hints.caretX / ratio, hints.caretY / ratio, 1, hints.caretHeight / ratio);
}

} // namespace graft
