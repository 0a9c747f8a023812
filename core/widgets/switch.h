#pragma once

#include <QCheckBox>

namespace graft {

/// A check box that is drawn as a sliding switch, for a choice that takes effect at once. It shows no text.
class Switch : public QCheckBox
{
    Q_OBJECT

public:
    explicit Switch(const QString &accessibleName, bool isOn = false);

    QSize sizeHint() const override { return {38, 24}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    bool hitButton(const QPoint &point) const override { return rect().contains(point); }
    void paintEvent(QPaintEvent *event) override;
};

} // namespace graft
