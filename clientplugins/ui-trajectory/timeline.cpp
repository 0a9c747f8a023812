#include "timeline.h"

#include "labels.h"
#include "widgets/label.h"
#include "widgets/paint.h"

#include <QToolTip>

namespace graft::trajectory {
namespace {

constexpr int laneCount = 3;
constexpr double shortestRangeMs = 20;
constexpr double leastSpanWidth = 3;
constexpr double zoomStep = 1.4;

int laneHeight()
{
    return QFontMetrics(themeFont(Face::Small)).height() + 5;
}

} // namespace

Timeline::Timeline(const Spans &spans)
    : m_spans(spans)
{
    setAccessibleName(Tr::tr("Timeline"));
    setAccessibleDescription(Tr::tr("Plus and minus zoom, the arrows pan, and 0 shows everything."));
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

QSize Timeline::sizeHint() const
{
    return {0, (laneCount + 1) * laneHeight() + 10};
}

double Timeline::Scale::xOf(int64_t position) const
{
    const double x =
        plot.left() + (double(position) - range.start) / range.length * (plot.width() - leastSpanWidth);
    return std::clamp(x, plot.left() - 100, plot.right() + 100);
}

QRectF Timeline::Scale::boxOf(const Span &span) const
{
    const double height = plot.height() / laneCount;
    return {xOf(span.from), plot.top() + int(span.lane) * height + 3,
            std::max(leastSpanWidth, xOf(span.to) - xOf(span.from) - 1), height - 6};
}

Timeline::Scale Timeline::scale() const
{
    int names = 0;
    for (const Lane lane : {Lane::Input, Lane::Model, Lane::Tools})
        names = std::max(names, QFontMetrics(themeFont(Face::Small)).horizontalAdvance(laneName(lane)));
    const double whole = std::max(shortestRangeMs, double(m_spans.length()));
    Range range = m_zoomed.value_or(Range{0, whole});
    if (m_zoomed && m_followsEnd)
        range.start = whole - range.length;
    return {QRectF(rect()).adjusted(names + 22, laneHeight() + 4, -10, -6), range};
}

QRectF Timeline::boxOf(const Span &span) const
{
    return scale().boxOf(span);
}

void Timeline::setRange(Range range)
{
    const auto whole = double(m_spans.length());
    if (range.length >= whole)
        return showAll();
    m_followsEnd = range.start + range.length >= whole;
    m_zoomed = {std::clamp(range.start, 0.0, whole - range.length), range.length};
    update();
}

void Timeline::showAll()
{
    m_zoomed.reset();
    update();
}

void Timeline::zoom(double factor, double aroundX)
{
    const auto [plot, range] = scale();
    const double share = std::clamp((aroundX - plot.left()) / plot.width(), 0.0, 1.0);
    const double length = std::max(shortestRangeMs, range.length / factor);
    setRange({range.start + share * (range.length - length), length});
}

void Timeline::pan(double pixels)
{
    const auto [plot, range] = scale();
    setRange({range.start + pixels / plot.width() * range.length, range.length});
}

void Timeline::setChosen(std::optional<size_t> index)
{
    m_chosen = index;
    const Range range = scale().range;
    if (const Span *span = index ? &m_spans.all()[*index] : nullptr;
        span && (double(span->to) < range.start || double(span->from) > range.start + range.length))
        setRange({double(span->from) - range.length / 3, range.length});
    update();
}

std::optional<size_t> Timeline::spanAt(QPointF point) const
{
    const Scale now = scale();
    std::optional<size_t> nearest;
    double least = 6;
    for (size_t index = 0; index < m_spans.all().size(); ++index) {
        const QRectF box = now.boxOf(m_spans.all()[index]);
        const double distance = std::max({box.left() - point.x(), point.x() - box.right(), 0.0});
        if (distance <= least && std::abs(point.y() - box.center().y()) <= box.height() / 2 + 3
            && m_spans.all()[index].lane != Lane::Log) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

void Timeline::paintTurns(QPainter &painter, const Scale &scale) const
{
    const std::vector<int64_t> &starts = m_spans.turnStarts();
    double free = scale.plot.left() - 1;
    for (size_t turn = 0; turn < starts.size(); ++turn) {
        const double x = scale.xOf(starts[turn]);
        if (x < free || x > scale.plot.right())
            continue;
        const QString name = Tr::tr("Turn %1").arg(turn + 1);
        painter.fillRect(QRectF(x, 6, 1, scale.plot.bottom() - 6), themeColor(Ink::Line));
        const double end = x + 5 + painter.fontMetrics().horizontalAdvance(name);
        if (end < width())
            painter.drawText(QRectF(x + 5, 4, width(), laneHeight()), Qt::AlignVCenter, name);
        free = end + 35;
    }
}

void Timeline::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    const Scale now = scale();
    paintBox(painter, rect(), cardRadius, Ink::Raised, hasFocus() ? Ink::Accent : Ink::Line);
    painter.setFont(themeFont(Face::Small));
    painter.setPen(themeColor(Ink::Muted));
    for (int lane = 0; lane < laneCount; ++lane)
        painter.drawText(QRectF(12, now.plot.top() + lane * laneHeight(), now.plot.left(), laneHeight()),
                         Qt::AlignVCenter, laneName(Lane(lane)));
    painter.setClipRect(QRectF(now.plot.left() - 2, 1, now.plot.width() + 4, height() - 2));
    paintTurns(painter, now);

    // Thousands of spans may share a pixel. Only a failure is drawn over what is already there.
    std::array<double, laneCount> painted{};
    for (const Span &span : m_spans.all()) {
        const QRectF box = now.boxOf(span);
        if (span.lane == Lane::Log || box.right() < now.plot.left() || box.left() > now.plot.right())
            continue;
        double &edge = painted[size_t(span.lane)];
        if (box.right() >= edge + 1 || span.isFailure) {
            paintBox(painter, box, 1.5, inkOf(span));
            edge = std::max(edge, box.right() + (span.isFailure ? leastSpanWidth : 0));
        }
    }
    if (m_chosen && m_spans.all()[*m_chosen].lane != Lane::Log)
        paintBox(painter, now.boxOf(m_spans.all()[*m_chosen]).adjusted(-2, -2, 2, 2), 3, {}, Ink::Text);
    if (m_zoomed) {
        const double share = now.plot.width() / double(m_spans.length());
        painter.fillRect(QRectF(now.plot.left() + now.range.start * share, height() - 4,
                                std::max(8.0, now.range.length * share), 2),
                         themeColor(Ink::Muted));
    }
}

bool Timeline::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const auto index = spanAt(help->pos());
    const Span *span = index ? &m_spans.all()[*index] : nullptr;
    QToolTip::showText(
        help->globalPos(),
        plainToolTip(span ? printable(span->title + "  " + hintOf(*span) + '\n' + span->text)
                          : Tr::tr("Scroll to zoom, drag to pan, and double-click to see everything.")),
        this);
    return true;
}

void Timeline::wheelEvent(QWheelEvent *event)
{
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()))
        pan(-turn.x());
    else
        zoom(std::pow(zoomStep, turn.y() / double(QWheelEvent::DefaultDeltasPerStep)), event->position().x());
}

