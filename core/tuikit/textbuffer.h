#pragma once

#include "tuikit/key.h"

#include <QString>

namespace graft::tui {

/// The text of an editor, with the keys of a shell's line editor.
struct TextBuffer
{
    /// Whether the key is one that edits or moves. Up on the first line and Down on the last are not.
    bool edit(const Key &key);
    void insert(const QString &words);
    /// The cursor goes to the end.
    void setText(const QString &words);

    QString text;
    qsizetype cursor = 0;
    bool isMultiline = false;
    /// What Ctrl+Y brings back.
    QString killed;
};

} // namespace graft::tui
