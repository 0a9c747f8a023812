#include "agentcard.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

class AgentsPage : public QWidget
{
public:
    explicit AgentsPage(Context ctx)
        : m_ctx(std::move(ctx))
    {
        auto *byCommand = new Button(Tr::tr("Add by command"));
        connect(byCommand, &Button::clicked, this, [this] { open(makeAgentForm(m_ctx, {}, {}, exits())); });
        connect(m_browse, &Button::clicked, this, [this] { open(makeRegistryPane(m_ctx, {}, exits())); });
        QLayout *heading = sectionHeading(
            Tr::tr("Agents"), Tr::tr("Other coding agents, to choose like a model or hand tasks to."));
        m_list = holding(column({row({{heading, 1}, byCommand, m_browse}), m_notes, m_cards}));
        setLayout(column({m_list, m_pane, stretch}));
        m_notes->addWidget(paragraph(Tr::tr("Loading…")));

        spawnFor(
            m_ctx, this, "the agents",
            [this](Stop stop) -> Task<> {
                const auto take = [&](const api::AcpOverview &overview) {
                    if (!stop.stop_requested())
                        present(overview);
                };
                co_await m_ctx.get<Connection>().follow<api::WatchAcpAgents>([] { return Nothing(); }, take,
                                                                             stop);
            },
            [this](const std::string &message) { setNote(sentenceOf(message), Ink::Error); });
    }

private:
    void present(const api::AcpOverview &overview)
    {
        clearLayout(m_notes);
        if (!overview.problem.empty())
            setNote(Tr::tr("%1 Nothing is saved until you have mended the file.")
                        .arg(sentenceOf(overview.problem)),
                    Ink::Error);
        else if (overview.agents.empty())
            setNote(Tr::tr("There is none yet. Add one here, or in %1.").arg(qs(overview.file)), Ink::Line);

        std::map<std::string, AgentCard *> shown;
        for (const api::AcpAgentEntry &entry : overview.agents) {
            const auto known = m_shown.extract(entry.config.id);
            AgentCard *card = known ? known.mapped()
                                    : new AgentCard(m_ctx, entry.config.id,
                                                    std::bind_front(&AgentsPage::open, this), exits());
            if (!known)
                m_cards->insertWidget(int(shown.size()), card);
            shown[entry.config.id] = card;
            card->present(entry);
        }
        for (const auto &[id, gone] : std::exchange(m_shown, shown)) {
            m_cards->removeWidget(gone);
            gone->hide();
            gone->deleteLater();
        }
    }

    void setNote(const QString &text, Ink border)
    {
        clearLayout(m_notes);
        auto *note = new Card;
        note->setBorder(border);
        addCardLine(note,
                    column({paragraph(printable(text), border == Ink::Error ? Label::Body : Label::Muted)}));
        m_notes->addWidget(note);
    }

    void open(QWidget *pane)
    {
        clearLayout(m_pane);
        m_pane->addWidget(pane);
        pane->show();
        pane->setFocus();
        m_list->hide();
    }

    PaneExits exits()
    {
        const auto close = [this] {
            m_list->show();
            m_browse->setFocus();
            clearLayout(m_pane);
        };
        // Its card tells of a failure.
        const auto check = [this](const api::AcpAgentRef &agent) {
            callFor<api::CheckAcpAgent>(m_ctx, this, agent, {}, [](const std::string &) {});
        };
        return {close, check};
    }

    Context m_ctx;
    std::map<std::string, AgentCard *> m_shown;
    Button *m_browse = new Button(Tr::tr("Add from Registry"), Button::Primary);
    QBoxLayout *m_notes = column({});
    QBoxLayout *m_cards = column({});
    QBoxLayout *m_pane = column({});
    QWidget *m_list = nullptr;
};

void apply(Context ctx, Slots &slots, Connection &)
{
    const auto make = [ctx] { return scrollingPage(column({new AgentsPage(ctx)})); };
    slots.fill<slot::SettingsSection>(ctx, "agents", {Tr::tr("Agents"), make}, 15);
    slots.fill<slot::Actions>(ctx, "settings-agents",
                              {Tr::tr("Manage agents"), {}, [ctx] { ctx.emit<OpenSettings>("agents"); }});
}

GRAFT_PLUGIN("ui-settings-agents", apply)

} // namespace
} // namespace graft
