#include "kinds.h"
#include "widgets/paint.h"

namespace graft {
namespace {

constexpr double greatestValue = 1e15;

/// Round numbers that span the values and zero.
struct Scale
{
    Scale(double least, double most)
    {
        const double rough = std::max(most - least, most == least ? 1 : 1e-9) / 3;
        const double power = std::pow(10, std::floor(std::log10(rough)));
        step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
        first = int(std::floor(least / step));
        last = std::max(first + 1, int(std::ceil(most / step)));
    }

    qreal yOf(double value, const QRectF &plot) const
    {
        return plot.bottom() - plot.height() * (value / step - first) / (last - first);
    }
    QString labelOf(int line) const { return QLocale().toString(line * step, 'g', 7); }

    double step;
    /// The lines of the grid, in steps from zero.
    int first;
    int last;
};

class ChartNode : public QWidget
{
public:
    ChartNode()
    {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        setAccessibleName(Tr::tr("Chart"));
    }

    void present(node::Chart shown)
    {
        m_shown = std::move(shown);
        m_count = 0;
        m_least = m_most = 0;
        QStringList latest;
        for (node::Chart::Series &series : m_shown.series) {
            m_count = std::max(m_count, series.values.size());
            for (std::optional<double> &value : series.values) {
                if (value)
                    value = std::clamp(*value, -greatestValue, greatestValue);
                m_least = std::min(m_least, value.value_or(0));
                m_most = std::max(m_most, value.value_or(0));
            }
            if (!series.values.empty())
                latest << (qs(series.name) + ' ' + QLocale().toString(series.values.back().value_or(0)))
                              .trimmed();
        }
        setAccessibleDescription(Tr::tr("Latest values: %1").arg(latest.join(Tr::tr(", "))));
        update();
    }

    QSize sizeHint() const override { return {240, 10 * fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        painter.setFont(themeFont(Face::Small));
        painter.setPen(themeColor(Ink::Muted));
        if (m_count == 0) {
            paintBox(painter, rect(), controlRadius, {}, Ink::Line);
            return painter.drawText(rect(), Qt::AlignCenter, Tr::tr("No data yet"));
        }
        const int line = painter.fontMetrics().height();
        const Scale scale(m_least, m_most);
        int gutter = 0;
        for (int grid = scale.first; grid <= scale.last; ++grid)
            gutter = std::max(gutter, painter.fontMetrics().horizontalAdvance(scale.labelOf(grid)));
        const int legend = paintLegend(painter);
        const QRectF plot =
            rect().adjusted(gutter + 8, legend + line / 2, 0, m_shown.labels.empty() ? -line / 2 : -line - 4);
        for (int grid = scale.first; grid <= scale.last; ++grid) {
            const int y = qRound(scale.yOf(grid * scale.step, plot));
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), themeColor(Ink::Line));
            painter.drawText(QRect(0, y - line / 2, gutter, line), Qt::AlignRight, scale.labelOf(grid));
        }
        paintLabels(painter, plot);
        painter.setRenderHint(QPainter::Antialiasing);
        for (size_t series = 0; series < m_shown.series.size(); ++series)
            paintSeries(painter, series, scale, plot);
    }

private:
    Ink inkOfSeries(size_t series) const
    {
        constexpr std::array inks{Ink::Accent, Ink::Function, Ink::Keyword,
                                  Ink::Number, Ink::Type,     Ink::Muted};
        return inkOf(m_shown.series[series].tone, inks[series % inks.size()]);
    }

    qreal xOf(size_t index, const QRectF &plot) const
    {
        return plot.left() + plot.width() * (qreal(index) + 0.5) / qreal(m_count);
    }

    /// Returns its height.
    int paintLegend(QPainter &painter) const
    {
        const QFontMetrics metrics = painter.fontMetrics();
        int left = 0;
        for (size_t series = 0; series < m_shown.series.size(); ++series) {
            const QString name = printable(qs(m_shown.series[series].name).simplified());
            if (name.isEmpty())
                continue;
            paintBox(painter, QRectF(left, metrics.height() / 2.0 - 3.5, 7, 7), 3.5, inkOfSeries(series));
            painter.drawText(left + 12, metrics.ascent(), name);
            left += metrics.horizontalAdvance(name) + 24;
        }
        return left == 0 ? 0 : metrics.height() + 6;
    }

    // One that would touch the one before is left out.
    void paintLabels(QPainter &painter, const QRectF &plot) const
    {
        const QFontMetrics metrics = painter.fontMetrics();
        const size_t stride = 1 + m_count / size_t(std::max(1.0, plot.width() / 12));
        qreal free = 0;
        for (size_t index = 0; index < std::min(m_count, m_shown.labels.size()); index += stride) {
            const QString label = printable(qs(m_shown.labels[index]).simplified());
            const qreal labelWidth = metrics.horizontalAdvance(label);
            const qreal left = std::min(xOf(index, plot) - labelWidth / 2, width() - labelWidth);
            if (left < free)
                continue;
            painter.drawText(QPointF(left, plot.bottom() + 4 + metrics.ascent()), label);
            free = left + labelWidth + 8;
        }
    }

    void paintSeries(QPainter &painter, size_t series, const Scale &scale, const QRectF &plot) const
    {
        const auto &values = m_shown.series[series].values;
        const QColor color = themeColor(inkOfSeries(series));
        const qreal room = plot.width() / qreal(m_count);
        const qreal bar = std::min(28.0, 0.7 * room / qreal(m_shown.series.size()));
        const bool isDense = room < 8;
        // A pen one pixel wide is drawn many times faster.
        painter.setPen(QPen(color, isDense ? 1 : 1.8, Qt::SolidLine, Qt::RoundCap));
        painter.setBrush(color);
        std::optional<QPointF> before;
        for (size_t index = 0; index < values.size(); ++index) {
            const std::optional<QPointF> point = values[index].transform(
                [&](double value) { return QPointF(xOf(index, plot), scale.yOf(value, plot)); });
            if (point && m_shown.kind == node::Chart::Kind::Bar) {
                const qreal left = point->x() + bar * (qreal(series) - qreal(m_shown.series.size()) / 2);
                const QRectF box(QPointF(left, point->y()),
                                 QPointF(left + bar - qreal(!isDense), scale.yOf(0, plot)));
                painter.fillRect(box.normalized(), color);
            } else if (point && before) {
                painter.drawLine(*before, *point);
            } else if (point && (index + 1 == values.size() || !values[index + 1])) {
                painter.drawEllipse(*point, 1.5, 1.5);
            }
            before = point;
        }
    }

    node::Chart m_shown;
    size_t m_count = 0;
    double m_least = 0;
    double m_most = 0;
};

} // namespace

NodeWidget makeChart(const NodePlace &)
{
    return presenting<node::Chart>(new ChartNode);
}

} // namespace graft
