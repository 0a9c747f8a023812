#include "paint.h"

#include <QIconEngine>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace graft {
namespace {

class TintedIcon final : public QIconEngine
{
public:
    TintedIcon(QString name, Ink ink)
        : m_name(std::move(name))
        , m_ink(ink)
    {}

    QIconEngine *clone() const override { return new TintedIcon(m_name, m_ink); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatio(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State) override
    {
        const QColor color = themeColor(mode == QIcon::Disabled ? Ink::Muted : m_ink);
        const QString key = qs(fill("icon %1 %2 %3 %4", m_name, color.rgba(), size.width(), size.height()));
        QPixmap pixmap;
        if (size.isEmpty() || QPixmapCache::find(key, &pixmap))
            return pixmap;
        pixmap = QPixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        QSvgRenderer(":/look/icons/" + m_name + ".svg").render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(pixmap.rect(), color);
        painter.end();
        QPixmapCache::insert(key, pixmap);
        return pixmap;
    }

private:
    QString m_name;
    Ink m_ink;
};

} // namespace

void paintBox(QPainter &painter, const QRectF &rect, qreal radius, std::optional<Ink> fill,
              std::optional<Ink> border)
{
    const qreal inset = border ? 0.5 : 0;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(border ? QPen(themeColor(*border)) : QPen(Qt::NoPen));
    painter.setBrush(fill ? QBrush(themeColor(*fill)) : QBrush());
    painter.drawRoundedRect(rect.adjusted(inset, inset, -inset, -inset), radius, radius);
    painter.restore();
}

QIcon themeIcon(const QString &name, Ink ink)
{
    return QIcon(new TintedIcon(name, ink));
}

} // namespace graft
