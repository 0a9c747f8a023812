#include "api/trajectory.h"

#include "host/llm.h"
#include "host/sessionstore.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

namespace graft {
namespace {

constexpr int briefPageBytes = 512 << 10;
constexpr size_t requestPieceBytes = size_t(256) << 10;

bool mentions(const Json &value, const QString &words)
{
    if (value.is_string())
        return qs(value.get_ref<const std::string &>()).contains(words, Qt::CaseInsensitive);
    return value.is_structured() && std::any_of(value.begin(), value.end(), [&](const Json &part) {
               return mentions(part, words);
           });
}

Task<api::BriefPage> readBriefs(SessionStore *store, api::BriefQuery query, Stop)
{
    api::EventPage page = co_await store->read(
        {.sessionId = query.sessionId, .after = query.after, .withHidden = true, .maxBytes = briefPageBytes});
    co_return co_await offThread([&] {
        api::BriefPage briefs{.last = query.after, .caughtUp = page.caughtUp};
        const QString words = qs(query.containing);
        for (const api::SessionEvent &event : std::exchange(page.events, {})) {
            briefs.last = event.seq;
            if (words.isEmpty() || mentions(event.data, words))
                briefs.events.push_back(api::briefOf(event));
        }
        return briefs;
    });
}

Task<std::optional<api::SessionEvent>> firstOf(SessionStore *store, api::EventQuery query)
{
    query.withHidden = true;
    query.maxEvents = 1;
    const api::EventPage page = co_await store->read(std::move(query));
    co_return page.events.empty() ? std::nullopt : std::optional(page.events.front());
}

// The log is folded as it stood then: up to the step's reply or failure, under the rewind of that time.
Task<LlmRequest> requestOf(SessionStore *store, api::StepRef step, Stop stop)
{
    const std::string &id = step.sessionId;
    const auto start = co_await firstOf(store, {.sessionId = id, .after = step.seq - 1});
    if (!start || start->seq != step.seq || start->type != api::StepStart::type)
        throw Error(Tr::tr("session %1 has no step at %2"), id, step.seq);
    const auto end = co_await firstOf(
        store, {.sessionId = id,
                .after = step.seq,
                .types = {std::string(api::AssistantMessage::type), std::string(api::StepEnd::type)}});
    const auto rewind = co_await firstOf(store, {.sessionId = id,
                                                 .before = step.seq,
                                                 .types = {std::string(api::SessionRewound::type)},
                                                 .newestFirst = true});
    const auto rewound =
        (rewind ? rewind->as<api::SessionRewound>() : std::nullopt).value_or(api::SessionRewound());

    History history;
    api::RequestHeader header;
    api::LlmWithheld withheld;
    api::EventQuery query{
        .sessionId = id, .before = end ? std::optional(end->seq) : std::nullopt, .withHidden = true};
    for (api::EventPage page; !page.caughtUp; query.pass(page)) {
        throwIfStopped(stop);
        page = co_await store->read(query);
        for (const api::SessionEvent &event : page.events) {
            if (rewound.hides(event.seq, event.type))
                continue;
            history.apply(event);
            if (auto newer = event.as<api::RequestHeader>())
                header = std::move(*newer);
            else if (auto refused = event.as<api::LlmWithheld>())
                withheld = std::move(*refused);
        }
    }
    const bool applies = withheld.provider == header.config.provider && withheld.model == header.config.model;
    co_return LlmRequest{.model = header.config,
                         .prefix = std::make_shared<const api::RequestPrefix>(std::move(header.prefix)),
                         .messages = history.items(),
                         .sessionId = id,
                         .withheld = applies ? withheld : api::LlmWithheld()};
}

Task<> sendRequest(SessionStore *store, Llm *llm, api::StepRef step, Sink<std::string> send, Stop stop)
{
    const std::string body = llm->encode(co_await requestOf(store, std::move(step), stop));
    for (size_t sent = 0; sent < body.size();) {
        std::string piece(firstBytes(std::string_view(body).substr(sent), requestPieceBytes));
        sent += piece.size();
        co_await send(std::move(piece));
    }
}

void apply(Context ctx, SessionStore &store, Llm &llm, Remote &remote)
{
    remote.handle<api::ReadBriefs>(ctx, std::bind_front(readBriefs, &store));
    remote.serve<api::RebuildRequest>(ctx, std::bind_front(sendRequest, &store, &llm));
}

GRAFT_PLUGIN("trajectory", apply)

} // namespace
} // namespace graft
