#include "tuikit/palette.h"

#include "kernel/jsontext.h"

#include <QRegularExpression>

namespace graft::tui {

Palette Palette::ofTerminal()
{
    enum : Color { Red = 1, Green, Yellow, Blue, Magenta, Cyan };
    using enum Ink;
    Palette palette;
    palette.colors.fill(usual);
    for (const auto &[ink, color] : std::initializer_list<std::pair<Ink, Color>>{{Accent, Green},
                                                                                 {Warning, Yellow},
                                                                                 {Error, Red},
                                                                                 {Keyword, Magenta},
                                                                                 {String, Green},
                                                                                 {Number, Yellow},
                                                                                 {Type, Cyan},
                                                                                 {Function, Blue}})
        palette.colors[size_t(ink)] = color;
    return palette;
}

Palette Palette::builtIn(const std::string &name)
{
    const auto text = readTextFile(fill(":/look/themes/%1.json", name), 1 << 16);
    if (!text)
        throw Error(Tr::tr("There is no theme called \"%1\". Choose light or dark."), name);
    return ofTerminal().with(parseJson(*text));
}

Palette Palette::with(const Json &tokens) const
{
    static const QRegularExpression shortForm("^#(.)(.)(.)$");
    Palette palette = *this;
    for (size_t index = 0; index < inkNames.size(); ++index) {
        const QString word =
            qs(textAt(tokens, {std::string(inkNames[index])})).replace(shortForm, R"(#\1\1\2\2\3\3)");
        bool isNumber = false;
        const uint value = word.right(6).toUInt(&isNumber, 16);
        if (isNumber && word.startsWith('#'))
            palette.colors[index] = exact + Color(value);
    }
    return palette;
}

} // namespace graft::tui
