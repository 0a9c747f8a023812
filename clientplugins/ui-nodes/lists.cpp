#include "kernel/cut.h"
#include "rowsview.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/rowlist.h"

namespace graft {
namespace {

constexpr int treeIndent = 16;
constexpr int cellGap = 10;
constexpr size_t widestCellBytes = 400;

QString cellText(const std::string &text)
{
    return printable(startOnOneLine(text, widestCellBytes));
}

class ListNode : public RowsView
{
public:
    explicit ListNode(const NodePlace &place)
        : m_send(place.send)
    {
        setAccessibleName(Tr::tr("List"));
    }

    void present(node::List shown)
    {
        m_shown = std::move(shown);
        m_isTree =
            std::ranges::any_of(m_shown.items, [](const node::Item &item) { return !item.children.empty(); });
        flatten();
    }

protected:
    void paintRow(QPainter &painter, const QStyleOptionViewItem &option, int row,
                  bool isChosen) const override
    {
        const auto &[item, path, isOpen] = m_lines[size_t(row)];
        paintListRow(painter, option, {}, isChosen);
        QStyleOptionViewItem words = option;
        words.state = {};
        words.rect.setLeft(words.rect.left() + treeIndent * (int(path.size()) - int(!m_isTree)));
        if (!item->children.empty())
            themeIcon(isOpen ? "chevron-down" : "chevron-right")
                .paint(&painter, words.rect.left() - 8, words.rect.center().y() - 5, 12, 12);
        ListRow line{cellText(item->text), cellText(item->detail), cellText(item->hint)};
        if (item->tone != node::Tone::Plain)
            line.mark = inkOf(item->tone, Ink::Text);
        paintListRow(painter, words, line, false);
    }

    QString describeRow(int row) const override
    {
        const auto &[item, path, isOpen] = m_lines[size_t(row)];
        const QString words = cellText(fill("%1 %2 %3", item->text, item->detail, item->hint));
        return item->children.empty()
                   ? words
                   : (isOpen ? Tr::tr("%1, expanded") : Tr::tr("%1, collapsed")).arg(words);
    }

    void choose(int row) override
    {
        m_send(m_shown.onSelect, m_lines[size_t(row)].path);
        setOpen(row, !m_lines[size_t(row)].isOpen);
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        if (currentIndex().isValid() && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right))
            setOpen(currentIndex().row(), event->key() == Qt::Key_Right);
        else
            RowsView::keyPressEvent(event);
    }

private:
    struct Line
    {
        const node::Item *item;
        std::vector<int> path;
        bool isOpen;
    };

    void setOpen(int row, bool isOpen)
    {
        if (m_lines[size_t(row)].item->children.empty())
            return;
        m_openedByUser[idOf(row)] = isOpen;
        flatten();
    }

    void flatten()
    {
        m_lines.clear();
        std::vector<std::string> ids;
        addLines(m_shown.items, {}, {}, ids);
        setIds(std::move(ids), m_shown.empty);
    }

    void addLines(const std::vector<node::Item> &items, const std::string &outerId, std::vector<int> path,
                  std::vector<std::string> &ids)
    {
        path.push_back(0);
        for (const node::Item &item : items) {
            const std::string id = outerId + '\n' + (item.key.empty() ? item.text : item.key);
            const auto chosen = m_openedByUser.find(id);
            const bool isOpen =
                !item.children.empty() && (chosen == m_openedByUser.end() ? item.open : chosen->second);
            ids.push_back(id);
            m_lines.push_back({&item, path, isOpen});
            if (isOpen)
                addLines(item.children, std::to_string(std::hash<std::string>()(id)), path, ids);
            ++path.back();
        }
    }

    decltype(NodePlace::send) m_send;
    node::List m_shown;
    bool m_isTree = false;
    std::vector<Line> m_lines;
    std::map<std::string, bool> m_openedByUser;
};

class TableNode : public RowsView
{
public:
    explicit TableNode(const NodePlace &place)
        : m_send(place.send)
    {
        setAccessibleName(Tr::tr("Table"));
    }

    void present(node::Table shown)
    {
        m_shown = std::move(shown);
        std::vector<std::string> ids;
        for (const auto &cells : m_shown.rows)
            ids.push_back(cells.empty() ? "" : cells.front());
        measure();
        setIds(std::move(ids), m_shown.empty);
        update();
    }

