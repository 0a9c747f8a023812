#include "filetree.h"

#include "api/files.h"
#include "client/navigation.h"
#include "client/wording.h"
#include "widgets/button.h"
#include "widgets/composerslots.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QClipboard>
#include <QStyledItemDelegate>
#include <QTreeWidget>

namespace graft {
namespace {

constexpr int levelWidth = 14;
constexpr int markWidth = 14;

/// A file, a folder, or with no path a remark about its folder.
struct Node : QTreeWidgetItem
{
    Node(const QString &text, std::string path, bool isFolder)
        : QTreeWidgetItem({printable(text)})
        , path(std::move(path))
        , isFolder(isFolder)
    {
        setChildIndicatorPolicy(isFolder ? ShowIndicator : DontShowIndicator);
    }

    QString mention() const { return mentionOf(qs(path) + (isFolder ? "/" : "")); }

    std::string path;
    bool isFolder;
    /// Lives while its entries are followed.
    std::unique_ptr<QObject> following;
};

class FileTree : public QTreeWidget
{
public:
    /// `stateChanged` is given what to show in place of the tree, if anything.
    FileTree(Context ctx, const CurrentSession &current,
             std::function<void(const std::optional<StateView::State> &)> stateChanged)
        : m_ctx(std::move(ctx))
        , m_current(current)
        , m_stateChanged(std::move(stateChanged))
    {
        setAccessibleName(Tr::tr("Workspace files"));
        setItemDelegate(new RowSizer(this));
        setHeaderHidden(true);
        setFrameShape(NoFrame);
        setIndentation(0);
        setUniformRowHeights(true);
        setExpandsOnDoubleClick(false);
        setVerticalScrollMode(ScrollPerPixel);
        viewport()->setAutoFillBackground(false);
        connect(this, &QTreeWidget::itemClicked, this, &FileTree::choose);
        connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem *item) {
            auto *node = static_cast<Node *>(item);
            follow(node, node->path, node->following);
        });
        connect(this, &QTreeWidget::itemCollapsed, this, [](QTreeWidgetItem *item) {
            static_cast<Node *>(item)->following.reset();
            qDeleteAll(item->takeChildren());
        });
        connect(&current, &CurrentSession::opened, this, [this] {
            if (m_folder != m_current.folder())
                load();
        });
    }

