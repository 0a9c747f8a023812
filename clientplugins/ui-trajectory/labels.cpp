#include "labels.h"

#include "client/wording.h"

#include <QLocale>

namespace graft::trajectory {
namespace {

QString number(int64_t value)
{
    return QLocale().toString(qlonglong(value));
}

int64_t promptTokensOf(const api::TokenUsage &usage)
{
    return usage.inputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
}

} // namespace

QString laneName(Lane lane)
{
    return std::array{Tr::tr("Input"), Tr::tr("Model"), Tr::tr("Tools"), Tr::tr("Log")}[size_t(lane)];
}

Ink inkOf(const Span &span)
{
    if (span.isRewound)
        return Ink::Line;
    return span.isFailure
               ? Ink::Error
               : std::array{Ink::Function, Ink::Accent, Ink::Warning, Ink::Muted}[size_t(span.lane)];
}

QString timeText(int64_t milliseconds)
{
    return milliseconds < 1000 ? Tr::tr("%1 ms").arg(milliseconds) : durationText(milliseconds);
}

QString hintOf(const Span &span)
{
    if (span.isRewound)
        return Tr::tr("rewound");
    if (span.isOpen)
        return Tr::tr("running");
    if (span.endSeq > 0 || span.duration > 0)
        return timeText(span.duration);
    return span.type == api::UserMessage::type ? Tr::tr("turn %1").arg(span.turn) : QString();
}

QString describe(const Totals &totals)
{
    const api::TokenUsage &usage = totals.usage;
    QStringList parts{
        Tr::tr("Turns %1").arg(number(totals.turns)), Tr::tr("Steps %1").arg(number(totals.steps)),
        Tr::tr("Model %1").arg(timeText(totals.modelMs)), Tr::tr("Tools %1").arg(timeText(totals.toolMs))};
    if (const int64_t prompt = promptTokensOf(usage); prompt > 0)
        parts << Tr::tr("Tokens %1 in, %2 out").arg(number(prompt), number(usage.outputTokens))
              << Tr::tr("Cache hits %1%").arg(100 * usage.cacheReadTokens / prompt);
    if (usage.cost)
        parts << costText(*usage.cost);
    // A narrow window wraps between the parts only.
    return parts.replaceInStrings(" ", QString(QChar::Nbsp)).join("  ·  ");
}

QString describeTiming(const Span &span)
{
    const QDateTime start = QDateTime::fromMSecsSinceEpoch(span.time);
    QStringList lines{Tr::tr("Turn: %1").arg(span.turn), Tr::tr("Event: %1").arg(span.seq),
                      Tr::tr("Began: %1").arg(start.toString("yyyy-MM-dd HH:mm:ss.zzz"))};
    if (span.endSeq > 0 || span.duration > 0)
        lines << Tr::tr("Took: %1").arg(Tr::tr("%1 ms").arg(number(span.duration)));
    if (const auto &usage = span.usage) {
        lines << QString() << Tr::tr("Tokens in: %1").arg(number(promptTokensOf(*usage)))
              << Tr::tr("Read from the cache: %1").arg(number(usage->cacheReadTokens))
              << Tr::tr("Written to the cache: %1").arg(number(usage->cacheWriteTokens))
              << Tr::tr("Tokens out: %1").arg(number(usage->outputTokens))
              << Tr::tr("Of those, reasoning: %1").arg(number(usage->reasoningTokens));
        if (span.duration > 0)
            lines
                << Tr::tr("Tokens out a second: %1").arg(number(usage->outputTokens * 1000 / span.duration));
        if (usage->cost)
            lines << Tr::tr("Cost: $%1").arg(*usage->cost, 0, 'f', 4);
    }
    return lines.join('\n');
}

} // namespace graft::trajectory
