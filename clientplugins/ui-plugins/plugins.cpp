#include "client/currentsession.h"
#include "client/installing.h"
#include "client/machines.h"
#include "client/navigation.h"
#include "client/preferences.h"
#include "installbar.h"
#include "marketview.h"
#include "plugincard.h"
#include "widgets/paint.h"
#include "widgets/pluginslots.h"
#include "widgets/stateview.h"
#include "widgets/windowslots.h"

#include <QDropEvent>
#include <QMimeData>
#include <QShortcut>

namespace graft {
namespace {

constexpr int columnWidth = 720;

class InstalledView : public QWidget
{
public:
    InstalledView(Context ctx, PluginList &list)
        : m_ctx(std::move(ctx))
        , m_list(list)
        , m_bar(new InstallBar(m_ctx, list))
    {
        m_scroll = scrolling(holding(centered(column({m_column, stretch}), columnWidth, {24, 4, 24, 24})));
        setLayout(column(
            {centered(column({m_bar}), columnWidth, {24, 24, 24, 0}), {m_scroll, 1}, {m_state, 1}}, 12));
        setAcceptDrops(true);
        setAccessibleName(Tr::tr("Installed plugins"));
        connect(&list, &PluginList::changed, this, [this] { present(); });
        present();
    }

protected:
    void showEvent(QShowEvent *) override
    {
        // Arrow keys may be passing through the tabs.
        if (!qobject_cast<QTabBar *>(window()->focusWidget()))
            m_bar->setFocus();
    }

    void dragEnterEvent(QDragEnterEvent *event) override
    {
        event->setAccepted(event->mimeData()->urls().size() == 1 && !m_list.isInstalling());
    }

    void dropEvent(QDropEvent *event) override
    {
        const QUrl url = event->mimeData()->urls().value(0);
        event->setDropAction(Qt::CopyAction);
        event->accept();
        if (url.isLocalFile())
            m_bar->installLocal(url.toLocalFile());
        else
            m_bar->install(url.toString(QUrl::FullyEncoded));
    }

private:
    void present()
    {
        const std::vector<PluginState> plugins = m_list.plugins();
        std::erase_if(m_cards, [&](const auto &card) {
            const bool hasGone = std::ranges::count(plugins, card.first, &PluginState::name) == 0;
            if (hasGone)
                delete card.second;
            return hasGone;
        });
        for (int place = 0; const PluginState &plugin : plugins) {
            PluginCard *&card = m_cards[plugin.name];
            if (!card)
                m_column->insertWidget(place, card = new PluginCard(m_ctx, m_list, plugin.name));
            card->present(plugin);
            ++place;
        }
        const auto &packages = m_list.packages();
        const bool hasFailed = packages && !packages->problem.empty();
        if (!packages)
            m_state->setState({.title = Tr::tr("Loading…")});
        else if (hasFailed)
            m_state->setState(
                {"alert", Tr::tr("The plugins cannot be listed"), qs(packages->problem), {}, true});
        else
            m_state->setState(
                {"plus", Tr::tr("No plugins in this profile"),
                 Tr::tr(
                     "A plugin gives the agent new tools, commands or skills. You see what it brings before it is installed.")});
        m_state->setVisible(plugins.empty() || hasFailed);
        m_scroll->setVisible(m_state->isHidden());
    }

