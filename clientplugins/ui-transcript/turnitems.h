#pragma once

#include "cards.h"
#include "widgets/messageslots.h"
#include "widgets/transcriptview.h"

#include <set>

namespace graft {

/// The items for what the user sent: its images and files, if it has any, and its words, if it has any.
struct UserItems
{
    UserItems(const Context &ctx, const api::Message &message);

    std::optional<TranscriptItem> attachments;
    std::optional<TranscriptItem> bubble;
};

/// Keeps one turn's items in a view, until it is destroyed. A run of lookups is one item.
class TurnItems : public QObject
{
public:
    /// `idAfter` names the item before which the turn's own go.
    TurnItems(Context ctx, TranscriptView &view, ShownTurnPtr turn, std::function<std::string()> idAfter);
    ~TurnItems() override;

    int64_t firstSeq() const { return m_turn->firstSeq(); }
    /// Shows the entries that there are so far.
    void showAll();
    /// Empty if it has no item.
    std::string firstId() const;
    /// The item of the first entry at or after a seq; empty if there is none.
    std::string idFrom(int64_t seq) const;
    /// Nothing unless the item is one of its own.
    std::optional<int64_t> seqOf(const std::string &id) const;

private:
    /// An entry's items, in their order.
    enum Part { Attachments, Main, Unfolded };
    using Place = std::pair<size_t, Part>;

    const std::vector<ConversationEntry> &entries() const { return m_turn->entries(); }
    std::string idOf(Place place) const;
    std::string put(Place place, TranscriptItem item);
    void forgetFrom(size_t index);

    void showEntry(size_t index);
    void showUser(size_t index, const api::Message &message);
    void showWords(size_t index, const ModelWords &words);
    void showTool(size_t index);
    void showEnd();
    std::vector<TranscriptItem::Action> actionsFor(size_t index, const api::Message &message) const;

    QWidget *makeFold(size_t index);
    void unfold(size_t index, bool isOpen);
    QWidget *makeLookups(size_t first);
    slot::ToolView::Lookup lookupAt(size_t index) const;
    size_t firstOfRun(size_t index) const;
    std::vector<Lookup> lookupsFrom(size_t first) const;

    Context m_ctx;
    const Slots &m_slots;
    TranscriptView &m_view;
    ShownTurnPtr m_turn;
    std::function<std::string()> m_idAfter;
    std::set<Place> m_shown;
    std::set<size_t> m_unfolded;
};

} // namespace graft
