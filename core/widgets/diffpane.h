#pragma once

#include "api/changes.h"
#include "client/currentsession.h"
#include "windowslots.h"

namespace graft {

/// Shows one file's diff in place of the chat, until it is closed, a prompt is sent, or a file, another
/// pane or another session opens. Make it with Context::make.
class DiffPane : public QObject
{
    Q_OBJECT

public:
    struct Subject
    {
        api::ChangedFile file;
        std::function<Task<api::ChangeDetail>(Stop)> load;
        /// Buttons besides the one that opens the file.
        std::vector<slot::Action> actions;
        /// Asked after each load. With one for each hunk, each hunk has a card of its own with that button.
        std::function<std::vector<slot::Action>()> hunkActions;
    };

    /// `name` is its key in slot::SessionPage.
    DiffPane(Context ctx, Slots &slots, const CurrentSession &current, std::string name);

    /// The same file again is loaded anew, and stays on show meanwhile.
    void open(Subject subject);
    void close();
    /// Empty while it is closed.
    std::string openKey() const { return m_subject ? m_subject->file.key : ""; }

Q_SIGNALS:
    void changed();

private:
    class Page;

    Context m_ctx;
    Slots &m_slots;
    std::optional<Subject> m_subject;
};

} // namespace graft
