#include "views.h"
#include "widgets/changelist.h"
#include "widgets/layouts.h"
#include "widgets/paint.h"
#include "widgets/stateview.h"

#include <QAbstractItemDelegate>
#include <QKeyEvent>

// The uncommitted files, in their four groups.
namespace graft::gitui {
namespace {

QRect moveButtonIn(const QRect &row)
{
    return row.adjusted(row.width() - row.height(), 0, 0, 0);
}

/// Paints a row as the list would, with a button at its end.
class WithMoveButton : public QAbstractItemDelegate
{
public:
    WithMoveButton(QListView *list, QIcon icon)
        : QAbstractItemDelegate(list)
        , m_inner(*list->itemDelegate())
        , m_icon(std::move(icon))
    {}

    QSize sizeHint(const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        return m_inner.sizeHint(option, index);
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        constexpr int iconSize = 14;
        const QRect button = moveButtonIn(option.rect);
        QStyleOptionViewItem rest = option;
        rest.rect.setRight(button.left());
        m_inner.paint(painter, rest, index);
        const int margin = (button.height() - iconSize) / 2;
        m_icon.paint(painter, QRect(button.topLeft() + QPoint(margin, margin), QSize(iconSize, iconSize)));
    }

private:
    const QAbstractItemDelegate &m_inner;
    QIcon m_icon;
};

/// Space, or the button at the end of a row, moves the file.
class MovingList : public ChangeList
{
public:
    MovingList(Checkout &checkout, api::GitGroup group)
        : ChangeList(wordsFor(group).list)
        , m_checkout(checkout)
        , m_group(group)
    {
        setItemDelegate(new WithMoveButton(this, themeIcon(group == api::GitGroup::Staged       ? "minus"
                                                           : group == api::GitGroup::Conflicted ? "check"
                                                                                                : "plus")));
        setAccessibleDescription(Tr::tr("Enter shows the diff. Space stages or unstages the file."));
    }

    /// The keyboard's place goes to the file that follows one that has left.
    void replaceFiles(const std::vector<api::ChangedFile> &listed)
    {
        const int place = currentIndex().row();
        setFiles(listed);
        if (place >= 0 && !currentFile())
            setCurrentIndex(model()->index(std::min(place, int(listed.size()) - 1), 0));
    }

protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        if (event->key() != Qt::Key_Space)
            ChangeList::keyPressEvent(event);
        else if (const api::ChangedFile *file = currentFile())
            m_checkout.move(m_group, file->key);
    }

    void mouseReleaseEvent(QMouseEvent *event) override
    {
        const QModelIndex index = indexAt(event->pos());
        if (index.isValid() && index == currentIndex() && event->button() == Qt::LeftButton
            && moveButtonIn(visualRect(index)).contains(event->pos()))
            m_checkout.move(m_group, currentFile()->key);
        else
            ChangeList::mouseReleaseEvent(event);
    }

    // Quick clicks move one file after another.
    void mouseDoubleClickEvent(QMouseEvent *event) override { mousePressEvent(event); }

private:
    Checkout &m_checkout;
    api::GitGroup m_group;
};

class FileGroups : public QWidget
{
public:
    explicit FileGroups(Checkout &checkout)
        : m_checkout(checkout)
    {
        using enum api::GitGroup;
        QBoxLayout *layout = column({}, 0);
        for (const api::GitGroup group : {Conflicted, Staged, Unstaged, Untracked})
            addGroup(*layout, group);
        layout->addWidget(m_clean, 1);
        layout->addStretch();
        setLayout(layout);
        connect(&checkout, &Checkout::changed, this, &FileGroups::present);
        present();
    }

private:
    struct Group
    {
        api::GitGroup group;
        QWidget *header;
        Label *count;
        Button *moveAll;
        MovingList *list;
        Label *notes;
    };

    void addGroup(QBoxLayout &layout, api::GitGroup group)
    {
        const GroupWords words = wordsFor(group);
        auto *heading = new Label(words.heading, Label::Strong);
        if (group == api::GitGroup::Conflicted)
            heading->setInk(Ink::Warning);
        auto *count = new Label({}, Label::Small);
        auto *moveAll = new Button(words.moveAll, Button::Flat);
        auto *list = new MovingList(m_checkout, group);
        Label *notes = paragraph({}, Label::Small);
        notes->setContentsMargins(8, 2, 8, 2);
        QWidget *header = holding(row({heading, count, stretch, moveAll}, 6, {8, 6, 0, 0}));
        layout.addWidget(header);
        layout.addWidget(list);
        layout.addWidget(notes);
        connect(moveAll, &Button::clicked, this, [this, group] { m_checkout.move(group); });
        connect(list, &ChangeList::chosen, this,
                [this, group](const api::ChangedFile &file) { m_checkout.toggleDiff(file, group); });
        m_groups.push_back({group, header, count, moveAll, list, notes});
    }

    void present()
    {
        const auto &status = m_checkout.status();
        if (!status)
            return;
        const bool hadFocus =
            std::ranges::any_of(m_groups, [](const Group &one) { return one.list->hasFocus(); });
        QWidget *first = nullptr;
        setFocusProxy(nullptr);
        for (const Group &one : m_groups) {
            const api::ChangedFiles &files = status->files.of(one.group);
            one.count->setText(QLocale().toString(files.count));
            one.moveAll->setEnabled(!status->waitsForTrust);
            if (one.list->files() != files.listed)
                one.list->replaceFiles(files.listed);
            one.list->setOpenKey(m_checkout.openKey(one.group));
            one.header->setVisible(files.count > 0);
            one.list->setVisible(files.count > 0);
            showText(one.notes, omissionsOf(files));
            first = first || files.count == 0 ? first : one.list;
        }
        m_clean->setVisible(!first);
        setFocusProxy(first);
        if (hadFocus && std::ranges::none_of(m_groups, [](const Group &one) { return one.list->hasFocus(); }))
            setFocus();
    }

    Checkout &m_checkout;
    std::vector<Group> m_groups;
    StateView *m_clean = new StateView({.title = Tr::tr("Nothing to commit")});
};

} // namespace

GroupWords wordsFor(api::GitGroup group)
{
    switch (group) {
    case api::GitGroup::Conflicted:
        return {Tr::tr("Conflicts"), Tr::tr("Files in conflict"), Tr::tr("Mark as resolved"),
                Tr::tr("Mark all as resolved")};
    case api::GitGroup::Staged:
        return {Tr::tr("Staged"), Tr::tr("Staged files"), Tr::tr("Unstage the file"), Tr::tr("Unstage all")};
    case api::GitGroup::Unstaged:
        return {Tr::tr("Unstaged"), Tr::tr("Unstaged files"), Tr::tr("Stage the file"), Tr::tr("Stage all")};
    case api::GitGroup::Untracked:
        break;
    }
    return {Tr::tr("Untracked"), Tr::tr("Untracked files"), Tr::tr("Stage the file"), Tr::tr("Add all")};
}

QWidget *makeFileGroups(Checkout &checkout)
{
    return new FileGroups(checkout);
}

} // namespace graft::gitui
