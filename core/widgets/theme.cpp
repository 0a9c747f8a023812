#include "theme.h"

#include "flatstyle.h"

#include <QApplication>
#include <QFile>
#include <QLocale>
#include <QPointer>
#include <QToolTip>
#include <QWidget>
#include <nlohmann/json.hpp>

namespace graft {
namespace {

Theme &appliedTheme()
{
    static Theme theme = Theme::builtIn("light");
    return theme;
}

int &addedPixels()
{
    static int pixels = 0;
    return pixels;
}

void applyFonts()
{
    if (QApplication::font() != themeFont(Face::Body))
        QApplication::setFont(themeFont(Face::Body));
    QToolTip::setFont(themeFont(Face::Small));
}

void announceStyle()
{
    // Posted, since a widget may delete others when it hears of the change.
    for (QWidget *widget : QApplication::allWidgets())
        QApplication::postEvent(widget, new QEvent(QEvent::StyleChange));
}

QPalette paletteOf(const Theme &theme)
{
    using enum QPalette::ColorRole;
    QPalette palette;
    const auto set = [&](Ink ink, std::initializer_list<QPalette::ColorRole> roles) {
        for (const auto role : roles)
            palette.setColor(role, theme[ink]);
    };
    set(Ink::Background, {Window, Base, Button});
    set(Ink::Side, {AlternateBase});
    set(Ink::Raised, {ToolTipBase});
    set(Ink::Line, {Light, Midlight, Mid, Dark, Shadow});
    set(Ink::Text, {WindowText, Text, ButtonText, BrightText, ToolTipText, HighlightedText});
    set(Ink::Muted, {PlaceholderText});
    set(Ink::Accent, {Link, LinkVisited});
    set(Ink::Selection, {Highlight});
    for (const auto role : {WindowText, Text, ButtonText})
        palette.setColor(QPalette::Disabled, role, theme[Ink::Muted]);
    return palette;
}

} // namespace

Theme Theme::builtIn(std::string_view name)
{
    QFile file(qs(fill(":/look/themes/%1.json", name)));
    if (!file.open(QIODevice::ReadOnly))
        throw Error(Tr::tr("There is no theme called \"%1\". Choose light or dark."), name);
    return Theme().with(file.readAll().toStdString());
}

const Theme &Theme::current()
{
    return appliedTheme();
}

Theme Theme::with(std::string_view json) const
{
    const auto colors = nlohmann::json::parse(json, nullptr, false);
    if (!colors.is_object())
        throw Error(Tr::tr("A theme must be a JSON object of colours."));
    Theme theme = *this;
    for (const auto &[name, value] : colors.items()) {
        const auto found = std::ranges::find(inkNames, name);
        if (found == inkNames.end())
            throw Error(Tr::tr("A theme has no colour called \"%1\". Its colours are: %2."), name,
                        join(std::vector<std::string>(inkNames.begin(), inkNames.end()), ", "));
        const QColor color = value.is_string() ? QColor::fromString(qs(value.get<std::string>())) : QColor();
        if (!color.isValid())
            throw Error(Tr::tr("The theme's \"%1\" is not a colour. Write it as \"#rrggbb\"."), name);
        theme.m_colors[size_t(found - inkNames.begin())] = color;
    }
    return theme;
}

void Theme::apply() const
{
    appliedTheme() = *this;
    if (!qobject_cast<FlatStyle *>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    applyFonts();
    QApplication::setPalette(paletteOf(*this));
    QToolTip::setPalette(QApplication::palette());
    announceStyle();
}

void setTextSize(int pixels)
{
    const int change = pixels - usualTextSize - addedPixels();
    if (change == 0)
        return;
    addedPixels() += change;
    // Gathered first, since a parent's new font reaches its children.
    std::vector<std::pair<QPointer<QWidget>, QFont>> ownFonts;
    for (QWidget *widget : QApplication::allWidgets()) {
        if (widget->testAttribute(Qt::WA_SetFont) && widget->font().pixelSize() > 0)
            ownFonts.emplace_back(widget, widget->font());
    }
    applyFonts();
    for (auto &[widget, font] : ownFonts) {
        font.setPixelSize(std::max(1, font.pixelSize() + change));
        if (widget)
            widget->setFont(font);
    }
    announceStyle();
}

QColor themeColor(Ink ink)
{
    return appliedTheme()[ink];
}

QFont themeFont(Face face)
{
    const auto make = [](QStringList families, int pixels, QFont::Weight weight = QFont::Normal) {
        // The system may otherwise fall back on Japanese forms of the same characters.
        if (QLocale().script() == QLocale::SimplifiedHanScript)
            families.insert(1, "Noto Sans CJK SC");
        QFont font(families, -1, weight);
        font.setPixelSize(pixels + addedPixels());
        return font;
    };
    const QStringList sans{"Inter", "sans-serif"};
    switch (face) {
    case Face::Body:
        return make(sans, 13);
    case Face::Medium:
        return make(sans, 13, QFont::Medium);
    case Face::Small:
        return make(sans, 12);
    case Face::Title:
        return make(sans, 14, QFont::DemiBold);
    case Face::Prose:
        return make(sans, 14);
    case Face::Mono:
        break;
    }
    QFont mono = make({"JetBrains Mono", "monospace"}, 12);
    // Code shows the characters it is made of, not ligatures.
    mono.setStyleHint(QFont::Monospace, QFont::PreferNoShaping);
    return mono;
}

} // namespace graft
