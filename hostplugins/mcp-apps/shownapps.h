#pragma once

#include "api/mcpapps.h"
#include "host/mcp.h"
#include "host/sessionstore.h"
#include "host/turnstile.h"

#include <QDeadlineTimer>
#include <QThreadPool>

namespace graft {

/// What the host keeps of an app between its requests.
struct ShownApp
{
    /// Of the result that showed it.
    int64_t seq = 0;
    api::AppRef ref;
    std::string server;
    /// Tells the user and the model which app is meant.
    std::string name;
    std::string modelContext;
    std::string toldContext;
    /// What its calls have cost the log, in the period that ends at `logRenewal`.
    size_t loggedBytes = 0;
    QDeadlineTimer logRenewal;
    /// By tool.
    Turnstile calls;
    int openRequests = 0;
    /// Its requests for approval, in a row, that ended with no answer.
    int withdrawals = 0;
};
using ShownAppPtr = std::shared_ptr<ShownApp>;

/// The apps that sessions' logs hold, and their saved states, a file each.
class ShownApps
{
public:
    ShownApps(const Context &ctx, SessionStore &store, Path folder);

    struct Logged
    {
        ShownAppPtr app;
        api::McpCall call;
    };
    /// Both throw unless the log has such a call, with an app, that no rewind hides.
    Task<Logged> read(api::AppRef ref, Stop stop);
    Task<ShownAppPtr> find(api::AppRef ref, Stop stop);
    /// Those that have been read or found.
    std::vector<ShownAppPtr> of(const std::string &sessionId) const;

    /// Null if there is none.
    Task<Json> viewState(std::string sessionId, int64_t seq);
    /// Throws if it is too large.
    Task<> saveViewState(std::string sessionId, int64_t seq, Json state);

private:
    Path fileOf(const std::string &sessionId, int64_t seq) const;
    Task<> dropStates(std::string sessionId);
    Task<> dropOrphanedStates(Stop stop);

    SessionStore &m_store;
    Path m_folder;
    /// One thread, which keeps writes in order.
    QThreadPool m_disk;
    std::map<std::string, std::map<int64_t, ShownAppPtr>> m_apps;
};

} // namespace graft
