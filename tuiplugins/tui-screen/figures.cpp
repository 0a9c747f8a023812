#include "painter.h"

namespace graft::tui {
namespace {

constexpr int chartHeight = 4;

/// One bar a value, from the latest that fit.
Lines barsOf(const api::node::Chart::Series &series, double least, double most, int width)
{
    const auto count = std::min(int(series.values.size()), std::max(0, width));
    const int each = std::clamp(width / std::max(1, count), 1, 4);
    const Ink ink = series.tone == api::node::Tone::Plain ? Ink::Accent : inkOf(series.tone);
    Lines lines(chartHeight);
    for (auto value = series.values.end() - count; value != series.values.end(); ++value) {
        const double share = *value && most > least ? (**value / 2 - least / 2) / (most / 2 - least / 2) : 0;
        const int eighths = *value ? std::max(1, int(std::lround(share * 8 * chartHeight))) : 0;
        for (int y = 0; y < chartHeight; ++y) {
            const int filled = std::clamp(eighths - 8 * (chartHeight - 1 - y), 0, 8);
            Line &cells = lines[size_t(y)];
            cells = std::move(cells)
                    + repeated(filled == 0 ? L' ' : L'▁' + filled - 1, std::max(1, each - 1), ink)
                    + repeated(' ', std::min(1, each - 1));
        }
    }
    return lines;
}

} // namespace

Lines Painter::draw(const api::node::Progress &progress, const Node &, const Place &place)
{
    const double share = std::clamp(progress.value, 0.0, 1.0);
    const int done = int(std::lround(share * place.width));
    Lines lines = layOut(row({line({{progress.text}}), growing(),
                              line({{fill("%1%", std::lround(100 * share)), Ink::Muted}})}),
                         place);
    const Ink ink = progress.tone == api::node::Tone::Plain ? Ink::Accent : inkOf(progress.tone);
    lines.push_back(repeated(L'━', done, ink) + repeated(L'─', place.width - done));
    return lines;
}

Lines Painter::draw(const api::node::Chart &chart, const Node &, const Place &place)
{
    double least = 0;
    double most = 0;
    for (const api::node::Chart::Series &series : chart.series) {
        for (const std::optional<double> &value : series.values) {
            least = std::min(least, value.value_or(0));
            most = std::max(most, value.value_or(0));
        }
    }
    const std::string range = fill(Tr::tr("%1 to %2"), QString::number(least), QString::number(most));
    Lines lines;
    for (const api::node::Chart::Series &series : chart.series) {
        append(lines, layOut(row({line({{series.name, Ink::Muted}}), growing(), line({{range, Ink::Muted}})}),
                             place));
        append(lines, barsOf(series, least, most, place.width));
    }
    if (!chart.labels.empty())
        lines.push_back(elided(
            cellsOf(Span(fill(Tr::tr("%1 to %2"), chart.labels.front(), chart.labels.back()), Ink::Muted)),
            place.width));
    return lines;
}

} // namespace graft::tui
