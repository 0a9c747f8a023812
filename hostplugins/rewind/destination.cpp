#include "destination.h"

namespace graft {
namespace {

struct LogSearch
{
    Task<std::optional<api::SessionEvent>> first(std::string_view type, api::EventQuery query) const
    {
        query.sessionId = session->info().id;
        query.types = {std::string(type)};
        query.maxEvents = 1;
        return firstOf(store->read(std::move(query)));
    }

    static Task<std::optional<api::SessionEvent>> firstOf(Task<api::EventPage> reading)
    {
        const api::EventPage page = co_await reading;
        co_return page.events.empty() ? std::nullopt : std::optional(page.events.front());
    }

    /// The user's own last message between two seqs.
    Task<std::optional<api::SessionEvent>> lastMessage(int64_t after, int64_t before) const
    {
        while (const auto event = co_await first(api::UserMessage::type,
                                                 {.after = after, .before = before, .newestFirst = true})) {
            if (const auto message = event->as<api::UserMessage>(); message && message->source.kind == "user")
                co_return event;
            before = event->seq;
        }
        co_return std::nullopt;
    }

    Destination toSeq(api::RewindTarget target, int64_t seq) const
    {
        return {.target = std::move(target),
                .files = {{seq, INT64_MAX}},
                .hiddenThen = session->latest<api::SessionRewound>().value_or(api::SessionRewound()).hidden,
                .from = seq};
    }

    Task<Destination> find(api::ToMessage target) const
    {
        const auto event = co_await lastMessage(0, std::min(target.seq, INT64_MAX - 1) + 1);
        if (!event)
            throw Error(Tr::tr("There is no message of yours to go back to."));
        const auto start = co_await first(api::TurnStart::type, {.before = event->seq, .newestFirst = true});
        const bool opensTurn = start && !co_await lastMessage(start->seq, event->seq);
        Destination destination = toSeq(api::ToMessage{event->seq}, opensTurn ? start->seq : event->seq);
        destination.message = fromJson<api::Message>(event->data);
        if (const auto end = co_await first(api::TurnEnd::type, {.after = event->seq}); end && !opensTurn)
            destination.spared = end->seq;
        co_return destination;
    }

    Task<Destination> find(api::ToTurn target) const
    {
        const auto start =
            co_await first(api::TurnStart::type, {.after = std::max<int64_t>(target.seq, 1) - 1});
        Destination destination = toSeq(target, target.seq);
        if (!start || start->seq != target.seq)
            destination.restorable = api::Restoring::Files;
        co_return destination;
    }

    static Task<Destination> find(api::UndoFile target)
    {
        co_return {
            .target = target, .restorable = api::Restoring::Files, .files = {target.range, target.key}};
    }

    Task<Destination> find(api::UndoRewind target) const
    {
        const auto event =
            co_await first(api::RewindMark::type, {.after = std::max<int64_t>(target.seq.value_or(1), 1) - 1,
                                                   .newestFirst = !target.seq});
        const auto mark = event ? event->as<api::RewindMark>() : std::nullopt;
        if (!mark || event->seq != target.seq.value_or(event->seq))
            throw Error(Tr::tr("There is no rewind to undo."));
        // The turns since then leave the chat when the earlier ones return, and so do their changes.
        const int64_t last = mark->restoring == api::Restoring::Files ? event->seq : INT64_MAX;
        co_return {.target = api::UndoRewind{event->seq},
                   .restorable = mark->restoring,
                   .files = {{event->seq, last}},
                   .hiddenThen = mark->hiddenBefore,
                   .from = event->seq};
    }

    SessionStore *store;
    const Session *session;
};

} // namespace

std::vector<api::SeqRange> Destination::hiddenAt(int64_t seq) const
{
    std::vector<api::SeqRange> hidden;
    const auto hide = [&](int64_t first, int64_t last) {
        if (first > last)
            return;
        if (!hidden.empty() && hidden.back().last + 1 >= first)
            hidden.back().last = last;
        else
            hidden.push_back({first, last});
    };
    for (const api::SeqRange range : hiddenThen)
        hide(range.first, std::min(range.last, from - 1));
    hide(from, spared.value_or(seq) - 1);
    hide(spared.value_or(seq) + 1, seq - 1);
    return hidden;
}

Task<Destination> findDestination(SessionStore *store, const Session *session, api::RewindTarget target)
{
    const LogSearch search{store, session};
    co_return co_await std::visit([&](const auto &one) { return search.find(one); }, target);
}

} // namespace graft
