#include "plugincard.h"

#include "client/wording.h"
#include "reviewview.h"
#include "widgets/settingsforms.h"

namespace graft {
namespace {

constexpr int shownLogLines = 14;

std::pair<QString, Ink> statusOf(const PluginState &state)
{
    // Its scripts outlast the switch while the loader refuses a bad patch of the user's.
    if (state.package && !state.package->isEnabled && !state.script)
        return {Tr::tr("Disabled"), Ink::Muted};
    const bool isRunning = state.script && state.script->state == api::ScriptStatus::State::Running;
    if (state.package && !state.package->problem.empty() && !isRunning)
        return {Tr::tr("Broken"), Ink::Error};
    if (state.package && !state.package->failedParts.empty())
        return {Tr::tr("A part has failed"), Ink::Warning};
    if (!state.script)
        return {Tr::tr("Enabled"), Ink::Muted};
    switch (state.script->state) {
    case api::ScriptStatus::State::Starting:
        return {Tr::tr("Starting…"), Ink::Muted};
    case api::ScriptStatus::State::Running:
        return {Tr::tr("Running"), Ink::Accent};
    case api::ScriptStatus::State::Restarting:
        return {Tr::tr("Restarting…"), Ink::Warning};
    case api::ScriptStatus::State::SetAside:
        return {Tr::tr("Set aside"), Ink::Error};
    case api::ScriptStatus::State::NoNode:
        return {Tr::tr("Needs Node.js"), Ink::Warning};
    }
    return {};
}

QString originOf(const api::PackageInfo &package)
{
    if (!package.review.foreign)
        return {};
    const auto &[format, parts, leftOut, options] = *package.review.foreign;
    const int on = int(std::ranges::count_if(parts, [&](const api::PackagePart &part) {
        return std::ranges::count(package.disabledParts, part.row) == 0;
    }));
    QStringList facts{qs(format), Tr::tr("Parts on: %1 of %2").arg(on).arg(parts.size())};
    if (!leftOut.empty())
        facts += Tr::tr("Not carried over: %1").arg(leftOut.size());
    return facts.join(" · ");
}

} // namespace

template<class M>
void PluginCard::request(typename M::Params params)
{
    showFailure({});
    callFor<M>(m_ctx, this, std::move(params), {}, std::bind_front(&PluginCard::showFailure, this));
}

PluginCard::PluginCard(Context ctx, PluginList &list, const std::string &name)
    : m_ctx(std::move(ctx))
    , m_list(list)
    , m_state{name}
    , m_switch(new Switch(Tr::tr("Enable %1").arg(qs(name))))
{
    setAccessibleName(qs(name));
    auto *title = new Label(qs(name), Label::Strong);
    title->setElideMode(Qt::ElideMiddle);
    body()->addLayout(column({row({title, m_version, stretch, m_status, m_switch}), m_description, m_origin,
                              m_browserHalf, m_problem, m_failure, m_refusals},
                             6, {14, 10, 14, 4}));
    body()->addLayout(column({m_actions}, 0, {6, 0, 6, 6}));
    body()->addWidget(m_log);
    body()->addWidget(m_details);
    m_log->setAccessibleName(Tr::tr("Log of %1").arg(qs(name)));
    m_log->setMaximumLines(shownLogLines);
    m_log->hide();
    m_details->hide();

    connect(m_switch, &Switch::clicked, this,
            [this, name](bool isOn) { request<api::EnablePackage>({name, isOn}); });
    addAction(Tr::tr("Configure"), Tr::tr("Configure %1"), [this] { toggleDetails(); });
    m_logButton = addAction(Tr::tr("Log"), Tr::tr("Show the log of %1"), [this] {
        m_log->setVisible(m_log->isHidden());
        readLog();
    });
    m_restart = addAction(Tr::tr("Restart"), Tr::tr("Restart %1"),
                          [this, name] { request<api::RestartScript>({name}); });
    m_actions->addStretch();
    m_update = addAction(Tr::tr("Update"), Tr::tr("Update %1"),
                         [this, name] { m_list.install({.source = name, .isUpdate = true}); });
    m_rollBack =
        addAction({}, Tr::tr("Roll back %1"), [this, name] { request<api::RollBackPackage>({name}); });
    m_remove = addAction(Tr::tr("Remove"), Tr::tr("Remove %1"), [this] { confirmRemoval(); });
    connect(&list, &PluginList::installChanged, this,
            [this] { m_update->setEnabled(!m_list.isInstalling()); });
    m_update->setEnabled(!list.isInstalling());
}

Button *PluginCard::addAction(const QString &text, const QString &accessibleName, std::function<void()> run)
{
    auto *button = new Button(text, Button::Flat);
    button->setAccessibleName(accessibleName.arg(qs(m_state.name)));
    connect(button, &Button::clicked, this, std::move(run));
    m_actions->addWidget(button);
    return button;
}

void PluginCard::showFailure(const std::string &message)
{
    showText(m_failure, qs(message));
    if (message.empty())
        return;
    m_switch->setChecked(m_state.package && m_state.package->isEnabled);
    if (m_parts)
        presentParts();
}

void PluginCard::present(const PluginState &state)
{
    m_state = state;
    const api::PackageInfo package = state.package.value_or(api::PackageInfo());
    const auto [status, ink] = statusOf(state);
    m_status->setText(status);
    m_status->setInk(ink);
    m_version->setText(package.review.isLinked ? Tr::tr("linked") : qs(package.review.version));
    m_switch->setVisible(state.package.has_value());
    m_switch->setChecked(package.isEnabled);
    showText(m_description, state.package ? qs(package.review.description)
                                          : Tr::tr("This script is not an installed package."));
    showText(m_origin, originOf(package));
    showText(m_browserHalf,
             package.review.hasBrowserHalf
                 ? Tr::tr("Its browser half is not run. Any settings that it has are under Configure.")
                 : QString());
    showText(m_problem, !package.problem.empty() ? sentenceOf(package.problem)
                                                 : qs(state.script.value_or(api::ScriptStatus()).problem));
    m_logButton->setVisible(state.script || package.review.hasScripts);
    m_restart->setVisible(state.script.has_value());
    m_update->setVisible(!package.review.source.empty());
    m_rollBack->setVisible(package.previousVersion.has_value());
    m_rollBack->setText(Tr::tr("Go back to %1").arg(qs(package.previousVersion.value_or(""))));
    m_remove->setVisible(state.package.has_value());
    presentRefusals();
    presentDetails();
    readLog();
}

void PluginCard::presentRefusals()
{
    const std::vector<api::Refusal> refusals = m_state.script.value_or(api::ScriptStatus()).refusals;
    if (std::exchange(m_shownRefusals, toJson(refusals)) == toJson(refusals))
        return;
    clearLayout(m_refusals);
    for (const api::Refusal &refusal : refusals) {
        Label *attempt = paragraph({}, Label::Body);
        attempt->setInk(Ink::Warning);
        QBoxLayout *words = column({attempt}, 0);
        auto *allow = new Button(Tr::tr("Allow"));
        allow->setAccessibleName(Tr::tr("Allow: %1").arg(api::describe(refusal)));
        for (const api::GrantItem &item : api::itemsOf(refusal.needs))
            words->addWidget(paragraph(Tr::tr("It needs this grant: %1").arg(item.text), Label::Small));
        m_refusals->addLayout(row({{words, 1}, allow}));
        showText(attempt, api::describe(refusal));
        connect(allow, &Button::clicked, this, [this, needs = refusal.needs] {
            changeGrants(
                m_ctx, this, m_state.name, [needs](const api::Grants &held) { return held.with(needs); }, {},
                std::bind_front(&PluginCard::showFailure, this));
        });
    }
}

void PluginCard::toggleDetails()
{
    if (!m_sections) {
        m_sections = column({}, 10);
        m_forms = column({});
        m_grants = new GrantsView(m_ctx, m_state.name, std::bind_front(&PluginCard::showFailure, this));
        m_parts = new SwitchList(
            Tr::tr("Filter the parts of %1").arg(qs(m_state.name)),
            [this](const std::string &row, bool isOn) { request<api::EnablePackage>({row, isOn}); });
        static_cast<QBoxLayout *>(m_details->layout())
            ->addLayout(column({m_forms, m_parts, m_grants, m_sections}, 14));
        presentDetails();
    }
    m_details->setVisible(m_details->isHidden());
}

void PluginCard::presentParts()
{
    api::PackageInfo package = m_state.package.value_or(api::PackageInfo());
    std::vector<SwitchList::Item> items;
    for (const api::PackagePart &part : package.review.foreign.value_or(api::ForeignContents()).parts)
        items.push_back({part.row, part.name, api::describe(part.kind), part.description,
                         package.failedParts[part.row],
                         std::ranges::count(package.disabledParts, part.row) == 0});
    m_parts->setVisible(!items.empty());
    m_parts->present(std::move(items));
}

void PluginCard::presentDetails()
{
    if (!m_sections)
        return;
    const api::PackageReview review = m_state.package.value_or(api::PackageInfo()).review;
    const bool isRunning = m_state.script && m_state.script->state == api::ScriptStatus::State::Running;
    const std::vector<api::Contribution> contributions =
        isRunning ? m_state.script->contributions : review.trial.contributions;
    clearLayout(m_sections);
    addSections(m_sections, api::warningsIn(review));
    addSections(m_sections, api::describe(contributions));
    if (review.foreign)
        addSections(m_sections, api::describe(review.foreign->leftOut));
    presentParts();
    if (!review.source.empty())
        addSections(m_sections, {{Tr::tr("From"), {review.source}}});
    m_grants->setVisible(m_state.script || review.hasScripts);
    if (m_state.script)
        m_grants->present(m_state.script->grants);

    // A form outlives a restart, which saving one of its fields may cause.
    std::set<std::string> names = m_shownForms;
    for (const api::Contribution &contribution : contributions) {
        if (contribution.kind == api::Contribution::Kind::Settings)
            names.insert(contribution.name);
    }
    if (review.foreign && !review.foreign->options.empty())
        names.insert(api::optionsSectionOf(review.name));
    if (std::exchange(m_shownForms, names) == names)
        return;
    clearLayout(m_forms);
    m_forms->addWidget(settingsForms(
        m_ctx, [names](const api::SettingsSection &section) { return names.contains(section.name); },
        Tr::tr("Its settings show while it runs.")));
}

void PluginCard::readLog()
{
    if (m_log->isHidden())
        return;
    const auto show = [this](const std::string &text) {
        m_log->setOutput(text.empty() ? fill(Tr::tr("It has logged nothing.")) : text);
    };
    callFor<api::ReadScriptLog>(m_ctx, this, {m_state.name}, show, show);
}

void PluginCard::confirmRemoval()
{
    const DialogWords words{Tr::tr("Remove %1?").arg(qs(m_state.name)),
                            Tr::tr("Its grants and whatever it keeps in its private home are deleted too."),
                            Tr::tr("Remove plugin"), true};
    Dialog *dialog = askToConfirm(m_ctx, words, [this] { request<api::RemovePackage>({m_state.name}); });
    connect(this, &QObject::destroyed, dialog, &QObject::deleteLater);
}

} // namespace graft
