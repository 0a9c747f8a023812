#pragma once

#include "panes.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/switch.h"
#include "widgets/switchlist.h"

namespace graft {

/// One instance: its state, what it offers, and all that can be done with it.
class AgentCard : public Card
{
public:
    /// `open` shows a pane in place of the list.
    AgentCard(Context ctx, std::string id, std::function<void(QWidget *)> open, PaneExits exits);

    void present(const api::AcpAgentEntry &entry);

private:
    template<class M>
    void ask(typename M::Params params, std::function<void(typename M::Result)> done = {});
    Button *addButton(const QString &text, const QString &accessibleName, std::function<void()> clicked);
    void fillMenu(QMenu &menu);
    void signIn(bool isAfresh);
    void confirmRemoval();
    void report(Ink ink, const QString &text);

    Context m_ctx;
    std::string m_id;
    std::function<void(QWidget *)> m_open;
    PaneExits m_exits;
    api::AcpAgentEntry m_entry;
    Label *m_name = new Label({}, Label::Strong);
    Label *m_state = new Label({}, Label::Small);
    Label *m_about = new Label({}, Label::Small);
    Label *m_command = new Label({}, Label::MutedMono);
    Label *m_reason = paragraph();
    Label *m_outcome = paragraph();
    Switch *m_switch = new Switch({});
    QBoxLayout *m_buttons = row({}, 4);
    /// With the pattern of each one's accessible name.
    std::vector<std::pair<QWidget *, QString>> m_named;
    Button *m_unfold = nullptr;
    Button *m_signIn = nullptr;
    Button *m_check = nullptr;
    Button *m_edit = nullptr;
    SwitchList *m_models = nullptr;
};

} // namespace graft
