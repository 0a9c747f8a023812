#include "client/currentsession.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/diffparts.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"
#include "widgets/transcriptview.h"
#include "widgets/windowslots.h"

namespace graft {
namespace {

// A row is several widgets, so a session that wrote a whole tree lists only so many.
constexpr size_t listedFiles = 200;

/// The files that the session's edits changed, and the one whose diff is open.
class Changes
{
public:
    struct File
    {
        int added = 0;
        int removed = 0;
        /// The seqs of the calls.
        std::set<size_t> edits;
    };
    using FilesChange = Emit<"ui-changes/files">;
    using OpenChange = Emit<"ui-changes/open">;

    Changes(Context ctx, Slots &slots, const CurrentSession &current)
        : m_ctx(std::move(ctx))
        , m_slots(slots)
        , m_conversation(current.conversation())
    {
        m_soon.setSingleShot(true);
        m_ctx.connect(&m_soon, &QTimer::timeout, [this] { m_ctx.emit<FilesChange>(); });
        m_ctx.connect(&m_conversation, &Conversation::entryChanged, [this](size_t index) { note(index); });
        m_ctx.connect(&current, &CurrentSession::promptSent, [this] { open({}); });
        m_ctx.connect(&current, &CurrentSession::opened, [this] {
            m_files.clear();
            m_diffs.clear();
            open({});
            m_ctx.emit<FilesChange>();
        });
        for (size_t index = 0; index < m_conversation.entries().size(); ++index)
            note(index);
    }

    const std::map<std::string, File> &files() const { return m_files; }
    const std::string &openPath() const { return m_openPath; }
    const api::FileDiff *diffAt(size_t seq) const { return &m_diffs.at(seq); }

    /// An empty path closes the diff.
    void open(std::string path)
    {
        m_openPath = std::move(path);
        m_slots.refresh<slot::SessionPage>();
        m_ctx.emit<OpenChange>();
    }

private:
    void note(size_t index)
    {
        const auto *use = std::get_if<ToolUse>(&m_conversation.entries().at(index));
        const auto seq = size_t(m_conversation.lastTurn()->seqOf(index));
        if (const auto diff = use ? use->diff() : std::nullopt;
            diff && m_files[diff->path].edits.insert(seq).second) {
            m_diffs[seq] = *diff;
            m_files[diff->path].added += diff->added;
            m_files[diff->path].removed += diff->removed;
            m_soon.start();
        }
    }

    Context m_ctx;
    Slots &m_slots;
    const Conversation &m_conversation;
    std::map<std::string, File> m_files;
    std::map<size_t, api::FileDiff> m_diffs;
    std::string m_openPath;
    QTimer m_soon;
};

QWidget *makeFileRow(const Context &ctx, Changes &changes, const std::string &path, const Changes::File &file)
{
    auto *button = new Button({}, Button::Flat);
    button->setAccessibleName(qs(path));
    button->setToolTip(plainToolTip(qs(path)));
    button->setCheckable(true);
    const auto check = [button, &changes, path] { button->setChecked(path == changes.openPath()); };
    listen<Changes::OpenChange>(ctx, button, check);
    check();
    button->setFixedHeight(32);
    auto *folder = new Label(printable(qs(path).section('/', 0, -2)), Label::Small);
    folder->setElideMode(Qt::ElideLeft);
    folder->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    button->setLayout(
        row({new Label(printable(baseName(path))), {folder, 1}, lineCounts(file.added, file.removed)}, 8,
            {8, 0, 8, 0}));
    QObject::connect(button, &Button::clicked, button,
                     [&changes, path](bool isOn) { changes.open(isOn ? path : ""); });
    return button;
}

void listFiles(const Context &ctx, QBoxLayout *list, Changes &changes)
{
    clearLayout(list);
    if (changes.files().empty())
        return list->addWidget(new StateView(
            {.title = Tr::tr("No changes yet"),
             .detail = Tr::tr("The files that the agent edits in this session will be listed here.")}));
    Changes::File total;
    for (const auto &[path, file] : changes.files()) {
        total.added += file.added;
        total.removed += file.removed;
        if (size_t(list->count()) < listedFiles)
            list->addWidget(makeFileRow(ctx, changes, path, file));
    }
    if (changes.files().size() > listedFiles)
        list->addWidget(
            new Label(Tr::tr("…and %1 more.").arg(changes.files().size() - listedFiles), Label::Small));
    list->insertLayout(0, row({new Label(Tr::tr("Edits in this session"), Label::Muted), stretch,
                               lineCounts(total.added, total.removed)},
                              8, {8, 8, 8, 8}));
    list->addStretch();
}

QWidget *makeTab(const Context &ctx, Changes &changes)
{
    QBoxLayout *list = column({}, 2, {12, 10, 12, 12});
    QWidget *tab = scrolling(holding(list, new Panel(Ink::Side)));
    listen<Changes::FilesChange>(ctx, tab, [ctx, list, &changes] { listFiles(ctx, list, changes); });
    listFiles(ctx, list, changes);
    return tab;
}

QWidget *makeDiffPage(const Context &ctx, Changes &changes)
{
    auto *title = new Label({}, Label::Mono);
    auto *back = new Button(Tr::tr("Back to the chat"), Button::Flat);
    back->setIcon(themeIcon("close"));
    QObject::connect(back, &Button::clicked, back, [&changes] { changes.open({}); });
    auto *view = new TranscriptView;
    view->setAccessibleName(Tr::tr("Edits"));
    const auto refresh = [title, view, &changes] {
        const auto file = changes.files().find(changes.openPath());
        if (const QString path = printable(qs(changes.openPath())); path != title->text()) {
            title->setText(path);
            view->clear();
        }
        for (const size_t index : file == changes.files().end() ? std::set<size_t>() : file->second.edits) {
            if (view->contains(std::to_string(index)))
                continue;
            view->append(std::to_string(index), TranscriptItem::card([diff = *changes.diffAt(index)] {
                             constexpr int shownLines = 400;
                             auto *card = new Card;
                             card->header()->addWidget(new Label(
                                 diff.created ? Tr::tr("Created") : Tr::tr("Edited"), Label::Strong));
                             card->header()->addWidget(lineCounts(diff.added, diff.removed));
                             card->header()->addStretch();
                             card->body()->addWidget(diffBody(diff, shownLines));
                             return card;
                         }));
        }
    };
    listen<Changes::FilesChange>(ctx, view, refresh);
    listen<Changes::OpenChange>(ctx, view, refresh);
    refresh();
    return holding(column(
        {centered(row({title, stretch, back}), TranscriptView::columnWidth, {24, 12, 34, 0}), {view, 1}}, 0));
}

void apply(Context ctx, Slots &slots, CurrentSession &current)
{
    auto &changes = ctx.make<Changes>(ctx, slots, current);
    slots.fill<slot::Details>(ctx, "changes",
                              {Tr::tr("Changes"), [ctx, &changes] { return makeTab(ctx, changes); }});
    slots.fill<slot::SessionPage>(ctx, "diff",
                                  {[&] { return !changes.openPath().empty(); },
                                   [ctx, &changes] { return makeDiffPage(ctx, changes); }});
}

GRAFT_PLUGIN("ui-changes", apply)

} // namespace
} // namespace graft
