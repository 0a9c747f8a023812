#include "completer.h"

#include "client/lifetime.h"
#include "client/wording.h"
#include "widgets/layouts.h"

#include <QTextBlock>

namespace graft {
namespace {

constexpr int shownCompletions = 8;

} // namespace

Completer::Completer(Context ctx, Slots &slots, QPlainTextEdit *edit, QWidget *anchor)
    : QObject(edit)
    , m_ctx(std::move(ctx))
    , m_slots(slots)
    , m_edit(edit)
    , m_anchor(anchor)
{
    anchor->installEventFilter(this);
    slots.declare<slot::CompletionSources>(this, [this] { close(); });
}

Completer::~Completer()
{
    delete m_card;
}

std::optional<TriggeredWord> Completer::wordAtCursor() const
{
    QTextCursor cursor = m_edit->textCursor();
    if (cursor.hasSelection())
        return std::nullopt;
    const int start = std::max(cursor.block().position(), cursor.position() - TriggeredWord::longest);
    cursor.setPosition(start, QTextCursor::KeepAnchor);
    return triggeredWord(m_slots, cursor.selectedText(), start);
}

void Completer::follow(bool isTyping)
{
    const std::optional<TriggeredWord> word = isTyping || m_word ? wordAtCursor() : std::nullopt;
    if (word == m_word)
        return;
    const bool isFirst =
        !word || !m_word || word->start != m_word->start || word->typed[0] != m_word->typed[0];
    if (isFirst)
        close();
    if (!word || (isFirst && !isTyping))
        return;
    m_word = word;
    m_waitingKey.reset();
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

void Completer::receive(size_t place, slot::Completions completions)
{
    m_offers[place] = std::move(completions);
    const bool isLate = m_awaited.erase(place) == 0;
    // A list that is only brought up to date keeps the row that the user has moved to.
    const int row = isOpen() ? m_list->currentIndex().row() : 0;
    const QString chosen = isLate && row > 0 ? m_shown[size_t(row)].text : QString();
    if (!m_awaited.empty() && isOpen())
        return;
    present();
    if (const auto same = std::ranges::find(m_shown, chosen, &slot::Completion::text);
        !chosen.isEmpty() && same != m_shown.end())
        m_list->setCurrentRow(int(same - m_shown.begin()));
    if (const std::optional<int> key = std::exchange(m_waitingKey, {}))
        QApplication::postEvent(m_edit, new QKeyEvent(QEvent::KeyPress, *key, {}));
}

void Completer::present()
{
    if (!m_card) {
        m_card = new Card(m_anchor->window());
        m_list = new RowList(Tr::tr("Completions"));
        m_list->setFocusPolicy(Qt::NoFocus);
        m_list->setMaximumRows(shownCompletions);
        m_note = new Label({}, Label::Small);
        m_note->setContentsMargins(10, 6, 10, 6);
        m_card->body()->addLayout(column({m_list, m_note}, 0, {4, 4, 4, 4}));
        connect(m_list, &RowList::clicked, this, [this] { accept(false); });
    }
    m_shown.clear();
    QString note;
    for (const slot::Completions &offer : m_offers) {
        std::ranges::copy(offer.items, std::back_inserter(m_shown));
        note = note.isEmpty() ? offer.note : note;
    }
    std::vector<ListRow> rows;
    std::ranges::transform(m_shown, std::back_inserter(rows), &slot::Completion::row);
    m_list->setRows(std::move(rows));
    m_list->setHidden(m_shown.empty());
    showText(m_note, note);
    fit();
    m_card->raise();
    m_card->setHidden(m_shown.empty() && note.isEmpty());
}

void Completer::fit()
{
    constexpr int gap = 6;
    const QPoint corner = m_anchor->mapTo(m_anchor->window(), QPoint());
    m_card->layout()->activate();
    const int height = std::min(m_card->sizeHint().height(), corner.y() - 2 * gap);
    m_card->setGeometry(corner.x(), corner.y() - gap - height, m_anchor->width(), height);
}

void Completer::close()
{
    m_word.reset();
    m_request.reset();
    m_waitingKey.reset();
    m_offers.clear();
    m_awaited.clear();
    m_shown.clear();
    if (m_card) {
        m_card->hide();
        m_list->setRows({});
    }
}

bool Completer::take(const QKeyEvent &key)
{
    if (!isOpen() || key.modifiers() & ~Qt::KeypadModifier)
        return false;
    if (key.key() == Qt::Key_Escape) {
        close();
        return true;
    }
    const bool isTab = key.key() == Qt::Key_Tab;
    if (m_shown.empty() || (!isTab && key.key() != Qt::Key_Return && key.key() != Qt::Key_Enter))
        return m_list->navigate(key);
    // With nothing left to complete, Enter sends.
    const slot::Completion &current = m_shown[size_t(m_list->currentIndex().row())];
    if (!isTab && !current.row.choose && current.text.trimmed() == m_word->typed)
        return false;
    if (m_awaited.empty())
        accept(isTab);
    else
        m_waitingKey = key.key();
    return true;
}

void Completer::accept(bool isTab)
{
    if (!m_word || !m_list->currentRow())
        return;
    const slot::Completion chosen = m_shown[size_t(m_list->currentIndex().row())];
    const bool goesOn = (isTab || chosen.text.isEmpty()) && !chosen.partial.isEmpty();
    QTextCursor cursor = m_edit->textCursor();
    cursor.setPosition(m_word->start, QTextCursor::KeepAnchor);
    if (!goesOn)
        close();
    cursor.insertText(goesOn ? chosen.partial : chosen.text);
    if (goesOn)
        return follow(true);
    try {
        if (chosen.row.choose)
            chosen.row.choose();
    } catch (const std::exception &error) {
        logWarning(error.what());
    }
}

bool Completer::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Hide)
        close();
    // Later, when the widgets around the anchor have moved too.
    else if (event->type() == QEvent::Resize && isOpen())
        QTimer::singleShot(0, m_card, [this] { fit(); });
    return false;
}

} // namespace graft
