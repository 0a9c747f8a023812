#pragma once

#include "linesview.h"

#include <QStringDecoder>
#include <deque>

namespace graft {

/// The tail of a command's output. ANSI colours become theme colours, a carriage return starts its line
/// again, and every other control code is dropped. It follows new output while scrolled to the end.
class OutputView : public LinesView
{
    Q_OBJECT

public:
    static constexpr int keptLines = 2000;

    explicit OutputView(QWidget *parent = nullptr);

    /// The bytes may be cut anywhere, even inside a character or an escape sequence.
    void append(std::string_view bytes);
    void setOutput(std::string_view bytes);

protected:
    int lineCount() const override;
    QString lineText(int line) const override;
    Formats lineFormats(int line) override;
    bool continuesLine(int line) const override { return m_lines[size_t(line)].continues; }
    bool followsTail() const override { return true; }

private:
    enum class Mode { Text, Escape, Parameters, String };
    struct Line
    {
        QString text;
        std::vector<std::pair<int, Ink>> inks; ///< Each holds from its column on.
        bool continues = false;
    };

    void read(QChar character);
    void print(QChar character);

    std::deque<Line> m_lines{1};
    QStringDecoder m_decoder{QStringDecoder::Utf8};
    Mode m_mode = Mode::Text;
    QString m_parameters;
    Ink m_ink = Ink::Text;
    bool m_isAtLineStart = false;
};

} // namespace graft
