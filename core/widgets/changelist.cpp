#include "changelist.h"

#include "label.h"
#include "paint.h"
#include "rowlist.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

namespace graft {
namespace {

QString caveatOf(const api::ChangedFile &file)
{
    switch (file.caveat) {
    case api::Caveat::Uncovered:
        return Tr::tr("no copy");
    case api::Caveat::Doubtful:
        return Tr::tr("may be yours");
    case api::Caveat::Undone:
        return Tr::tr("undone");
    case api::Caveat::ChangedSince:
        return Tr::tr("changed since");
    case api::Caveat::None:
        break;
    }
    return {};
}

// In a preview, the kind says what is yet to happen.
QString kindOf(const api::ChangedFile &file)
{
    if (file.caveat == api::Caveat::Undone || (file.version && file.caveat == api::Caveat::Uncovered))
        return {};
    if (file.kind == api::ChangeKind::Deleted)
        return file.version ? Tr::tr("will be deleted") : Tr::tr("deleted");
    if (file.kind == api::ChangeKind::Created && file.version)
        return Tr::tr("will return");
    return file.kind == api::ChangeKind::Created && file.added == 0 ? Tr::tr("new") : QString();
}

} // namespace

class ChangeList::Model : public QAbstractListModel
{
public:
    explicit Model(ChangeList *list)
        : QAbstractListModel(list)
        , m_list(*list)
    {}

    void replace(std::vector<api::ChangedFile> files)
    {
        beginResetModel();
        m_list.m_files = std::move(files);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : int(m_list.m_files.size());
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const api::ChangedFile &file = m_list.m_files[size_t(index.row())];
        switch (role) {
        case Qt::DisplayRole:
            return qs(file.path);
        case Qt::ToolTipRole:
            return plainToolTip(qs(file.path));
        case Qt::AccessibleDescriptionRole:
            return QString("+%1 −%2 %3 %4")
                .arg(file.added)
                .arg(file.removed)
                .arg(kindOf(file), caveatOf(file))
                .simplified();
        case Qt::CheckStateRole:
            if (m_list.m_asksAboutConflicts && isConflict(file))
                return m_list.isTicked(file) ? Qt::Checked : Qt::Unchecked;
            return {};
        default:
            return {};
        }
    }

private:
    ChangeList &m_list;
};

class ChangeList::Painter : public QStyledItemDelegate
{
public:
    explicit Painter(ChangeList *list)
        : QStyledItemDelegate(list)
        , m_list(*list)
    {}

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, listRowHeight()};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const api::ChangedFile &file = m_list.m_files[size_t(index.row())];
        paintListRow(*painter, option, {}, file.key == m_list.m_openKey);
        QRect room = option.rect.adjusted(8, 0, -8, 0);
        if (const QVariant tick = index.data(Qt::CheckStateRole); tick.isValid()) {
            const int size = m_list.style()->pixelMetric(QStyle::PM_IndicatorWidth);
            QStyleOptionButton box;
            box.rect = QRect(room.left(), room.center().y() - size / 2 + 1, size, size);
            box.state = QStyle::State_Enabled | (tick == Qt::Checked ? QStyle::State_On : QStyle::State_Off);
            m_list.style()->drawPrimitive(QStyle::PE_IndicatorCheckBox, &box, painter);
            room.setLeft(room.left() + size + 8);
        }
        const auto write = [&](const QString &text, Face face, Ink ink, Qt::Alignment side,
                               Qt::TextElideMode cut) {
            painter->setFont(themeFont(face));
            painter->setPen(themeColor(option.state & QStyle::State_Enabled ? ink : Ink::Muted));
            const QString shown = painter->fontMetrics().elidedText(text, cut, room.width());
            painter->drawText(room, int(side | Qt::AlignVCenter), shown);
            const int width = shown.isEmpty() ? 0 : painter->fontMetrics().horizontalAdvance(shown) + 8;
            room.adjust(side == Qt::AlignLeft ? width : 0, 0, side == Qt::AlignLeft ? 0 : -width, 0);
        };
        const bool isUndone = file.caveat == api::Caveat::Undone;
        if (file.removed > 0 && !isUndone)
            write(QString("−%1").arg(file.removed), Face::Body, Ink::Error, Qt::AlignRight, Qt::ElideRight);
        if (file.added > 0 && !isUndone)
            write(QString("+%1").arg(file.added), Face::Body, Ink::Accent, Qt::AlignRight, Qt::ElideRight);
        write(kindOf(file), Face::Small, Ink::Muted, Qt::AlignRight, Qt::ElideRight);
        write(caveatOf(file), Face::Small, isUndone ? Ink::Muted : Ink::Warning, Qt::AlignRight,
              Qt::ElideRight);
        const QString path = printable(qs(file.path)).replace('\n', u'↵');
        write(path.section('/', -1, -1, QString::SectionSkipEmpty), Face::Body,
              isUndone ? Ink::Muted : Ink::Text, Qt::AlignLeft, Qt::ElideMiddle);
        write(path.section('/', 0, path.endsWith('/') ? -3 : -2), Face::Small, Ink::Muted, Qt::AlignLeft,
              Qt::ElideLeft);
    }

