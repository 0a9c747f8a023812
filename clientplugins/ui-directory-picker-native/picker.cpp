#include "client/currentsession.h"
#include "client/machines.h"
#include "loader/launch.h"
#include "widgets/layouts.h"
#include "widgets/windowslots.h"

#include <QApplication>
#include <QFileDialog>

namespace graft {
namespace {

QWidget *makeFolderQuestion(const slot::Action &open, const std::string &folder,
                            const std::function<void()> &stay)
{
    auto *choose = new Button(open.text, Button::Primary);
    auto *keep = new Button(Tr::tr("Stay in %1").arg(qs(folder)), Button::Flat);
    QObject::connect(choose, &Button::clicked, choose, open.run);
    QObject::connect(keep, &Button::clicked, keep, stay);
    choose->setAutoDefault(true);
    keep->setAutoDefault(true);
    QTimer::singleShot(0, choose, [choose] { choose->setFocus(); });
    return scrollingPage(
        column(
            {stretch, new Label(Tr::tr("Choose a folder to work in"), Label::Title),
             paragraph(Tr::tr("The agent may change any file in it, so the folder of one project is best.")),
             8, row({choose, keep, stretch}, 8), 24, stretch}),
        560);
}

// A desktop starts its programs in the home or the root, which is no workspace until the user says so.
void askForFolder(const Context &ctx, const slot::Action &open)
{
    auto &launch = ctx.get<Launch>();
    auto &slots = ctx.get<Slots>();
    auto &current = ctx.get<CurrentSession>();
    auto &sessions = ctx.get<SessionList>();
    const QDir folder(qs(current.folder()));
    Json &isAnswered = launch.handover["ui-directory-picker-native"];
    if (isAnswered == true || !launch.arguments.empty() || qEnvironmentVariableIsSet("TERM")
        || (folder != QDir::home() && !folder.isRoot()))
        return;

    const auto settle = [&] {
        isAnswered = true;
        slots.refresh<slot::Page>();
    };
    const auto isDue = [&] {
        return isAnswered != true && sessions.isLoaded() && current.isBlank()
               && std::ranges::count(sessions.byWorkspace(), current.folder(),
                                     &SessionList::Workspace::folder)
                      == 0;
    };
    slots.fill<slot::Page>(
        ctx, "choose-folder",
        {isDue, [=, &current] { return makeFolderQuestion(open, current.folder(), settle); }}, 110);
    ctx.connect(&sessions, &SessionList::changed, [&] { slots.refresh<slot::Page>(); });
    ctx.connect(&current, &CurrentSession::opened, settle);
    ctx.on<MachineVisit>([settle](const Destination &) { settle(); });
}

void apply(Context ctx, Launch &, Slots &slots, CurrentSession &current, SessionList &, Machines &machines)
{
    auto &dialogs = ctx.make<QObjectCleanupHandler>();
    ctx.on<PickFolder>([&](const std::string &machine) {
        if (!machine.empty())
            return;
        auto *dialog = new QFileDialog(QApplication::activeWindow(), Tr::tr("Open folder"),
                                       machines.present().isFar() ? QDir::homePath() : qs(current.folder()));
        dialogs.add(dialog);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setFileMode(QFileDialog::Directory);
        dialog->setOption(QFileDialog::ShowDirsOnly);
        QObject::connect(dialog, &QFileDialog::fileSelected, &current, [&machines](const QString &folder) {
            machines.open({.folder = folder.toStdString()});
        });
        dialog->open();
    });
    const auto pick = [ctx, &machines] { ctx.emit<PickFolder>(machines.present().address.name); };
    const slot::Action open{Tr::tr("Open folder"), Qt::CTRL | Qt::Key_O, pick};
    slots.fill<slot::Actions>(ctx, "open-folder", open);
    slots.fill<slot::SidebarAction>(ctx, "open-folder", [open] { return slot::buttonFor(open); }, 10);
    if (!machines.present().isFar())
        askForFolder(ctx, open);
}

GRAFT_PLUGIN("ui-directory-picker-native", apply)

} // namespace
} // namespace graft
