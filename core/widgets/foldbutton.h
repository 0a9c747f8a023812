#pragma once

#include <QAbstractButton>

namespace graft {

/// A line with a chevron, checked while what it heads is unfolded.
class FoldButton : public QAbstractButton
{
public:
    /// Of its text.
    static constexpr int indent = 16;

    FoldButton(QString heading, QString detail, bool isOpen);

    QSize sizeHint() const override { return {0, fontMetrics().height() + 4}; }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QString m_heading;
    QString m_detail;
};

} // namespace graft
