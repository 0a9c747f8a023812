#include "imageview.h"

#include "decodeimage.h"
#include "kernel/task.h"
#include "label.h"
#include "paint.h"

#include <QPixmapCache>
#include <QPointer>
#include <QThreadPool>

namespace graft {
namespace {

/// `done` gets a null picture for bytes that cannot be read, and is not called once `receiver` has gone.
void loadPicture(QWidget *receiver, const QByteArray &bytes, QSize largest, std::function<void(QPixmap)> done)
{
    const qreal ratio = receiver->devicePixelRatio();
    const QSize pixels = largest * ratio;
    // A card is made again whenever it comes back into view, and must not change its height then.
    const QString key = qs(fill("picture %1 %2 %3", qHash(bytes), pixels.width(), pixels.height()));
    if (QPixmap cached; QPixmapCache::find(key, &cached))
        return done(cached);
    // So that pictures which replace each other quickly do not pile up in the pool.
    const std::stop_source unwanted;
    QObject::connect(receiver, &QObject::destroyed, [unwanted] { auto(unwanted).request_stop(); });
    QThreadPool::globalInstance()->start([=, guard = QPointer(receiver)] {
        post([=, image = decodeImage(bytes, pixels, unwanted.get_token())] {
            if (!guard)
                return;
            QPixmap picture = QPixmap::fromImage(image);
            picture.setDevicePixelRatio(std::max(
                {1.0, qreal(image.width()) / largest.width(), qreal(image.height()) / largest.height()}));
            if (!picture.isNull())
                QPixmapCache::insert(key, picture);
            done(picture);
        });
    });
}

QSize shownSize(const QPixmap &picture, QSize room)
{
    const QSize size = picture.deviceIndependentSize().toSize();
    return size.boundedTo(room) == size ? size : size.scaled(room, Qt::KeepAspectRatio);
}

/// Covers its window with a picture, until a click or a key.
class Lightbox : public QAbstractButton
{
public:
    Lightbox(QWidget *window, const QByteArray &bytes, QPixmap thumbnail)
        : QAbstractButton(window)
        , m_picture(std::move(thumbnail))
        , m_focusBefore(QApplication::focusWidget())
    {
        setAccessibleName(Tr::tr("Close the enlarged image"));
        setCursor(Qt::PointingHandCursor);
        setGeometry(window->rect());
        window->installEventFilter(this);
        connect(this, &Lightbox::clicked, this, &Lightbox::dismiss);
        loadPicture(this, bytes, room(), [this](const QPixmap &picture) {
            if (!picture.isNull())
                m_picture = picture;
            update();
        });
        show();
        setFocus();
    }

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() == QEvent::Resize)
            setGeometry(parentWidget()->rect());
        return false;
    }

    bool event(QEvent *event) override
    {
        // Esc must close the picture, not stop the turn behind it.
        if (event->type() == QEvent::ShortcutOverride)
            event->accept();
        else if (event->type() == QEvent::KeyPress)
            dismiss();
        else
            return QAbstractButton::event(event);
        return true;
    }

    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        painter.setOpacity(0.94);
        painter.fillRect(rect(), themeColor(Ink::Side));
        painter.setOpacity(1);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        QRect target({}, shownSize(m_picture, room()));
        target.moveCenter(rect().center());
        painter.drawPixmap(target, m_picture);
    }

private:
    QSize room() const { return size().shrunkBy({24, 24, 24, 24}).expandedTo({1, 1}); }

    void dismiss()
    {
        if (m_focusBefore)
            m_focusBefore->setFocus();
        hide();
        deleteLater();
    }

    QPixmap m_picture;
    QPointer<QWidget> m_focusBefore;
};

} // namespace

ImageView::ImageView(QByteArray bytes, const QString &name, QSize largest, QWidget *parent)
    : QAbstractButton(parent)
    , m_bytes(std::move(bytes))
    , m_largest(largest)
    , m_status(Tr::tr("Loading…"))
{
    setAccessibleName(name.isEmpty() ? Tr::tr("Image") : Tr::tr("Image: %1").arg(name));
    setToolTip(name.isEmpty() ? QString() : plainToolTip(name));
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    connect(this, &ImageView::clicked, this, &ImageView::enlarge);
    loadPicture(this, m_bytes, largest, [this](const QPixmap &picture) {
        m_picture = picture;
        m_status = picture.isNull() ? Tr::tr("This image cannot be shown.") : QString();
        setAccessibleDescription(m_status);
        updateGeometry();
        update();
    });
}

QSize ImageView::sizeHint() const
{
    if (m_picture.isNull())
        return fontMetrics().size(0, m_status).grownBy({12, 12, 12, 12});
    return shownSize(m_picture, m_largest).expandedTo({32, 32});
}

void ImageView::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    paintBox(painter, rect(), controlRadius, Ink::Raised);
    if (m_picture.isNull()) {
        painter.setPen(themeColor(Ink::Muted));
        painter.drawText(rect(), Qt::AlignCenter, m_status);
    } else {
        QRect target({}, shownSize(m_picture, size()));
        target.moveCenter(rect().center());
        // Filling with the picture, unlike clipping it, gives smooth corners.
        QPixmap pixels = m_picture;
        pixels.setDevicePixelRatio(1);
        QBrush brush(pixels);
        brush.setTransform(
            QTransform::fromTranslate(target.x(), target.y())
                .scale(qreal(target.width()) / pixels.width(), qreal(target.height()) / pixels.height()));
        painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
        painter.setPen(Qt::NoPen);
        painter.setBrush(brush);
        const int radius = target == rect() ? controlRadius : 0;
        painter.drawRoundedRect(target, radius, radius);
    }
    paintBox(painter, rect(), controlRadius, {}, hasFocus() ? Ink::Accent : Ink::Line);
}

void ImageView::enlarge()
{
    if (m_picture.isNull())
        return;
    // It lasts as long as the view around this picture, which may itself scroll away and be destroyed.
    QWidget *owner = this;
    while (!owner->isWindow() && !qobject_cast<QAbstractScrollArea *>(owner))
        owner = owner->parentWidget();
    connect(owner, &QObject::destroyed, new Lightbox(window(), m_bytes, m_picture), &QObject::deleteLater);
}

} // namespace graft
