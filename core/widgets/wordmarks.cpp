#include "wordmarks.h"

#include <QRegularExpression>
#include <QTextBoundaryFinder>

namespace graft {
namespace {

/// Comparing word by word takes the square of this.
constexpr int longestCompared = 300;

bool isInWord(QChar character)
{
    return character == '_' || (character.isLetterOrNumber() && character.script() != QChar::Script_Han);
}

std::vector<QString> wordsOf(const QString &text)
{
    // Chinese has no spaces, so each of its characters is a word.
    static const QRegularExpression word(R"([^\W\p{Han}]+|\s+|.)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    if (text.size() > longestCompared)
        return {text};
    std::vector<QString> words;
    for (const auto &match : word.globalMatch(text))
        words.push_back(match.captured());
    return words;
}

/// How many characters two texts share at the start, in whole words.
int sharedWords(auto first, auto firstEnd, auto second, auto secondEnd)
{
    auto end = std::mismatch(first, firstEnd, second, secondEnd).first;
    while (end != first && (isInWord(end[-1]) || end[-1].isSurrogate()))
        --end;
    return int(end - first);
}

std::pair<int, int> sharedEnds(const QString &before, const QString &after)
{
    const int head = sharedWords(before.begin(), before.end(), after.begin(), after.end());
    return {head, sharedWords(before.rbegin(), before.rend() - head, after.rbegin(), after.rend() - head)};
}

} // namespace

int likeness(const QString &before, const QString &after)
{
    const auto [head, tail] = sharedEnds(before, after);
    return head + tail;
}

std::vector<std::pair<int, int>> changedWords(const QString &before, const QString &after, bool ofAfter)
{
    const auto [head, tail] = sharedEnds(before, after);
    const std::vector<QString> old = wordsOf(before.mid(head).chopped(tail));
    const std::vector<QString> now = wordsOf(after.mid(head).chopped(tail));
    // kept[i][j] is the most characters that the words from old[i] and now[j] on can have in common.
    std::vector kept(old.size() + 1, std::vector<int>(now.size() + 1));
    for (size_t i = old.size(); i-- > 0;) {
        for (size_t j = now.size(); j-- > 0;)
            kept[i][j] = old[i] == now[j] ? kept[i + 1][j + 1] + int(old[i].size())
                                          : std::max(kept[i + 1][j], kept[i][j + 1]);
    }

    std::vector<std::pair<int, int>> ranges;
    int column = head;
    qsizetype common = before.left(head).trimmed().size() + before.right(tail).trimmed().size();
    for (size_t i = 0, j = 0; i < old.size() || j < now.size();) {
        if (i < old.size() && j < now.size() && old[i] == now[j]) {
            common += old[i++].trimmed().size();
            column += int(now[j++].size());
            continue;
        }
        const bool isGained = i == old.size() || (j < now.size() && kept[i][j + 1] >= kept[i + 1][j]);
        const int length = int((isGained ? now[j++] : old[i++]).size());
        if (isGained != ofAfter)
            continue;
        if (ranges.empty() || ranges.back().first + ranges.back().second != column)
            ranges.emplace_back(column, 0);
        ranges.back().second += length;
        column += length;
    }
    if (4 * common < std::min(before.trimmed().size(), after.trimmed().size()))
        ranges.clear();
    return ranges;
}

std::pair<int, int> wordAround(const QString &text, int offset)
{
    if (text.isEmpty())
        return {};
    QTextBoundaryFinder words(QTextBoundaryFinder::Word, text);
    words.setPosition(std::min<qsizetype>(offset, text.size() - 1));
    // A click on the right half of a word's last letter lands just after the word.
    if (words.boundaryReasons() & QTextBoundaryFinder::EndOfItem
        && !(words.boundaryReasons() & QTextBoundaryFinder::StartOfItem))
        words.toPreviousBoundary();
    int end = int(words.toNextBoundary());
    int start = int(words.toPreviousBoundary());
    // Qt has no dictionary for these, and takes each character for a word.
    const auto isUnspaced = [&](int at) {
        return at >= 0 && at < text.size()
               && (text[at].script() == QChar::Script_Han || text[at].script() == QChar::Script_Hiragana);
    };
    if (isUnspaced(start)) {
        while (isUnspaced(start - 1))
            --start;
        while (isUnspaced(end))
            ++end;
    }
    return {start, end};
}

} // namespace graft
