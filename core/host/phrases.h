#pragma once

#include "kernel/task.h"

#include <QRegularExpression>

// Reading what follows the name of a command.
namespace graft {

/// Removes the first word from the text, with the space around it.
inline std::string takeWord(std::string_view &text)
{
    text = trimmed(text);
    const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n"));
    text = trimmed(text.substr(word.size()));
    return std::string(word);
}

/// Such as "90s", "10m", "1h30m" or "7d". Throws unless it is between a second and a year.
inline Milliseconds parseDuration(const std::string &word)
{
    static const QRegularExpression form(
        R"(^(?:([0-9]{1,8})d)?(?:([0-9]{1,8})h)?(?:([0-9]{1,8})m(?:in)?)?(?:([0-9]{1,8})s)?$)",
        QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = form.match(qs(word));
    std::chrono::seconds total(0);
    for (int part = 1; const int64_t unit : {86'400, 3600, 60, 1})
        total += std::chrono::seconds(unit * match.captured(part++).toLongLong());
    if (total.count() == 0 || total > std::chrono::days(366))
        throw Error(
            Tr::tr("\"%1\" is not a length of time up to a year. Write it like 90s, 10m, 1h30m or 7d."),
            firstBytes(word, 80));
    return total;
}

} // namespace graft
