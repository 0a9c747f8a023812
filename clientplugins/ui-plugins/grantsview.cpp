#include "grantsview.h"

#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/switch.h"

#include <QLineEdit>
#include <QMenu>

namespace graft {
namespace {

constexpr std::string_view credentialPrefix = "credential:";

} // namespace

void changeGrants(const Context &ctx, QObject *view, const std::string &package,
                  std::function<api::Grants(api::Grants)> edit, std::function<void(api::Grants)> done,
                  OnFailure failed)
{
    spawnFor(
        ctx, view, "grants",
        [ctx, package, edit = std::move(edit), done = std::move(done)](Stop stop) -> Task<> {
            Connection &connection = ctx.get<Connection>();
            const api::Grants grants = edit(co_await connection.call<api::ReadGrants>({package}, stop));
            co_await connection.call<api::SetGrants>({package, grants}, stop);
            if (done && !stop.stop_requested())
                done(grants);
        },
        std::move(failed));
}

GrantsView::GrantsView(Context ctx, std::string package, OnFailure failed)
    : m_ctx(std::move(ctx))
    , m_package(std::move(package))
    , m_failed(std::move(failed))
    , m_named(column({}, 2))
{
    auto *more = new Button(Tr::tr("Add a grant"), Button::Flat);
    more->setDropdown([this](QMenu &menu) {
        const auto offer = [&](const std::string &prefix, const QString &title, const QString &hint) {
            menu.addAction(title, this, [=, this] {
                Dialog *dialog = askForText(
                    m_ctx, {title, hint, Tr::tr("Allow")}, {},
                    [this, prefix](const QString &text) { change(prefix + text.toStdString(), true); });
                connect(this, &QObject::destroyed, dialog, &QObject::deleteLater);
            });
        };
        const QString pathHint = Tr::tr("A file or folder, beginning with / or ~/.");
        offer("read:", Tr::tr("Read a path"), pathHint);
        offer("write:", Tr::tr("Read and change a path"), pathHint);
        offer(std::string(credentialPrefix), Tr::tr("Use a credential"),
              Tr::tr("Its name, such as BRAVE_API_KEY."));
    });
    QBoxLayout *lines = column({row({new Label(Tr::tr("Grants"), Label::Strong), stretch, more})}, 2);
    for (const api::GrantItem &item : api::itemsOf({.network = true,
                                                    .workspace = api::Grants::Workspace::Write,
                                                    .programs = true,
                                                    .sessions = true,
                                                    .models = true,
                                                    .agents = true,
                                                    .approvals = true})) {
        auto *toggle = new Switch(item.text);
        m_switches[item.word] = toggle;
        connect(toggle, &Switch::clicked, this, [this, word = item.word](bool isOn) { change(word, isOn); });
        lines->addLayout(row({{new Label(item.text), 1}, toggle}));
    }
    lines->addLayout(m_named);
    setLayout(lines);
    callFor<api::ReadGrants>(m_ctx, this, {m_package}, std::bind_front(&GrantsView::present, this), m_failed);
}

void GrantsView::present(const api::Grants &grants)
{
    const std::vector<api::GrantItem> items = api::itemsOf(grants);
    for (const auto &[word, toggle] : m_switches)
        toggle->setChecked(std::ranges::count(items, word, &api::GrantItem::word) > 0);
    if (std::exchange(m_shown, grants) == grants)
        return;
    clearLayout(m_named);
    for (const api::GrantItem &item : items) {
        if (!m_switches.contains(item.word))
            m_named->addLayout(row({{paragraph(item.text, Label::Body), 1}, controlsFor(item)}));
    }
}

QLayout *GrantsView::controlsFor(const api::GrantItem &item)
{
    QBoxLayout *controls = row({}, 4);
    const auto add = [&](const QString &text, const QString &name, auto action) {
        auto *button = new Button(text, Button::Flat);
        button->setAccessibleName(name.arg(item.text));
        connect(button, &Button::clicked, this, action);
        controls->addWidget(button);
    };
    if (item.word.starts_with(credentialPrefix))
        add(Tr::tr("Set its value…"), Tr::tr("Set the value: %1"),
            [this, item] { askForValue(item.word.substr(credentialPrefix.size())); });
    add(Tr::tr("Revoke"), Tr::tr("Revoke: %1"), [this, item] { change(item.word, false); });
    return controls;
}

void GrantsView::change(const std::string &word, bool isGiven)
{
    const auto edit = [=](const api::Grants &grants) {
        return isGiven ? api::withGrant(grants, word) : api::withoutGrant(grants, word);
    };
    m_failed({});
    changeGrants(m_ctx, this, m_package, edit, std::bind_front(&GrantsView::present, this),
                 [this](const std::string &message) {
                     present(m_shown.value_or(api::Grants()));
                     m_failed(message);
                 });
}

void GrantsView::askForValue(const std::string &credential)
{
    const DialogWords words{Tr::tr("The value of %1").arg(qs(credential)),
                            Tr::tr("Every plugin that is granted this name gets it."), Tr::tr("Save")};
    Dialog *dialog = askForText(m_ctx, words, {}, [this, credential](const QString &value) {
        callFor<api::SetScriptCredential>(m_ctx, this, {credential, value.toStdString()}, {}, m_failed);
    });
    dialog->findChild<QLineEdit *>()->setEchoMode(QLineEdit::Password);
    connect(this, &QObject::destroyed, dialog, &QObject::deleteLater);
}

} // namespace graft
