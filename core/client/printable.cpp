#include "client/printable.h"

#include "kernel/replace.h"

#include <QRegularExpression>

namespace graft {

QString printable(QString text)
{
    for (QChar &character : text) {
        const char16_t code = character.unicode();
        const bool isControl = code != '\t' && code != '\n' && character.category() == QChar::Other_Control;
        const bool isSeparatorOrOverride =
            (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        if (isControl || isSeparatorOrOverride || character.isNonCharacter())
            character = QChar::ReplacementCharacter;
    }
    return text;
}

QString revealed(const QString &text)
{
    // Then come the letters and marks that draw nothing.
    static const QRegularExpression hidden(
        R"((?![ \t\n])[\p{Cc}\p{Cf}\p{Z})"
        R"(\x{34f}\x{115f}\x{1160}\x{2800}\x{3164}\x{ffa0}\x{fe00}-\x{fe0e})"
        R"(\x{e0100}-\x{e01ef}\x{fdd0}-\x{fdef}\x{fffc}])");
    if (std::ranges::all_of(text, [](QChar one) { return one >= ' ' && one <= '~'; }))
        return text;
    return replaceMatches(text, hidden, [](const QRegularExpressionMatch &match) {
        return QString::asprintf("⟨U+%04X⟩", match.captured().toUcs4().front());
    });
}

} // namespace graft
