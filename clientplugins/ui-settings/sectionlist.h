#pragma once

#include <QTabBar>

namespace graft {

/// Tabs as the rows of a list, which scrolls if they do not fit.
class SectionList : public QTabBar
{
public:
    SectionList();

protected:
    QSize tabSizeHint(int index) const override;
    QSize minimumTabSizeHint(int index) const override { return tabSizeHint(index); }
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
};

} // namespace graft
