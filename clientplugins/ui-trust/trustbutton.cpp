#include "api/trust.h"
#include "client/currentsession.h"
#include "widgets/dialog.h"
#include "widgets/growingedit.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

constexpr size_t maxListed = 20;

QWidget *programList(const QString &name, const std::vector<std::string> &programs)
{
    constexpr int shownLines = 8;
    auto *list = new GrowingEdit(themeFont(Face::Mono), shownLines);
    list->setAccessibleName(name);
    list->setReadOnly(true);
    list->setPlainText(printable(qs(join(programs, "\n\n"))));
    auto *frame = new Card;
    frame->body()->addLayout(column({list}, 0, {8, 6, 8, 6}));
    return frame;
}

/// Shown only while the session's folder has something that waits for trust.
class TrustButton : public Button
{
public:
    TrustButton(Context ctx, CurrentSession &current)
        : Button(Tr::tr("Trust folder"), Button::Flat)
        , m_ctx(std::move(ctx))
        , m_current(current)
    {
        setDropdown([this](QMenu &menu) { fillMenu(menu); });
        connect(&current, &CurrentSession::changed, this, &TrustButton::follow);
        hide();
        follow();
    }

private:
    // A turn may change the folder, and a question may be about it.
    void follow()
    {
        const Conversation &conversation = m_current.conversation();
        const Moment now{m_current.folder(), conversation.isRunning(),
                         conversation.status().approvals.size()};
        if (std::exchange(m_moment, now) != now)
            describe();
    }

    void describe()
    {
        const std::string folder = m_current.folder();
        if (folder != m_folder)
            hide();
        const auto present = [this, folder](api::FolderTrust trust) {
            if (folder != m_current.folder())
                return;
            m_folder = folder;
            m_trust = std::move(trust);
            m_problem.clear();
            setText(Tr::tr("Trust folder"));
            setHidden(m_trust.gated.empty() || m_trust.state == api::TrustState::Trusted);
        };
        callFor<api::DescribeTrust>(m_ctx, this, {folder}, present, [this](const std::string &) { hide(); });
    }

    void fillMenu(QMenu &menu)
    {
        const auto addLine = [&](const QString &line) {
            menu.addAction(printable(line).replace('&', "&&"))->setEnabled(false);
        };
        if (!m_problem.empty())
            addLine(qs(m_problem));
        // Settings come last in the list, and matter most.
        const auto &gated = m_trust.gated;
        for (size_t i = 0; i < std::min(gated.size(), maxListed); ++i)
            addLine(qs(firstBytes(gated[gated.size() - 1 - i], 100)));
        if (gated.size() > maxListed)
            addLine(Tr::tr("and %1 more").arg(gated.size() - maxListed));
        menu.addSeparator();
        const api::TrustParams seen{m_folder, m_trust.digest};
        if (m_trust.servers.empty() && m_trust.hooks.empty())
            menu.addAction(Tr::tr("Trust these: they can run programs outside the sandbox"), this,
                           [this, seen] { grant(seen); });
        else
            menu.addAction(m_trust.hooks.empty() ? Tr::tr("Review its MCP servers…")
                                                 : Tr::tr("Review its programs…"),
                           this, [this, seen, trust = m_trust] { review(seen, trust); });
    }

    // A menu would cut a command short.
    void review(const api::TrustParams &seen, const api::FolderTrust &trust)
    {
        auto *dialog = new Dialog(
            m_ctx, Tr::tr("Trust this folder?"),
            trust.servers.empty()
                ? Tr::tr("The folder's other settings and its git hooks take effect too.")
                : Tr::tr(
                      "Its .mcp.json starts these servers, outside the sandbox and with all your rights. The folder's other settings and its git hooks take effect too."),
            620);
        if (!trust.servers.empty())
            dialog->content()->addWidget(programList(Tr::tr("MCP servers of this folder"), trust.servers));
        if (!trust.hooks.empty()) {
            dialog->content()->addWidget(paragraph(
                Tr::tr(
                    "These hooks run by themselves, with the rights of the agent's commands. They can block or change its calls, and tell it what to do."),
                Label::Muted));
            dialog->content()->addWidget(programList(Tr::tr("Hooks of this folder"), trust.hooks));
        }
        dialog->addAnswer(Tr::tr("Trust and start"), Button::Primary, [button = QPointer(this), seen] {
            if (button)
                button->grant(seen);
        });
    }

    void grant(const api::TrustParams &seen)
    {
        callFor<api::TrustFolder>(
            m_ctx, this, seen, [this](const auto &) { describe(); },
            [this](const std::string &message) {
                m_problem = message;
                setText(Tr::tr("Trust was not saved"));
            });
    }

    using Moment = std::tuple<std::string, bool, size_t>;

    Context m_ctx;
    CurrentSession &m_current;
    Moment m_moment;
    /// The one that `m_trust` describes.
    std::string m_folder;
    api::FolderTrust m_trust;
    std::string m_problem;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    slots.fill<slot::InputLeft>(ctx, "trust", [ctx, &current] { return new TrustButton(ctx, current); }, 20);
}

GRAFT_PLUGIN("ui-trust", apply)

} // namespace
} // namespace graft
