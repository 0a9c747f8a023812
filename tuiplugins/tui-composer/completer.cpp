#include "completer.h"

namespace graft::tui {

Completer::Completer(Context ctx, Slots &slots, TextBuffer &field)
    : m_ctx(std::move(ctx))
    , m_slots(slots)
    , m_field(field)
    , m_offered(m_ctx, slots, [this](CompletionList::Change change) {
        if (change != CompletionList::Change::Closed)
            m_ctx.emit<Redraw>();
    })
{}

void Completer::follow(bool isTyping)
{
    const qsizetype reach = std::min<qsizetype>(m_field.cursor, TriggeredWord::longest);
    const QString text = m_field.text.mid(m_field.cursor - reach, reach).section('\n', -1);
    const auto word = isTyping || m_offered.word()
                          ? triggeredWord(m_slots, text, int(m_field.cursor - text.size()))
                          : std::nullopt;
    if (m_offered.follow(word, isTyping))
        m_cursor = {};
}

bool Completer::take(const Key &key, const std::function<void()> &edited)
{
    const std::vector<slot::Completion> all = m_offered.items();
    const std::optional<TriggeredWord> word = m_offered.word();
    const bool isTab = key.name == "Tab";
    if (!word || (all.empty() && !isTab))
        return false;
    if (key.name == "Esc")
        close();
    if (!isTab && key.name != "Enter")
        return key.name == "Esc" || m_cursor.move(key, all.size());
    const slot::Completion chosen =
        all.empty() ? slot::Completion() : all[std::min(m_cursor.current, all.size() - 1)];
    // With nothing left to complete, Enter sends.
    if (!isTab && (chosen.row.choose ? chosen.row.title : chosen.text.trimmed()) == word->typed)
        return false;
    if (!m_offered.hasCaughtUp())
        m_offered.keepForLater([this, key, edited] {
            take(key, edited);
            m_ctx.emit<Redraw>();
        });
    if (!m_offered.hasCaughtUp() || all.empty())
        return true;
    const bool goesOn = goesOnAfter(chosen, isTab);
    m_field.text.remove(word->start, m_field.cursor - word->start);
    m_field.cursor = word->start;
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
    std::ranges::transform(m_offered.items(), std::back_inserter(rows), &slot::Completion::row);
    Nodes parts{m_cursor.show(rows, shownRows)};
    for (const QString &note : m_offered.notes())
        parts.push_back(indented({"  "}, {"  "}, paragraph(note, Ink::Muted)));
    return column(std::move(parts));
}

} // namespace graft::tui
