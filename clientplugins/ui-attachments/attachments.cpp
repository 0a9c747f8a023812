#include "chips.h"
#include "client/machines.h"
#include "client/sessionlist.h"
#include "client/wording.h"
#include "widgets/composerslots.h"
#include "widgets/overlay.h"
#include "widgets/paint.h"
#include "widgets/windowslots.h"

#include <QFileDialog>
#include <QMimeData>

// The ways to attach something to a message: paste, drop, choose a file, or mention another session.
namespace graft {
namespace {

constexpr size_t offeredSessions = 5;
/// More characters than this would make the field slow.
constexpr qsizetype longestPaste = 16 << 10;

bool hasLocalFiles(const QMimeData &data)
{
    return data.hasUrls() && std::ranges::all_of(data.urls(), &QUrl::isLocalFile);
}

// Copied cells or paragraphs come with a picture of themselves, and a browser's image with its address.
bool isPicture(const QMimeData &data)
{
    return (data.hasImage() || data.hasFormat("image/png")) && (!data.hasText() || data.hasUrls());
}

bool attachFrom(const QMimeData &data, Uploader &uploader)
{
    if (hasLocalFiles(data)) {
        for (const QUrl &url : data.urls())
            uploader.addFile(url.toLocalFile());
    } else if (isPicture(data)) {
        uploader.addImage(data);
    } else if (const QString text = data.text(); text.size() > longestPaste) {
        uploader.addText(text);
    } else {
        return false;
    }
    return true;
}

/// While it is on show, the whole window takes dropped files.
class AttachButton : public Button
{
public:
    AttachButton(Uploader &uploader, const slot::Action &action)
        : Button({}, Flat)
        , m_uploader(uploader)
    {
        setIcon(themeIcon("plus"));
        setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
        setAccessibleName(action.text);
        setToolTip(Tr::tr("Attach images, or files of up to %1 MiB (%2)")
                       .arg(api::maxAttachmentBytes >> 20)
                       .arg(action.shortcut.toString(QKeySequence::NativeText)));
        connect(this, &Button::clicked, this, action.run);
    }

protected:
    void showEvent(QShowEvent *) override
    {
        window()->setAcceptDrops(true);
        window()->installEventFilter(this);
    }

    bool eventFilter(QObject *, QEvent *event) override
    {
        if (!isVisible() || (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop))
            return false;
        auto *drop = static_cast<QDropEvent *>(event);
        if (!hasLocalFiles(*drop->mimeData()) && !isPicture(*drop->mimeData()))
            return false;
        if (event->type() == QEvent::Drop)
            attachFrom(*drop->mimeData(), m_uploader);
        // A file manager would delete what it took to be moved.
        drop->setDropAction(Qt::CopyAction);
        drop->accept();
        return true;
    }

private:
    Uploader &m_uploader;
};

void chooseFiles(const Context &ctx, QObjectCleanupHandler &dialogs, Uploader &uploader)
{
    auto *dialog = new QFileDialog(&mainWindow(), Tr::tr("Attach files"));
    dialogs.add(dialog);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    ctx.connect(dialog, &QFileDialog::filesSelected, [&uploader](const QStringList &files) {
        for (const QString &file : files)
            uploader.addFile(file);
    });
    dialog->open();
}

Task<> findSessions(const SessionList *sessions, const CurrentSession *current, Uploader *uploader,
                    slot::CompletionQuery query, slot::OfferCompletions offer, Stop)
{
    slot::Completions found;
    const QString typed = qs(query.text);
    for (const SessionList::Workspace &workspace : sessions->byWorkspace()) {
        // With nothing typed, only this folder's are likely to be meant.
        if (typed.isEmpty() && workspace.folder != current->folder())
            continue;
        for (const api::SessionInfo *session : workspace.sessions) {
            const QString title = qs(session->title);
            if (found.items.size() < offeredSessions && session->id != current->id() && !title.isEmpty()
                && title.contains(typed, Qt::CaseInsensitive))
                found.items.push_back({{title, baseName(session->cwd), Tr::tr("Session"),
                                        [uploader, one = *session] { uploader->addSession(one); }},
                                       '"' + title + "\" "});
        }
    }
    offer(std::move(found));
    co_return;
}

void apply(Context ctx, Slots &slots, CurrentSession &current, ModelList &models, SessionList &sessions,
           Connection &, Machines &)
{
    auto &uploader = ctx.make<Uploader>(ctx, current);
    const auto takenIf = [](bool isTaken) {
        return isTaken ? std::optional(std::monostate()) : std::nullopt;
    };
    ctx.on<ComposerPaste>(
        [=, &uploader](const QMimeData *data) { return takenIf(attachFrom(*data, uploader)); });
    ctx.on<AttachFetched>(std::bind_front(&Uploader::addFetched, &uploader));
    ctx.on<ComposerSend>(
        [=, &uploader](api::Delivery delivery) { return takenIf(uploader.holdsBack(delivery)); });

    const slot::Action attach{Tr::tr("Attach files"), Qt::CTRL | Qt::Key_U,
                              [ctx, &dialogs = ctx.make<QObjectCleanupHandler>(), &uploader] {
                                  chooseFiles(ctx, dialogs, uploader);
                              }};
    slots.fill<slot::Actions>(ctx, "attach", attach);
    slots.fill<slot::InputLeft>(
        ctx, "attach", [&uploader, attach] { return new AttachButton(uploader, attach); }, -10);
    slots.fill<slot::InputTop>(ctx, "attachments",
                               [&, ctx] { return makeChips(ctx, uploader, current, models); });
    slots.fill<slot::CompletionSources>(
        ctx, "sessions", {'@', std::bind_front(findSessions, &sessions, &current, &uploader)}, 10);
}

} // namespace

GRAFT_PLUGIN("ui-attachments", apply)

} // namespace graft
