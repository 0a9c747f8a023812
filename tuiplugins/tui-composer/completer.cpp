#include "completer.h"

#include "client/lifetime.h"
#include "client/wording.h"

namespace graft::tui {

Completer::Completer(Context ctx, Slots &slots, TextBuffer &field)
    : m_ctx(std::move(ctx))
    , m_slots(slots)
    , m_field(field)
{
    m_ctx.connect(&slots, &Slots::changed, [this](const std::string &slot) {
        if (slot == slot::CompletionSources::name)
            close();
    });
}

void Completer::follow(bool isTyping)
{
    const qsizetype reach = std::min<qsizetype>(m_field.cursor, TriggeredWord::longest);
    const QString text = m_field.text.mid(m_field.cursor - reach, reach).section('\n', -1);
    const auto word =
        isTyping || m_word ? triggeredWord(m_slots, text, int(m_field.cursor - text.size())) : std::nullopt;
    if (word == m_word)
        return;
    const bool isFirst =
        !word || !m_word || word->start != m_word->start || word->typed[0] != m_word->typed[0];
    if (isFirst)
        close();
    if (!word)
        return;
    m_word = word;
    m_cursor = {};
    m_waitingKey = {};
    m_request = std::make_unique<QObject>();
    const std::vector<Contribution> sources = sourcesAt(m_slots, word->typed[0], word->start);
    m_offers.resize(sources.size());
    for (size_t place = 0; place < sources.size(); ++place)
        m_awaited.insert(place);
    for (size_t place = 0; place < sources.size(); ++place)
        ask(sources[place], place, {word->query(), isFirst});
}

void Completer::ask(const Contribution &source, size_t place, const slot::CompletionQuery &query)
{
    const auto receive = [this, place](slot::Completions completions) {
        m_offers.at(place) = std::move(completions);
        m_awaited.erase(place);
        if (m_awaited.empty() && m_waitingKey)
            QTimer::singleShot(0, m_request.get(), std::exchange(m_waitingKey, {}));
        m_ctx.emit<Redraw>();
    };
    spawnFor(
        source->owner, m_request.get(), "completing",
        [this, source, place, query, receive](Stop stop) -> Task<> {
            const auto offer = [&](slot::Completions completions) {
                if (!stop.stop_requested() && m_ctx.isLive())
                    receive(std::move(completions));
            };
            co_await valueOf<slot::CompletionSources>(source).find(query, offer, stop);
            if (!stop.stop_requested() && m_awaited.contains(place))
                offer({});
        },
        [receive](const std::string &failure) { receive({.note = sentenceOf(failure)}); });
}

void Completer::close()
{
    m_word.reset();
    m_request.reset();
    m_offers.clear();
    m_awaited.clear();
    m_waitingKey = {};
}

std::vector<slot::Completion> Completer::items() const
{
    std::vector<slot::Completion> all;
    for (const slot::Completions &offer : m_offers)
        std::ranges::copy(offer.items, std::back_inserter(all));
    return all;
}

bool Completer::take(const Key &key, const std::function<void()> &edited)
{
    const std::vector<slot::Completion> all = items();
    const bool isTab = key.name == "Tab";
    if (!m_word || (all.empty() && !isTab))
        return false;
    if (key.name == "Esc")
        close();
    if (!isTab && key.name != "Enter")
        return key.name == "Esc" || m_cursor.move(key, all.size());
    const slot::Completion chosen =
        all.empty() ? slot::Completion() : all[std::min(m_cursor.current, all.size() - 1)];
    // With nothing left to complete, Enter sends.
    if (!isTab && (chosen.row.choose ? chosen.row.title : chosen.text.trimmed()) == m_word->typed)
        return false;
    if (!m_awaited.empty())
        m_waitingKey = [this, key, edited] {
            take(key, edited);
            m_ctx.emit<Redraw>();
        };
    if (!m_awaited.empty() || all.empty())
        return true;
    const bool goesOn = (isTab || chosen.text.isEmpty()) && !chosen.partial.isEmpty();
    m_field.text.remove(m_word->start, m_field.cursor - m_word->start);
    m_field.cursor = m_word->start;
    m_field.insert(goesOn ? chosen.partial : chosen.text);
    edited();
    if (goesOn)
        follow(true);
    else
        close();
    if (!goesOn && chosen.row.choose)
        chosen.row.choose();
    return true;
}

Node Completer::render()
{
    constexpr size_t shownRows = 8;
    std::vector<ListRow> rows;
    std::ranges::transform(items(), std::back_inserter(rows), &slot::Completion::row);
    Nodes parts{m_cursor.show(rows, shownRows)};
    for (const slot::Completions &offer : m_offers)
        parts.push_back(indented({"  "}, {"  "}, paragraph(offer.note, Ink::Muted)));
    return column(std::move(parts));
}

} // namespace graft::tui
