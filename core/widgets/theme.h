#pragma once

#include "client/ink.h"
#include "kernel/text.h"

#include <QColor>
#include <QFont>
#include <array>

namespace graft {

enum class Face { Body, Medium, Small, Title, Prose, Mono };

/// A colour for each Ink.
class Theme
{
public:
    /// "light" or "dark". Throws Error for any other name.
    static Theme builtIn(std::string_view name);
    /// The light theme until another is applied.
    static const Theme &current();

    /// This theme with the colours of a JSON object such as {"accent": "#2f7d4f"}. Throws Error, naming the
    /// entry at fault.
    Theme with(std::string_view json) const;

    /// Restyles the running application; every widget then gets a QEvent::StyleChange. Call it once before
    /// the first window is made, since it also sets the application's style and font.
    void apply() const;

    QColor operator[](Ink ink) const { return m_colors[size_t(ink)]; }
    bool operator==(const Theme &) const = default;

private:
    std::array<QColor, size_t(Ink::Function) + 1> m_colors;
};

/// Look these up when painting, so that a new theme shows at once.
QColor themeColor(Ink ink);
QFont themeFont(Face face);

/// In pixels, of Face::Body. The other faces keep their distance from it.
inline constexpr int usualTextSize = 13;
/// Changes themeFont, and by as much the font of every widget, which then gets a QEvent::StyleChange.
void setTextSize(int pixels);

} // namespace graft
