#include "outputview.h"

#include "widgets/ansiinks.h"

#include "paint.h"

namespace graft {
namespace {

constexpr int shownOutputLines = 12;
constexpr int longestOutputLine = 2000;
constexpr int longestParameters = 64;

/// The colour in force after a Select Graphic Rendition sequence.
Ink inkAfter(const QString &parameters, Ink ink)
{
    const QStringList codes = parameters.split(';');
    for (qsizetype index = 0; index < codes.size(); ++index) {
        bool isNumber = false;
        const int code = codes[index].toInt(&isNumber);
        if (!isNumber && !codes[index].isEmpty())
            continue;
        if (code == 0 || code == 39 || (code == 22 && ink == Ink::Muted)) {
            ink = Ink::Text;
        } else if (code == 2) {
            ink = Ink::Muted;
        } else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97)) {
            ink = ansiInks[code % 10];
        } else if (code == 38 || code == 48 || code == 58) {
            // Only the first sixteen of a terminal's colours have a counterpart that suits every theme.
            const bool isIndexed = codes.value(index + 1) == "5";
            const uint color = codes.value(index + 2).toUInt();
            if (code == 38)
                ink = isIndexed && color < 16 ? ansiInks[color % 8] : Ink::Text;
            index += isIndexed ? 2 : 4;
        }
    }
    return ink;
}

} // namespace

OutputView::OutputView(QWidget *parent)
    : LinesView(shownOutputLines, parent)
{
    setAccessibleName(Tr::tr("Command output"));
}

void OutputView::append(std::string_view bytes)
{
    const int firstChanged = int(m_lines.size()) - 1;
    int dropped = 0;
    for (const QChar character : QString(m_decoder(QByteArrayView(bytes.data(), qsizetype(bytes.size()))))) {
        read(character);
        if (lineCount() > keptLines) {
            m_lines.pop_front();
            ++dropped;
        }
    }
    linesAppended(dropped, std::max(0, firstChanged - dropped));
}

void OutputView::setOutput(std::string_view bytes)
{
    m_lines.assign(1, {});
    m_decoder.resetState();
    m_mode = Mode::Text;
    m_ink = Ink::Text;
    linesReplaced();
    append(bytes);
}

int OutputView::lineCount() const
{
    return int(m_lines.size()) - m_lines.back().text.isEmpty();
}

QString OutputView::lineText(int line) const
{
    return printable(m_lines[size_t(line)].text);
}

LinesView::Formats OutputView::lineFormats(int line)
{
    const auto &[text, inks, continues] = m_lines[size_t(line)];
    Formats formats;
    for (size_t index = 0; index < inks.size(); ++index) {
        const auto [start, ink] = inks[index];
        const int end = index + 1 < inks.size() ? inks[index + 1].first : int(text.size());
        formats.append(inked(start, end - start, ink));
    }
    return formats;
}

void OutputView::read(QChar character)
{
    const char16_t code = character.unicode();
    if (code == '\x1b') {
        m_mode = Mode::Escape;
        m_parameters.clear();
    } else if (code == '\n') {
        // This also ends a sequence, so that a broken one cannot swallow the rest of the output.
        m_mode = Mode::Text;
        m_lines.emplace_back();
    } else if (m_mode == Mode::Text) {
        print(character);
    } else if (m_mode == Mode::Escape) {
        if (code == '[')
            m_mode = Mode::Parameters;
        else if (QStringView(u"]PX^_").contains(character))
            m_mode = Mode::String;
        else if (code >= '0')
            m_mode = Mode::Text;
    } else if (m_mode == Mode::String) {
        if (code == '\a')
            m_mode = Mode::Text;
    } else if (code >= '@') {
        m_mode = Mode::Text;
        if (code == 'm')
            m_ink = inkAfter(m_parameters, m_ink);
    } else if (m_parameters.size() < longestParameters) {
        m_parameters += character;
    }
}

void OutputView::print(QChar character)
{
    m_isAtLineStart |= character == '\r';
    if (character != '\t' && character.category() == QChar::Other_Control)
        return;
    if (std::exchange(m_isAtLineStart, false))
        m_lines.back() = {};
    if (m_lines.back().text.size() >= longestOutputLine && !character.isLowSurrogate())
        m_lines.push_back({.continues = true});
    auto &[text, inks, continues] = m_lines.back();
    if (m_ink != (inks.empty() ? Ink::Text : inks.back().second))
        inks.emplace_back(text.size(), m_ink);
    text += character;
}

} // namespace graft
