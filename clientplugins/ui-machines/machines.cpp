#include "client/lifetime.h"
#include "dialogs.h"
#include "kernel/fiber.h"
#include "widgets/card.h"
#include "widgets/dialog.h"
#include "widgets/layouts.h"
#include "widgets/windowslots.h"

#include <QKeyEvent>
#include <QWindow>

// Adding, reaching and removing other machines. It injects no Connection, so it runs on through a change of
// the present machine.
namespace graft {
namespace {

QWidget *makeMachineCard(const Context &ctx, const Machine &machine)
{
    const std::string name = machine.address.name;
    const bool isDown = !machine.connection.isConnected() && !machine.isConnecting;
    auto *state = new Label(machine.isConnecting ? Tr::tr("Connecting…")
                            : isDown             ? Tr::tr("Not connected")
                                                 : Tr::tr("Connected"),
                            Label::Small);
    state->setInk(machine.isConnecting ? Ink::Muted : isDown ? Ink::Warning : Ink::Accent);
    QBoxLayout *line = row({new Label(qs(name), Label::Strong), state, stretch});
    const auto offer = [&](const QString &text, const QString &spoken, const std::function<void()> &act) {
        auto *button = new Button(text, Button::Flat);
        button->setAccessibleName(spoken.arg(qs(name)));
        QObject::connect(button, &Button::clicked, button, act);
        line->addWidget(button);
    };
    if (isDown)
        offer(Tr::tr("Connect"), Tr::tr("Connect to %1"), [=] { ctx.get<Machines>().connect(name); });
    offer(Tr::tr("Open folder"), Tr::tr("Open a folder on %1"), [=] { ctx.emit<PickFolder>(name); });
    offer(Tr::tr("Remove"), Tr::tr("Remove %1"), [=] {
        askToConfirm(
            ctx,
            {Tr::tr("Remove %1?").arg(qs(name)),
             Tr::tr(
                 "Its sessions leave the sidebar. They stay on that machine, with its files, and its turns go on."),
             Tr::tr("Remove"), true},
            [=] { ctx.get<Machines>().remove(name); });
    });

    QBoxLayout *lines = column({line}, 2, {14, 8, 8, 8});
    if (!machine.address.command.empty())
        lines->addWidget(new Label(qs(machine.address.command), Label::MutedMono));
    if (isDown)
        lines->addWidget(paragraph(qs(machine.connection.problem())));
    auto *card = new Card;
    card->body()->addLayout(lines);
    return card;
}

QWidget *makeMachinesPage(const Context &ctx)
{
    auto *add = new Button(Tr::tr("Add a machine…"));
    QObject::connect(add, &Button::clicked, add, [ctx] { chooseMachine(ctx); });
    QBoxLayout *cards = column({});
    QWidget *page = scrollingPage(column(
        {new Label(Tr::tr("Machines"), Label::Title),
         paragraph(Tr::tr(
             "Work on another machine through SSH or a command. It needs Graft's host, and has its own sessions, keys, settings and plugins. This list belongs to this computer.")),
         cards, row({add, stretch}), stretch},
        12));
    const auto refresh = [ctx, cards] {
        clearLayout(cards);
        for (const MachinePtr &machine : ctx.get<Machines>().list()) {
            if (machine->isFar())
                cards->addWidget(makeMachineCard(ctx, *machine));
        }
    };
    listen<MachinesChange>(ctx, page, refresh);
    refresh();
    return page;
}

/// Keeps what is typed while there is no field to take it. Shortcuts are not kept: one could answer an
/// approval that the user has not seen yet.
class TypeAhead : public QObject
{
public:
    explicit TypeAhead(QWindow *window)
    {
        if (window)
            window->installEventFilter(this);
    }

    void replay()
    {
        for (const auto &key : std::exchange(m_keys, {})) {
            QWidget *field = QApplication::focusWidget();
            if (field && field->testAttribute(Qt::WA_InputMethodEnabled))
                QCoreApplication::sendEvent(field, key.get());
        }
    }

protected:
    bool eventFilter(QObject *, QEvent *event) override
    {
        if (event->type() != QEvent::KeyPress)
            return false;
        const auto *key = static_cast<QKeyEvent *>(event);
        if (key->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier)
            || key->key() == Qt::Key_Escape)
            return false;
        m_keys.push_back(
            std::make_unique<QKeyEvent>(QEvent::KeyPress, key->key(), key->modifiers(), key->text()));
        return true;
    }

private:
    std::vector<std::unique_ptr<QKeyEvent>> m_keys;
};

// Most of the window is made afresh for another machine, and nobody should see that happen.
Task<> holdStill(Context ctx, Stop stop)
{
    const QPointer window = &mainWindow();
    window->setUpdatesEnabled(false);
    TypeAhead typed(window->windowHandle());
    const auto resume = qScopeGuard([&] {
        if (!window)
            return;
        typed.replay();
        window->setUpdatesEnabled(true);
        // Qt has dropped the repaint that fell due meanwhile, and would wait for it.
        QCoreApplication::postEvent(window, new QEvent(QEvent::UpdateRequest), Qt::LowEventPriority);
    });
    const Timeout patience(Milliseconds(1000), stop);
    co_await nextTurn();
    co_await ctx.fiber().treeSettled(patience.stop());
}

void apply(Context ctx, Slots &slots, Machines &machines)
{
    ctx.on<AskLogin>(std::bind_front(askLogin, ctx));
    ctx.on<PickFolder>([ctx, &machines](const std::string &name) {
        if (const MachinePtr machine = machines.find(name); machine && machine->isFar())
            pickFarFolder(ctx, machine);
    });
    ctx.on<MachineVisit>([ctx, &machines](const Destination &to) {
        if (to.machine != machines.present().address.name)
            ctx.spawn("changing machines", std::bind_front(holdStill, ctx));
    });

    const slot::Action open{Tr::tr("Open folder on another machine"), Qt::CTRL | Qt::ALT | Qt::Key_O,
                            [ctx] { chooseMachine(ctx); }};
    slots.fill<slot::Actions>(ctx, "open-far-folder", open);
    slots.fill<slot::SidebarAction>(
        ctx, "open-far-folder",
        [open] { return slot::buttonFor({Tr::tr("Other machine"), open.shortcut, open.run}); }, 11);
    slots.fill<slot::Actions>(
        ctx, "connect-machine",
        {Tr::tr("Connect to this session's machine"),
         {},
         [&] { machines.connect(machines.present().address.name); },
         [&] { return machines.present().isFar() && !machines.present().connection.isConnected(); }});
    slots.fill<slot::SettingsSection>(ctx, "machines",
                                      {Tr::tr("Machines"), [ctx] { return makeMachinesPage(ctx); }}, 65);
}

GRAFT_PLUGIN("ui-machines", apply)

} // namespace
} // namespace graft
