#include "client/askrewind.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/card.h"
#include "widgets/changelist.h"
#include "widgets/diffpane.h"
#include "widgets/diffparts.h"
#include "widgets/filterlist.h"
#include "widgets/layouts.h"
#include "widgets/menus.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

namespace graft {
namespace {

using FocusChanges = Emit<"ui-changes/focus">;

constexpr size_t turnsInMenu = 10;

api::SeqRange rangeOf(const api::Checkpoint &point)
{
    return {point.seq, point.seq};
}

/// To a width in heights of a line.
QString shortened(const QString &text, int width)
{
    const QFontMetrics metrics(themeFont(Face::Body));
    return metrics.elidedText(text, Qt::ElideRight, width * metrics.height());
}

QString nameOf(const api::Checkpoint &point)
{
    const QString title = printable(qs(point.title).simplified());
    if (point.isRewind)
        return title.isEmpty() ? Tr::tr("Rewind") : Tr::tr("Undo of %1").arg(baseName(point.title));
    return title.isEmpty() ? Tr::tr("A turn without words") : title;
}

/// It follows the host only while it is on show, since watching makes the host look at the workspace.
class ChangesTab : public Panel
{
public:
    ChangesTab(Context ctx, const CurrentSession &current, DiffPane &pane)
        : Panel(Ink::Side)
        , m_ctx(std::move(ctx))
        , m_current(current)
        , m_pane(pane)
    {
        m_scope->setDropdown(std::bind_front(&ChangesTab::offerScopes, this));
        m_notes->setContentsMargins(8, 4, 8, 0);
        setLayout(column({row({m_scope, stretch, m_total}, 8, {0, 0, 8, 0}),
                          m_list,
                          {m_state, 1},
                          m_notes,
                          row({stretch, m_rewind}, 0, {0, 6, 8, 0}),
                          stretch},
                         2, {12, 10, 12, 12}));
        m_list->setContextMenuPolicy(Qt::CustomContextMenu);
        m_list
            ->addAction(Tr::tr("Undo this file"), QKeySequence::Delete, this,
                        [this] {
                            if (const api::ChangedFile *file = m_list->currentFile())
                                undo (*file)();
                        })
            ->setShortcutContext(Qt::WidgetShortcut);

        connect(m_rewind, &Button::clicked, this, &ChangesTab::rewind);
        connect(m_state, &StateView::triggered, this, &ChangesTab::follow);
        connect(m_list, &QWidget::customContextMenuRequested, this, &ChangesTab::showMenu);
        connect(m_list, &ChangeList::chosen, this, [this](const api::ChangedFile &file) {
            file.key == m_pane.openKey() ? m_pane.close() : showDiff(file);
        });
        connect(&pane, &DiffPane::changed, this, [this] { m_list->setOpenKey(m_pane.openKey()); });
        connect(&current, &CurrentSession::opened, this, [this] { setScope({}, Tr::tr("This turn")); });
        listen<FocusChanges>(m_ctx, this, [this] {
            m_list->isVisible() ? m_list->setFocus(Qt::TabFocusReason)
                                : m_scope->setFocus(Qt::TabFocusReason);
        });
        setScope({}, Tr::tr("This turn"));
    }

protected:
    void showEvent(QShowEvent *) override { follow(); }
    void hideEvent(QHideEvent *) override { m_following.reset(); }

private:
    void setScope(std::optional<api::SeqRange> range, const QString &name)
    {
        m_range = range;
        m_scope->setText(shortened(name, 9));
        m_scope->setAccessibleName(Tr::tr("Changes of: %1").arg(name));
        m_pane.close();
        present({});
        m_state->setState({.title = Tr::tr("Loading…")});
        if (isVisible())
            follow();
    }

    void follow()
    {
        m_following = std::make_unique<QObject>();
        spawnFor(
            m_ctx, m_following.get(), "changes",
            [this, params = api::ChangesParams{m_current.id(), m_range}](Stop stop) {
                return m_ctx.get<Connection>().follow<api::WatchChanges>(
                    [params] { return params; },
                    [this, stop](api::ChangesReport report) {
                        if (!stop.stop_requested())
                            present(std::move(report));
                    },
                    stop);
            },
            [this](const std::string &problem) {
                present({});
                m_state->setState({"alert", Tr::tr("The changes cannot be read"), sentenceOf(problem),
                                   Tr::tr("Try again"), true});
            });
    }

    void present(api::ChangesReport report)
    {
        m_report = std::move(report);
        const std::vector<api::ChangedFile> &files = m_report.files.listed;
        int added = 0;
        int removed = 0;
        for (const api::ChangedFile &file : files) {
            added += file.caveat == api::Caveat::Undone ? 0 : file.added;
            removed += file.caveat == api::Caveat::Undone ? 0 : file.removed;
        }
        clearLayout(m_total);
        m_total->addWidget(lineCounts(added, removed));
        m_list->setFiles(files);
        m_list->setHidden(files.empty());
        m_state->setVisible(files.empty());
        m_state->setState(emptyState());
        showText(m_notes, omissionsOf(m_report.files));
        m_rewind->setText(isOnRewind() ? Tr::tr("Undo this rewind") : Tr::tr("Rewind this turn"));
        m_rewind->setVisible(isOnRewind() || (!files.empty() && m_range != api::wholeSession));

        const auto open = std::ranges::find(files, m_pane.openKey(), &api::ChangedFile::key);
        open == files.end() ? m_pane.close() : showDiff(*open);
    }

