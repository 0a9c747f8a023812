#pragma once

#include "api/subagents.h"
#include "client/currentsession.h"

namespace graft {

using ChildrenChange = Emit<"ui-subagents/change">;

/// The open session's sub-agents. The host is asked only about a session whose log tells of one.
class Children
{
public:
    /// `ctx` has injected Connection and CurrentSession.
    explicit Children(Context ctx);

    /// Oldest first.
    const std::vector<api::SubagentInfo> &all() const { return m_all; }
    int unfinished() const;
    /// Why they cannot be listed; empty if they can.
    const std::string &problem() const { return m_problem; }

private:
    void forget();
    void follow();
    void take(const std::vector<api::SubagentInfo> &changed);

    Context m_ctx;
    std::vector<api::SubagentInfo> m_all;
    std::string m_problem;
    /// The stream is open while this lives.
    std::unique_ptr<QObject> m_watcher;
    Json m_turn;
};

} // namespace graft
