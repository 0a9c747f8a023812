#include "checkout.h"

#include "views.h"

namespace graft::gitui {

Checkout::Checkout(Context context, Slots &slots, CurrentSession &current, Drafts &drafts)
    : ctx(std::move(context))
    , m_slots(slots)
    , m_current(current)
    , m_drafts(drafts)
    , m_pane(ctx.make<DiffPane>(ctx, slots, current, "git-diff"))
{
    ctx.connect(&current, &CurrentSession::changed, [this] {
        follow();
        const bool isRunning = m_current.conversation().isRunning();
        if (std::exchange(m_wasRunning, isRunning) && !isRunning)
            refresh();
    });
    ctx.connect(&current, &CurrentSession::opened, [this] { follow(); });
    ctx.connect(&m_pane, &DiffPane::changed, [this] {
        if (m_pane.openKey().empty())
            m_open.reset();
        Q_EMIT changed();
    });
    follow();
}

void Checkout::follow()
{
    if (m_folder == m_current.folder())
        return;
    m_folder = m_current.folder();
    m_head = {};
    m_status.reset();
    m_problem.clear();
    m_watching = std::make_unique<QObject>();
    spawnFor(
        ctx, m_watching.get(), "watching a repository",
        [this, folder = m_folder](const Stop &stop) {
            const auto take = [this, stop](api::GitHead head) {
                if (stop.stop_requested())
                    return;
                m_head = std::move(head);
                Q_EMIT changed();
                refresh();
            };
            return ctx.get<Connection>().follow<api::WatchGit>([folder] { return api::GitParams{folder}; },
                                                               take, stop);
        },
        [this](const std::string &) { refresh(); });
    m_reading.reset();
    Q_EMIT changed();
    Q_EMIT messageReplaced();
}

void Checkout::setShown(bool isShown)
{
    m_isShown = isShown;
    refresh();
}

void Checkout::refresh()
{
    m_reading = std::make_unique<QObject>();
    if (!m_isShown && !m_open)
        return;
    callFor<api::ReadGitStatus>(ctx, m_reading.get(), {m_folder}, std::bind_front(&Checkout::present, this),
                                [this](const std::string &problem) {
                                    m_status.reset();
                                    m_problem = problem;
                                    Q_EMIT changed();
                                });
}

void Checkout::present(api::GitStatus status)
{
    const std::string preparedBefore = m_status ? m_status->preparedMessage : "";
    if (status.preparedMessage != preparedBefore && message() == preparedBefore)
        replaceMessage(m_folder, status.preparedMessage);
    m_head = status.head;
    m_problem.clear();
    const api::GitFiles &files = m_status.emplace(std::move(status)).files;
    if (m_open && !m_open->commit) {
        const std::vector<api::ChangedFile> &listed = files.of(m_open->group).listed;
        const auto open = std::ranges::find(listed, m_open->key, &api::ChangedFile::key);
        open == listed.end() ? m_pane.close() : showDiff(*open, api::GitChange(*m_open));
    }
    Q_EMIT changed();
}

void Checkout::toggleDiff(const api::ChangedFile &file, api::GitGroup group,
                          std::optional<std::string> commit)
{
    if (openKey(group, commit) == file.key)
        m_pane.close();
    else
        showDiff(file, {m_folder, file.key, group, std::move(commit)});
}

std::string Checkout::openKey(api::GitGroup group, const std::optional<std::string> &commit) const
{
    return m_open && m_open->group == group && m_open->commit == commit ? m_open->key : "";
}

void Checkout::showDiff(api::ChangedFile file, const api::GitChange &change)
{
    const bool isStaged = change.group == api::GitGroup::Staged;
    const auto hunkIds = std::make_shared<std::vector<std::string>>();
    // One file may have several diffs, which the pane must tell apart.
    file.key = fill("%1 %2 %3", int(change.group), change.commit.value_or(""), file.key);
    DiffPane::Subject subject{std::move(file)};
    subject.load = [ctx = ctx, change, hunkIds](Stop stop) -> Task<api::ChangeDetail> {
        api::GitDiff diff = co_await ctx.get<Connection>().call<api::DescribeGitChange>(change, stop);
        *hunkIds = std::move(diff.hunkIds);
        co_return std::move(diff.detail);
    };
    subject.hunkActions = [this, change, hunkIds, isStaged] {
        std::vector<slot::Action> actions;
        for (const std::string &id : *hunkIds) {
            actions.push_back({isStaged ? Tr::tr("Unstage hunk") : Tr::tr("Stage hunk"),
                               {},
                               [this, change, id] { move(change.group, change.key, id); }});
        }
        return actions;
    };
    if (!change.commit && m_status && !m_status->waitsForTrust)
        subject.actions.push_back(
            {wordsFor(change.group).moveOne, {}, [this, change] { move(change.group, change.key); }});
    m_open = change;
    m_pane.open(std::move(subject));
}

void Checkout::replaceMessage(const std::string &folder, std::string text)
{
    m_drafts.set(folder, std::move(text));
    Q_EMIT messageReplaced();
}

bool Checkout::canSuggest()
{
    return m_status && m_status->files.staged.count > 0 && activity().busy == Busy::No;
}

bool Checkout::canCommit()
{
    return m_status && !m_status->waitsForTrust && activity().busy == Busy::No && !trimmed(message()).empty()
           && m_status->files.conflicted.count == 0
           && (m_status->files.staged.count > 0 || m_status->operation == api::GitOperation::Merge);
}

template<class M>
void Checkout::start(Busy busy, typename M::Params params, std::function<void(typename M::Result)> done)
{
    Activity &activity = m_activities[m_folder];
    activity.failure.clear();
    if (busy != Busy::No) {
        activity.busy = busy;
        activity.request = std::make_unique<QObject>();
    }
    const auto end = [this, &activity, busy](const std::string &failure) {
        activity.busy = busy == Busy::No ? activity.busy : Busy::No;
        activity.failure = failure;
        if (!failure.empty() && !m_isShown)
            m_slots.choose<slot::Details>("git");
        Q_EMIT changed();
        refresh();
    };
    const auto succeed = [done = std::move(done), end](typename M::Result result) {
        if (done)
            done(std::move(result));
        end({});
    };
    callFor<M>(ctx, busy == Busy::No ? this : activity.request.get(), std::move(params), succeed, end);
    Q_EMIT changed();
}

void Checkout::move(api::GitGroup group, std::optional<std::string> key, std::optional<std::string> hunkId)
{
    start<api::MoveGitChanges>(Busy::No, {m_folder, group, std::move(key), std::move(hunkId)});
}

void Checkout::suggest()
{
    start<api::SuggestGitMessage>(
        Busy::Suggesting, {m_folder, m_current.id(), m_current.setting<api::ModelSelection>()},
        [this, folder = m_folder](const std::string &suggestion) {
            const std::string written = m_drafts.of(folder);
            const bool isOwn = written != std::exchange(m_activities[folder].suggested, suggestion);
            replaceMessage(folder,
                           isOwn && !trimmed(written).empty() ? suggestion + "\n\n" + written : suggestion);
        });
}

void Checkout::commit()
{
    if (canCommit())
        start<api::CommitToGit>(Busy::Committing, {m_folder, message()},
                                [this, folder = m_folder](Nothing) { replaceMessage(folder, {}); });
}

void Checkout::switchTo(const std::string &key)
{
    start<api::SwitchGitBranch>(Busy::Switching, {m_folder, key});
}

void Checkout::createBranch(const std::string &name)
{
    start<api::CreateGitBranch>(Busy::Switching, {m_folder, name});
}

void Checkout::cancel()
{
    m_activities[m_folder].request.reset();
    m_activities[m_folder].busy = Busy::No;
    Q_EMIT changed();
    refresh();
}

} // namespace graft::gitui
