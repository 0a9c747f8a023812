#include "client/wording.h"

#include <QLocale>

namespace graft {

QString ageText(const QDateTime &then, const QDateTime &now)
{
    const qint64 minutes = then.secsTo(now) / 60;
    if (minutes < 1)
        return Tr::tr("now");
    if (minutes < 60)
        return Tr::tr("%1 min").arg(minutes);
    if (minutes / 60 < 24)
        return Tr::tr("%1 h").arg(minutes / 60);
    const qint64 days = then.daysTo(now);
    return QLocale().toString(then, days < 7     ? "ddd"
                                    : days < 365 ? Tr::tr("d MMM", "a date format of Qt")
                                                 : Tr::tr("MMM yyyy", "a date format of Qt"));
}

QString durationText(int64_t milliseconds)
{
    const qint64 seconds = milliseconds / 1000;
    if (seconds >= 60)
        return QString("%1:%2").arg(seconds / 60).arg(seconds % 60, 2, 10, QChar('0'));
    const bool isWhole = seconds >= 10 || (milliseconds > 0 && milliseconds % 1000 == 0);
    return Tr::tr("%1 s").arg(isWhole ? QString::number(seconds)
                                      : QLocale().toString(double(milliseconds) / 1000, 'f', 1));
}

QString costText(double dollars)
{
    return dollars > 0 && dollars < 0.005 ? "<$0.01" : "$" + QString::number(dollars, 'f', 2);
}

QString baseName(const std::string &path)
{
    const QString name = qs(path).section('/', -1, -1, QString::SectionSkipEmpty);
    return name.isEmpty() ? qs(path) : name;
}

QString sentenceOf(const std::string &message)
{
    QString text = qs(message).trimmed();
    // A name such as llama.cpp keeps its spelling.
    const QString firstWord = text.section(' ', 0, 0);
    if (!firstWord.isEmpty() && std::ranges::all_of(firstWord, [](QChar letter) { return letter.isLower(); }))
        text.front() = text.front().toUpper();
    return !text.isEmpty() && text.back().isLetterOrNumber() ? Tr::tr("%1.").arg(text) : text;
}

QString titleText(const std::string &title)
{
    return title.empty() ? Tr::tr("New session") : qs(title);
}

QString summaryOfProblems(std::vector<std::string> problems, const std::vector<std::string> &hostProblems)
{
    constexpr size_t shown = 3;
    // Both trees read the same files, so both report a bad one.
    for (const std::string &problem : hostProblems) {
        if (std::ranges::find(problems, problem) == problems.end())
            problems.push_back(problem);
    }
    if (const size_t count = problems.size(); count > shown) {
        problems.resize(shown);
        problems.push_back(fill(Tr::tr("…and %1 more."), count - shown));
    }
    return qs(join(problems, "\n"));
}

} // namespace graft
