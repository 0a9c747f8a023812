#include "client/printable.h"
#include "client/trustoffer.h"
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
    list->setPlainText(revealed(qs(join(programs, "\n\n"))));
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
        , m_offer(m_ctx, current, [this] { refresh(); })
    {
        setDropdown([this](QMenu &menu) { fillMenu(menu); });
        hide();
    }

private:
    // A failure is said until the user has seen why, in the menu.
    void refresh()
    {
        if (!m_offer.isWaiting())
            m_problem.clear();
        setText(m_problem.empty() ? Tr::tr("Trust folder") : Tr::tr("Trust was not saved"));
        setHidden(!m_offer.isWaiting());
    }

    void fillMenu(QMenu &menu)
    {
        const auto addLine = [&](const QString &line) {
            menu.addAction(printable(line).replace('&', "&&"))->setEnabled(false);
        };
        if (!m_problem.empty())
            addLine(qs(std::exchange(m_problem, {})));
        refresh();
        const api::FolderTrust &trust = m_offer.trust();
        // Settings come last in the list, and matter most.
        const auto &gated = trust.gated;
        for (size_t i = 0; i < std::min(gated.size(), maxListed); ++i)
            addLine(qs(firstBytes(gated[gated.size() - 1 - i], 100)));
        if (gated.size() > maxListed)
            addLine(Tr::tr("and %1 more").arg(gated.size() - maxListed));
        menu.addSeparator();
        const api::TrustParams seen = m_offer.seen();
        if (trust.servers.empty() && trust.hooks.empty())
            menu.addAction(Tr::tr("Trust these: they can run programs outside the sandbox"), this,
                           [this, seen] { grant(seen); });
        else
            menu.addAction(trust.hooks.empty() ? Tr::tr("Review its MCP servers…")
                                               : Tr::tr("Review its programs…"),
                           this, [this, seen, trust] { review(seen, trust); });
    }

    // A menu would cut a command short.
    void review(const api::TrustParams &seen, const api::FolderTrust &trust)
    {
        auto *dialog = new Dialog(m_ctx, Tr::tr("Trust this folder?"), warningOnServers(trust), 620);
        if (!trust.servers.empty())
            dialog->content()->addWidget(programList(Tr::tr("MCP servers of this folder"), trust.servers));
        if (!trust.hooks.empty()) {
            dialog->content()->addWidget(paragraph(warningOnHooks(), Label::Muted));
            dialog->content()->addWidget(programList(Tr::tr("Hooks of this folder"), trust.hooks));
        }
        dialog->addAnswer(Tr::tr("Trust and start"), Button::Primary, [button = QPointer(this), seen] {
            if (button)
                button->grant(seen);
        });
    }

    void grant(const api::TrustParams &seen)
    {
        m_offer.grant(seen, [this](const std::string &message) {
            m_problem = message;
            refresh();
        });
    }

    Context m_ctx;
    TrustOffer m_offer;
    std::string m_problem;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    slots.fill<slot::InputLeft>(ctx, "trust", [ctx, &current] { return new TrustButton(ctx, current); }, 20);
}

GRAFT_PLUGIN("ui-trust", apply)

} // namespace
} // namespace graft
