#include "chat.h"

#include "statusline.h"
#include "widgets/composerslots.h"
#include "widgets/resultslots.h"
#include "widgets/transcriptslots.h"

#include <QCoreApplication>
#include <QScrollBar>

namespace graft {
namespace {

const std::string statusId = "status";

} // namespace

Chat::Chat(Context ctx, CurrentSession &current)
    : m_ctx(std::move(ctx))
    , m_current(current)
    , m_window(m_ctx, current, [this] { return isFollowing(); })
{
    connect(&m_window, &TurnWindow::replaced, this, &Chat::showAll);
    connect(&m_window, &TurnWindow::added, this, &Chat::addTurn);
    connect(&m_window, &TurnWindow::dropped, this,
            [this](bool wasFirst) { m_turns.erase(wasFirst ? m_turns.begin() : std::prev(m_turns.end())); });
    connect(&m_window, &TurnWindow::settled, this, &Chat::settle);
    connect(&current, &CurrentSession::changed, this, [this] {
        showFooter();
        approachTarget();
    });
    connect(&current, &CurrentSession::promptSent, this, &Chat::goToEnd);
    connect(&current, &CurrentSession::opened, this, [this] { m_target.reset(); });
    connect(&current.conversation(), &Conversation::began, this, [this] {
        if (m_target)
            m_target->isRequested = false;
    });
    connect(&current.conversation(), &Conversation::turnEnded, this, &Chat::announceEnd);

    connect(this, &Chat::endRequested, this, &Chat::goToEnd);
    connect(this, &Chat::fileActivated, this,
            [this](const FileLocation &file) { m_ctx.emit<OpenFile>(file); });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &Chat::loadNearby, Qt::QueuedConnection);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &Chat::loadNearby, Qt::QueuedConnection);
    connect(this, &Chat::reachedTop, this, &Chat::loadNearby);
    connect(this, &Chat::reachedBottom, this, &Chat::loadNearby);

    auto &slots = m_ctx.get<Slots>();
    slots.declare<slot::ToolViews>(this, [this] { redraw(); });
    slots.declare<slot::ResultViews>(this, [this] { redraw(); });
    slots.declare<slot::NoticeView>(this, [this] { redraw(); });
    slots.declare<slot::MessageActions>(this, [this] { redraw(); });
}

void Chat::reveal(int64_t seq, std::optional<int> match)
{
    if (seq == conversationEnd)
        return goToEnd();
    m_target = {std::max(seq, conversationStart), match};
    approachTarget();
}

std::optional<int64_t> Chat::readingPlace() const
{
    if (m_target)
        return m_target->seq;
    const std::string id = topId();
    for (const auto &[firstSeq, items] : m_turns) {
        if (const auto seq = items->seqOf(id))
            return seq;
    }
    return std::nullopt;
}

void Chat::keyPressEvent(QKeyEvent *event)
{
    // Whoever clicked to read or select, and then types, means to write a message.
    if (const QString typed = event->text().trimmed();
        !typed.isEmpty() && typed.front().isPrint()
        && !(event->modifiers() & (Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier))) {
        m_ctx.emit<FocusComposer>();
        if (QWidget *field = window()->focusWidget(); field && !isAncestorOf(field))
            QCoreApplication::sendEvent(field, event);
        return;
    }
    if (event->key() == Qt::Key_Home && m_window.hasEarlier())
        reveal(conversationStart);
    else
        TranscriptView::keyPressEvent(event);
}

void Chat::showAll()
{
    clear();
    m_turns.clear();
    m_footerIds.clear();
    setHasMoreBelow(m_window.hasLater());
    for (const ShownTurnPtr &turn : m_window.turns())
        addTurn(turn);
    showFooter();
}

void Chat::redraw()
{
    const std::string top = isFollowing() ? "" : topId();
    showAll();
    scrollTo(top);
}

void Chat::addTurn(const ShownTurnPtr &turn)
{
    auto &items = m_turns[turn->firstSeq()];
    items = std::make_unique<TurnItems>(m_ctx, *this, turn,
                                        std::bind_front(&Chat::idAfter, this, turn->firstSeq()));
    items->showAll();
}

std::string Chat::idAfter(int64_t firstSeq) const
{
    for (auto next = m_turns.upper_bound(firstSeq); next != m_turns.end(); ++next) {
        if (std::string id = next->second->firstId(); !id.empty())
            return id;
    }
    return m_footerIds.empty() ? "" : m_footerIds.front();
}

void Chat::showFooter()
{
    const std::vector<api::Message> starting = m_current.starting();
    const bool isWanted = !m_window.hasLater();
    if (isWanted == !m_footerIds.empty()
        && std::ranges::equal(starting, m_startingIds, {}, &api::Message::id))
        return;
    for (const std::string &id : std::exchange(m_footerIds, {}))
        remove(id);
    m_startingIds.clear();
    const auto add = [&](const std::string &id, const std::optional<TranscriptItem> &item) {
        if (isWanted && item)
            append(m_footerIds.emplace_back(id), *item);
    };
    for (const api::Message &message : starting) {
        const UserItems items(m_ctx, message);
        add(message.id + "/attachments", items.attachments);
        add(m_startingIds.emplace_back(message.id), items.bubble);
    }
    add(statusId, TranscriptItem::card([this] { return makeStatusLine(m_ctx, m_current); }));
}

void Chat::settle()
{
    setHasMoreBelow(m_window.hasLater());
    showFooter();
    if (!m_window.problem().empty())
        m_target.reset();
    else if (m_target)
        approachTarget();
    else if (isFollowing())
        scrollToEnd();
}

void Chat::loadNearby()
{
    const QScrollBar &bar = *verticalScrollBar();
    if (m_target)
        return;
    if (bar.maximum() - bar.value() < viewport()->height())
        m_window.loadLater();
    if (bar.value() < viewport()->height())
        m_window.loadEarlier();
}

void Chat::approachTarget()
{
    if (!m_target || !m_current.conversation().status().isLoaded)
        return;
    if (!m_window.holds(m_target->seq)) {
        if (!std::exchange(m_target->isRequested, true))
            m_window.showTurnOf(m_target->seq);
        return;
    }
    const auto [seq, match, isRequested] = *std::exchange(m_target, std::nullopt);
    const auto &[firstSeq, items] = *std::prev(m_turns.upper_bound(seq));
    std::string id = items->idFrom(seq);
    if (id.empty())
        id = idAfter(firstSeq);
    m_window.stopJump();
    if (match)
        return showMatch(id, *match);
    scrollTo(id);
    if (seq != conversationStart)
        flash(id);
}

void Chat::goToEnd()
{
    m_target.reset();
    m_window.stopJump();
    if (m_window.hasLater())
        m_window.showEnd();
    scrollToEnd();
}

void Chat::announceEnd()
{
    const ShownTurn &turn = *m_current.conversation().lastTurn();
    if (const auto items = m_turns.find(turn.firstSeq()); items != m_turns.end() && !turn.entries().empty())
        announce(items->second->idFrom(turn.seqOf(turn.entries().size() - 1)));
}

} // namespace graft
