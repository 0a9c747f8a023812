#pragma once

#include <QString>
#include <vector>

namespace graft {

/// How many characters the texts share at their two ends, in whole words.
int likeness(const QString &before, const QString &after);

/// The (start, length) of what `before` loses, or of what `after` gains. None if little is left in common.
std::vector<std::pair<int, int>> changedWords(const QString &before, const QString &after, bool ofAfter);

/// The start and end of what a double click at the offset selects: a word, or a run of Chinese or Japanese.
std::pair<int, int> wordAround(const QString &text, int offset);

} // namespace graft
