#include "spanlist.h"

#include "labels.h"
#include "widgets/rowlist.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

namespace graft::trajectory {

class SpanList::Model : public QAbstractListModel
{
public:
    explicit Model(SpanList *list)
        : QAbstractListModel(list)
        , m_list(*list)
    {}

    void append(const std::vector<size_t> &rows)
    {
        beginInsertRows({}, rowCount({}), rowCount({}) + int(rows.size()) - 1);
        m_list.m_rows.insert(m_list.m_rows.end(), rows.begin(), rows.end());
        endInsertRows();
    }

    void clear()
    {
        beginResetModel();
        m_list.m_rows.clear();
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : int(m_list.m_rows.size());
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const Span &span = m_list.spanAt(index);
        if (role == Qt::DisplayRole)
            return QString(span.title + ' ' + span.text).trimmed();
        if (role == Qt::AccessibleDescriptionRole)
            return QStringList{laneName(span.lane), hintOf(span), span.isFailure ? Tr::tr("Failed") : ""}
                .join(' ')
                .simplified();
        return {};
    }

private:
    SpanList &m_list;
};

class SpanList::Painter : public QStyledItemDelegate
{
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, listRowHeight() - 4};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        const auto &list = *static_cast<SpanList *>(parent());
        const Span &span = list.spanAt(index);
        if (index.row() > 0 && list.spanAt(index.siblingAtRow(index.row() - 1)).turn != span.turn)
            painter->fillRect(QRect(option.rect.topLeft(), QSize(option.rect.width(), 1)),
                              themeColor(Ink::Line));
        paintListRow(*painter, option,
                     {span.title, span.text, hintOf(span), {}, !span.isRewound, inkOf(span)},
                     index == list.currentIndex());
    }
};

SpanList::SpanList(const Spans &spans)
    : m_spans(spans)
    , m_model(new Model(this))
{
    setModel(m_model);
    setItemDelegate(new Painter(this));
    setAccessibleName(Tr::tr("Events"));
    flattenList(*this);
    setFocusPolicy(Qt::StrongFocus);

    QScrollBar *bar = verticalScrollBar();
    connect(bar, &QScrollBar::valueChanged, this,
            [this, bar](int value) { m_followsEnd = value == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar](int, int end) {
        if (m_followsEnd)
            bar->setValue(end);
    });
}

bool SpanList::passes(const Span &span) const
{
    const std::array fits{span.lane != Lane::Log,   span.lane == Lane::Input, span.lane == Lane::Model,
                          span.lane == Lane::Tools, span.isFailure,           true};
    return fits[size_t(m_filter)]
           && (m_words.isEmpty() || m_matches.contains(span.seq) || m_matches.contains(span.endSeq)
               || span.title.contains(m_words, Qt::CaseInsensitive)
               || span.text.contains(m_words, Qt::CaseInsensitive));
}

void SpanList::extend()
{
    // Whether a span fails or matches may be known only at its end.
    if (m_seen > 0 && (m_filter == Filter::Failures || !m_words.isEmpty()))
        return rebuild();
    std::vector<size_t> rows;
    for (; m_seen < m_spans.all().size(); ++m_seen) {
        if (passes(m_spans.all()[m_seen]))
            rows.push_back(m_seen);
    }
    if (!rows.empty())
        m_model->append(rows);
    viewport()->update();
}

void SpanList::rebuild()
{
    const QModelIndex current = currentIndex();
    const size_t kept = current.isValid() ? m_rows[size_t(current.row())] : SIZE_MAX;
    m_model->clear();
    m_seen = 0;
    extend();
    const QSignalBlocker quiet(this);
    setAutoScroll(false);
    choose(kept);
    setAutoScroll(true);
}

void SpanList::setFilter(Filter filter)
{
    m_filter = filter;
    rebuild();
    scrollTo(currentIndex());
}

void SpanList::setWords(const QString &words)
{
    m_words = words;
    m_matches.clear();
    setFilter(m_filter);
}

void SpanList::addMatches(const std::vector<api::EventBrief> &events)
{
    for (const api::EventBrief &event : events)
        m_matches.insert(event.seq);
    if (!events.empty())
        rebuild();
}

bool SpanList::choose(size_t span)
{
    const auto row = std::ranges::lower_bound(m_rows, span);
    const bool isListed = row != m_rows.end() && *row == span;
    setCurrentIndex(isListed ? m_model->index(int(row - m_rows.begin())) : QModelIndex());
    return isListed;
}

void SpanList::currentChanged(const QModelIndex &now, const QModelIndex &before)
{
    QListView::currentChanged(now, before);
    if (now.isValid())
        Q_EMIT chosen(m_rows[size_t(now.row())]);
}

// Qt would choose the first row, which may be thousands away.
void SpanList::focusInEvent(QFocusEvent *event)
{
    if (!currentIndex().isValid() && !isEmpty() && event->reason() != Qt::MouseFocusReason)
        choose(m_rows.back());
    QListView::focusInEvent(event);
}

} // namespace graft::trajectory