    QSize sizeHint() const override { return RowsView::sizeHint().grownBy(viewportMargins()); }

protected:
    void paintRow(QPainter &painter, const QStyleOptionViewItem &option, int row,
                  bool isChosen) const override
    {
        paintListRow(painter, option, {}, isChosen);
        paintCells(painter, option.rect, m_shown.rows[size_t(row)], Face::Body, Ink::Text);
    }

    QString describeRow(int row) const override
    {
        QStringList parts;
        for (size_t column = 0; column < std::min(m_shown.columns.size(), m_shown.rows[size_t(row)].size());
             ++column)
            parts << cellText(fill("%1 %2", m_shown.columns[column].text, m_shown.rows[size_t(row)][column]));
        return parts.join(Tr::tr(", "));
    }

    void choose(int row) override { m_send(m_shown.onSelect, Json::array({row})); }

    // The header is in the margin above the viewport.
    bool event(QEvent *event) override
    {
        if (event->type() == QEvent::StyleChange)
            measure();
        if (event->type() != QEvent::Paint)
            return RowsView::event(event);
        std::vector<std::string> titles;
        for (const node::Table::Column &column : m_shown.columns)
            titles.push_back(column.text);
        QPainter painter(this);
        const int height = viewportMargins().top() - 3;
        paintCells(painter, {0, 0, viewport()->width(), height}, titles, Face::Small, Ink::Muted);
        painter.fillRect(0, height, width(), 1, themeColor(Ink::Line));
        return true;
    }

private:
    void measure()
    {
        constexpr size_t sampledRows = 30;
        constexpr size_t sampledBytes = 60;
        const QFontMetrics metrics(themeFont(Face::Body));
        const auto widthOf = [&](const std::string &text) {
            return metrics.horizontalAdvance(qs(firstBytes(text, sampledBytes))) + 2;
        };
        m_needs.clear();
        for (size_t column = 0; column < m_shown.columns.size(); ++column) {
            int &need = m_needs.emplace_back(widthOf(m_shown.columns[column].text));
            for (const auto &cells : m_shown.rows | std::views::take(sampledRows))
                need = std::max(need, column < cells.size() ? widthOf(cells[column]) : 0);
        }
        setViewportMargins(0, metrics.height() + 12, 0, 0);
    }

    // Narrow columns get what they need, wide ones share the rest, and all share what is left over.
    std::vector<int> widthsIn(int room) const
    {
        std::multimap<int, size_t> byNeed;
        for (const int need : m_needs)
            byNeed.emplace(need, byNeed.size());
        std::vector<int> widths(m_needs.size());
        for (int left = int(widths.size()); const auto &[need, column] : byNeed)
            room -= widths[column] = std::min(need, room / left--);
        for (int &width : widths)
            width += room / int(widths.size());
        return widths;
    }

    void paintCells(QPainter &painter, QRect rect, const std::vector<std::string> &cells, Face face,
                    Ink ink) const
    {
        painter.setFont(themeFont(face));
        painter.setPen(themeColor(ink));
        const std::vector<int> widths =
            widthsIn(std::max(0, rect.width() - cellGap * int(m_needs.size() + 1)));
        for (size_t column = 0; column < std::min(cells.size(), widths.size()); ++column) {
            rect = {rect.left() + cellGap, rect.top(), widths[column], rect.height()};
            const bool isRight = m_shown.columns[column].align == node::Table::Column::Align::Right;
            painter.drawText(
                rect, Qt::AlignVCenter | (isRight ? Qt::AlignRight : Qt::AlignLeft),
                painter.fontMetrics().elidedText(cellText(cells[column]), Qt::ElideRight, rect.width()));
            rect.translate(rect.width(), 0);
        }
    }

    decltype(NodePlace::send) m_send;
    node::Table m_shown;
    std::vector<int> m_needs;
};

} // namespace

NodeWidget makeList(const NodePlace &place)
{
    return presenting<node::List>(new ListNode(place));
}

NodeWidget makeTable(const NodePlace &place)
{
    return presenting<node::Table>(new TableNode(place));
}

} // namespace graft
