#include "overlay.h"

#include "layouts.h"

#include <QObjectCleanupHandler>

namespace graft {

QWidget &mainWindow()
{
    for (QWidget *widget : QApplication::topLevelWidgets()) {
        if (widget->objectName() == mainWindowName)
            return *widget;
    }
    throw Error(Tr::tr("there is no window"));
}

void giveTo(const Context &ctx, QObject *object)
{
    const auto owner = std::make_shared<QObjectCleanupHandler>();
    owner->add(object);
    const Effect owned = ctx.defer("widget", [owner] { owner->clear(); });
    QObject::connect(object, &QObject::destroyed, [owned] { owned.dispose(); });
}

Overlay::Overlay(const Context &ctx, const QString &accessibleName, int cardWidth)
    : QWidget(&mainWindow())
    , m_focusBefore(mainWindow().focusWidget())
{
    giveTo(ctx, this);
    setAccessibleName(accessibleName);
    setLayout(centered(column({m_card, stretch}), cardWidth, {24, 72, 24, 24}));
    setGeometry(parentWidget()->rect());
    parentWidget()->installEventFilter(this);
    connect(qApp, &QApplication::focusChanged, this, &Overlay::keepFocus);
    show();
    setFocus();
}

// Losing the focus as it dies must not call back into it.
Overlay::~Overlay()
{
    disconnect(qApp, nullptr, this, nullptr);
}

void Overlay::dismiss()
{
    disconnect(qApp, nullptr, this, nullptr);
    QWidget *before = m_focusBefore && m_focusBefore->isVisible() ? m_focusBefore.data() : parentWidget();
    before->setFocus();
    hide();
    deleteLater();
}

void Overlay::finish(const std::function<void()> &action)
{
    dismiss();
    try {
        if (action)
            action();
    } catch (const std::exception &error) {
        logWarning(error.what());
    }
}

void Overlay::keepFocus(QWidget *old, QWidget *now)
{
    const bool isTaken = now && now->window() == window() && !isAncestorOf(now) && isAncestorOf(old);
    if (isTaken && !qobject_cast<Overlay *>(now)) {
        m_focusBefore = now;
        old->setFocus();
    }
}

bool Overlay::event(QEvent *event)
{
    switch (event->type()) {
    case QEvent::ShortcutOverride:
        // A key meant for the card must not answer an approval behind it.
        event->setAccepted(static_cast<QKeyEvent *>(event)->keyCombination() != (Qt::CTRL | Qt::Key_Q));
        return true;
    case QEvent::KeyPress:
        if (static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape)
            dismiss();
        event->accept();
        return true;
    case QEvent::MouseButtonPress:
        if (!m_card->rect().contains(m_card->mapFrom(this, static_cast<QMouseEvent *>(event)->pos())))
            dismiss();
        event->accept();
        return true;
    default:
        return QWidget::event(event);
    }
}

bool Overlay::eventFilter(QObject *watched, QEvent *event)
{
    if (watched == parent() && event->type() == QEvent::Resize)
        setGeometry(parentWidget()->rect());
    return false;
}

bool Overlay::focusNextPrevChild(bool isForward)
{
    QWidget *const start = focusWidget() ? focusWidget() : this;
    QWidget *next = start;
    do
        next = isForward ? next->nextInFocusChain() : next->previousInFocusChain();
    while (next != start
           && !(isAncestorOf(next) && next->isVisible() && next->isEnabled() && !next->focusProxy()
                && next->focusPolicy() & Qt::TabFocus));
    next->setFocus(isForward ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    return true;
}

void Overlay::paintEvent(QPaintEvent *)
{
    QColor shade = std::ranges::min({themeColor(Ink::Text), themeColor(Ink::Side)}, {}, &QColor::lightness);
    shade.setAlphaF(shade == themeColor(Ink::Text) ? 0.22F : 0.7F);
    QPainter(this).fillRect(rect(), shade);
}

} // namespace graft
