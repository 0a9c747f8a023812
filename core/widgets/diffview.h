#pragma once

#include "api/tools.h"
#include "linesview.h"
#include "syntax.h"

namespace graft {

/// A unified diff of one file, with line numbers, syntax colour and marks on the words that changed. Long
/// lines wrap, and characters that cannot be seen are spelled out.
class DiffView : public LinesView
{
    Q_OBJECT

public:
    using Hunk = api::DiffHunk;

    explicit DiffView(QWidget *parent = nullptr);

    /// The file's name chooses the syntax.
    void setDiff(const std::string &fileName, const std::vector<Hunk> &hunks);

protected:
    int lineCount() const override { return int(m_rows.size()); }
    QString lineText(int row) const override;
    Formats lineFormats(int index) override;
    bool continuesLine(int row) const override { return m_rows[size_t(row)].start > 0; }
    void paintBehind(QPainter &painter, int row, const QRect &rect) override;
    void changeEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    struct Line
    {
        char sign = 0; ///< None for the gap between hunks, and for notes.
        QString text;
        qint64 oldNumber = 0;
        qint64 newNumber = 0;
        int counterpart = -1; ///< The line that this one replaces or is replaced by.
        std::optional<Syntax::Line> colored;
        std::optional<std::vector<std::pair<int, int>>> marks;
    };
    /// As much of a line as fits across.
    struct Row
    {
        int line;
        int start;
        int length;

        bool operator==(const Row &) const = default;
    };

    void pairChangedLines();
    void wrap();
    const Syntax::Line &colored(int line);

    std::vector<Line> m_lines;
    std::vector<Row> m_rows;
    std::optional<Syntax> m_syntax;
    qint64 m_highestNumber = 1;
    int m_numberWidth = 0;
    int m_columns = 0;
};

} // namespace graft
