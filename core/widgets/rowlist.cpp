#include "rowlist.h"

#include "label.h"
#include "paint.h"

#include <QStyledItemDelegate>

namespace graft {
namespace {

QString oneLineOf(const QString &text)
{
    constexpr int widerThanAnyList = 400;
    return printable(text.left(widerThanAnyList).simplified());
}

class ListRowPainter : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, listRowHeight()};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const auto &list = *static_cast<RowList *>(parent());
        paintListRow(*painter, option, list.rows()[size_t(index.row())], index == list.currentIndex());
    }
};

} // namespace

int listRowHeight()
{
    return QFontMetrics(themeFont(Face::Body)).height() + 16;
}

void paintListRow(QPainter &painter, const QStyleOptionViewItem &option, const ListRow &row, bool isChosen)
{
    const QRect box = option.rect.adjusted(0, 1, 0, -1);
    if (isChosen || option.state & QStyle::State_MouseOver)
        paintBox(painter, box, controlRadius, isChosen ? Ink::Selected : Ink::Raised);
    if (option.state & QStyle::State_HasFocus)
        paintBox(painter, box, controlRadius, {}, Ink::Accent);

    QRect room = box.adjusted(10, 0, -10, 0);
    if (row.mark) {
        paintBox(painter, QRectF(room.left(), room.center().y() - 3, 7, 7), 3.5, row.mark);
        room.setLeft(room.left() + 15);
    }
    const auto write = [&](const QString &text, Face face, Ink ink, int width, Qt::Alignment side) {
        painter.setFont(themeFont(face));
        painter.setPen(themeColor(ink));
        const QString shown = painter.fontMetrics().elidedText(oneLineOf(text), Qt::ElideRight, width);
        painter.drawText(room, int(side | Qt::AlignVCenter), shown);
        return shown.isEmpty() ? 0 : painter.fontMetrics().horizontalAdvance(shown) + 10;
    };
    room.setWidth(room.width() - write(row.hint, Face::Small, Ink::Muted, room.width() / 2, Qt::AlignRight));
    const int detailWidth = QFontMetrics(themeFont(Face::Body)).horizontalAdvance(oneLineOf(row.detail));
    room.setLeft(room.left()
                 + write(row.title, Face::Body, row.isEnabled ? Ink::Text : Ink::Muted,
                         room.width() - std::min(detailWidth, room.width() * 2 / 5), Qt::AlignLeft));
    write(row.detail, Face::Body, Ink::Muted, room.width(), Qt::AlignLeft);
}

void flattenList(QListView &view)
{
    view.setFrameShape(QFrame::NoFrame);
    view.setFocusPolicy(Qt::TabFocus);
    view.setSelectionMode(QListView::NoSelection);
    view.setUniformItemSizes(true);
    view.setVerticalScrollMode(QListView::ScrollPerPixel);
    view.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view.viewport()->setAutoFillBackground(false);
    view.viewport()->setAttribute(Qt::WA_Hover);
}

class RowList::Model : public QAbstractListModel
{
public:
    explicit Model(RowList *list)
        : QAbstractListModel(list)
        , m_rows(list->m_rows)
    {}

    void replace(std::vector<ListRow> rows)
    {
        beginResetModel();
        m_rows = std::move(rows);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : int(m_rows.size());
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const ListRow &row = m_rows[size_t(index.row())];
        if (role == Qt::DisplayRole)
            return row.title;
        if (role == Qt::AccessibleDescriptionRole)
            return QString(row.detail + ' ' + row.hint).trimmed();
        return {};
    }

private:
    std::vector<ListRow> &m_rows;
};

RowList::RowList(const QString &accessibleName, QWidget *parent)
    : QListView(parent)
{
    setModel(new Model(this));
    setItemDelegate(new ListRowPainter(this));
    setAccessibleName(accessibleName);
    flattenList(*this);
}

void RowList::setRows(std::vector<ListRow> rows)
{
    static_cast<Model *>(model())->replace(std::move(rows));
    const auto first = std::ranges::find_if(m_rows, &ListRow::isEnabled);
    setCurrentRow(first == m_rows.end() ? 0 : int(first - m_rows.begin()));
    updateGeometry();
}

const ListRow *RowList::currentRow() const
{
    return currentIndex().isValid() ? &m_rows[size_t(currentIndex().row())] : nullptr;
}

void RowList::setCurrentRow(int row)
{
    setCurrentIndex(model()->index(row, 0));
}

bool RowList::navigate(const QKeyEvent &key)
{
    const int count = int(m_rows.size());
    const int row = currentIndex().row();
    const int page = std::max(1, viewport()->height() / listRowHeight());
    switch (count == 0 ? 0 : key.key()) {
    case Qt::Key_Down:
        return setCurrentRow((row + 1) % count), true;
    case Qt::Key_Up:
        return setCurrentRow((row + count - 1) % count), true;
    case Qt::Key_PageDown:
        return setCurrentRow(std::min(row + page, count - 1)), true;
    case Qt::Key_PageUp:
        return setCurrentRow(std::max(row - page, 0)), true;
    default:
        return false;
    }
}

void RowList::setMaximumRows(int rows)
{
    m_maximumRows = rows;
    updateGeometry();
}

QSize RowList::sizeHint() const
{
    return {0, std::min(int(m_rows.size()), m_maximumRows) * listRowHeight()};
}

QSize RowList::minimumSizeHint() const
{
    return sizeHint().boundedTo({0, listRowHeight()});
}

} // namespace graft
