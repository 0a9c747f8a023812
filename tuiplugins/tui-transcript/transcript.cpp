#include "client/markdown/document.h"
#include "client/turnwindow.h"
#include "entries.h"

#include <ranges>

// The conversation as a feed. A place is a turn's first seq, an entry of that turn, and a block of that
// entry.
namespace graft::tui {
namespace {

constexpr size_t keptDocuments = 400;
/// Stands for a turn of the messages that the host has yet to take.
constexpr int64_t unsent = INT64_MAX - 1;

class Transcript final : public Feed
{
public:
    Transcript(const Context &ctx, Slots &slots, const CurrentSession &current)
        : m_ctx(ctx)
        , m_current(current)
        , m_window(ctx, current, [this] { return isFollowing; })
        , m_entries{slots}
    {
        ctx.connect(&m_window, &TurnWindow::settled, [this] { m_ctx.emit<Redraw>(); });
        ctx.connect(&current.conversation(), &Conversation::turnBegan, [this] { watchLastTurn(); });
        ctx.connect(&current.conversation(), &Conversation::began, [this] {
            m_documents.clear();
            ++m_visit;
            watchLastTurn();
        });
        ctx.connect(&current, &CurrentSession::promptSent, [this] { showEnd(); });
        watchLastTurn();
    }

    Node render()
    {
        if (m_documents.size() > keptDocuments)
            m_documents.clear();
        if (!m_current.conversation().status().isLoaded && m_current.starting().empty())
            return column({blankLine(), paragraph(Tr::tr("Loading…"), Ink::Muted)});
        return column(
            {paragraph(m_window.problem(), Ink::Error), growing(keyed(std::to_string(m_visit), {this}))});
    }

    void showEnd()
    {
        ++m_visit;
        if (m_window.hasLater())
            m_window.showEnd();
    }

    void toggleFolding() { m_entries.isUnfolded = !m_entries.isUnfolded; }

    std::optional<Place> before(Place place) override
    {
        for (const int64_t turn : turns() | std::views::reverse) {
            for (int64_t index = std::min(sizeOf(turn) - 1, turn == place[0] ? place[1] : INT64_MAX);
                 turn <= place[0] && index >= 0; --index) {
                const int64_t parts = partsOf(turn, index);
                if (const int64_t part =
                        turn == place[0] && index == place[1] ? std::min(parts, place[2]) : parts;
                    part > 0)
                    return Place{turn, index, part - 1};
            }
        }
        return std::nullopt;
    }

    std::optional<Place> after(Place place) override
    {
        for (const int64_t turn : turns()) {
            for (int64_t index = turn == place[0] ? place[1] : 0; turn >= place[0] && index < sizeOf(turn);
                 ++index) {
                if (const int64_t part = turn == place[0] && index == place[1] ? place[2] + 1 : 0;
                    part < partsOf(turn, index))
                    return Place{turn, index, part};
            }
        }
        return std::nullopt;
    }

    Node at(Place place) override
    {
        const auto [seq, index, part] = place;
        if (index >= sizeOf(seq) || part >= partsOf(seq, index))
            return {};
        const ShownTurn *turn = turnAt(seq);
        if (!turn)
            return column(
                {blankLine(), userWords(paragraph(firstBytes(wordsOf(m_current.starting().at(size_t(index))),
                                                             markdown::Block::mostBytes)))});
        const markdown::Document *document = documentOf(seq, index);
        if (!document)
            return m_entries.render(*turn, size_t(index));
        const markdown::Block &block = document->blocks()[size_t(part)];
        const bool isUsers = std::holds_alternative<UserWords>(turn->entries()[size_t(index)]);
        const bool isApart =
            part == 0 || (!isUsers && standsApart(document->blocks()[size_t(part) - 1], block));
        return column({isApart ? blankLine() : Node(),
                       isUsers ? userWords({block}) : indented({"  "}, {"  "}, {block})});
    }

    bool reach(bool isEnd) override
    {
        const bool hasMore = isEnd ? m_window.hasLater() : m_window.hasEarlier();
        if (hasMore && m_window.problem().empty())
            isEnd ? m_window.loadLater() : m_window.loadEarlier();
        return hasMore;
    }

private:
    struct Parsed
    {
        markdown::Document document;
        bool isStale = true;
    };

