#include "api/approvals.h"
#include "api/attention.h"
#include "api/questions.h"
#include "host/sessions.h"
#include "host/waiting.h"
#include "kernel/cut.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <deque>

namespace graft {
namespace {

constexpr size_t alertBytes = 300;

class Attention
{
public:
    Attention(Context ctx, const Path &file)
        : m_ctx(std::move(ctx))
        , m_file(file)
    {
        for (const auto &[id, mark] : m_file.value().items())
            m_marks[id] = mark == toJson(api::SessionMark::Failed) ? api::SessionMark::Failed
                                                                   : api::SessionMark::Finished;
    }

    api::SessionMarks marks() const
    {
        api::SessionMarks marks = m_marks;
        for (const std::string &id : m_waiting)
            marks[id] = api::SessionMark::Waiting;
        return marks;
    }
    const Condition &marksChanged() const { return m_marksChanged; }

    void read(const Session &session, const api::SessionEvent &event)
    {
        if (session.info().parent)
            return;
        if (event.type == api::TurnStart::type)
            setMark(session.info().id, {});
        else if (const auto end = event.as<api::TurnEnd>())
            readEnd(session, end->reason);
        else if (const auto asked = event.as<api::ApprovalAsked>())
            raise({api::AlertKind::Waiting, session.info(), api::questionOf(*asked) + "\n" + asked->subject});
        else if (const auto form = event.as<api::QuestionsAsked>(); form && !form->questions.empty())
            raise({api::AlertKind::Waiting, session.info(), form->questions.front().question});
    }

    void beginWaiting(const api::SessionInfo &session, const std::string &question)
    {
        m_waiting.insert(session.id);
        m_marksChanged.notifyAll();
        raise({api::AlertKind::Waiting, session, question});
    }

    void endWaiting(const std::string &id)
    {
        m_waiting.extract(id);
        m_marksChanged.notifyAll();
    }

    void forget(const std::string &id)
    {
        setMark(id, {});
        withdraw(id);
    }

    Task<> show(api::Presence presence, Sink<Nothing>, Stop stop)
    {
        const auto place = m_shown.insert(m_shown.end(), presence);
        const auto leave = qScopeGuard([&] { m_shown.erase(place); });
        if (const auto mark = m_marks.find(presence.sessionId);
            mark != m_marks.end() && mark->second == api::SessionMark::Finished)
            setMark(presence.sessionId, {});
        if (presence.isFocused)
            withdraw(presence.sessionId);
        co_await Promise<>().wait(stop);
    }

    Task<> watchAlerts(Nothing, Sink<api::Alert> send, Stop stop)
    {
        const auto queue = m_queues.emplace(m_queues.end());
        const auto leave = qScopeGuard([&] { m_queues.erase(queue); });
        while (true) {
            for (; !queue->empty(); queue->pop_front())
                co_await send(queue->front());
            co_await m_queued.wait(stop);
        }
    }

private:
    void readEnd(const Session &session, const api::TurnEndReason &reason)
    {
        const api::SessionInfo &info = session.info();
        if (reason.kind == api::TurnEndKind::Completed) {
            if (std::ranges::count(m_shown, info.id, &api::Presence::sessionId) == 0)
                setMark(info.id, api::SessionMark::Finished);
            const auto reply = session.latest<api::AssistantMessage>();
            raise({api::AlertKind::Finished, info, reply ? api::textOf(reply->message.content) : ""});
        } else if (reason.kind == api::TurnEndKind::Aborted) {
            withdraw(info.id);
        } else {
            setMark(info.id, api::SessionMark::Failed);
            // An interrupted turn is ended only when somebody opens its session.
            if (reason.kind != api::TurnEndKind::Interrupted)
                raise({api::AlertKind::Failed, info, api::describe(reason)});
        }
    }

    void raise(api::Alert alert)
    {
        if (std::ranges::count(m_shown, api::Presence{alert.session.id, true}) > 0 || m_queues.empty())
            return;
        alert.text = withEllipsis(alert.text, alertBytes);
        m_raised.insert(alert.session.id);
        m_queues.front().push_back(std::move(alert));
        m_queued.notifyAll();
    }

    void withdraw(const std::string &id)
    {
        if (m_raised.erase(id) == 0 || m_queues.empty())
            return;
        m_queues.front().push_back({api::AlertKind::Seen, {.id = id}});
        m_queued.notifyAll();
    }

    void setMark(const std::string &id, std::optional<api::SessionMark> mark)
    {
        if (mark)
            m_marks[id] = *mark;
        else if (m_marks.erase(id) == 0)
            return;
        m_marksChanged.notifyAll();
        m_unsaved[id] = mark ? toJson(*mark) : Json();
        if (!std::exchange(m_isSaving, true))
            m_ctx.spawn("saving marks", std::bind_front(&Attention::save, this));
    }

    // Only the changes, since the hosts of other profiles share the file.
    Task<> save(Stop stop)
    {
        const auto done = qScopeGuard([this] { m_isSaving = false; });
        while (!m_unsaved.is_null()) {
            const auto edit = [patch = std::exchange(m_unsaved, {})](Json &all) { all.merge_patch(patch); };
            co_await m_file.update(edit, stop);
        }
    }

    Context m_ctx;
    JsonFile m_file;
    api::SessionMarks m_marks;
    std::multiset<std::string> m_waiting;
    Condition m_marksChanged;
    Json m_unsaved;
    bool m_isSaving = false;
    std::list<api::Presence> m_shown;
    /// One for each client that takes alerts.
    std::list<std::deque<api::Alert>> m_queues;
    Condition m_queued;
    std::set<std::string> m_raised;
};

void apply(Context ctx, Launch &launch, Remote &remote)
{
    auto &attention = ctx.make<Attention>(ctx, launch.home / "marks.json");
    ctx.on<SessionAppended>(
        [&](const Session *session, const api::SessionEvent &event) { attention.read(*session, event); });
    ctx.on<SessionRemoved>([&](const std::string &id) { attention.forget(id); });
    ctx.on<WaitingBegan>(std::bind_front(&Attention::beginWaiting, &attention));
    ctx.on<WaitingEnded>(std::bind_front(&Attention::endWaiting, &attention));
    remote.serveValue<api::WatchMarks>(ctx, attention.marksChanged(), [&] { return attention.marks(); });
    remote.serve<api::ShowSession>(ctx, std::bind_front(&Attention::show, &attention));
    remote.serve<api::WatchAlerts>(ctx, std::bind_front(&Attention::watchAlerts, &attention));
}

GRAFT_PLUGIN("session-attention", apply)

} // namespace
} // namespace graft