    StateView::State emptyState() const
    {
        if (m_report.checkpoints.empty())
            return {.title = Tr::tr("No changes yet"),
                    .detail =
                        Tr::tr("The files that the agent changes, also by commands, will be listed here.")};
        return {.title = Tr::tr("No file changed"),
                .detail = m_range ? QString()
                                  : Tr::tr("Earlier turns and the whole session are in the list above.")};
    }

    bool isOnRewind() const
    {
        return std::ranges::any_of(m_report.checkpoints, [this](const api::Checkpoint &point) {
            return point.isRewind && m_range == rangeOf(point);
        });
    }

    std::function<void()> choosing(std::optional<api::SeqRange> range, const QString &name)
    {
        return [tab = QPointer(this), range, name] {
            if (tab)
                tab->setScope(range, name);
        };
    }

    void offerScopes(QMenu &menu)
    {
        const auto add = [&](std::optional<api::SeqRange> range, const QString &name) {
            addChoice(menu, shortened(name, 24), range == m_range, choosing(range, name));
        };
        add({}, Tr::tr("This turn"));
        add(api::wholeSession, Tr::tr("Whole session"));
        menu.addSeparator();
        for (size_t index = 0; index < std::min(m_report.checkpoints.size(), turnsInMenu); ++index)
            add(rangeOf(m_report.checkpoints[index]), nameOf(m_report.checkpoints[index]));
        if (m_report.checkpoints.size() > turnsInMenu)
            menu.addAction(Tr::tr("All turns…"), this, &ChangesTab::offerAllTurns);
    }

    void offerAllTurns()
    {
        std::vector<ListRow> rows;
        for (const api::Checkpoint &point : m_report.checkpoints) {
            const QString age =
                ageText(QDateTime::fromMSecsSinceEpoch(point.time), QDateTime::currentDateTime());
            rows.push_back({nameOf(point), {}, age, choosing(rangeOf(point), nameOf(point))});
        }
        (new FilterList(m_ctx, Tr::tr("Find a turn")))->setRows(std::move(rows));
    }

    void rewind()
    {
        const int64_t seq = m_report.range.first;
        m_pane.close();
        m_ctx.emit<AskRewind>(isOnRewind() ? api::RewindTarget(api::UndoRewind{seq}) : api::ToTurn{seq});
    }

    std::function<void()> undo(const api::ChangedFile &file) const
    {
        return
            [ctx = m_ctx, target = api::UndoFile{m_report.range, file.key}] { ctx.emit<AskRewind>(target); };
    }

    static bool canUndo(const api::ChangedFile &file)
    {
        return file.caveat != api::Caveat::Uncovered && file.caveat != api::Caveat::Undone;
    }

    void showDiff(const api::ChangedFile &file)
    {
        DiffPane::Subject subject{
            file,
            [ctx = m_ctx, params = api::ChangeParams{m_current.id(), m_report.range, file.key}](Stop stop) {
                return ctx.get<Connection>().call<api::DescribeChange>(params, std::move(stop));
            }};
        if (canUndo(file))
            subject.actions.push_back({Tr::tr("Undo this file"), {}, undo(file)});
        m_pane.open(std::move(subject));
    }

    void showMenu(QPoint position)
    {
        const api::ChangedFile *file = m_list->currentFile();
        if (!file)
            return;
        auto *menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(Tr::tr("Open the file"), this,
                        [this, path = file->path] { m_ctx.emit<OpenFile>(FileLocation{path}); })
            ->setEnabled(file->kind != api::ChangeKind::Deleted);
        menu->addAction(Tr::tr("Undo this file"), this, undo(*file))->setEnabled(canUndo(*file));
        menu->popup(m_list->viewport()->mapToGlobal(position));
    }

    Context m_ctx;
    const CurrentSession &m_current;
    DiffPane &m_pane;
    Button *m_scope = new Button({}, Button::Flat);
    QBoxLayout *m_total = row({});
    ChangeList *m_list = new ChangeList(Tr::tr("Changed files"));
    StateView *m_state = new StateView({});
    Label *m_notes = paragraph({}, Label::Small);
    Button *m_rewind = new Button;
    std::optional<api::SeqRange> m_range;
    api::ChangesReport m_report;
    std::unique_ptr<QObject> m_following;
};

void apply(Context ctx, Slots &slots, CurrentSession &current, Connection &)
{
    auto &pane = ctx.make<DiffPane>(ctx, slots, current, "diff");
    slots.fill<slot::Details>(ctx, "changes", {Tr::tr("Changes"), [ctx, &current, &pane] {
                                                   return new ChangesTab(ctx, current, pane);
                                               }});
    slots.fill<slot::Actions>(ctx, "changes",
                              {Tr::tr("Show changes"), Qt::CTRL | Qt::SHIFT | Qt::Key_G, [ctx, &slots] {
                                   slots.choose<slot::Details>("changes");
                                   ctx.emit<FocusChanges>();
                               }});
}

GRAFT_PLUGIN("ui-changes", apply)

} // namespace
} // namespace graft