    void watchLastTurn()
    {
        const ShownTurnPtr turn = m_current.conversation().lastTurn();
        m_watch = std::make_unique<QObject>();
        const auto change = [this, seq = turn->firstSeq()](size_t index) {
            if (const auto known = m_documents.find({seq, int64_t(index)}); known != m_documents.end())
                known->second.isStale = true;
            if (m_ctx.isLive())
                m_ctx.emit<Redraw>();
        };
        QObject::connect(turn.get(), &ShownTurn::entryChanged, m_watch.get(), change);
        QObject::connect(turn.get(), &ShownTurn::truncated, m_watch.get(),
                         [this, change, seq = turn->firstSeq()](size_t size) {
                             m_documents.erase(m_documents.lower_bound({seq, int64_t(size)}),
                                               m_documents.end());
                             change(size);
                         });
    }

    std::vector<int64_t> turns() const
    {
        std::vector<int64_t> seqs;
        std::ranges::transform(m_window.turns(), std::back_inserter(seqs), &ShownTurn::firstSeq);
        if (!m_window.hasLater())
            seqs.push_back(unsent);
        return seqs;
    }

    const ShownTurn *turnAt(int64_t seq) const
    {
        const auto found = std::ranges::lower_bound(m_window.turns(), seq, {}, &ShownTurn::firstSeq);
        return found != m_window.turns().end() && (*found)->firstSeq() == seq ? found->get() : nullptr;
    }

    /// A turn's end counts as an entry.
    int64_t sizeOf(int64_t seq) const
    {
        const ShownTurn *turn = turnAt(seq);
        return turn            ? std::ssize(turn->entries()) + (turn->end() ? 1 : 0)
               : seq == unsent ? std::ssize(m_current.starting())
                               : 0;
    }

    int64_t partsOf(int64_t seq, int64_t index)
    {
        const markdown::Document *document = documentOf(seq, index);
        return document ? std::ssize(document->blocks()) : 1;
    }

    /// Null unless the entry is a message.
    const markdown::Document *documentOf(int64_t seq, int64_t index)
    {
        const ShownTurn *turn = turnAt(seq);
        const ConversationEntry *entry =
            turn && index < std::ssize(turn->entries()) ? &turn->entries()[size_t(index)] : nullptr;
        const auto *user = std::get_if<UserWords>(entry);
        const auto *model = std::get_if<ModelWords>(entry);
        if (!user && (!model || model->isReasoning))
            return nullptr;
        using enum markdown::Document::Format;
        auto &[document, isStale] =
            m_documents.try_emplace({seq, index}, markdown::Document({}, user ? PlainText : Markdown))
                .first->second;
        if (std::exchange(isStale, false)) {
            document.setText(user ? wordsOf(user->message) : model->text);
            if (user || !model->isDraft)
                document.finish();
            document.update();
        }
        return &document;
    }

    Context m_ctx;
    const CurrentSession &m_current;
    TurnWindow m_window;
    Entries m_entries;
    std::map<std::pair<int64_t, int64_t>, Parsed> m_documents;
    std::unique_ptr<QObject> m_watch;
    /// A new key has the painter forget how far the feed was scrolled.
    int m_visit = 0;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &transcript = ctx.make<Transcript>(ctx, slots, current);
    slots.fill<slot::SessionView>(ctx, "chat", {Tr::tr("Chat"), [&] { return transcript.render(); }}, -1);
    slots.fill<slot::Actions>(
        ctx, "unfold",
        {Tr::tr("Fold or unfold output and reasoning"), {}, "Ctrl+O", [&] { transcript.toggleFolding(); }},
        50);
    slots.fill<slot::Actions>(
        ctx, "end", {Tr::tr("Go to the latest message"), {}, "Ctrl+End", [&] { transcript.showEnd(); }}, 50);
}

GRAFT_PLUGIN("tui-transcript", apply)

} // namespace
} // namespace graft::tui
