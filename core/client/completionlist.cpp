#include "client/completionlist.h"

#include "client/lifetime.h"
#include "client/wording.h"

namespace graft {

CompletionList::CompletionList(Context ctx, Slots &slots, std::function<void(Change)> changed)
    : m_ctx(std::move(ctx))
    , m_slots(slots)
    , m_changed(std::move(changed))
{}

bool CompletionList::follow(const std::optional<TriggeredWord> &word, bool isTyping)
{
    if (word == m_word)
        return false;
    const bool isFirst =
        !word || !m_word || word->start != m_word->start || word->typed[0] != m_word->typed[0];
    if (isFirst)
        close();
    if (!word || (isFirst && !isTyping))
        return true;
    m_word = word;
    m_waitingKey = {};
    m_request = std::make_unique<QObject>();
    QObject::connect(&m_slots, &Slots::changed, m_request.get(), [this](const std::string &name) {
        if (name == slot::CompletionSources::name)
            close();
    });
    const std::vector<Contribution> sources = sourcesAt(m_slots, word->typed[0], word->start);
    m_offers.resize(sources.size());
    for (size_t place = 0; place < sources.size(); ++place)
        m_awaited.insert(place);
    for (size_t place = 0; place < sources.size(); ++place)
        ask(sources[place], place, {word->query(), isFirst});
    return true;
}

void CompletionList::close()
{
    m_word.reset();
    m_request.reset();
    m_offers.clear();
    m_awaited.clear();
    m_waitingKey = {};
    m_changed(Change::Closed);
}

std::vector<slot::Completion> CompletionList::items() const
{
    std::vector<slot::Completion> all;
    for (const slot::Completions &offer : m_offers)
        std::ranges::copy(offer.items, std::back_inserter(all));
    return all;
}

QStringList CompletionList::notes() const
{
    QStringList all;
    std::ranges::transform(m_offers, std::back_inserter(all), &slot::Completions::note);
    all.removeAll(QString());
    return all;
}

void CompletionList::ask(const Contribution &source, size_t place, const slot::CompletionQuery &query)
{
    spawnFor(
        source->owner, m_request.get(), "completing",
        [this, source, place, query](Stop stop) -> Task<> {
            const auto offer = [&](slot::Completions completions) {
                if (!stop.stop_requested())
                    receive(place, std::move(completions));
            };
            co_await valueOf<slot::CompletionSources>(source).find(query, offer, stop);
            if (!stop.stop_requested() && m_awaited.contains(place))
                receive(place, {});
        },
        [this, place](const std::string &failure) { receive(place, {.note = sentenceOf(failure)}); });
}

void CompletionList::receive(size_t place, slot::Completions completions)
{
    if (!m_ctx.isLive())
        return;
    m_offers.at(place) = std::move(completions);
    m_changed(m_awaited.erase(place) > 0 ? Change::Answered : Change::Updated);
    if (hasCaughtUp() && m_waitingKey)
        QTimer::singleShot(0, m_request.get(), std::exchange(m_waitingKey, {}));
}

} // namespace graft
