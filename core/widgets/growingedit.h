#pragma once

#include <QPlainTextEdit>

namespace graft {

/// Frameless plain text that wraps and is as tall as its lines, up to a limit beyond which it scrolls.
class GrowingEdit : public QPlainTextEdit
{
    Q_OBJECT

public:
    GrowingEdit(const QFont &font, int maximumLines);

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    int m_maximumLines;
};

} // namespace graft
