#include "client/sessionlist.h"
#include "importview.h"
#include "remote/connection.h"
#include "widgets/button.h"
#include "widgets/card.h"
#include "widgets/firstrunslots.h"
#include "widgets/layouts.h"
#include "widgets/pluginslots.h"
#include "widgets/windowslots.h"

#include <QLocale>

// The Import tab, and the offer that leads to it until the first session.
namespace graft::discover {
namespace {

constexpr char tabKey[] = "import";

class Offer : public QWidget
{
public:
    Offer(Findings &findings, SessionList &sessions, const std::function<void()> &open)
        : m_findings(findings)
        , m_sessions(sessions)
    {
        auto *button = new Button(Tr::tr("Choose what to import"));
        auto *card = new Card;
        setLayout(column({card}, 0, {0, 0, 0, 8}));
        card->body()->addLayout(
            row({{column({new Label(Tr::tr("Bring your setup"), Label::Strong), m_text}, 2), 1}, button}, 12,
                {16, 10, 16, 12}));
        connect(button, &Button::clicked, this, open);
        connect(&findings, &Findings::changed, this, [this] { present(); });
        connect(&sessions, &SessionList::changed, this, [this] { present(); });
        hide();
        QMetaObject::invokeMethod(this, [this] { present(); }, Qt::QueuedConnection);
    }

private:
    void present()
    {
        if (!m_sessions.isLoaded() || !m_sessions.archived().empty() || !m_sessions.byWorkspace().empty())
            return hide();
        if (!m_findings.homes() && !std::exchange(m_hasAsked, true))
            m_findings.refresh();
        QStringList titles;
        int count = 0;
        for (const api::FoundHome &home : m_findings.homes().value_or(std::vector<api::FoundHome>())) {
            const auto suggested = std::ranges::count_if(home.findings, &api::Finding::isSuggested);
            if (suggested > 0)
                titles << qs(home.title);
            count += int(suggested);
        }
        showText(m_text, Tr::tr("Graft found %n thing(s) that you set up in %1.", nullptr, count)
                             .arg(QLocale().createSeparatedList(titles)));
        setVisible(count > 0);
    }

    Findings &m_findings;
    SessionList &m_sessions;
    Label *m_text = paragraph();
    bool m_hasAsked = false;
};

void apply(Context ctx, Slots &slots, SessionList &sessions, Connection &)
{
    auto &findings = ctx.make<Findings>(ctx);
    const auto open = [&slots] { slots.choose<slot::PluginsTab>(tabKey); };
    const WidgetFactory makeOffer = [&findings, &sessions, open] {
        return new Offer(findings, sessions, open);
    };
    slots.fill<slot::PluginsTab>(ctx, tabKey,
                                 {Tr::tr("Import"), [&findings] { return makeImportView(findings); }}, 8);
    slots.fill<slot::Actions>(ctx, "import", {Tr::tr("Import from other agents"), {}, open});
    slots.fill<slot::FirstRunOffer>(ctx, "import", makeOffer);
    // A user whose key is in the environment never sees that page.
    slots.fill<slot::ComposerDock>(ctx, "import", makeOffer, -50);
}

GRAFT_PLUGIN("ui-discover", apply)

} // namespace
} // namespace graft::discover
