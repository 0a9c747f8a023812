#pragma once

#include "linesview.h"
#include "syntax.h"

namespace graft {

/// A file's text, with line numbers and syntax colour. A line too long to lay out quickly takes several rows.
class SourceView : public LinesView
{
public:
    SourceView();

    /// `firstLine` is the number of its first line.
    void setSource(const QString &fileName, QString text, int64_t firstLine);
    /// The same for code that is no file. `language` is as after a code fence.
    void setCode(const QString &language, QString text);
    const QString &source() const { return m_text; }
    /// Tints the line with this number, or none for 0, and scrolls to it.
    void markLine(int64_t number);

protected:
    int lineCount() const override { return int(m_rows.size()); }
    QString lineText(int row) const override;
    Formats lineFormats(int row) override;
    bool continuesLine(int row) const override;
    void paintBehind(QPainter &painter, int row, const QRect &rect) override;
    void changeEvent(QEvent *event) override;

private:
    struct Row
    {
        int start;
        int length;
        /// Counted from the first line.
        int line;
    };

    void fitGutter();

    QString m_text;
    std::vector<Row> m_rows;
    int64_t m_firstLine = 1;
    int64_t m_marked = 0;
    int m_numberWidth = 0;
    std::optional<Syntax> m_syntax;
    std::map<int, Syntax::Line> m_colored;
};

} // namespace graft
