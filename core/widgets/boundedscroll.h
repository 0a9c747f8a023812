#pragma once

#include <QScrollArea>

namespace graft {

/// As tall as its content, up to two fifths of the window, beyond which it scrolls. It gives way where
/// there is less room than that.
class BoundedScroll : public QScrollArea
{
public:
    explicit BoundedScroll(QWidget *content);

    QSize sizeHint() const override { return {QScrollArea::sizeHint().width(), maximumHeight()}; }

protected:
    bool event(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void fit();
};

} // namespace graft
