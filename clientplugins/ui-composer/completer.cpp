#include "completer.h"

#include "widgets/layouts.h"

#include <QTextBlock>

namespace graft {
namespace {

constexpr int shownCompletions = 8;

} // namespace

Completer::Completer(Context ctx, Slots &slots, QPlainTextEdit *edit, QWidget *anchor)
    : QObject(edit)
    , m_slots(slots)
    , m_edit(edit)
    , m_anchor(anchor)
    , m_offered(std::move(ctx), slots, std::bind_front(&Completer::refresh, this))
{
    anchor->installEventFilter(this);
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
    m_offered.follow(isTyping || m_offered.word() ? wordAtCursor() : std::nullopt, isTyping);
}

void Completer::refresh(CompletionList::Change change)
{
    if (change == CompletionList::Change::Closed) {
        m_shown.clear();
        if (m_card) {
            m_card->hide();
            m_list->setRows({});
        }
        return;
    }
    const bool isLate = change == CompletionList::Change::Updated;
    // A list that is only brought up to date keeps the row that the user has moved to.
    const int row = isOpen() ? m_list->currentIndex().row() : 0;
    const QString chosen = isLate && row > 0 ? m_shown[size_t(row)].text : QString();
    if (!m_offered.hasCaughtUp() && isOpen())
        return;
    present();
    if (const auto same = std::ranges::find(m_shown, chosen, &slot::Completion::text);
        !chosen.isEmpty() && same != m_shown.end())
        m_list->setCurrentRow(int(same - m_shown.begin()));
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
    m_shown = m_offered.items();
    const QString note = m_offered.notes().value(0);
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
    if (!isTab && !current.row.choose && current.text.trimmed() == m_offered.word()->typed)
        return false;
    if (m_offered.hasCaughtUp())
        accept(isTab);
    else
        m_offered.keepForLater([this, code = key.key()] {
            QApplication::postEvent(m_edit, new QKeyEvent(QEvent::KeyPress, code, {}));
        });
    return true;
}

void Completer::accept(bool isTab)
{
    if (!m_offered.word() || !m_list->currentRow())
        return;
    const slot::Completion chosen = m_shown[size_t(m_list->currentIndex().row())];
    const bool goesOn = goesOnAfter(chosen, isTab);
    QTextCursor cursor = m_edit->textCursor();
    cursor.setPosition(m_offered.word()->start, QTextCursor::KeepAnchor);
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
