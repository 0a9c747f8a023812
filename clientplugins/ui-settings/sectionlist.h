#pragma once

#include "widgets/tabstrip.h"

namespace graft {

/// Tabs as the rows of a list, which scrolls if they do not fit.
class SectionList : public TabStrip
{
public:
    SectionList();

protected:
    QSize tabSizeHint(int index) const override;
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
};

} // namespace graft
