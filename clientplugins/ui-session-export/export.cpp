#include "api/archive.h"
#include "client/wording.h"
#include "widgets/frameslots.h"
#include "widgets/overlay.h"
#include "widgets/toast.h"

#include <QFileDialog>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>

namespace graft {
namespace {

// The file is replaced at once or not at all.
Task<> save(Context ctx, api::ExportParams params, QString path, Stop stop)
{
    std::string text;
    co_await ctx.get<Connection>().stream<api::ExportSession>(
        params, [&text](const std::string &piece) { text += piece; }, stop);
    co_await offThread([&] {
        QSaveFile file(path);
        if (!file.open(QIODevice::WriteOnly) || file.write(text.data(), qint64(text.size())) < 0
            || !file.flush() || !file.commit())
            throw Error("%1: %2", path, file.errorString());
    });
    throwIfStopped(stop);
    showToast(ctx, {Tr::tr("Exported to %1").arg(path)});
}

QString fileNameOf(const std::string &title)
{
    static const QRegularExpression unfit(R"([^\p{L}\p{N}_-]+)");
    const QString name = qs(firstBytes(title, 120)).replace(unfit, " ").trimmed();
    return name.isEmpty() ? "session" : name;
}

void askWhere(const Context &ctx, QObject *owner, api::ExportFormat format, const api::SessionInfo &session)
{
    const bool isMarkdown = format == api::ExportFormat::Markdown;
    auto *dialog = new QFileDialog(&mainWindow(), Tr::tr("Export the session"),
                                   QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation),
                                   isMarkdown ? Tr::tr("Markdown (*.md)") : Tr::tr("JSON Lines (*.jsonl)"));
    giveTo(ctx, dialog);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(isMarkdown ? "md" : "jsonl");
    dialog->selectFile(fileNameOf(session.title) + '.' + dialog->defaultSuffix());
    QObject::connect(dialog, &QFileDialog::fileSelected, owner, [=](const QString &path) {
        spawnFor(ctx, owner, "exporting",
                 std::bind_front(save, ctx, api::ExportParams{session.id, format}, path),
                 toastFailure(ctx, Tr::tr("The session was not exported: %1")));
    });
    dialog->open();
}

void apply(Context ctx, Slots &, Connection &, SessionList &, CurrentSession &)
{
    auto &owner = ctx.make<QObject>();
    slot::offerSessionAction(ctx, "export-markdown",
                             {Tr::tr("Export as Markdown…"), Qt::CTRL | Qt::SHIFT | Qt::Key_S,
                              std::bind_front(askWhere, ctx, &owner, api::ExportFormat::Markdown)},
                             50);
    slot::offerSessionAction(
        ctx, "export-jsonl",
        {Tr::tr("Export as JSONL…"), {}, std::bind_front(askWhere, ctx, &owner, api::ExportFormat::Jsonl)},
        51);
}

GRAFT_PLUGIN("ui-session-export", apply)

} // namespace
} // namespace graft
