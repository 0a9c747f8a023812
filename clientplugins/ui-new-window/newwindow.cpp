#include "client/machines.h"
#include "loader/launch.h"
#include "widgets/frameslots.h"
#include "widgets/overlay.h"
#include "widgets/toast.h"

#include <QProcess>

// Each window is a process, and those of one profile share its host.
namespace graft {
namespace {

constexpr int cascade = 32;

struct Config
{
    /// By default, the `graft-desktop` beside this program.
    Path program;
};

void startWindow(const Context &ctx, const Path &program, const std::vector<std::string> &words)
{
    const auto &launch = ctx.get<Launch>();
    const QRect own = mainWindow().normalGeometry();
    QStringList arguments{"-qwindowgeometry",
                          qs(fill("%1x%2+%3+%4", own.width(), own.height(), std::max(0, own.x()) + cascade,
                                  std::max(0, own.y()) + cascade))};
    std::vector<std::string> machine;
    if (const auto &[name, command] = ctx.get<Machines>().present().address; !name.empty())
        machine = {"--machine=" + name, "--via=" + command};
    for (const std::vector<std::string> &part : {launch.layerArguments(), machine, words})
        std::ranges::transform(part, std::back_inserter(arguments), qs);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("GRAFT_HOME", qs(launch.home.native()));
    // This window's terminal speaks for the folder that it was started in, not for the next window's.
    environment.remove("TERM");

    QProcess process;
    process.setProgram(qs(program.native()));
    process.setArguments(arguments);
    process.setProcessEnvironment(environment);
    process.setStandardInputFile(QProcess::nullDevice());
    if (!process.startDetached())
        toastFailure(ctx, Tr::tr("No window was opened, since %1 cannot be run."))(program.string());
}

void apply(Context ctx, Config config, Launch &, Slots &slots, SessionList &, CurrentSession &current,
           Machines &)
{
    if (config.program.empty())
        config.program = fill("%1/graft-desktop", QCoreApplication::applicationDirPath());
    const auto start = std::bind_front(startWindow, ctx, config.program);
    // A far host chooses these words, and none of them must be taken for an option, such as Qt's -plugin.
    const auto wordsFor = [](const std::string &id, const std::string &folder) {
        std::vector<std::string> words{folder.starts_with('/') || folder.starts_with('~') ? folder
                                                                                          : "./" + folder};
        if (!id.empty())
            words.push_back("--session=" + id);
        return words;
    };
    slots.fill<slot::Actions>(ctx, "new-window",
                              {Tr::tr("New window"), Qt::CTRL | Qt::SHIFT | Qt::Key_N, [=, &current] {
                                   start(wordsFor(current.isBlank() ? "" : current.id(), current.folder()));
                               }});
    slots.fill<slot::SessionMenu>(
        ctx, "new-window",
        {Tr::tr("Open in a new window"), Qt::CTRL | Qt::SHIFT | Qt::Key_N,
         [=](const api::SessionInfo &session) { start(wordsFor(session.id, session.cwd)); }});
}

GRAFT_PLUGIN("ui-new-window", apply)

} // namespace
} // namespace graft
