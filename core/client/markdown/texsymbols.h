#pragma once

#include <QString>
#include <optional>

namespace graft::markdown {

struct TexSymbol
{
    enum Role {
        Plain,
        Operator, ///< It has a space on each side.
        Function, ///< It has a space before a letter.
        Accent,   ///< A combining mark for its argument.
    };

    QString text;
    Role role = Plain;
};

/// What a command stands for, by its name without the backslash.
std::optional<TexSymbol> texSymbol(const QString &name);

/// The text in raised or lowered characters, if Unicode has them all.
std::optional<QString> asScript(const QString &text, bool isRaised);

/// Capitals as \mathbb shows them.
QString doubleStruck(const QString &text);

} // namespace graft::markdown
