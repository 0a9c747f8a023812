#include "api/log.h"
#include "client/completion.h"
#include "client/currentsession.h"
#include "client/sessionlist.h"
#include "kernel/plugin.h"

#include <deque>

// Up and Down walk through what was sent in this workspace. It is read from the sessions' logs as it is
// needed, so there is no second copy to outlive a deleted session.
#include <ranges>

namespace graft {
namespace {

constexpr int promptsInPage = 30;

// Without its attachments.
std::string wordsOf(const api::Message &message)
{
    CurrentSession::Local parts;
    parts.takeBack(message);
    return message.source.kind == "user" ? parts.draft : "";
}

std::string wordsOf(const api::SessionEvent &event)
{
    if (const auto command = event.as<api::CommandRun>())
        return '/' + command->name + (command->args.empty() ? "" : ' ' + command->args);
    const auto message = event.as<api::UserMessage>();
    return message ? wordsOf({.content = message->content, .source = message->source}) : "";
}

class History
{
public:
    History(Context ctx, CurrentSession &current, const SessionList &sessions)
        : m_ctx(std::move(ctx))
        , m_current(current)
        , m_sessions(sessions)
    {
        const auto end = [this] { m_walk.reset(); };
        m_ctx.connect(&current, &CurrentSession::opened, end);
        m_ctx.connect(&current, &CurrentSession::promptSent, end);
    }

    /// Only an empty field, or a recalled prompt that was not edited, is ever replaced.
    std::optional<std::monostate> step(int direction)
    {
        if (m_walk && m_walk->shown != m_current.draft())
            m_walk.reset();
        if (!m_walk && (direction > 0 || !m_current.draft().empty()))
            return std::nullopt;
        if (!m_walk)
            begin();
        m_walk->depth = size_t(std::max<int64_t>(0, int64_t(m_walk->depth) - direction));
        if (m_walk->depth <= m_walk->prompts.size())
            show();
        else if (!std::exchange(m_walk->isReading, true))
            spawnFor(m_ctx, m_walk.get(), "recalling prompts", std::bind_front(&History::read, this),
                     [this](const std::string &failure) {
                         logWarning(failure);
                         m_walk.reset();
                     });
        return std::monostate();
    }

private:
    struct Walk : QObject
    {
        void add(std::string prompt)
        {
            if (!prompt.empty() && seen.insert(prompt).second)
                prompts.push_back(std::move(prompt));
        }

        /// Newest first.
        std::vector<std::string> prompts;
        std::set<std::string> seen;
        std::deque<api::EventQuery> unread;
        /// How many prompts back the user has gone.
        size_t depth = 0;
        std::string shown;
        bool isReading = false;
        bool hasOtherSessions = false;
    };

    void begin()
    {
        m_walk = std::make_unique<Walk>();
        const std::vector<api::QueuedMessage> queued = m_current.queued();
        for (const auto &one : std::views::reverse(queued))
            m_walk->add(wordsOf(one.message));
        for (const api::Message &message : m_current.starting())
            m_walk->add(wordsOf(message));
        addSession(m_current.id());
    }

    void addSession(const std::string &id)
    {
        m_walk->unread.push_back(
            {.sessionId = id,
             .types = {std::string(api::UserMessage::type), std::string(api::CommandRun::type)},
             .newestFirst = true,
             .withHidden = true,
             .maxEvents = promptsInPage});
    }

    Task<> addOtherSessions(Stop stop)
    {
        const Promise<> listed;
        const QObject whileWaiting;
        QObject::connect(&m_sessions, &SessionList::changed, &whileWaiting, [listed] { listed.resolve(); });
        if (!m_sessions.isLoaded())
            co_await listed.wait(stop);
        throwIfStopped(stop);
        for (const SessionList::Workspace &workspace : m_sessions.byWorkspace()) {
            for (const api::SessionInfo *session : workspace.sessions) {
                if (session->cwd == m_current.folder() && session->id != m_current.id())
                    addSession(session->id);
            }
        }
    }

    Task<> read(Stop stop)
    {
        Walk *walk = m_walk.get();
        while (walk->depth > walk->prompts.size()) {
            if (walk->unread.empty() && !std::exchange(walk->hasOtherSessions, true))
                co_await addOtherSessions(stop);
            throwIfStopped(stop);
            if (walk->unread.empty())
                break;
            const api::EventPage page =
                co_await m_ctx.get<Connection>().call<api::ReadEvents>(walk->unread.front(), stop);
            throwIfStopped(stop);
            for (const api::SessionEvent &event : page.events)
                walk->add(wordsOf(event));
            walk->unread.front().pass(page);
            if (page.caughtUp)
                walk->unread.pop_front();
        }
        walk->isReading = false;
        walk->depth = std::min(walk->depth, walk->prompts.size());
        if (walk->shown == m_current.draft())
            show();
    }

    void show()
    {
        m_walk->shown = m_walk->depth == 0 ? "" : m_walk->prompts[m_walk->depth - 1];
        m_current.replaceDraft(m_walk->shown);
        // The field may spell line ends its own way.
        m_walk->shown = m_current.draft();
    }

    Context m_ctx;
    CurrentSession &m_current;
    const SessionList &m_sessions;
    std::unique_ptr<Walk> m_walk;
};

void apply(Context ctx, CurrentSession &current, SessionList &sessions, Connection &)
{
    ctx.on<ComposerStep>(std::bind_front(&History::step, &ctx.make<History>(ctx, current, sessions)));
}

GRAFT_PLUGIN("ui-prompt-history", apply)

} // namespace
} // namespace graft
