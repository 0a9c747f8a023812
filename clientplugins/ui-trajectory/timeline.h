#pragma once

#include "spans.h"

#include <QWidget>

namespace graft::trajectory {

/// Three lanes over one axis. The wheel or + and - zoom, a drag or the arrows pan, and a double click or 0
/// shows everything.
class Timeline : public QWidget
{
    Q_OBJECT

public:
    explicit Timeline(const Spans &spans);

    /// Marks the span, and pans to it if need be.
    void setChosen(std::optional<size_t> index);
    void showAll();
    QRectF boxOf(const Span &span) const;

    QSize sizeHint() const override;

Q_SIGNALS:
    void chosen(size_t index);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
    struct Range
    {
        double start = 0;
        double length = 0;
    };

    /// Where the lanes are, and what part of the axis they show.
    struct Scale
    {
        double xOf(int64_t position) const;
        QRectF boxOf(const Span &span) const;

        QRectF plot;
        Range range;
    };

    Scale scale() const;
    void setRange(Range range);
    void zoom(double factor, double aroundX);
    void pan(double pixels);
    std::optional<size_t> spanAt(QPointF point) const;
    void paintTurns(QPainter &painter, const Scale &scale) const;

    const Spans &m_spans;
    /// Absent while everything is shown, however long it grows.
    std::optional<Range> m_zoomed;
    bool m_followsEnd = false;
    std::optional<size_t> m_chosen;
    double m_dragX = 0;
    bool m_isDragging = false;
};

} // namespace graft::trajectory