    Context m_ctx;
    PluginList &m_list;
    InstallBar *m_bar;
    QWidget *m_scroll = nullptr;
    QBoxLayout *m_column = column({}, 12);
    StateView *m_state = new StateView({});
    std::map<std::string, PluginCard *> m_cards;
};

QWidget *makePage(const QString &machine, Slots &slots, const std::function<void()> &close)
{
    auto *strip = new TabStrip;
    strip->setAccessibleName(Tr::tr("Views of the plugins"));
    auto *done = new Button({}, Button::Flat);
    done->setIcon(themeIcon("close"));
    done->setAccessibleName(Tr::tr("Close plugins"));
    done->setToolTip(Tr::tr("Close plugins (Esc)"));
    QObject::connect(done, &Button::clicked, done, close);
    new QShortcut(Qt::Key_Escape, done, done, close);
    QWidget *header =
        holding(row({new Label(machine.isEmpty() ? Tr::tr("Plugins") : Tr::tr("Plugins on %1").arg(machine),
                               Label::Title),
                     strip, stretch, done},
                    16, {20, 0, 12, 0}),
                new Panel(Ink::Background, Qt::BottomEdge));
    return holding(column({header, {TabOutlet::of<slot::PluginsTab>(slots, strip), 1}}, 0));
}

QWidget *makeFooterButton(const slot::Action &action, PluginList &list)
{
    Button *button = slot::buttonFor(action);
    const auto count = [button, &list, shortcut = action.shortcut] {
        const int installed = int(list.packages().value_or(api::PackageList()).packages.size());
        const QString hint = Tr::tr("%n installed", nullptr, installed);
        button->setAccessibleDescription(hint);
        button->setHint(installed > 0 ? hint : shortcut.toString(QKeySequence::NativeText).replace('+', ' '));
    };
    QObject::connect(&list, &PluginList::changed, button, count);
    count();
    return button;
}

Task<> installWithReview(PluginList *list, Condition changed, std::string source, Stop stop)
{
    if (list->isInstalling())
        throw Error(Tr::tr("another plugin is being installed"));
    list->install({std::move(source)});
    const std::stop_callback cancelling(stop, [list] { list->cancelInstall(); });
    while (list->isInstalling())
        co_await changed.wait(stop);
    if (!list->failure().empty())
        throw Error("%1", list->failure());
}

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &, Preferences &)
{
    auto &list = ctx.make<PluginList>(ctx);
    const Condition installChanged;
    ctx.connect(&list, &PluginList::installChanged, [installChanged] { installChanged.notifyAll(); });
    ctx.on<InstallWithReview>(std::bind_front(installWithReview, &list, installChanged));
    bool &isOpen = ctx.make<bool>(false);
    const auto setOpen = [ctx, &slots, &isOpen](bool isNowOpen) {
        if (isNowOpen)
            ctx.emit<ClosePages>();
        isOpen = isNowOpen;
        slots.refresh<slot::Page>();
    };
    const std::function<void()> close = std::bind_front(setOpen, false);
    ctx.connect(&current, &CurrentSession::opened, close);
    ctx.on<ClosePages>(close);
    ctx.on<OpenFile>([close](const FileLocation &) { close(); }, {.prepend = true});
    ctx.connect(&slots, &Slots::chosen,
                [setOpen, &isOpen, &slots](const std::string &name, const std::string &key) {
                    if (name != slot::PluginsTab::name || isOpen)
                        return;
                    setOpen(true);
                    // The tabs did not exist to hear it.
                    slots.choose<slot::PluginsTab>(key);
                });

    const slot::Action toggle{Tr::tr("Plugins"), Qt::CTRL | Qt::SHIFT | Qt::Key_X,
                              [setOpen, &isOpen] { setOpen(!isOpen); }};
    const WidgetFactory makeInstalled = [ctx, &list] { return new InstalledView(ctx, list); };
    slots.fill<slot::Actions>(ctx, "plugins", toggle);
    slots.fill<slot::SidebarFooter>(
        ctx, "plugins", [toggle, &list] { return makeFooterButton(toggle, list); }, -10);
    slots.fill<slot::Page>(ctx, "plugins",
                           {[&] { return isOpen; },
                            [ctx, close, &slots] { return makePage(qs(farMachineOf(ctx)), slots, close); }});
    slots.fill<slot::PluginsTab>(ctx, "installed", {Tr::tr("Installed"), makeInstalled});
    slots.fill<slot::PluginsTab>(
        ctx, "marketplaces",
        {Tr::tr("Marketplaces"), [ctx, &list] { return new MarketView(ctx, list, columnWidth); }}, 5);
    slots.fill<slot::Actions>(ctx, "marketplaces", {Tr::tr("Browse marketplaces"), {}, [&slots] {
                                                        slots.choose<slot::PluginsTab>("marketplaces");
                                                    }});
    slots.fill<slot::SettingsSection>(ctx, "plugins", {Tr::tr("Plugins"), makeInstalled}, 80);
}

GRAFT_PLUGIN("ui-plugins", apply)

} // namespace
} // namespace graft
