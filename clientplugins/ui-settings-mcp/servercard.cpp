#include "servercard.h"

#include "api/mcpauth.h"
#include "api/mcpreturn.h"
#include "client/lifetime.h"
#include "client/machines.h"
#include "client/wording.h"
#include "widgets/dialog.h"
#include "widgets/paint.h"
#include "widgets/webpage.h"

#include <QUrl>

namespace graft {
namespace {

constexpr int logLines = 12;

std::pair<QString, Ink> lookOf(api::McpState state)
{
    switch (state) {
    case api::McpState::Starting:
        return {Tr::tr("starting…"), Ink::Muted};
    case api::McpState::Connected:
        return {Tr::tr("connected"), Ink::Accent};
    case api::McpState::NeedsSignIn:
        return {Tr::tr("needs a sign-in"), Ink::Warning};
    case api::McpState::Failed:
        return {Tr::tr("failed"), Ink::Error};
    case api::McpState::Off:
        break;
    }
    return {Tr::tr("off"), Ink::Muted};
}

} // namespace

template<class M>
void ServerCard::ask(typename M::Params params, std::function<void(typename M::Result)> done)
{
    m_signingIn.reset();
    m_outcome->hide();
    callFor<M>(m_ctx, this, std::move(params), std::move(done), [this](const std::string &message) {
        present(m_entry, m_isSignedIn);
        report(Ink::Error, sentenceOf(message));
    });
}

ServerCard::ServerCard(Context ctx, api::McpServerRef server, std::function<void(api::McpServerForm)> edit)
    : m_ctx(std::move(ctx))
    , m_server(std::move(server))
    , m_name(printable(qs(m_server.name)))
    , m_switch(new Switch(Tr::tr("Use %1").arg(m_name)))
    , m_tools(new SwitchList(Tr::tr("Filter the tools"), [this](const std::string &tool, bool isOn) {
        ask<api::SwitchMcp>({m_server, tool, isOn});
    }))
{
    setAccessibleName(m_name);
    connect(m_switch, &Switch::clicked, this,
            [this](bool isOn) { ask<api::SwitchMcp>({m_server, {}, isOn}); });
    m_unfold = addButton({}, Tr::tr("Tools of %1"), [this] {
        m_tools->setVisible(m_tools->isHidden());
        present(m_entry, m_isSignedIn);
    });
    m_signIn = addButton(Tr::tr("Sign in"), Tr::tr("Sign in to %1"), [this] { signIn(); });
    m_signIn->setKind(Button::Primary);
    m_buttons->addStretch();
    m_showLog = addButton(Tr::tr("Log"), Tr::tr("Log of %1"), [this] {
        m_log->setVisible(m_log->isHidden());
        readLog();
    });
    m_restart =
        addButton(Tr::tr("Restart"), Tr::tr("Restart %1"), [this] { ask<api::RestartMcpServer>(m_server); });
    m_signOut = addButton(Tr::tr("Sign out"), Tr::tr("Sign out of %1"),
                          [this] { ask<api::SignOutOfMcp>({m_server.name, m_server.folder}); });
    m_edit = addButton(Tr::tr("Edit"), Tr::tr("Edit %1"),
                       [this, edit = std::move(edit)] { ask<api::DescribeMcpServer>(m_server.name, edit); });
    m_remove = addButton(Tr::tr("Remove"), Tr::tr("Remove %1"), [this] { confirmRemoval(); });

    m_logView->setAccessibleName(Tr::tr("What %1 has logged").arg(m_name));
    m_logView->setMaximumLines(logLines);
    auto *again = new Button(Tr::tr("Read again"), Button::Flat);
    connect(again, &Button::clicked, this, &ServerCard::readLog);
    auto *log = new Card;
    log->header()->addWidget(new Label(Tr::tr("Log"), Label::Strong), 1);
    log->header()->addWidget(again);
    log->body()->addWidget(m_logView);
    m_log = log;
    m_log->hide();
    m_tools->hide();
    m_origin->setElideMode(Qt::ElideMiddle);
    body()->addLayout(column(
        {row({{column({row({new Label(m_name, Label::Strong), m_state, stretch, m_protocol}), m_origin}, 2),
               1},
              m_switch},
             16),
         m_reason, m_buttons, m_outcome, m_tools, m_log},
        6, {14, 10, 10, 8}));
}

Button *ServerCard::addButton(const QString &text, const QString &accessibleName,
                              std::function<void()> clicked)
{
    auto *button = new Button(text, Button::Flat);
    button->setAccessibleName(accessibleName.arg(m_name));
    connect(button, &Button::clicked, this, std::move(clicked));
    m_buttons->addWidget(button);
    return button;
}

void ServerCard::present(const api::McpServerEntry &entry, bool isSignedIn)
{
    m_entry = entry;
    m_isSignedIn = isSignedIn;
    const api::McpServerStatus &status = m_entry.status;
    const auto [state, ink] = lookOf(status.state);
    m_state->setText(state);
    m_state->setInk(ink);
    const bool isConnected = status.state == api::McpState::Connected;
    m_protocol->setText(entry.isMistaken
                            ? QString()
                            : (status.transport == api::McpTransport::Stdio ? "stdio" : "HTTP")
                                  + (isConnected ? " · " + printable(qs(status.protocolVersion)) : ""));
    m_origin->setText(printable(qs(status.origin)));
    m_reason->setInk(ink);
    showText(m_reason, status.reason.empty() ? QString() : sentenceOf(status.reason));
    m_switch->setChecked(status.state != api::McpState::Off);

    const int count = int(status.tools.size());
    const int inUse = int(std::ranges::count(status.tools, true, &api::McpToolStatus::isEnabled));
    m_unfold->setText(inUse == count ? Tr::tr("%n tool(s)", nullptr, count)
                                     : Tr::tr("%1 of %n tool(s)", nullptr, count).arg(inUse));
    if (count == 0)
        m_tools->hide();
    m_unfold->setIcon(themeIcon(m_tools->isHidden() ? "chevron-right" : "chevron-down"));
    m_unfold->setVisible(count > 0 || isConnected);
    m_unfold->setEnabled(count > 0);
    std::vector<SwitchList::Item> items;
    for (const api::McpToolStatus &tool : status.tools)
        items.push_back({tool.name, tool.title, tool.isReadOnly ? Tr::tr("read-only") : QString(),
                         tool.description, tool.problem, tool.isEnabled});
    m_tools->present(std::move(items));
    m_switch->setVisible(!entry.isMistaken);
    m_showLog->setVisible(!entry.isMistaken);
    m_restart->setVisible(!entry.isMistaken && status.state != api::McpState::Off);
    m_signIn->setVisible(status.state == api::McpState::NeedsSignIn);
    m_signOut->setVisible(isSignedIn);
    m_edit->setVisible(entry.isOwn);
    m_remove->setVisible(entry.isOwn);
    if (entry.isMistaken)
        m_log->hide();
    readLog();
}

void ServerCard::report(Ink ink, const QString &text)
{
    m_outcome->setInk(ink);
    showText(m_outcome, text);
}

// A server that is being replaced has no log for a moment.
void ServerCard::readLog()
{
    const auto show = [this](const std::string &log) {
        m_logView->setOutput(log.empty() ? fill(Tr::tr("It has logged nothing yet.")) : log);
    };
    if (!m_log->isHidden())
        callFor<api::ReadMcpLog>(m_ctx, this, m_server, show, show);
}

void ServerCard::signIn()
{
    m_signingIn = std::make_unique<QObject>();
    report(Ink::Muted, Tr::tr("Asking the server…"));
    spawnFor(
        m_ctx, m_signingIn.get(), "signing in",
        [this](Stop stop) -> Task<> {
            bool hasOpened = false;
            QPointer<Dialog> question;
            const auto close = qScopeGuard([&] {
                if (question && question->isVisible())
                    question->dismiss();
            });
            const auto open = [&](const api::McpSignInPage &page) {
                if (stop.stop_requested() || std::exchange(hasOpened, true))
                    return;
                if (!farMachineOf(m_ctx).empty())
                    question = askForReturnAddress();
                report(Ink::Muted, openWebPage(QUrl(qs(page.url)))
                                       ? Tr::tr("Go on in your browser. Stay on this page until you have.")
                                       : Tr::tr("Open this address in your browser: %1").arg(qs(page.url)));
            };
            co_await m_ctx.get<Connection>().stream<api::SignInToMcp>({m_server.name, m_server.folder}, open,
                                                                      stop);
            throwIfStopped(stop);
            m_outcome->hide();
        },
        [this](const std::string &message) { report(Ink::Error, sentenceOf(message)); });
}

// The browser is sent back to the host's loopback, which it cannot reach from here.
Dialog *ServerCard::askForReturnAddress()
{
    const DialogWords words{
        Tr::tr("Finish signing in to %1").arg(m_name),
        Tr::tr(
            "After you sign in, your browser ends at a page on 127.0.0.1 that it cannot load. Paste that page's address here."),
        Tr::tr("Finish")};
    return askForText(m_ctx, words, {}, [card = QPointer(this)](const QString &address) {
        if (card)
            callFor<api::ReturnFromSignIn>(
                card->m_ctx, card, address.toStdString(), {},
                [card](const std::string &message) { card->report(Ink::Error, sentenceOf(message)); });
    });
}

void ServerCard::confirmRemoval()
{
    askToConfirm(m_ctx,
                 {Tr::tr("Remove %1?").arg(m_name),
                  Tr::tr("Its entry in mcp.json is deleted, with any keys that it holds."),
                  Tr::tr("Remove server"), true},
                 [card = QPointer(this)] {
                     if (card)
                         card->ask<api::RemoveMcpServer>(card->m_server.name);
                 });
}

} // namespace graft