void Timeline::keyPressEvent(QKeyEvent *event)
{
    const double anchor = m_chosen ? boxOf(m_spans.all()[*m_chosen]).left() : width();
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoom(zoomStep, anchor);
    case Qt::Key_Minus:
        return zoom(1 / zoomStep, anchor);
    case Qt::Key_Left:
        return pan(-width() / 5.0);
    case Qt::Key_Right:
        return pan(width() / 5.0);
    case Qt::Key_0:
        return showAll();
    default:
        QWidget::keyPressEvent(event);
    }
}

void Timeline::mousePressEvent(QMouseEvent *event)
{
    m_dragX = event->position().x();
    m_isDragging = false;
}

void Timeline::mouseMoveEvent(QMouseEvent *event)
{
    const double x = event->position().x();
    m_isDragging |= std::abs(x - m_dragX) > 3;
    if (m_isDragging)
        pan(std::exchange(m_dragX, x) - x);
}

void Timeline::mouseReleaseEvent(QMouseEvent *event)
{
    if (const auto index = spanAt(event->position()); index && !m_isDragging)
        Q_EMIT chosen(*index);
}

void Timeline::mouseDoubleClickEvent(QMouseEvent *)
{
    showAll();
    m_isDragging = true;
}

} // namespace graft::trajectory
