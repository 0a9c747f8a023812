#include "client/completion.h"

namespace graft {

std::vector<Contribution> sourcesAt(const Slots &slots, QChar trigger, int position)
{
    std::vector<Contribution> sources = slots.list<slot::CompletionSources>();
    std::erase_if(sources, [&](const Contribution &one) {
        const slot::CompletionSource &source = valueOf<slot::CompletionSources>(one);
        return source.trigger != trigger || (source.isOnlyAtStart && position > 0);
    });
    return sources;
}

std::optional<TriggeredWord> triggeredWord(const Slots &slots, const QString &text, int start)
{
    for (int at = 0; at < text.size(); ++at) {
        // An address has a Latin letter before its @. Chinese has no spaces between words.
        const bool isInWord = at > 0 && text[at - 1].unicode() < 0x80 && text[at - 1].isLetterOrNumber();
        if (isInWord || text[at].isLetterOrNumber() || text[at].isSpace())
            continue;
        const QStringView rest = QStringView(text).mid(at + 1);
        const bool isOver = rest.startsWith('"')
                                ? rest.mid(1).contains('"')
                                : std::ranges::any_of(rest, [](QChar c) { return c.isSpace(); });
        if (!isOver && !sourcesAt(slots, text[at], start + at).empty())
            return TriggeredWord{start + at, text.mid(at)};
    }
    return std::nullopt;
}

} // namespace graft
