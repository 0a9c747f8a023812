#include "client/trustoffer.h"

namespace graft {

TrustOffer::TrustOffer(Context ctx, const CurrentSession &current, std::function<void()> changed)
    : m_ctx(std::move(ctx))
    , m_current(current)
    , m_changed(std::move(changed))
{
    QObject::connect(&current, &CurrentSession::changed, &m_lifetime, [this] { follow(); });
    QTimer::singleShot(0, &m_lifetime, [this] { follow(); });
}

void TrustOffer::grant(const api::TrustParams &seen, OnFailure failed)
{
    callFor<api::TrustFolder>(
        m_ctx, &m_lifetime, seen, [this](const auto &) { describe(); },
        [this, failed = std::move(failed)](const std::string &message) {
            failed(message);
            describe();
        });
}

// A turn may change the folder, and a question may be about it.
void TrustOffer::follow()
{
    const Conversation &conversation = m_current.conversation();
    const Moment now{m_current.folder(), conversation.isRunning(), conversation.status().approvals.size()};
    if (m_ctx.isLive() && std::exchange(m_moment, now) != now)
        describe();
}

void TrustOffer::describe()
{
    const auto keep = [this, folder = m_current.folder()](api::FolderTrust trust) {
        if (folder != m_current.folder())
            return;
        m_folder = folder;
        m_trust = std::move(trust);
        m_changed();
    };
    if (m_folder != m_current.folder())
        keep({});
    callFor<api::DescribeTrust>(m_ctx, &m_lifetime, {m_folder}, keep,
                                [keep](const std::string &) { keep({}); });
}

QString warningOnServers(const api::FolderTrust &trust)
{
    return trust.servers.empty()
               ? Tr::tr("The folder's other settings and its git hooks take effect too.")
               : Tr::tr(
                     "Its .mcp.json starts these servers, outside the sandbox and with all your rights. The folder's other settings and its git hooks take effect too.");
}

QString warningOnHooks()
{
    return Tr::tr(
        "These hooks run by themselves, with the rights of the agent's commands. They can block or change its calls, and tell it what to do.");
}

} // namespace graft