private:
    const ChangeList &m_list;
};

ChangeList::ChangeList(const QString &accessibleName, int maximumRows)
    : m_maximumRows(maximumRows)
{
    setModel(new Model(this));
    setItemDelegate(new Painter(this));
    setAccessibleName(accessibleName);
    flattenList(*this);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    connect(this, &QListView::clicked, this, &ChangeList::choose);
}

void ChangeList::setFiles(std::vector<api::ChangedFile> files)
{
    if (files == m_files)
        return;
    const std::string place = currentFile() ? currentFile()->key : "";
    const int scrolled = verticalScrollBar()->value();
    static_cast<Model *>(model())->replace(std::move(files));
    if (const auto same = std::ranges::find(m_files, place, &api::ChangedFile::key); same != m_files.end())
        setCurrentIndex(model()->index(int(same - m_files.begin()), 0));
    verticalScrollBar()->setValue(scrolled);
    updateGeometry();
}

const api::ChangedFile *ChangeList::currentFile() const
{
    return currentIndex().isValid() ? &m_files[size_t(currentIndex().row())] : nullptr;
}

void ChangeList::setOpenKey(std::string key)
{
    m_openKey = std::move(key);
    viewport()->update();
}

void ChangeList::askAboutConflicts()
{
    m_asksAboutConflicts = true;
}

void ChangeList::tickAll(bool isTicked)
{
    m_ticked.clear();
    for (const api::ChangedFile &file : m_files) {
        if (isTicked && isConflict(file))
            m_ticked.insert(file.key);
    }
    viewport()->update();
}

QSize ChangeList::sizeHint() const
{
    return {0, std::min(int(m_files.size()), m_maximumRows) * listRowHeight()};
}

QSize ChangeList::minimumSizeHint() const
{
    return sizeHint().boundedTo({0, listRowHeight()});
}

void ChangeList::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space)
        choose(currentIndex());
    else
        QListView::keyPressEvent(event);
}

void ChangeList::choose(const QModelIndex &index)
{
    if (!index.isValid())
        return;
    const api::ChangedFile file = m_files[size_t(index.row())];
    if (index.data(Qt::CheckStateRole).isValid() && !m_ticked.insert(file.key).second)
        m_ticked.erase(file.key);
    update(index);
    Q_EMIT chosen(file);
}

bool isConflict(const api::ChangedFile &file)
{
    return file.caveat == api::Caveat::Doubtful || file.caveat == api::Caveat::ChangedSince;
}

QString omissionsOf(const api::ChangedFiles &files)
{
    QStringList lines;
    if (const int unlisted = files.count - int(files.listed.size()); unlisted > 0)
        lines << Tr::tr("%n more file(s) are not listed.", nullptr, unlisted);
    for (const std::string &gap : files.gaps)
        lines << qs(gap);
    return lines.join('\n');
}

} // namespace graft
