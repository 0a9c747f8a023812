#include "calllist.h"

#include "api/callsubject.h"
#include "widgets/callcard.h"
#include "widgets/expander.h"
#include "widgets/layouts.h"
#include "widgets/rowlist.h"

#include <QKeyEvent>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace graft {
namespace {

constexpr int shownRows = 8;
constexpr Milliseconds publishInterval(80);

int rowHeight()
{
    return QFontMetrics(themeFont(Face::Body)).height() + 8;
}

ListRow rowOf(const ToolUse &use)
{
    using enum ToolUse::State;
    ListRow row{qs(use.name), qs(api::subjectOfCall(use.arguments))};
    row.hint = use.state == Queued    ? Tr::tr("needs approval")
               : use.state == Running ? Tr::tr("running")
               : use.state == Failed  ? failureWordOf(use)
               : use.isApproved       ? Tr::tr("approved")
                                      : QString();
    row.mark = use.state == Failed    ? Ink::Error
               : use.state == Queued  ? Ink::Warning
               : use.state == Running ? Ink::Accent
                                      : Ink::Line;
    return row;
}

bool hasChanged(const ToolUse &shown, const ToolUse &use)
{
    return !shown.isOver() && (shown.state != use.state || shown.output != use.output);
}

class RowPainter : public QStyledItemDelegate
{
public:
    RowPainter(QObject *parent, const std::vector<ListRow> &rows, const int &openRow)
        : QStyledItemDelegate(parent)
        , m_rows(rows)
        , m_openRow(openRow)
    {}

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return {0, rowHeight()};
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        paintListRow(*painter, option, m_rows[size_t(index.row())], index.row() == m_openRow);
    }

private:
    const std::vector<ListRow> &m_rows;
    const int &m_openRow;
};

} // namespace

/// As tall as its rows, up to a limit, and it follows new ones while scrolled to its end.
class CallList::View : public QListView
{
public:
    View()
    {
        flattenList(*this);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
        connect(verticalScrollBar(), &QScrollBar::rangeChanged, this,
                [this, end = 0](int, int newEnd) mutable {
                    if (verticalScrollBar()->value() == std::exchange(end, newEnd) && isFollowing)
                        verticalScrollBar()->setValue(newEnd);
                });
    }

    QSize sizeHint() const override { return {0, std::min(model()->rowCount(), shownRows) * rowHeight()}; }
    QSize minimumSizeHint() const override { return sizeHint(); }

    bool isFollowing = false;

protected:
    void keyPressEvent(QKeyEvent *event) override
    {
        const bool isChoice =
            event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Space;
        if (isChoice && currentIndex().isValid())
            Q_EMIT clicked(currentIndex());
        else
            QListView::keyPressEvent(event);
    }
};

class CallList::Model : public QAbstractListModel
{
public:
    using QAbstractListModel::QAbstractListModel;

    void put(size_t place, const ToolUse &use)
    {
        calls.resize(std::max(calls.size(), place + 1));
        rows.resize(calls.size());
        calls[place] = use;
        rows[place] = rowOf(use);
    }

    /// Tells the view of the rows that are new.
    void grow()
    {
        if (published == int(rows.size()))
            return;
        beginInsertRows({}, published, int(rows.size()) - 1);
        published = int(rows.size());
        endInsertRows();
    }

    int rowCount(const QModelIndex &parent) const override { return parent.isValid() ? 0 : published; }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const ListRow &row = rows[size_t(index.row())];
        return role == Qt::DisplayRole
                   ? QVariant(QString(row.title + ' ' + row.detail + ' ' + row.hint).trimmed())
                   : QVariant();
    }

    std::vector<ToolUse> calls;
    std::vector<ListRow> rows;
    int published = 0;
    int openRow = -1;
};

CallList::CallList(const Slots &slots, Label *summary, std::function<slot::CallPlace()> place)
    : m_slots(slots)
    , m_summary(summary)
    , m_place(std::move(place))
    , m_model(new Model(this))
    , m_view(new View)
    , m_opened(column({}))
{
    m_view->setAccessibleName(Tr::tr("Calls"));
    m_view->setModel(m_model);
    m_view->setItemDelegate(new RowPainter(m_view, m_model->rows, m_model->openRow));
    connect(m_view, &QListView::clicked, this, [this](const QModelIndex &index) { toggle(index.row()); });
    setLayout(column({m_view, m_opened}, 0, {4, 0, 4, 4}));
    hide();
    m_publishing.setSingleShot(true);
    m_publishing.callOnTimeout([this] { publish(); });
}

void CallList::present(const ToolUse &parent)
{
    const std::vector<ToolUse> &calls = parent.calls;
    const size_t known = m_model->calls.size();
    for (size_t place = m_firstOpen; place < calls.size(); ++place) {
        const ToolUse &use = calls[place];
        if (place >= known || hasChanged(m_model->calls[place], use)) {
            m_model->put(place, use);
            m_failures += use.state == ToolUse::State::Failed;
            if (int(place) == m_model->openRow)
                m_card->present(use);
        }
        m_firstOpen += place == m_firstOpen && use.isOver();
    }
    m_view->isFollowing = !m_card && (known > 0 || !parent.isOver());
    if (parent.isOver() || known == 0)
        publish();
    else if (!m_publishing.isActive())
        m_publishing.start(publishInterval);
}

void CallList::publish()
{
    m_model->grow();
    m_view->updateGeometry();
    m_view->viewport()->update();
    setHidden(m_model->calls.empty());
    QStringList parts;
    if (!m_model->calls.empty())
        parts << Tr::tr("%n call(s)", nullptr, int(m_model->calls.size()));
    if (m_failures > 0)
        parts << Tr::tr("%1 failed").arg(m_failures);
    showText(m_summary, parts.join(" · "));
}

void CallList::toggle(int row)
{
    holdTranscriptAround(this);
    clearLayout(m_opened);
    m_model->openRow = row == m_model->openRow ? -1 : row;
    m_card = m_model->openRow < 0 ? nullptr : new ToolHolder(m_slots, m_model->calls[size_t(row)], m_place());
    if (m_card)
        m_opened->addWidget(holding(column({m_card}, 0, {8, 6, 8, 6})));
    m_view->viewport()->update();
}

} // namespace graft
