#include "records.h"

#include "api/rewind.h"
#include "wording.h"

namespace graft::subagents {
namespace {

// Its turn may have ended in the moment before the host did.
Task<SubagentResult> whatBecameOf(Sessions *sessions, api::SubagentInfo info, Stop stop)
{
    SubagentResult result{std::move(info)};
    conclude(result.info, {api::TurnEndKind::Interrupted});
    SessionPtr child;
    try {
        if (result.info.startedAt != 0)
            child = co_await sessions->open(result.info.id, {}, stop);
    } catch (const Error &) {
        // Its first events were not saved, or it has been removed.
    }
    const api::SessionEvent *end = child ? child->latestEvent(api::TurnEnd::type) : nullptr;
    if (!end || end->time < result.info.startedAt)
        co_return result;
    result.text = takeLastWords(result.info, *child);
    const auto inbox = child->latest<api::AgentInbox>().value_or(api::AgentInbox());
    if (inbox.messages.empty()
        && child->latest<api::SubagentChanged>().value_or(api::SubagentChanged()).unfinished == 0)
        conclude(result.info, end->as<api::TurnEnd>().value_or(api::TurnEnd()).reason);
    co_return result;
}

// A fork's log has the sub-agents of its original, whose reports it would otherwise wait for.
void leaveBehind(api::SubagentInfo info, const Runs &runs, Agent &fork)
{
    conclude(info, {api::TurnEndKind::Interrupted});
    fork.session().append(api::SubagentChanged{info, runs.countUnder(fork)});
    fork.inject(forkNoticeOf(info));
}

} // namespace

Task<std::vector<api::SubagentInfo>> recordsOf(Sessions *sessions, std::string id, Stop stop)
{
    std::vector<api::SubagentInfo> records;
    std::map<std::string, size_t> places;
    const api::EventQuery query{.sessionId = id, .types = {std::string(api::SubagentChanged::type)}};
    for (const api::SessionEvent &event : co_await sessions->read(query, stop)) {
        if (auto change = event.as<api::SubagentChanged>()) {
            const auto [place, isNew] = places.try_emplace(change->subagent.key(), records.size());
            (isNew ? records.emplace_back() : records[place->second]) = std::move(change->subagent);
        }
    }
    co_return records;
}

Task<SubagentResult> resultOf(Sessions *sessions, api::SubagentInfo info, Stop stop)
{
    std::string text;
    const api::EventQuery query{.sessionId = info.id,
                                .after = info.delegate->answer - 1,
                                .before = info.delegate->answer + 1,
                                .withHidden = true};
    if (info.delegate->answer != 0) {
        for (const api::SessionEvent &event : co_await sessions->read(query, stop))
            text = api::textOf(
                event.as<api::AssistantMessage>().value_or(api::AssistantMessage()).message.content);
    }
    co_return SubagentResult{info, text, reportOf(info, text)};
}

Task<> recover(Sessions *sessions, const Runs *runs, AgentPtr parent, Stop stop)
{
    const auto last = parent->session().latest<api::SubagentChanged>();
    if (!last || last->unfinished == runs->countUnder(*parent))
        co_return;
    std::vector<SubagentResult> ends;
    for (const api::SubagentInfo &info : co_await recordsOf(sessions, parent->id(), stop)) {
        if (!info.isOver() && info.parent != parent->id())
            leaveBehind(info, *runs, *parent);
        else if (!info.isOver() && !runs->find(info.id))
            ends.push_back(co_await whatBecameOf(sessions, info, stop));
    }
    for (const SubagentResult &end : ends) {
        parent->session().append(api::SubagentChanged{end.info, runs->countUnder(*parent)});
        if (end.info.isBackground)
            parent->inject(noticeOf(end.info, end.text));
        parent->context().emit<SubagentProgress>(end.info);
    }
}

Task<> retell(Sessions *sessions, AgentPtr parent, Stop stop)
{
    const Session &session = parent->session();
    const api::SessionEvent *rewind = session.latestEvent(api::SessionRewound::type);
    const api::SessionEvent *turn = session.latestEvent(api::TurnStart::type);
    if (!rewind || (turn && turn->seq > rewind->seq))
        co_return;
    const auto rewound = rewind->as<api::SessionRewound>().value_or(api::SessionRewound());
    const api::EventQuery query{
        .sessionId = parent->id(),
        .types = {std::string(api::SubagentChanged::type), std::string(api::UserMessage::type)},
        .withHidden = true};
    std::map<std::string, int64_t> launches;
    std::set<std::string> known;
    std::vector<api::Message> lost;
    for (const api::SessionEvent &event : co_await sessions->read(query, stop)) {
        if (const auto change = event.as<api::SubagentChanged>()) {
            if (change->subagent.state == api::SubagentState::Queued)
                launches[change->subagent.shortId()] = event.seq;
        } else if (const auto told = event.as<api::UserMessage>();
                   told && told->source.plugin == api::fromSubagent) {
            const api::Message notice{told->id, told->role, told->content, told->source};
            if (!rewound.hides(event.seq, event.type))
                known.insert(notice.id);
            else if (!rewound.hides(launches[shortIdIn(notice)], api::ToolCall::type))
                lost.push_back(notice);
        }
    }
    const auto inbox = session.latest<api::AgentInbox>().value_or(api::AgentInbox());
    for (const api::QueuedMessage &queued : inbox.messages)
        known.insert(queued.message.id);
    for (api::Message &notice : lost) {
        if (known.insert(notice.id).second)
            parent->inject(std::move(notice));
    }
}

} // namespace graft::subagents
