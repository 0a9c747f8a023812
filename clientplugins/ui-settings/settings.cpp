#include "client/currentsession.h"
#include "client/machines.h"
#include "client/navigation.h"
#include "client/preferences.h"
#include "loader/launch.h"
#include "sectionlist.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/settingsforms.h"
#include "widgets/windowslots.h"

#include <QShortcut>

namespace graft {
namespace {

/// It outlives a reload, such as the one that a change of language makes.
struct Place
{
    bool isOpen = false;
    std::string section;
};

QWidget *makeSettings(const QString &heading, Slots &slots, Place &place, const std::function<void()> &close)
{
    auto *strip = new SectionList;
    strip->setAccessibleName(Tr::tr("Settings sections"));
    auto *done = new Button({}, Button::Flat);
    done->setIcon(themeIcon("close"));
    done->setAccessibleName(Tr::tr("Close settings"));
    done->setToolTip(Tr::tr("Close settings (Esc)"));
    QObject::connect(done, &Button::clicked, done, close);
    new QShortcut(Qt::Key_Escape, done, done, close);

    TabOutlet *pages = TabOutlet::of<slot::SettingsSection>(slots, strip);
    pages->choose(place.section);
    QObject::connect(strip, &QTabBar::currentChanged, pages, [&slots, &place](int index) {
        if (const auto sections = slots.list<slot::SettingsSection>(); size_t(index) < sections.size())
            place.section = sections[size_t(index)]->name;
    });
    QTimer::singleShot(0, strip, [strip] { strip->setFocus(); });
    auto *title = new Label(heading, Label::Title);
    title->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    QWidget *header =
        holding(row({title, stretch, done}, 16, {20, 0, 12, 0}), new Panel(Ink::Background, Qt::BottomEdge));
    header->setMinimumHeight(TabStrip::headerHeight);
    QWidget *side =
        holding(column({strip, stretch}, 0, {8, 8, 8, 8}), new Panel(Ink::Background, Qt::RightEdge));
    return holding(column({header, {row({side, {pages, 1}}, 0), 1}}, 0));
}

void addFormPage(const Context &ctx, const std::string &key, const QString &title, int order,
                 SectionFilter wanted)
{
    const auto make = [ctx, wanted = std::move(wanted)] {
        return scrollingPage(
            column({settingsForms(ctx, wanted, Tr::tr("No plugin has settings here.")), stretch}));
    };
    ctx.get<Slots>().fill<slot::SettingsSection>(ctx, key, {title, make}, order);
}

void apply(Context ctx, Launch &launch, Slots &slots, CurrentSession &current, Preferences &, Connection &)
{
    auto &place = ctx.make<Place>(fromJson<Place>(launch.handover["ui-settings"]));
    ctx.defer("handover", [&] { launch.handover["ui-settings"] = toJson(place); });
    const auto setOpen = [ctx, &place, &slots](bool isOpen) {
        if (isOpen && !place.isOpen)
            ctx.emit<ClosePages>();
        place.isOpen = isOpen;
        slots.refresh<slot::Page>();
    };
    const auto close = std::bind_front(setOpen, false);
    ctx.connect(&current, &CurrentSession::opened, [close] { close(); });
    ctx.on<ClosePages>(close);
    ctx.on<OpenFile>([close](const FileLocation &) { close(); }, {.prepend = true});
    ctx.on<OpenSettings>([setOpen, &place, &slots](const std::string &section) {
        if (!section.empty())
            slots.choose<slot::SettingsSection>(place.section = section);
        setOpen(true);
    });

    ctx.on<MachineVisit>([close](const Destination &) { close(); });
    const QString machine = qs(farMachineOf(ctx));
    const QString heading = machine.isEmpty() ? Tr::tr("Settings") : Tr::tr("Settings on %1").arg(machine);
    const slot::Action toggle{Tr::tr("Settings"), Qt::CTRL | Qt::Key_Comma,
                              [setOpen, &place] { setOpen(!place.isOpen); }};
    slots.fill<slot::Actions>(ctx, "settings", toggle);
    slots.fill<slot::SidebarFooter>(ctx, "settings", [toggle] { return slot::buttonFor(toggle); });
    slots.fill<slot::Page>(ctx, "settings",
                           {[&] { return place.isOpen; },
                            [=, &slots, &place] { return makeSettings(heading, slots, place, close); }});

    addFormPage(ctx, "general", Tr::tr("General"), 0, [&slots](const api::SettingsSection &section) {
        const auto isItsPage = [&](const Contribution &page) { return page->name == section.page; };
        return section.page == "general"
               || (!section.page.empty()
                   && std::ranges::none_of(slots.list<slot::SettingsSection>(), isItsPage));
    });
    addFormPage(ctx, "appearance", Tr::tr("Appearance"), 40,
                [](const api::SettingsSection &section) { return section.page == "appearance"; });
}

GRAFT_PLUGIN("ui-settings", apply)

} // namespace
} // namespace graft
