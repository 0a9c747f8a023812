#include "rowsview.h"

#include "widgets/paint.h"
#include "widgets/rowlist.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

namespace graft {

class RowsView::Model : public QAbstractListModel
{
public:
    explicit Model(RowsView *view)
        : QAbstractListModel(view)
        , m_view(view)
    {}

    // A reset would lose a click that has begun.
    void resize(int count)
    {
        if (count > m_count) {
            beginInsertRows({}, m_count, count - 1);
            m_count = count;
            endInsertRows();
        } else if (count < m_count) {
            beginRemoveRows({}, count, m_count - 1);
            m_count = count;
            endRemoveRows();
        }
    }

    int rowCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : m_count; }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const bool isThere = size_t(index.row()) < m_view->m_ids.size();
        return role == Qt::DisplayRole && isThere ? m_view->describeRow(index.row()) : QVariant();
    }

private:
    RowsView *m_view;
    int m_count = 0;
};

class RowsView::Painter : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, listRowHeight()};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const auto &view = *static_cast<RowsView *>(parent());
        view.paintRow(*painter, option, index.row(), index == view.currentIndex());
    }
};

RowsView::RowsView()
{
    setModel(new Model(this));
    setItemDelegate(new Painter(this));
    flattenList(*this);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(this, &QListView::clicked, this, [this](const QModelIndex &index) { choose(index.row()); });
}

QSize RowsView::sizeHint() const
{
    constexpr size_t shownRows = 12;
    return {240, int(std::clamp(m_ids.size(), size_t(!m_empty.isEmpty()), shownRows)) * listRowHeight()};
}

void RowsView::setIds(std::vector<std::string> ids, const std::string &empty)
{
    const std::vector<std::string> before = std::exchange(m_ids, std::move(ids));
    m_empty = printable(qs(empty));
    const auto placeNow = [&](int row) {
        if (row < 0 || row >= std::ssize(before))
            return -1;
        if (row < std::ssize(m_ids) && idOf(row) == before[size_t(row)])
            return row;
        const auto found = std::ranges::find(m_ids, before[size_t(row)]);
        return found == m_ids.end() ? -1 : int(found - m_ids.begin());
    };
    const int current = placeNow(currentIndex().row());
    const int scrolled = verticalScrollBar()->value();
    const int top = scrolled / listRowHeight();
    const int shift = scrolled == 0 || placeNow(top) < 0 ? 0 : placeNow(top) - top;

    setAutoScroll(false);
    static_cast<Model *>(model())->resize(int(m_ids.size()));
    executeDelayedItemsLayout();
    selectionModel()->setCurrentIndex(model()->index(current, 0), QItemSelectionModel::NoUpdate);
    verticalScrollBar()->setValue(scrolled + shift * listRowHeight());
    setAutoScroll(true);
    updateGeometry();
    viewport()->update();
}

void RowsView::paintEvent(QPaintEvent *event)
{
    if (!m_ids.empty())
        return QListView::paintEvent(event);
    QPainter painter(viewport());
    painter.setPen(themeColor(Ink::Muted));
    painter.drawText(viewport()->rect().adjusted(10, 0, -10, 0), Qt::AlignVCenter, m_empty);
}

void RowsView::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    if (currentIndex().isValid() && (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space))
        choose(currentIndex().row());
    else
        QListView::keyPressEvent(event);
}

} // namespace graft
