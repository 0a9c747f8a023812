#include "filterlist.h"

#include "client/lifetime.h"
#include "client/wording.h"
#include "layouts.h"

namespace graft {
namespace {

std::vector<ListRow> rowsMatching(const std::vector<ListRow> &all, const QString &query)
{
    const QStringList words = query.split(' ', Qt::SkipEmptyParts);
    std::vector<ListRow> rows;
    std::vector<ListRow> weaker;
    for (const ListRow &row : all) {
        const bool matches = std::ranges::all_of(words, [&](const QString &word) {
            return row.title.contains(word, Qt::CaseInsensitive)
                   || row.detail.contains(word, Qt::CaseInsensitive);
        });
        if (matches)
            (row.title.startsWith(query, Qt::CaseInsensitive) ? rows : weaker).push_back(row);
    }
    std::ranges::move(weaker, std::back_inserter(rows));
    return rows;
}

} // namespace

FilterList::FilterList(const Context &ctx, const QString &prompt)
    : Overlay(ctx, prompt, 640)
    , m_ctx(ctx)
    , m_field(new QLineEdit)
    , m_list(new RowList(prompt))
    , m_note(paragraph(Tr::tr("Loading…")))
    , m_emptyText(Tr::tr("There is nothing to choose."))
{
    m_field->setPlaceholderText(prompt);
    m_field->setAccessibleName(prompt);
    m_field->installEventFilter(this);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->hide();
    m_note->setContentsMargins(10, 8, 10, 8);
    body()->addLayout(column({m_field, m_list, m_note}, 6, {8, 8, 8, 8}));
    // At once, or keys that are typed ahead would miss it.
    m_field->show();
    m_field->setFocus();

    connect(m_field, &QLineEdit::textChanged, this, &FilterList::refresh);
    connect(m_field, &QLineEdit::returnPressed, this, &FilterList::chooseCurrent);
    connect(m_list, &RowList::clicked, this, [this] {
        m_request.reset();
        chooseCurrent();
    });
}

void FilterList::setRows(std::vector<ListRow> rows)
{
    setSource([rows = std::move(rows)](const std::string &query, const Stop &) {
        return ready(rowsMatching(rows, qs(query)));
    });
}

void FilterList::setSource(Source source)
{
    m_source = std::move(source);
    refresh();
}

void FilterList::setEmptyText(const QString &text)
{
    m_emptyText = text;
    refresh();
}

void FilterList::refresh()
{
    if (!m_source)
        return;
    m_isEnterWaiting = false;
    m_request = std::make_unique<QObject>();
    spawnFor(
        m_ctx, m_request.get(), "filling a list",
        [this, source = m_source, query = m_field->text().trimmed().toStdString()](Stop stop) -> Task<> {
            std::vector<ListRow> rows = co_await source(query, stop);
            if (!stop.stop_requested())
                present(std::move(rows));
        },
        [this](const std::string &failure) { present({}, sentenceOf(failure)); });
}

void FilterList::present(std::vector<ListRow> rows, const QString &failure)
{
    m_request.reset();
    const QString nothing = m_field->text().trimmed().isEmpty() ? m_emptyText : Tr::tr("Nothing matches.");
    m_note->setInk(failure.isEmpty() ? Ink::Muted : Ink::Error);
    showText(m_note, !failure.isEmpty() ? failure : rows.empty() ? nothing : QString());
    m_list->setVisible(!rows.empty());
    m_list->setRows(std::move(rows));
    if (std::exchange(m_isEnterWaiting, false))
        chooseCurrent();
}

void FilterList::chooseCurrent()
{
    m_isEnterWaiting = m_request != nullptr;
    if (const ListRow *row = m_list->currentRow(); !m_request && row && row->isEnabled && isVisible())
        finish(std::function(row->choose));
}

bool FilterList::eventFilter(QObject *watched, QEvent *event)
{
    if (watched == m_field && event->type() == QEvent::KeyPress)
        return m_list->navigate(*static_cast<QKeyEvent *>(event));
    return Overlay::eventFilter(watched, event);
}

} // namespace graft
