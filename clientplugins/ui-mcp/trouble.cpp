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
            m_dismissed.removeIf([now = troubles()](const Trouble &one) { return !now.contains(one); });
            refresh();
        });
        connect(&m_current, &CurrentSession::opened, this, &TroubleNote::refresh);
    }

    void refresh()
    {
        Troubles news = troubles();
        news.removeIf([this](const Trouble &one) { return m_dismissed.contains(one); });
        QStringList names;
        std::ranges::transform(news, std::back_inserter(names), &Trouble::name);
        m_text->setText(printable(
            news.size() == 1 ? news.front().sentence
                             : Tr::tr("MCP servers need your attention: %1").arg(names.join(Tr::tr(", ")))));
        setHidden(news.isEmpty());
    }

private:
    struct Trouble
    {
        bool operator==(const Trouble &) const = default;

        QString name;
        QString sentence;
    };
    using Troubles = QList<Trouble>;

    Troubles troubles() const
    {
        Troubles troubles;
        const auto add = [&](const QString &name, const QString &pattern) {
            troubles.append({name, pattern.arg(name)});
        };
        for (const api::McpFileProblem &problem : m_overview.problems) {
            if (!problem.awaitsTrust
                && (problem.folder.empty() || isWithin(m_current.folder(), problem.folder)))
                add(baseName(problem.file), Tr::tr("There is a mistake in %1."));
        }
        for (const auto &[name, server] : serversIn(m_overview, m_current.folder())) {
            if (server->state == api::McpState::Failed)
                add(qs(name), Tr::tr("The MCP server %1 has failed."));
            else if (server->state == api::McpState::NeedsSignIn)
                add(qs(name), Tr::tr("The MCP server %1 needs you to sign in."));
        }
        return troubles;
    }

    const api::McpOverview &m_overview;
    CurrentSession &m_current;
    Label *m_text = new Label({}, Label::Small);
    Troubles m_dismissed;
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
