#pragma once

#include "client/listrow.h"
#include "theme.h"

#include <QListView>

namespace graft {

/// Any number of rows, of which only those in view cost anything to show.
class RowList : public QListView
{
    Q_OBJECT

public:
    explicit RowList(const QString &accessibleName, QWidget *parent = nullptr);

    /// The first enabled row becomes the current one.
    void setRows(std::vector<ListRow> rows);
    const std::vector<ListRow> &rows() const { return m_rows; }
    /// Null if there is none.
    const ListRow *currentRow() const;
    void setCurrentRow(int row);
    /// Moves the current row for Up, Down, PgUp and PgDown, and says whether it was one of those. It lets a
    /// text field keep the focus.
    bool navigate(const QKeyEvent &key);
    /// The most rows that it asks room for.
    void setMaximumRows(int rows);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

private:
    class Model;

    std::vector<ListRow> m_rows;
    int m_maximumRows = 12;
};

/// The height of a row of any list, in the present font.
int listRowHeight();
/// Paints the row as a RowList does.
void paintListRow(QPainter &painter, const QStyleOptionViewItem &option, const ListRow &row, bool isChosen);
/// Gives a list view the look of a RowList: no frame, rows of one height, and hovering.
void flattenList(QListView &view);

} // namespace graft
