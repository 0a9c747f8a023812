#pragma once

#include "api/git.h"
#include "client/currentsession.h"
#include "drafts.h"
#include "widgets/diffpane.h"

namespace graft::gitui {

/// The open session's repository, as the views show it, and what the user does to it. A change goes on when
/// its view closes or another session opens.
class Checkout : public QObject
{
    Q_OBJECT

public:
    enum class Busy { No, Suggesting, Committing, Switching };
    /// What the user asked for in one folder.
    struct Activity
    {
        Busy busy = Busy::No;
        std::string failure;
        std::string suggested;
        std::unique_ptr<QObject> request;
    };

    Checkout(Context context, Slots &slots, CurrentSession &current, Drafts &drafts);

    const std::string &folder() const { return m_folder; }
    const api::GitHead &head() const { return m_head; }
    /// Absent until it has been read, which happens only while the tab is on show.
    const std::optional<api::GitStatus> &status() const { return m_status; }
    /// Why the status cannot be read.
    const std::string &problem() const { return m_problem; }
    const Activity &activity() { return m_activities[m_folder]; }
    void setShown(bool isShown);
    void refresh();

    /// Opens a file's diff, or closes it if it is open.
    void toggleDiff(const api::ChangedFile &file, api::GitGroup group,
                    std::optional<std::string> commit = {});
    /// The key of the file whose diff is open, if that is of this group or commit.
    std::string openKey(api::GitGroup group, const std::optional<std::string> &commit = {}) const;

    std::string message() const { return m_drafts.of(m_folder); }
    void setMessage(std::string text) { m_drafts.set(m_folder, std::move(text)); }
    bool canSuggest();
    bool canCommit();

    void move(api::GitGroup group, std::optional<std::string> key = {},
              std::optional<std::string> hunkId = {});
    /// Puts the suggestion above what the user has written.
    void suggest();
    void commit();
    void switchTo(const std::string &key);
    void createBranch(const std::string &name);
    /// Stops whatever makes it busy.
    void cancel();

    const Context ctx;

Q_SIGNALS:
    void changed();
    /// By anything but setMessage.
    void messageReplaced();

private:
    template<class M>
    void start(Busy busy, typename M::Params params, std::function<void(typename M::Result)> done = {});
    void follow();
    void present(api::GitStatus status);
    void showDiff(api::ChangedFile file, const api::GitChange &change);
    void replaceMessage(const std::string &folder, std::string text);

    Slots &m_slots;
    CurrentSession &m_current;
    Drafts &m_drafts;
    DiffPane &m_pane;
    std::string m_folder;
    api::GitHead m_head;
    std::optional<api::GitStatus> m_status;
    std::string m_problem;
    std::optional<api::GitChange> m_open;
    std::map<std::string, Activity> m_activities;
    bool m_isShown = false;
    bool m_wasRunning = false;
    std::unique_ptr<QObject> m_watching;
    std::unique_ptr<QObject> m_reading;
};

} // namespace graft::gitui
