#include "client/navigation.h"
#include "client/wording.h"
#include "kernel/files.h"
#include "servers.h"
#include "widgets/frameslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

/// A line above the composer. What was dismissed comes back only after it has worked in between.
class TroubleNote : public QWidget
{
public:
    TroubleNote(const Context &ctx, const api::McpOverview &overview)
        : m_overview(overview)
        , m_current(ctx.get<CurrentSession>())
    {
        m_text->setInk(Ink::Warning);
        auto *open = new Button(Tr::tr("Show servers"), Button::Flat);
        connect(open, &Button::clicked, this, [ctx] { ctx.emit<OpenSettings>("mcp"); });
        const auto dismiss = [this] {
            m_dismissed += troubles();
            refresh();
        };
        setLayout(
            row({{m_text, 1},
                 open,
                 slot::iconButtonFor({Tr::tr("Dismiss the note about MCP servers"), {}, dismiss}, "close")},
                2, {12, 0, 0, 2}));
        listen<OverviewChange>(ctx, this, [this] {
            m_dismissed.removeIf([now = troubles()](const QString &one) { return !now.contains(one); });
            refresh();
        });
        connect(&m_current, &CurrentSession::opened, this, &TroubleNote::refresh);
    }

    void refresh()
    {
        QStringList news = troubles();
        news.removeIf([this](const QString &one) { return m_dismissed.contains(one); });
        m_text->setText(news.size() > 1 ? Tr::tr("MCP servers need your attention.")
                                        : printable(news.value(0)));
        m_text->setToolTip(plainToolTip(news.join('\n')));
        setHidden(news.isEmpty());
    }

private:
    QStringList troubles() const
    {
        QStringList troubles;
        for (const api::McpFileProblem &problem : m_overview.problems) {
            if (!problem.awaitsTrust
                && (problem.folder.empty() || isWithin(m_current.folder(), problem.folder)))
                troubles << Tr::tr("There is a mistake in %1.").arg(baseName(problem.file));
        }
        for (const auto &[name, server] : serversIn(m_overview, m_current.folder())) {
            if (server->state == api::McpState::Failed)
                troubles << Tr::tr("The MCP server %1 has failed.").arg(qs(name));
            else if (server->state == api::McpState::NeedsSignIn)
                troubles << Tr::tr("The MCP server %1 needs you to sign in.").arg(qs(name));
        }
        return troubles;
    }

    const api::McpOverview &m_overview;
    CurrentSession &m_current;
    Label *m_text = new Label({}, Label::Small);
    QStringList m_dismissed;
};

} // namespace

void addTroubleNote(const Context &ctx, const api::McpOverview &overview)
{
    const auto make = [ctx, &overview] {
        auto *note = new TroubleNote(ctx, overview);
        QWidget *holder = holding(column({note}));
        note->refresh();
        return holder;
    };
    ctx.get<Slots>().fill<slot::ComposerDock>(ctx, "mcp-trouble", make, 30);
}

} // namespace graft
