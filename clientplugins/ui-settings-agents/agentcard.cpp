#include "agentcard.h"

#include "client/wording.h"
#include "widgets/dialog.h"
#include "widgets/paint.h"

#include <QMenu>

namespace graft {
namespace {

std::pair<QString, Ink> lookOf(const api::AcpAgentEntry &entry)
{
    switch (entry.state) {
    case api::AcpState::Unchecked:
        return {entry.config.enabled ? Tr::tr("not checked yet") : Tr::tr("off"), Ink::Muted};
    case api::AcpState::Checking:
        return {Tr::tr("checking…"), Ink::Muted};
    case api::AcpState::Ready:
        return entry.config.enabled ? std::pair(Tr::tr("ready"), Ink::Accent)
                                    : std::pair(Tr::tr("off"), Ink::Muted);
    case api::AcpState::NeedsSignIn:
        return {Tr::tr("needs a sign-in"), Ink::Warning};
    case api::AcpState::Failed:
    case api::AcpState::Mistaken:
        break;
    }
    return {Tr::tr("failed"), Ink::Error};
}

std::string summaryOf(const api::AcpOption &option)
{
    std::vector<std::string> names;
    for (const api::AcpChoice &choice : option.choices)
        names.push_back(!choice.name.empty()   ? choice.name
                        : choice.value.empty() ? fill(Tr::tr("Automatic"))
                                               : choice.value);
    return names.empty() ? option.name : fill("%1: %2", option.name, join(names, ", "));
}

std::vector<SwitchList::Item> modelsOf(const api::AcpAgentEntry &entry)
{
    std::vector<SwitchList::Item> items;
    for (const api::AcpModel &model : entry.discovery.value_or(api::AcpDiscovery()).models) {
        std::vector<std::string> options;
        if (model.reasoning)
            options.push_back(summaryOf(*model.reasoning));
        std::ranges::transform(model.options, std::back_inserter(options), summaryOf);
        items.push_back({model.id,
                         model.name.empty() ? model.id : model.name,
                         model.id == entry.discovery->defaultModel ? Tr::tr("default") : QString(),
                         options.empty() ? model.description : join(options, " · "),
                         {},
                         std::ranges::count(entry.config.hiddenModels, model.id) == 0});
    }
    return items;
}

QString aboutOf(const api::AcpAgentEntry &entry)
{
    QStringList parts;
    if (!entry.config.confined)
        parts << Tr::tr("no sandbox");
    if (const auto &agent = entry.discovery)
        parts << printable(qs(agent->agentName + ' ' + agent->agentVersion).trimmed())
              << Tr::tr("ACP %1").arg(agent->protocolVersion);
    parts.removeAll({});
    return parts.join(" · ");
}

} // namespace

template<class M>
void AgentCard::ask(typename M::Params params, std::function<void(typename M::Result)> done)
{
    m_outcome->hide();
    callFor<M>(m_ctx, this, std::move(params), std::move(done), [this](const std::string &message) {
        report(Ink::Error, printable(sentenceOf(message)));
        present(m_entry);
    });
}

AgentCard::AgentCard(Context ctx, std::string id, std::function<void(QWidget *)> open, PaneExits exits)
    : m_ctx(std::move(ctx))
    , m_id(std::move(id))
    , m_open(std::move(open))
    , m_exits(std::move(exits))
    , m_named{{this, "%1"}, {m_switch, Tr::tr("Use %1")}}
    , m_models(new SwitchList(Tr::tr("Filter the models"), [this](const std::string &model, bool isOn) {
        ask<api::SwitchAcpAgent>({m_id, model, isOn});
    }))
{
    connect(m_switch, &Switch::clicked, this,
            [this](bool isOn) { ask<api::SwitchAcpAgent>({m_id, {}, isOn}); });
    m_unfold = addButton({}, Tr::tr("Models of %1"), [this] {
        m_models->setVisible(m_models->isHidden());
        present(m_entry);
    });
    m_signIn = addButton(Tr::tr("Sign in"), Tr::tr("Sign in to %1"), [this] { signIn(false); });
    m_buttons->addStretch();
    m_check = addButton(Tr::tr("Check"), Tr::tr("Check %1"), [this] {
        m_outcome->hide();
        m_exits.check({m_id});
    });
    m_edit = addButton(Tr::tr("Edit"), Tr::tr("Edit %1"), [this] {
        ask<api::DescribeAcpAgent>({m_id}, [this](const api::AcpAgentForm &form) {
            m_open(makeAgentForm(m_ctx, m_id, form, m_exits));
        });
    });
    addButton(Tr::tr("More"), Tr::tr("More for %1"), {})
        ->setDropdown(std::bind_front(&AgentCard::fillMenu, this));
    m_command->setElideMode(Qt::ElideMiddle);
    body()->addLayout(
        column({row({{column({row({m_name, m_state, stretch, m_about}), m_command}, 2), 1}, m_switch}, 16),
                m_reason, m_buttons, m_outcome, m_models},
               6, {14, 10, 10, 8}));
    m_models->hide();
}

Button *AgentCard::addButton(const QString &text, const QString &accessibleName,
                             std::function<void()> clicked)
{
    auto *button = new Button(text, Button::Flat);
    m_named.emplace_back(button, accessibleName);
    if (clicked)
        connect(button, &Button::clicked, this, std::move(clicked));
    m_buttons->addWidget(button);
    return button;
}

void AgentCard::fillMenu(QMenu &menu)
{
    if (m_entry.state != api::AcpState::Mistaken) {
        menu.addAction(Tr::tr("Switch or re-authenticate"), this, [this] { signIn(true); });
        const auto takesVariables = [](const api::AcpAuthMethod &method) { return method.type == "env_var"; };
        if (const auto &agent = m_entry.discovery;
            agent && (agent->capabilities.logout || std::ranges::any_of(agent->authMethods, takesVariables)))
            menu.addAction(Tr::tr("Sign out"), this, [this] { ask<api::SignOutOfAcpAgent>({m_id}); });
        menu.addSeparator();
        if (m_entry.config.registry)
            menu.addAction(Tr::tr("Update from the Registry"), this,
                           [this] { m_open(makeRegistryPane(m_ctx, m_entry.config, m_exits)); });
        menu.addAction(Tr::tr("Duplicate"), this,
                       [this] { ask<api::DuplicateAcpAgent>({m_id}, m_exits.check); });
    }
    menu.addAction(Tr::tr("Remove"), this, &AgentCard::confirmRemoval);
}

void AgentCard::present(const api::AcpAgentEntry &entry)
{
    m_entry = entry;
    m_name->setText(printable(qs(entry.config.name)));
    for (const auto &[widget, pattern] : m_named)
        widget->setAccessibleName(pattern.arg(m_name->text()));
    const auto [state, ink] = lookOf(entry);
    m_state->setText(state);
    m_state->setInk(ink);
    m_about->setText(aboutOf(entry));
    const bool isUsable = entry.state != api::AcpState::Mistaken;
    m_command->setText(isUsable ? commandText(entry.config.command, entry.config.args)
                                : Tr::tr("Its entry in acp-agents.json has a mistake."));
    m_reason->setInk(ink == Ink::Error ? ink : Ink::Muted);
    const bool hasReason = !entry.reason.empty() && entry.state != api::AcpState::Checking;
    showText(m_reason, hasReason ? printable(sentenceOf(entry.reason)) : QString());
    if (m_outcome->text() == m_reason->text())
        m_outcome->hide();
    m_switch->setChecked(entry.config.enabled);

    const std::vector<SwitchList::Item> models = modelsOf(entry);
    const int count = int(models.size());
    const int shown = int(std::ranges::count(models, true, &SwitchList::Item::isOn));
    m_unfold->setText(shown == count ? Tr::tr("%n model(s)", nullptr, count)
                                     : Tr::tr("%1 of %n model(s)", nullptr, count).arg(shown));
    if (count == 0)
        m_models->hide();
    m_unfold->setIcon(themeIcon(m_models->isHidden() ? "chevron-right" : "chevron-down"));
    m_unfold->setVisible(count > 0);
    m_models->present(models);
    m_signIn->setKind(entry.state == api::AcpState::NeedsSignIn ? Button::Primary : Button::Flat);
    for (QWidget *control : std::initializer_list<QWidget *>{m_switch, m_signIn, m_check, m_edit})
        control->setVisible(isUsable);
}

void AgentCard::report(Ink ink, const QString &text)
{
    m_outcome->setInk(ink);
    showText(m_outcome, text);
}

void AgentCard::signIn(bool isAfresh)
{
    m_outcome->hide();
    m_open(makeSignInPane(m_ctx, m_name->text(), {m_id, isAfresh},
                          [card = QPointer(this), close = m_exits.close](const QString &outcome) {
                              if (card)
                                  card->report(Ink::Muted, outcome);
                              close();
                          }));
}

void AgentCard::confirmRemoval()
{
    const QString folder = printable(qs(m_entry.config.profileDir));
    const QString profile =
        m_entry.ownsProfile
            ? Tr::tr("Its profile folder, %1, holds its sign-in and its sessions.").arg(folder)
        : folder.isEmpty() ? QString()
                           : Tr::tr("Its profile folder, %1, stays.").arg(folder);
    auto *dialog = new Dialog(m_ctx, Tr::tr("Remove %1?").arg(m_name->text()),
                              Tr::tr("Its settings and secrets are deleted. Your conversations stay."));
    dialog->content()->addWidget(paragraph(profile));
    auto *withProfile = new QCheckBox(Tr::tr("Delete the profile folder too"));
    dialog->content()->addWidget(withProfile);
    withProfile->setVisible(m_entry.ownsProfile);
    dialog->addAnswer(Tr::tr("Remove agent"), Button::Danger, [card = QPointer(this), withProfile] {
        if (card)
            card->ask<api::RemoveAcpAgent>({card->m_id, withProfile->isChecked()});
    });
}

} // namespace graft
