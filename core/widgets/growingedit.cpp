#include "growingedit.h"

#include <QAbstractTextDocumentLayout>
#include <QTextBlock>

namespace graft {

GrowingEdit::GrowingEdit(const QFont &font, int maximumLines)
    : m_maximumLines(maximumLines)
{
    setFont(font);
    setFrameShape(NoFrame);
    setTabChangesFocus(true);
    // Every line wraps. Qt would still show the bar when the other one narrows the text, over the last line.
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    document()->setDocumentMargin(1);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &QWidget::updateGeometry);
}

QSize GrowingEdit::sizeHint() const
{
    int lines = 0;
    for (QTextBlock block = document()->begin(); block.isValid() && lines < m_maximumLines;
         block = block.next()) {
        // A block is wrapped only once something asks for its size.
        blockBoundingRect(block);
        lines += block.lineCount();
    }
    return {80, std::clamp(lines, 1, m_maximumLines) * qCeil(QFontMetricsF(font()).lineSpacing()) + 4};
}

// Qt wraps the text anew without saying that the document's size has changed.
void GrowingEdit::resizeEvent(QResizeEvent *event)
{
    QPlainTextEdit::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        updateGeometry();
}

} // namespace graft
