#pragma once

#include <QString>

namespace graft {

/// The text with a visible mark in place of each character that would hide, reorder or restructure it.
/// Tabs and newlines stay, and so does every offset.
QString printable(QString text);

/// The text with a code such as ⟨U+200B⟩ in place of each character that cannot be seen, passes for a space
/// or moves others, for when the user must know exactly what it is. Tabs and newlines stay.
QString revealed(const QString &text);

} // namespace graft
