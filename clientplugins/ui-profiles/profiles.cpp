#include "client/currentsession.h"
#include "client/machines.h"
#include "client/navigation.h"
#include "switcher.h"
#include "widgets/banner.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

const std::string sectionKey = "profiles";

template<class Widget>
Widget *following(Switcher &switcher, Widget *widget, const std::function<void()> &refresh)
{
    listen<SwitcherChange>(switcher.context(), widget, refresh);
    refresh();
    return widget;
}

QWidget *makePicker(Switcher &switcher)
{
    auto *picker = new Button;
    picker->setAccessibleName(Tr::tr("Profile"));
    picker->setToolTip(Tr::tr("Switch profile"));
    picker->setDropdown([&switcher](QMenu &menu) {
        for (const std::string &name : switcher.names())
            addChoice(menu, qs(name), name == switcher.present(),
                      [&switcher, name] { switcher.switchTo(name); });
        menu.addSeparator();
        addChoice(menu, Tr::tr("New profile…"), false, [&switcher] { switcher.askToCreate(); });
        addChoice(menu, Tr::tr("Manage profiles…"), false,
                  [&switcher] { switcher.context().emit<OpenSettings>(sectionKey); });
    });
    return following(switcher, picker, [picker, &switcher] {
        constexpr int longestInLetters = 14;
        const QFontMetrics metrics = picker->fontMetrics();
        picker->setText(switcher.isSwitching()
                            ? Tr::tr("Switching…")
                            : metrics.elidedText(qs(switcher.present()), Qt::ElideRight,
                                                 longestInLetters * metrics.averageCharWidth()));
    });
}

QWidget *makeProfileRow(Switcher &switcher, const std::string &name)
{
    const bool isPresent = name == switcher.present();
    QBoxLayout *line = row({{new Label(qs(name), Label::Strong), 1}}, 4, {14, 8, 8, 8});
    const auto offer = [&](const QString &text, const QString &spoken,
                           void (Switcher::*act)(const std::string &)) {
        auto *button = new Button(text, Button::Flat);
        button->setAccessibleName(spoken.arg(qs(name)));
        QObject::connect(button, &Button::clicked, button, [&switcher, act, name] { (switcher.*act)(name); });
        line->addWidget(button);
    };
    if (isPresent)
        line->addLayout(row({new Label(Tr::tr("In use"), Label::Muted), 8}));
    else
        offer(Tr::tr("Switch"), Tr::tr("Switch to %1"), &Switcher::switchTo);
    offer(Tr::tr("Copy"), Tr::tr("Copy %1"), &Switcher::askToCopy);
    if (!isPresent && name != Launch().profile) {
        offer(Tr::tr("Rename"), Tr::tr("Rename %1"), &Switcher::askToRename);
        offer(Tr::tr("Remove"), Tr::tr("Remove %1"), &Switcher::askToRemove);
    }
    auto *card = new Card;
    card->body()->addLayout(line);
    return card;
}

QWidget *makeSection(Switcher &switcher)
{
    auto *create = new Button(Tr::tr("New profile…"));
    QObject::connect(create, &Button::clicked, create, [&switcher] { switcher.askToCreate(); });
    QBoxLayout *rows = column({});
    QWidget *page = scrollingPage(
        column({new Label(Tr::tr("Profiles"), Label::Title),
                paragraph(Tr::tr(
                    "Each profile has its own plugins and settings, and all share your sessions. To rename "
                    "or remove the one in use, switch to another first.")),
                rows, row({create, stretch}), stretch},
               12));
    return following(switcher, page, [rows, &switcher] {
        clearLayout(rows);
        for (const std::string &name : switcher.names())
            rows->addWidget(makeProfileRow(switcher, name));
    });
}

QWidget *makeBanner(Switcher &switcher, CurrentSession &current)
{
    auto *banner = new Banner;
    const auto refresh = [banner, &switcher, &current] {
        const std::string other = switcher.profileRunning(current.id());
        banner->setNews(
            !switcher.refusal().isEmpty() || other.empty()
                ? switcher.refusal()
                : Tr::tr("This turn goes on in the profile “%1”. Switch back to steer, answer or stop it.")
                      .arg(qs(other)));
    };
    QObject::connect(&current, &CurrentSession::opened, banner, refresh);
    return following(switcher, banner, refresh);
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Launch &, Loader &, Connection &,
           SessionList &)
{
    // A far host runs the profile that is usual there, and this window's are not its.
    if (!farMachineOf(ctx).empty())
        return;
    auto &switcher = ctx.make<Switcher>(ctx);
    slots.fill<slot::SidebarBrand>(ctx, "profile", [&] { return makePicker(switcher); });
    slots.fill<slot::Banner>(ctx, "profile", [&] { return makeBanner(switcher, current); });
    slots.fill<slot::SettingsSection>(ctx, sectionKey,
                                      {Tr::tr("Profiles"), [&] { return makeSection(switcher); }}, 60);
    slots.fill<slot::Actions>(ctx, "profiles",
                              {Tr::tr("Switch profile"), {}, [ctx] { ctx.emit<OpenSettings>(sectionKey); }});
}

GRAFT_PLUGIN("ui-profiles", apply)

} // namespace
} // namespace graft
