#include "jsontext.h"

#include "widgets/paint.h"

#include <QRegularExpression>

namespace graft::trajectory {
namespace {

constexpr size_t shownBytes = size_t(200) << 10;
// A line is laid out whole, and an image is one string.
constexpr size_t longestLine = 2000;

std::string laidOut(std::string_view source, bool isJson)
{
    std::string text;
    size_t lineStart = 0;
    size_t depth = 0;
    const auto breakLine = [&](size_t indent) {
        text += '\n';
        lineStart = text.size();
        text.append(2 * std::min<size_t>(indent, 24), ' ');
    };
    bool isInString = false;
    bool isEscaped = false;
    for (size_t index = 0; index < source.size(); ++index) {
        const char next = source[index];
        if (text.size() - lineStart > longestLine && (next & 0xc0) != 0x80)
            breakLine(0);
        const bool wasInString = isInString;
        const bool wasEscaped = std::exchange(isEscaped, isInString && !isEscaped && next == '\\');
        isInString ^= next == '"' && !wasEscaped;
        if (!isJson || wasInString || isInString) {
            text += next;
            lineStart = next == '\n' ? text.size() : lineStart;
            if (isJson && wasEscaped && next == 'n')
                breakLine(depth + 1);
        } else if (const std::string_view pair = source.substr(index, 2); pair == "{}" || pair == "[]") {
            text += pair;
            ++index;
        } else if (uchar(next) > ' ') {
            if (next == '}' || next == ']')
                breakLine(depth -= depth > 0 ? 1 : 0);
            text += next;
            if (next == ':')
                text += ' ';
            if (next == '{' || next == '[' || next == ',')
                breakLine(depth += next == ',' ? 0 : 1);
        }
    }
    return text;
}

class KeyInks : public QSyntaxHighlighter
{
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString &line) override
    {
        static const QRegularExpression key(R"(^ *"[^"\\]*"(?=: ))");
        setFormat(0, int(key.match(line).capturedLength()), themeColor(Ink::Function));
    }
};

} // namespace

JsonText::JsonText()
    : m_inks(new KeyInks(document()))
{
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFrameShape(NoFrame);
    setTabChangesFocus(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(themeFont(Face::Mono));
    document()->setDocumentMargin(12);
}

void JsonText::present(std::string_view text)
{
    const std::string whole = laidOut(text, text.starts_with('{'));
    if (whole.size() <= 2 * shownBytes)
        return setPlainText(printable(qs(whole)));
    const QString gap = Tr::tr("… %1 are not shown here. Copy takes everything. …")
                            .arg(QLocale().formattedDataSize(qint64(whole.size() - 2 * shownBytes)));
    setPlainText(printable(qs(firstBytes(whole, shownBytes)) + "\n\n" + gap + "\n\n"
                           + qs(lastBytes(whole, shownBytes))));
}

void JsonText::changeEvent(QEvent *event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        m_inks->rehighlight();
}

} // namespace graft::trajectory