    void load()
    {
        m_folder = m_current.folder();
        clear();
        m_stateChanged(StateView::State{.title = Tr::tr("Loading…")});
        follow(invisibleRootItem(), "", m_following);
    }

protected:
    void drawRow(QPainter *painter, const QStyleOptionViewItem &option,
                 const QModelIndex &index) const override
    {
        const auto *node = static_cast<Node *>(itemFromIndex(index));
        QRect room(0, option.rect.top(), viewport()->width(), option.rect.height());
        if (index == currentIndex())
            paintBox(*painter, room, controlRadius, Ink::Selected,
                     hasFocus() ? std::optional(Ink::Accent) : std::nullopt);
        room.adjust(6, 0, -6, 0);
        for (const QTreeWidgetItem *above = node->parent(); above; above = above->parent())
            room.setLeft(room.left() + levelWidth);
        if (!node->path.empty())
            themeIcon(!node->isFolder      ? "file"
                      : node->isExpanded() ? "chevron-down"
                                           : "chevron-right")
                .paint(painter, room.left(), room.center().y() - markWidth / 2 + 1, markWidth, markWidth);
        room.setLeft(room.left() + markWidth + 6);
        painter->setFont(themeFont(Face::Body));
        painter->setPen(
            themeColor(node->path.empty() || node->text(0).startsWith('.') ? Ink::Muted : Ink::Text));
        painter->drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                          painter->fontMetrics().elidedText(node->text(0), Qt::ElideMiddle, room.width()));
    }

    void keyPressEvent(QKeyEvent *event) override
    {
        const auto *node = static_cast<Node *>(currentItem());
        if (node && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
            choose(currentItem());
        else if (node && !node->path.empty() && event->text() == "@")
            m_ctx.emit<ComposerInsert>(node->mention());
        else
            QTreeWidget::keyPressEvent(event);
    }

    void mouseReleaseEvent(QMouseEvent *event) override
    {
        if (event->button() == Qt::LeftButton)
            QTreeWidget::mouseReleaseEvent(event);
    }

    void contextMenuEvent(QContextMenuEvent *event) override
    {
        const auto *node = static_cast<Node *>(currentItem());
        if (!node || node->path.empty())
            return;
        auto *menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(Tr::tr("Mention in message") + "\t@", this,
                        [this, mention = node->mention()] { m_ctx.emit<ComposerInsert>(mention); });
        menu->addAction(Tr::tr("Copy the path"), this,
                        [path = qs(node->path)] { QApplication::clipboard()->setText(path); });
        menu->popup(event->globalPos());
    }

private:
    struct RowSizer : QStyledItemDelegate
    {
        using QStyledItemDelegate::QStyledItemDelegate;

        QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
        {
            return {0, QFontMetrics(themeFont(Face::Body)).height() + 10};
        }
    };

    void choose(QTreeWidgetItem *item)
    {
        if (const auto *node = static_cast<Node *>(item); node->isFolder)
            item->setExpanded(!item->isExpanded());
        else if (!node->path.empty())
            m_ctx.emit<OpenFile>(FileLocation{"./" + node->path});
    }

    void follow(QTreeWidgetItem *folder, const std::string &path, std::unique_ptr<QObject> &following)
    {
        following = std::make_unique<QObject>();
        const auto watch = [this, folder, params = api::FolderParams{m_folder, path}](const Stop &stop) {
            const auto take = [=, this](const api::FileList &list) {
                if (!stop.stop_requested())
                    merge(folder, params.path, list);
            };
            return m_ctx.get<Connection>().follow<api::WatchFolder>([params] { return params; }, take, stop);
        };
        spawnFor(m_ctx, following.get(), "following a folder", watch,
                 [this, folder](const std::string &failure) {
                     qDeleteAll(folder->takeChildren());
                     if (folder != invisibleRootItem())
                         return folder->addChild(new Node(sentenceOf(failure), {}, false));
                     m_stateChanged(StateView::State{"alert", Tr::tr("The files cannot be listed"),
                                                     sentenceOf(failure), Tr::tr("Try again"), true});
                 });
    }

    // The nodes that stay are left as they are, unfolded or chosen. Both lists are in the host's order.
    void merge(QTreeWidgetItem *folder, const std::string &path, const api::FileList &list)
    {
        const std::string prefix = path.empty() ? "" : path + '/';
        std::set<std::pair<std::string, bool>> missing;
        for (const auto &[name, isFolder] : list.entries)
            missing.emplace(prefix + name, isFolder);
        for (int place = folder->childCount(); place-- > 0;) {
            if (auto *node = static_cast<Node *>(folder->child(place));
                missing.erase({node->path, node->isFolder}) == 0)
                delete node;
        }
        // Neighbours go in together, since each insertion costs the view a pass over them all.
        QList<QTreeWidgetItem *> run;
        for (int place = 0; const auto &[name, isFolder] : list.entries) {
            if (missing.contains({prefix + name, isFolder}))
                run << new Node(qs(name), prefix + name, isFolder);
            else if (const int start = place - int(run.size()); start < place)
                folder->insertChildren(start, std::exchange(run, {}));
            ++place;
        }
        if (list.isCut)
            run << new Node(Tr::tr("There are more. Find one with Ctrl+P."), {}, false);
        else if (list.entries.empty() && !path.empty())
            run << new Node(Tr::tr("Empty"), {}, false);
        folder->addChildren(run);
        if (path.empty() && list.entries.empty())
            m_stateChanged(StateView::State{"folder", Tr::tr("This folder is empty"),
                                            Tr::tr("Files appear here as they are made.")});
        else if (path.empty())
            m_stateChanged({});
    }

    Context m_ctx;
    const CurrentSession &m_current;
    std::function<void(const std::optional<StateView::State> &)> m_stateChanged;
    std::string m_folder;
    std::unique_ptr<QObject> m_following;
};

} // namespace

QWidget *makeFileTree(const Context &ctx, const CurrentSession &current, std::function<void()> findFile)
{
    auto *state = new StateView({});
    auto *pages = new QStackedWidget;
    auto *tree = new FileTree(ctx, current, [pages, state](const std::optional<StateView::State> &shown) {
        state->setState(shown.value_or(StateView::State()));
        pages->setCurrentIndex(shown ? 0 : 1);
    });
    pages->addWidget(state);
    pages->addWidget(tree);
    QObject::connect(state, &StateView::triggered, tree, &FileTree::load);
    auto *find = new Button(Tr::tr("Go to file"), Button::Flat);
    find->setIcon(themeIcon("search"));
    find->setHint("Ctrl P");
    QObject::connect(find, &Button::clicked, find, std::move(findFile));
    tree->load();
    return holding(column({find, {pages, 1}}, 4, {12, 10, 12, 0}));
}

} // namespace graft
