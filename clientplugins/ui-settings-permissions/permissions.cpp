#include "api/approvals.h"
#include "api/sandbox.h"
#include "api/trust.h"
#include "client/currentsession.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/pager.h"
#include "widgets/paint.h"
#include "widgets/schemaform.h"
#include "widgets/windowslots.h"

#include <QLineEdit>

namespace graft {
namespace {

std::pair<QString, QString> nameAndMeaningOf(const std::optional<api::SandboxStatus> &status)
{
    if (!status)
        return {Tr::tr("No sandbox"), Tr::tr("The shell of this profile runs commands unconfined.")};
    switch (status->kind) {
    case api::SandboxKind::Bubblewrap:
        return {"bubblewrap",
                Tr::tr("A command has no network and cannot read your credentials, unless you allow it.")};
    case api::SandboxKind::Landlock:
        return {
            "Landlock",
            Tr::tr(
                "Commands are confined. For the full sandbox, install bubblewrap; \"graft doctor\" says more.")};
    case api::SandboxKind::None:
        break;
    }
    return {Tr::tr("No sandbox"),
            Tr::tr("Every command needs your approval. Install bubblewrap; \"graft doctor\" says more.")};
}

class PermissionsPage : public QWidget
{
public:
    PermissionsPage(Context ctx, const CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_current(current)
    {
        m_rule->setAccessibleName(Tr::tr("New rule"));
        m_rule->setFont(themeFont(Face::Mono));
        m_rule->setPlaceholderText("network npm install *");
        auto *add = new Button(Tr::tr("Add rule"));
        connect(add, &Button::clicked, this, &PermissionsPage::addRule);
        connect(m_rule, &QLineEdit::returnPressed, this, &PermissionsPage::addRule);
        setLayout(column(
            {sectionHeading(Tr::tr("Sandbox")), m_sandbox, 16,
             sectionHeading(Tr::tr("Remembered rules"),
                            Tr::tr("What the agent may do in a folder without asking you.")),
             m_rulePages, m_rules, row({{m_rule, 1}, add}), m_ruleHint, m_ruleFailure, 16,
             sectionHeading(
                 Tr::tr("Trusted folders"),
                 Tr::tr(
                     "Their own rules are in force, and their MCP servers and git hooks may run outside the sandbox.")),
             m_folderPages, m_folders, m_folderFailure, stretch}));
        for (Card *card : {m_sandbox, m_rules, m_folders})
            say(card, Tr::tr("Loading…"));
    }

protected:
    // An answer to an approval, or an editor, may have changed them since.
    void showEvent(QShowEvent *) override
    {
        showText(m_ruleHint,
                 Tr::tr("A new rule is for %1. It begins with network, unconfined, read, write or tool.")
                     .arg(qs(m_current.folder())));
        load<api::DescribeSandbox>(m_sandbox, &PermissionsPage::showSandbox);
        loadRules();
        loadFolders();
    }

private:
    static void say(Card *card, const QString &text, Label::Role role = Label::Muted)
    {
        clearLayout(card->body());
        addCardLine(card, column({paragraph(printable(text), role)}));
    }

    template<class M>
    void load(Card *card, void (PermissionsPage::*present)(const typename M::Result &))
    {
        callFor<M>(
            m_ctx, this, {},
            [this, card, present](const typename M::Result &result) {
                clearLayout(card->body());
                (this->*present)(result);
            },
            [card](const std::string &message) { say(card, sentenceOf(message), Label::Failure); });
    }
    void loadRules() { load<api::ListRules>(m_rules, &PermissionsPage::showRules); }
    void loadFolders() { load<api::ListTrustedFolders>(m_folders, &PermissionsPage::showFolders); }

    template<class M>
    void change(typename M::Params params, Label *failure, const std::function<void()> &done)
    {
        failure->hide();
        callFor<M>(
            m_ctx, this, std::move(params), [done](Nothing) { done(); },
            [failure](const std::string &message) { showText(failure, sentenceOf(message)); });
    }

    void showSandbox(const std::optional<api::SandboxStatus> &status)
    {
        auto [name, meaning] = nameAndMeaningOf(status);
        if (status && !status->shortcomings.empty())
            meaning += qs("\n" + join(status->shortcomings, "\n"));
        const bool isInForce = status && status->kind != api::SandboxKind::None;
        auto *state = new Label(isInForce ? Tr::tr("In force") : Tr::tr("Not in force"));
        state->setInk(isInForce ? Ink::Accent : Ink::Warning);
        addCardLine(m_sandbox, settingLine(name, meaning, row({state})));
    }

    void showRules(const api::SavedRules &saved)
    {
        if (saved.rules.empty())
            say(m_rules, Tr::tr("None yet. A rule is saved when you allow something always."));
        // So that a new one is at the top.
        const auto isHere = [&](const api::SavedRule &rule) { return rule.workspace == m_current.folder(); };
        std::vector<api::SavedRule> rules;
        std::ranges::copy_if(saved.rules | std::views::reverse, std::back_inserter(rules), isHere);
        std::ranges::remove_copy_if(saved.rules, std::back_inserter(rules), isHere);
        for (const api::SavedRule &rule : m_rulePages->pageOf(rules)) {
            auto *remove = new Button(Tr::tr("Remove"), Button::Flat);
            remove->setAccessibleName(Tr::tr("Remove %1").arg(qs(rule.rule)));
            connect(remove, &Button::clicked, this,
                    [this, rule] { change<api::RemoveRule>(rule, m_ruleFailure, [this] { loadRules(); }); });
            auto *folder = new Label(printable(qs(rule.workspace)), Label::Small);
            folder->setElideMode(Qt::ElideMiddle);
            addCardLine(
                m_rules,
                row({{column({paragraph(printable(qs(rule.rule)), Label::Mono), folder}, 2), 1}, remove}));
        }
    }

    void showFolders(const std::vector<std::string> &folders)
    {
        if (folders.empty())
            say(m_folders, Tr::tr("None yet. Graft asks when a folder has something that needs your trust."));
        for (const std::string &folder : m_folderPages->pageOf(folders)) {
            auto *revoke = new Button(Tr::tr("Revoke"), Button::Flat);
            revoke->setAccessibleName(Tr::tr("Stop trusting %1").arg(qs(folder)));
            connect(revoke, &Button::clicked, this, [this, folder] {
                change<api::DistrustFolder>({folder}, m_folderFailure, [this] { loadFolders(); });
            });
            addCardLine(m_folders, settingLine(baseName(folder), qs(folder), row({revoke})));
        }
    }

    void addRule()
    {
        change<api::AddRule>({m_current.folder(), m_rule->text().trimmed().toStdString()}, m_ruleFailure,
                             [this] {
                                 m_rule->clear();
                                 m_rulePages->turnToFirst();
                                 loadRules();
                             });
    }

    Context m_ctx;
    const CurrentSession &m_current;
    Card *m_sandbox = new Card;
    Pager *m_rulePages = new Pager([this] { loadRules(); });
    Card *m_rules = new Card;
    QLineEdit *m_rule = new QLineEdit;
    Label *m_ruleHint = paragraph({}, Label::Small);
    Label *m_ruleFailure = paragraph({}, Label::Failure);
    Pager *m_folderPages = new Pager([this] { loadFolders(); });
    Card *m_folders = new Card;
    Label *m_folderFailure = paragraph({}, Label::Failure);
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    const auto make = [ctx, &current] { return scrollingPage(column({new PermissionsPage(ctx, current)})); };
    slots.fill<slot::SettingsSection>(ctx, "permissions", {Tr::tr("Permissions"), make}, 20);
    slots.fill<slot::Actions>(
        ctx, "settings-permissions",
        {Tr::tr("Review rules and trusted folders"), {}, [ctx] { ctx.emit<OpenSettings>("permissions"); }});
}

GRAFT_PLUGIN("ui-settings-permissions", apply)

} // namespace
} // namespace graft
