#pragma once

#include "api/trust.h"
#include "client/currentsession.h"

namespace graft {

/// What waits for trust in the open session's folder.
class TrustOffer
{
public:
    /// `ctx` has injected Connection. `changed` is never called before the constructor returns.
    TrustOffer(Context ctx, const CurrentSession &current, std::function<void()> changed);

    bool isWaiting() const { return !m_trust.gated.empty() && m_trust.state != api::TrustState::Trusted; }
    const api::FolderTrust &trust() const { return m_trust; }
    /// Stands for `trust()` as it is now, so that nothing is granted that the user has not seen.
    api::TrustParams seen() const { return {m_folder, m_trust.digest}; }
    void grant(const api::TrustParams &seen, OnFailure failed);

private:
    void follow();
    void describe();

    using Moment = std::tuple<std::string, bool, size_t>;

    Context m_ctx;
    const CurrentSession &m_current;
    std::function<void()> m_changed;
    Moment m_moment;
    /// The one that `m_trust` describes.
    std::string m_folder;
    api::FolderTrust m_trust;
    QObject m_lifetime;
};

/// These go before the list of its servers, and before that of its hooks.
QString warningOnServers(const api::FolderTrust &trust);
QString warningOnHooks();

} // namespace graft
