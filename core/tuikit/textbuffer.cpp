#include "tuikit/textbuffer.h"

#include "kernel/text.h"

#include <QTextBoundaryFinder>

namespace graft::tui {
namespace {

qsizetype characterBeside(const QString &text, qsizetype place, bool isForward)
{
    constexpr qsizetype reach = 64;
    const qsizetype start = std::max<qsizetype>(0, place - reach);
    QTextBoundaryFinder finder(QTextBoundaryFinder::Grapheme, text.mid(start, 2 * reach));
    finder.setPosition(place - start);
    const qsizetype found = isForward ? finder.toNextBoundary() : finder.toPreviousBoundary();
    return found < 0 ? place : start + found;
}

qsizetype wordBeside(const QString &text, qsizetype place, bool isForward)
{
    for (const bool isSpace : {true, false}) {
        while ((isForward ? place < text.size() : place > 0)
               && text[isForward ? place : place - 1].isSpace() == isSpace)
            place += isForward ? 1 : -1;
    }
    return place;
}

qsizetype lineStart(const QString &text, qsizetype place)
{
    return place == 0 ? 0 : text.lastIndexOf('\n', place - 1) + 1;
}

qsizetype lineEnd(const QString &text, qsizetype place)
{
    const qsizetype end = text.indexOf('\n', place);
    return end < 0 ? text.size() : end;
}

std::optional<qsizetype> lineBeside(const QString &text, qsizetype place, bool isForward)
{
    const qsizetype start = lineStart(text, place);
    if (isForward ? lineEnd(text, place) == text.size() : start == 0)
        return std::nullopt;
    const qsizetype other = isForward ? lineEnd(text, place) + 1 : lineStart(text, start - 1);
    const qsizetype end = lineEnd(text, other);
    const qsizetype level = other + place - start;
    return level >= end ? end : characterBeside(text, characterBeside(text, level, true), false);
}

std::optional<qsizetype> movedBy(const std::string &key, const QString &text, qsizetype place)
{
    if (key == "Left" || key == "Right")
        return characterBeside(text, place, key == "Right");
    if (key == "Up" || key == "Down")
        return lineBeside(text, place, key == "Down");
    if (key == "Ctrl+Left" || key == "Alt+Left" || key == "Alt+B")
        return wordBeside(text, place, false);
    if (key == "Ctrl+Right" || key == "Alt+Right" || key == "Alt+F")
        return wordBeside(text, place, true);
    if (key == "Home" || key == "Ctrl+A")
        return lineStart(text, place);
    if (key == "End" || key == "Ctrl+E")
        return lineEnd(text, place);
    return std::nullopt;
}

} // namespace

bool TextBuffer::edit(const Key &key)
{
    static const std::map<std::string, std::string> erasers{
        {"Backspace", "Left"}, {"Delete", "Right"}, {"Ctrl+W", "Alt+B"}, {"Alt+Backspace", "Alt+B"},
        {"Alt+D", "Alt+F"},    {"Ctrl+U", "Home"},  {"Ctrl+K", "End"}};
    if (key.name.empty() || key.name == "Ctrl+Y") {
        insert(key.name.empty() ? qs(key.text) : killed);
    } else if (isMultiline
               && (key.name == "Ctrl+J" || key.name == "Alt+Enter" || key.name == "Shift+Enter")) {
        insert("\n");
    } else if (const auto eraser = erasers.find(key.name); eraser != erasers.end()) {
        const qsizetype other = movedBy(eraser->second, text, cursor).value_or(cursor);
        const qsizetype size = std::abs(other - cursor);
        cursor = std::min(cursor, other);
        if (key.name.contains('+') && size > 0)
            killed = text.mid(cursor, size);
        text.remove(cursor, size);
    } else if (const auto place = movedBy(key.name, text, cursor)) {
        cursor = *place;
    } else {
        return false;
    }
    return true;
}

void TextBuffer::insert(const QString &words)
{
    QString clean = QString(words).replace("\r\n", "\n").replace('\r', '\n');
    if (!isMultiline)
        clean.replace('\n', ' ');
    text.insert(cursor, clean);
    cursor += clean.size();
}

void TextBuffer::setText(const QString &words)
{
    text.clear();
    cursor = 0;
    insert(words);
}

} // namespace graft::tui
