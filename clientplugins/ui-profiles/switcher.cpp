#include "switcher.h"

#include "client/lifetime.h"
#include "client/wording.h"
#include "widgets/dialog.h"

namespace graft {

Switcher::Switcher(Context ctx)
    : m_ctx(std::move(ctx))
{
    m_ctx.get<Connection>().watch<api::WatchProfiles>(m_ctx, [this](api::ProfileList list) {
        m_names = std::move(list.names);
        m_ctx.emit<SwitcherChange>();
    });
    m_ctx.connect(&m_ctx.get<SessionList>(), &SessionList::changed, [this] {
        const auto hasEnded = [this](const auto &turn) {
            const api::SessionInfo *session = m_ctx.get<SessionList>().find(turn.first);
            return !session || session->activity == api::Activity::Idle;
        };
        if (std::erase_if(m_turnProfiles, hasEnded) > 0)
            m_ctx.emit<SwitcherChange>();
    });
}

std::string Switcher::profileRunning(const std::string &sessionId) const
{
    const auto turn = m_turnProfiles.find(sessionId);
    return turn == m_turnProfiles.end() || turn->second == present() ? "" : turn->second;
}

void Switcher::switchTo(const std::string &name)
{
    if (name != present() && !std::exchange(m_isSwitching, true))
        m_ctx.spawn("switching profile", std::bind_front(&Switcher::change, this, name));
}

Task<> Switcher::change(std::string name, Stop stop)
{
    setRefusal({});
    const std::string before = present();
    QString refusal;
    try {
        co_await m_ctx.get<Loader>().switchProfile(name, stop);
        noteRunningTurns(before);
        request<api::UseProfile>({name});
    } catch (const std::runtime_error &error) {
        refusal = qs(fill(Tr::tr("Graft stays in the profile “%1”, because “%2” cannot start: %3"), before,
                          name, error.what()));
    }
    m_isSwitching = false;
    setRefusal(refusal);
}

void Switcher::noteRunningTurns(const std::string &profile)
{
    for (const SessionList::Workspace &workspace : m_ctx.get<SessionList>().byWorkspace()) {
        for (const api::SessionInfo *session : workspace.sessions) {
            if (session->activity != api::Activity::Idle)
                m_turnProfiles.try_emplace(session->id, profile);
        }
    }
}

template<class M>
void Switcher::request(typename M::Params params, std::function<void()> done)
{
    setRefusal({});
    callFor<M>(
        m_ctx, &m_requests, std::move(params),
        [done = std::move(done)](Nothing) {
            if (done)
                done();
        },
        [this](const std::string &why) { setRefusal(sentenceOf(why)); });
}

void Switcher::askToCreate()
{
    askForText(m_ctx,
               {Tr::tr("New profile"), Tr::tr("It starts with no installed plugins."), Tr::tr("Create")}, {},
               [this](const QString &text) {
                   const std::string name = text.toStdString();
                   request<api::CreateProfile>({name}, [this, name] { switchTo(name); });
               });
}

void Switcher::askToCopy(const std::string &name)
{
    askForText(m_ctx,
               {Tr::tr("Copy “%1”").arg(qs(name)),
                Tr::tr("The copy has the same plugins, grants and settings."), Tr::tr("Copy")},
               qs(name + "-2"),
               [this, name](const QString &to) { request<api::CopyProfile>({name, to.toStdString()}); });
}

void Switcher::askToRename(const std::string &name)
{
    askForText(m_ctx, {Tr::tr("Rename “%1”").arg(qs(name)), {}, Tr::tr("Rename")}, qs(name),
               [this, name](const QString &to) { request<api::RenameProfile>({name, to.toStdString()}); });
}

void Switcher::askToRemove(const std::string &name)
{
    askToConfirm(
        m_ctx,
        {Tr::tr("Remove “%1”?").arg(qs(name)),
         Tr::tr("Its plugins, their data and its settings are deleted for good. Your sessions stay."),
         Tr::tr("Remove")},
        [this, name] { request<api::RemoveProfile>({name}); });
}

void Switcher::setRefusal(const QString &refusal)
{
    m_refusal = refusal;
    m_ctx.emit<SwitcherChange>();
}

} // namespace graft
