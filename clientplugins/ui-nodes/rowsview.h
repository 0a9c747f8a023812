#pragma once

#include "kinds.h"

#include <QListView>

namespace graft {

/// The rows of a list, tree or table, of which only those in view cost anything. The current row and the
/// scroll follow the rows' ids through a change.
class RowsView : public QListView
{
public:
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return {0, sizeHint().height()}; }

protected:
    RowsView();

    virtual void paintRow(QPainter &painter, const QStyleOptionViewItem &option, int row,
                          bool isChosen) const = 0;
    virtual QString describeRow(int row) const = 0;
    /// By a click, Enter or Space.
    virtual void choose(int row) = 0;

    /// Call this after any change. `empty` is shown while there are none.
    void setIds(std::vector<std::string> ids, const std::string &empty);
    const std::string &idOf(int row) const { return m_ids[size_t(row)]; }

    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    class Model;
    class Painter;

    std::vector<std::string> m_ids;
    QString m_empty;
};

} // namespace graft
