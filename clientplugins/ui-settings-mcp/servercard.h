#pragma once

#include "api/mcpsettings.h"
#include "kernel/context.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/outputview.h"
#include "widgets/switch.h"
#include "widgets/switchlist.h"

namespace graft {

/// One server: how it is, and all that can be done with it.
class ServerCard : public Card
{
public:
    /// `ctx` has injected the Connection.
    ServerCard(Context ctx, api::McpServerRef server, std::function<void(api::McpServerForm)> edit);

    void present(const api::McpServerEntry &entry, bool isSignedIn);

private:
    template<class M>
    void ask(typename M::Params params, std::function<void(typename M::Result)> done = {});
    void report(Ink ink, const QString &text);
    Button *addButton(const QString &text, const QString &accessibleName, std::function<void()> clicked);
    void readLog();
    void signIn();
    Dialog *askForReturnAddress();
    void confirmRemoval();

    Context m_ctx;
    api::McpServerRef m_server;
    QString m_name;
    api::McpServerEntry m_entry;
    bool m_isSignedIn = false;
    /// Its end gives the sign-in up.
    std::unique_ptr<QObject> m_signingIn;

    Label *m_state = new Label({}, Label::Small);
    Label *m_protocol = new Label({}, Label::Small);
    Label *m_origin = new Label({}, Label::Small);
    Label *m_reason = paragraph();
    Label *m_outcome = paragraph();
    Switch *m_switch;
    QBoxLayout *m_buttons = row({}, 0);
    Button *m_unfold, *m_showLog, *m_restart, *m_signIn, *m_signOut, *m_edit, *m_remove;
    SwitchList *m_tools;
    OutputView *m_logView = new OutputView;
    QWidget *m_log;
};

} // namespace graft
