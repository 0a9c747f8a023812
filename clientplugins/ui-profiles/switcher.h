#pragma once

#include "api/profiles.h"
#include "client/sessionlist.h"
#include "loader/loader.h"

namespace graft {

/// Anything that the Switcher tells may have changed.
using SwitcherChange = Emit<"ui-profiles/change">;

/// The profiles, and what the user can do with them. Its questions and requests end with `ctx`.
class Switcher
{
public:
    /// `ctx` has injected Launch, Loader, Connection and SessionList.
    explicit Switcher(Context ctx);

    const Context &context() const { return m_ctx; }
    const std::vector<std::string> &names() const { return m_names; }
    const std::string &present() const { return m_ctx.get<Launch>().profile; }
    bool isSwitching() const { return m_isSwitching; }
    /// Why the last thing that was asked was not done.
    const QString &refusal() const { return m_refusal; }
    /// The other profile whose host still runs this session's turn; empty if none does.
    std::string profileRunning(const std::string &sessionId) const;

    void switchTo(const std::string &name);
    void askToCreate();
    void askToCopy(const std::string &name);
    void askToRename(const std::string &name);
    void askToRemove(const std::string &name);

private:
    Task<> change(std::string name, Stop stop);
    void noteRunningTurns(const std::string &profile);
    template<class M>
    void request(typename M::Params params, std::function<void()> done = {});
    void setRefusal(const QString &refusal);

    Context m_ctx;
    QObject m_requests;
    std::vector<std::string> m_names;
    std::map<std::string, std::string> m_turnProfiles;
    QString m_refusal;
    bool m_isSwitching = false;
};

} // namespace graft
