#include "timing.h"

#include "host/phrases.h"

#include <QDateTime>

namespace graft {
namespace {

constexpr int64_t minuteMs = 60'000;
constexpr int64_t dayMs = 1440 * minuteMs;

// The word after it, if the text begins with the keyword.
std::optional<std::string> takeAfter(std::string_view keyword, std::string_view &text)
{
    std::string_view rest = text;
    if (qs(takeWord(rest)).toLower() != qs(keyword))
        return std::nullopt;
    text = rest;
    return takeWord(text);
}

int64_t takeMoment(std::string word, std::string_view &text, int64_t now)
{
    const QDate date = QDate::fromString(qs(word), "yyyy-MM-dd");
    if (date.isValid())
        word = takeWord(text);
    const QTime time = QTime::fromString(qs(word), "H:mm");
    if (!time.isValid())
        throw Error(Tr::tr("\"%1\" is not a time. Write it like 14:30 or 2030-01-31 09:00."),
                    firstBytes(word, 80));
    const QDate today = QDateTime::fromMSecsSinceEpoch(now).date();
    QDateTime moment(date.isValid() ? date : today, time);
    if (!date.isValid() && moment.toMSecsSinceEpoch() <= now)
        moment = QDateTime(today.addDays(1), time);
    if (!moment.isValid() || moment.toMSecsSinceEpoch() <= now)
        throw Error(Tr::tr("That time has passed, or the clocks skip it."));
    return moment.toMSecsSinceEpoch();
}

std::string lengthText(int64_t milliseconds)
{
    std::string text;
    for (const auto &[unit, letter] :
         {std::pair{dayMs, 'd'}, {60 * minuteMs, 'h'}, {minuteMs, 'm'}, {1000, 's'}}) {
        if (milliseconds >= unit)
            text += std::to_string(milliseconds / unit) + letter;
        milliseconds %= unit;
    }
    return text;
}

} // namespace

api::Schedule takeTiming(std::string_view &text, int64_t now)
{
    api::Schedule schedule;
    if (const auto length = takeAfter("every", text)) {
        schedule.everyMs = parseDuration(*length).count();
        schedule.dueAt = now + schedule.everyMs;
        if (schedule.everyMs < minuteMs)
            throw Error(Tr::tr("A prompt can repeat once a minute at most."));
        // The prompt itself may begin with "in" or "at".
        std::string_view rest = text;
        takeWord(rest);
        if (rest.empty() || !QChar::fromLatin1(rest.front()).isDigit())
            return schedule;
    }
    if (const auto length = takeAfter("in", text))
        schedule.dueAt = now + parseDuration(*length).count();
    else if (const auto word = takeAfter("at", text))
        schedule.dueAt = takeMoment(*word, text, now);
    if (schedule.dueAt == 0)
        throw Error(Tr::tr("Say when, like \"in 10m\", \"at 14:30\" or \"every 1d at 09:00\"."));
    return schedule;
}

int64_t nextTimeOf(const api::Schedule &schedule, int64_t now)
{
    for (int64_t count = std::max<int64_t>((now - schedule.dueAt) / schedule.everyMs, 1);; ++count) {
        const int64_t later = count * schedule.everyMs;
        const int64_t next =
            schedule.everyMs % dayMs == 0
                ? QDateTime::fromMSecsSinceEpoch(schedule.dueAt).addDays(later / dayMs).toMSecsSinceEpoch()
                : schedule.dueAt + later;
        if (next > now)
            return next;
    }
}

std::string describeTiming(const api::Schedule &schedule)
{
    const QString due = QDateTime::fromMSecsSinceEpoch(schedule.dueAt).toString("yyyy-MM-dd HH:mm");
    return schedule.everyMs == 0 ? fill(Tr::tr("Once, at %1"), due)
                                 : fill(Tr::tr("Every %1, next at %2"), lengthText(schedule.everyMs), due);
}

} // namespace graft
