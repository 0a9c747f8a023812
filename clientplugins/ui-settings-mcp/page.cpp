#include "api/mcpauth.h"
#include "client/currentsession.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "editor.h"
#include "kernel/files.h"
#include "servercard.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

class ServersPage : public QWidget
{
public:
    explicit ServersPage(Context ctx)
        : m_ctx(std::move(ctx))
    {
        auto *paste = new Button(Tr::tr("Paste JSON"));
        connect(paste, &Button::clicked, this, [this] { openEditor(makeJsonEditor(m_ctx, closer())); });
        connect(m_add, &Button::clicked, this, [this] { edit({}); });
        m_list = holding(
            column({row({{sectionHeading(Tr::tr("MCP servers"),
                                         Tr::tr("They give the agent more tools, resources and prompts.")),
                          1},
                         paste,
                         m_add}),
                    m_notes, m_cards}));
        setLayout(column({m_list, m_editor, stretch}));
        m_notes->addWidget(paragraph(Tr::tr("Loading…")));

        follow<api::WatchMcpServers>(m_overview);
        follow<api::WatchMcpSignIns>(m_signedIn);
    }

protected:
    void showEvent(QShowEvent *) override
    {
        callFor<api::PrepareMcpFolder>(m_ctx, this, m_ctx.get<CurrentSession>().folder(), {}, logWarning);
    }

private:
    template<class S>
    void follow(std::optional<typename S::Item> &latest)
    {
        spawnFor(
            m_ctx, this, std::string(S::stream),
            [this, &latest](Stop stop) -> Task<> {
                const auto take = [&](typename S::Item item) {
                    if (stop.stop_requested())
                        return;
                    latest = std::move(item);
                    present();
                };
                co_await m_ctx.get<Connection>().follow<S>([] { return Nothing(); }, take, stop);
            },
            [this](const std::string &message) {
                clearLayout(m_notes);
                addNote(sentenceOf(message), Ink::Error);
            });
    }

    void present()
    {
        if (!m_overview)
            return;
        presentNotes();
        std::map<api::McpServerRef, ServerCard *> shown;
        for (const api::McpServerEntry &entry : m_overview->servers) {
            const api::McpServerRef ref{entry.status.name, entry.status.folder};
            const auto known = m_shown.extract(ref);
            ServerCard *card = known ? known.mapped()
                                     : new ServerCard(m_ctx, ref, std::bind_front(&ServersPage::edit, this));
            if (!known)
                m_cards->insertWidget(int(shown.size()), card);
            shown[ref] = card;
            card->present(entry,
                          m_signedIn
                              && std::ranges::count(*m_signedIn, api::McpAccount{ref.name, ref.folder}) > 0);
        }
        for (const auto &[ref, gone] : std::exchange(m_shown, shown)) {
            m_cards->removeWidget(gone);
            gone->hide();
            gone->deleteLater();
        }
    }

    void presentNotes()
    {
        clearLayout(m_notes);
        if (m_overview->isSafeMode)
            addNote(Tr::tr("In safe mode no server starts."), Ink::Warning);
        for (const api::McpFileProblem &problem : m_overview->problems) {
            if (!problem.awaitsTrust)
                addNote(qs(fill("%1: %2", problem.file, problem.text)), Ink::Error);
            else if (isWithin(m_ctx.get<CurrentSession>().folder(), problem.folder))
                addNote(
                    Tr::tr(
                        "The servers in %1 wait for your trust. Choose Trust folder, under the message box.")
                        .arg(qs(problem.file)),
                    Ink::Warning);
        }
        if (m_overview->servers.empty() && m_notes->count() == 0) {
            auto *empty = new Card;
            addCardLine(
                empty,
                column({paragraph(
                    Tr::tr("There is none yet. Add one here, or in %1.").arg(qs(m_overview->userFile)))}));
            m_notes->addWidget(empty);
        }
    }

    void addNote(const QString &text, Ink border)
    {
        auto *note = new Card;
        note->setBorder(border);
        addCardLine(note, column({paragraph(printable(text), Label::Body)}));
        m_notes->addWidget(note);
    }

    void edit(const api::McpServerForm &form) { openEditor(makeServerForm(m_ctx, form, closer())); }

    void openEditor(QWidget *editor)
    {
        clearLayout(m_editor);
        m_editor->addWidget(editor);
        editor->show();
        editor->setFocus();
        m_list->hide();
    }

    std::function<void()> closer()
    {
        return [this] {
            m_list->show();
            m_add->setFocus();
            clearLayout(m_editor);
        };
    }

    Context m_ctx;
    std::optional<api::McpOverview> m_overview;
    std::optional<std::vector<api::McpAccount>> m_signedIn;
    std::map<api::McpServerRef, ServerCard *> m_shown;
    Button *m_add = new Button(Tr::tr("Add server"), Button::Primary);
    QBoxLayout *m_notes = column({});
    QBoxLayout *m_cards = column({});
    QBoxLayout *m_editor = column({});
    QWidget *m_list = nullptr;
};

void apply(Context ctx, Slots &slots, CurrentSession &, Connection &)
{
    const auto make = [ctx] { return scrollingPage(column({new ServersPage(ctx)})); };
    slots.fill<slot::SettingsSection>(ctx, "mcp", {Tr::tr("MCP servers"), make}, 32);
    slots.fill<slot::Actions>(ctx, "settings-mcp",
                              {Tr::tr("Manage MCP servers"), {}, [ctx] { ctx.emit<OpenSettings>("mcp"); }});
}

GRAFT_PLUGIN("ui-settings-mcp", apply)

} // namespace
} // namespace graft
