#pragma once

#include "client/ink.h"
#include <QString>
#include <functional>
#include <optional>

namespace graft {

/// One line of plain text in three parts.
struct ListRow
{
    QString title;
    /// Muted, after the title.
    QString detail;
    /// Small, at the right edge: a shortcut or an age.
    QString hint;
    std::function<void()> choose;
    /// One that is not is muted, and cannot be chosen.
    bool isEnabled = true;
    /// The colour of a dot before the title.
    std::optional<Ink> mark;
};

} // namespace graft
