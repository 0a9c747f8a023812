#pragma once

#include "grantsview.h"
#include "pluginlist.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/outputview.h"
#include "widgets/switch.h"
#include "widgets/switchlist.h"

namespace graft {

/// One plugin: its state, what it was refused, and all that can be done with it.
class PluginCard : public Card
{
public:
    PluginCard(Context ctx, PluginList &list, const std::string &name);

    void present(const PluginState &state);

private:
    Button *addAction(const QString &text, const QString &accessibleName, std::function<void()> run);
    template<class M>
    void request(typename M::Params params);
    void showFailure(const std::string &message);
    void presentRefusals();
    void presentDetails();
    void presentParts();
    void toggleDetails();
    void readLog();
    void confirmRemoval();

    Context m_ctx;
    PluginList &m_list;
    PluginState m_state;
    Label *m_version = new Label({}, Label::Muted);
    Label *m_status = new Label({}, Label::Small);
    Switch *m_switch;
    Label *m_description = paragraph();
    Label *m_origin = paragraph({}, Label::Small);
    Label *m_browserHalf = paragraph({}, Label::Small);
    Label *m_problem = paragraph({}, Label::Failure);
    Label *m_failure = paragraph({}, Label::Failure);
    QBoxLayout *m_refusals = column({}, 6);
    Json m_shownRefusals;
    QBoxLayout *m_actions = row({}, 2);
    Button *m_logButton = nullptr;
    Button *m_restart = nullptr;
    Button *m_update = nullptr;
    Button *m_rollBack = nullptr;
    Button *m_remove = nullptr;
    OutputView *m_log = new OutputView;
    /// Filled when it is first opened.
    QWidget *m_details = holding(column({}, 14, {14, 12, 14, 14}), new Panel(Ink::Background, Qt::TopEdge));
    QBoxLayout *m_sections = nullptr;
    QBoxLayout *m_forms = nullptr;
    std::set<std::string> m_shownForms;
    GrantsView *m_grants = nullptr;
    SwitchList *m_parts = nullptr;
};

} // namespace graft
