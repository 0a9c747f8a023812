#include "turnitems.h"

#include "api/attachments.h"
#include "client/wording.h"
#include "widgets/callcard.h"

namespace graft {
UserItems::UserItems(const Context &ctx, const api::Message &message)
{
    std::vector<TranscriptItem::Attachment> attached;
    std::vector<api::ContentBlock> words;
    for (const api::ContentBlock &block : message.content) {
        if (const auto *image = std::get_if<api::ImageBlock>(&block))
            attached.push_back({{}, QByteArray::fromBase64(QByteArray::fromStdString(image->data))});
        else if (const auto path = api::attachedFileIn(block))
            attached.push_back(
                {baseName(*path), {}, [ctx, path] { ctx.emit<OpenFile>(FileLocation{*path}); }});
        else if (const auto name = api::attachedTextIn(block); name && &block != &message.content.front())
            attached.push_back({qs(*name)});
        else
            words.push_back(block);
    }
    if (std::string text = api::textOf(words); !text.empty() || attached.empty())
        bubble = TranscriptItem::bubble(std::move(text));
    if (!attached.empty())
        attachments = TranscriptItem::attachments(std::move(attached));
}

TurnItems::TurnItems(Context ctx, TranscriptView &view, ShownTurnPtr turn,
                     std::function<std::string()> idAfter)
    : m_ctx(std::move(ctx))
    , m_slots(m_ctx.get<Slots>())
    , m_view(view)
    , m_turn(std::move(turn))
    , m_idAfter(std::move(idAfter))
{
    connect(m_turn.get(), &ShownTurn::entryChanged, this, &TurnItems::showEntry);
    connect(m_turn.get(), &ShownTurn::truncated, this, &TurnItems::forgetFrom);
    connect(m_turn.get(), &ShownTurn::ended, this, &TurnItems::showEnd);
}

TurnItems::~TurnItems()
{
    forgetFrom(0);
}

void TurnItems::showAll()
{
    for (size_t index = 0; index < entries().size(); ++index)
        showEntry(index);
    showEnd();
}

std::string TurnItems::firstId() const
{
    return m_shown.empty() ? "" : idOf(*m_shown.begin());
}

std::string TurnItems::idFrom(int64_t seq) const
{
    for (size_t index = 0; index < entries().size(); ++index) {
        const auto *words = std::get_if<ModelWords>(&entries()[index]);
        if (m_turn->seqOf(index) < seq || (words && words->isReasoning))
            continue;
        const Place main{firstOfRun(index), Main};
        return idOf(seq > firstSeq() && m_shown.contains(main)
                        ? main
                        : *m_shown.lower_bound({main.first, Attachments}));
    }
    return {};
}

std::optional<int64_t> TurnItems::seqOf(const std::string &id) const
{
    const auto place = std::ranges::find(m_shown, id, [this](Place one) { return idOf(one); });
    if (place == m_shown.end())
        return std::nullopt;
    return place == m_shown.begin() ? firstSeq() : m_turn->seqOf(place->first);
}

std::string TurnItems::idOf(Place place) const
{
    return std::to_string(firstSeq()) + '/' + std::to_string(place.first) + char('a' + place.second);
}

std::string TurnItems::put(Place place, TranscriptItem item)
{
    const auto next = m_shown.upper_bound(place);
    m_view.insert(idOf(place), std::move(item), next == m_shown.end() ? m_idAfter() : idOf(*next));
    m_shown.insert(place);
    return idOf(place);
}

void TurnItems::forgetFrom(size_t index)
{
    m_unfolded.erase(m_unfolded.lower_bound(index), m_unfolded.end());
    for (auto place = m_shown.lower_bound({index, Attachments}); place != m_shown.end();
         place = m_shown.erase(place))
        m_view.remove(idOf(*place));
}

void TurnItems::showEntry(size_t index)
{
    const ConversationEntry &entry = entries()[index];
    const Place main{index, Main};
    if (const auto *words = std::get_if<ModelWords>(&entry))
        showWords(index, *words);
    else if (const auto *user = std::get_if<UserWords>(&entry))
        showUser(index, user->message);
    else if (std::holds_alternative<PluginWords>(entry))
        put(main, TranscriptItem::card([this, index] { return makeFold(index); }));
    else if (const auto *reason = std::get_if<api::TurnEndReason>(&entry))
        put(main, TranscriptItem::card(std::bind_front(makeTurnEnd, *reason),
                                       [text = qs(api::describe(*reason))] { return text; }));
    else if (const auto *notice = std::get_if<Notice>(&entry))
        put(main, TranscriptItem::card([this, shown = *notice] { return makeNotice(m_slots, shown); },
                                       [text = qs(notice->text)] { return text; }));
    else
        showTool(index);
}

void TurnItems::showUser(size_t index, const api::Message &message)
{
    UserItems items(m_ctx, message);
    std::string last;
    if (items.attachments)
        last = put({index, Attachments}, std::move(*items.attachments));
    if (items.bubble)
        last = put({index, Main}, std::move(*items.bubble));
    m_view.setActions(
        last, [this, index] { return actionsFor(index, std::get<UserWords>(entries()[index]).message); });
}

void TurnItems::showWords(size_t index, const ModelWords &words)
{
    if (const Place main{index, Main}; !m_shown.contains(main))
        put(main, words.isReasoning ? TranscriptItem::card([this, index] { return makeFold(index); })
                                    : TranscriptItem::markdown());
    else if (words.isReasoning && !words.isDraft)
        m_view.remakeCard(idOf(main));
    const std::string id = idOf({index, words.isReasoning ? Unfolded : Main});
    m_view.setText(id, words.text);
    if (!words.isDraft)
        m_view.finish(id);
}

void TurnItems::showTool(size_t index)
{
    const Place main{firstOfRun(index), Main};
    const auto use = [this, index] { return std::cref(std::get<ToolUse>(entries()[index])); };
    const auto describeRun = [this, main] {
        QStringList lines;
        for (const Lookup &lookup : lookupsFrom(main.first))
            lines << plainTextOf(*lookup.use).section('\n', 0, 0);
        return lines.join('\n');
    };
    const bool isLookup = lookupAt(index) != slot::ToolView::None;
    if (!m_shown.contains(main) && isLookup)
        put(main, TranscriptItem::card([this, main] { return makeLookups(main.first); }, describeRun));
    else if (!m_shown.contains(main))
        put(main, TranscriptItem::card([this, use] { return new ToolHolder(m_slots, use(), {firstSeq()}); },
                                       [use] { return plainTextOf(use()); }));
    else if (isLookup)
        m_view.remakeCard(idOf(main));
    else if (auto *holder = dynamic_cast<ToolHolder *>(m_view.cardWidget(idOf(main))))
        holder->present(use());
}

void TurnItems::showEnd()
{
    if (!m_turn->end() || !m_turn->answer())
        return;
    m_view.setActions(idOf({m_turn->answer()->index, Main}), [this] {
        std::vector<TranscriptItem::Action> actions =
            actionsFor(m_turn->answer()->index, m_turn->answer()->message);
        actions.push_back({speedOf(*m_turn->end())});
        return actions;
    });
}

std::vector<TranscriptItem::Action> TurnItems::actionsFor(size_t index, const api::Message &message) const
{
    const auto shown = std::make_shared<slot::ShownMessage>(m_turn->seqOf(index), firstSeq(), message,
                                                            m_turn->end() ? m_turn->end()->seq : 0);
    std::vector<TranscriptItem::Action> actions;
    for (const Contribution &offer : m_slots.list<slot::MessageActions>()) {
        const slot::MessageAction &action = valueOf<slot::MessageActions>(offer);
        if (action.role != message.role)
            continue;
        // A menu that lists it may outlast its plugin.
        actions.push_back({action.text, action.icon, [&slots = m_slots, offer, shown] {
                               if (std::ranges::count(slots.list<slot::MessageActions>(), offer))
                                   attempt(offer, [&] { valueOf<slot::MessageActions>(offer).run(*shown); });
                           }});
    }
    return actions;
}

QWidget *TurnItems::makeFold(size_t index)
{
    const auto *reasoning = std::get_if<ModelWords>(&entries()[index]);
    auto *fold = new FoldButton(
        {}, reasoning ? headingOf(*reasoning) : headingOf(std::get<PluginWords>(entries()[index])),
        m_shown.contains({index, Unfolded}));
    connect(fold, &FoldButton::toggled, this, [this, index](bool isOpen) { unfold(index, isOpen); });
    return fold;
}

void TurnItems::unfold(size_t index, bool isOpen)
{
    const Place place{index, Unfolded};
    const auto *reasoning = std::get_if<ModelWords>(&entries()[index]);
    if (isOpen)
        put(place, TranscriptItem::reasoning(reasoning ? reasoning->text
                                                       : std::get<PluginWords>(entries()[index]).text));
    else if (m_shown.erase(place))
        m_view.remove(idOf(place));
}

QWidget *TurnItems::makeLookups(size_t first)
{
    const auto remember = [this, first](bool isOpen) {
        if (isOpen)
            m_unfolded.insert(first);
        else
            m_unfolded.erase(first);
    };
    return makeExplored(
        m_slots, [this, first] { return lookupsFrom(first); }, m_unfolded.contains(first), remember);
}

slot::ToolView::Lookup TurnItems::lookupAt(size_t index) const
{
    const auto *use = index < entries().size() ? std::get_if<ToolUse>(&entries()[index]) : nullptr;
    const Contribution view = use ? m_slots.find<slot::ToolViews>(use->name) : nullptr;
    return view ? valueOf<slot::ToolViews>(view).lookup : slot::ToolView::None;
}

size_t TurnItems::firstOfRun(size_t index) const
{
    while (index > 0 && lookupAt(index) != slot::ToolView::None
           && lookupAt(index - 1) != slot::ToolView::None)
        --index;
    return index;
}

std::vector<Lookup> TurnItems::lookupsFrom(size_t first) const
{
    std::vector<Lookup> run;
    for (size_t index = first; lookupAt(index) != slot::ToolView::None; ++index)
        run.push_back({&std::get<ToolUse>(entries()[index]), lookupAt(index)});
    return run;
}

} // namespace graft
