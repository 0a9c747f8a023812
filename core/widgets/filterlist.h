#pragma once

#include "label.h"
#include "overlay.h"
#include "rowlist.h"

class QLineEdit;

namespace graft {

/// A text field over a list: type, move with the arrows, and Enter dismisses it and runs the row's `choose`.
///
///     (new FilterList(ctx, Tr::tr("Choose a model")))->setRows(rows);
class FilterList : public Overlay
{
    Q_OBJECT

public:
    using Source = std::function<Task<std::vector<ListRow>>(std::string query, Stop stop)>;

    /// `prompt` stands in the empty field, and names it.
    FilterList(const Context &ctx, const QString &prompt);

    /// Shows those whose title and detail hold every word typed, titles that begin with it first.
    void setRows(std::vector<ListRow> rows);
    /// Asks for the rows instead, now and after each edit, which stops the request before. What it throws is
    /// shown. Enter waits for the answer.
    void setSource(Source source);
    /// Asks the source again.
    void refresh();
    /// What stands in place of no rows while nothing is typed.
    void setEmptyText(const QString &text);

    QLineEdit *field() const { return m_field; }
    RowList *list() const { return m_list; }

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void present(std::vector<ListRow> rows, const QString &failure = {});
    void chooseCurrent();

    Context m_ctx;
    QLineEdit *m_field;
    RowList *m_list;
    Label *m_note;
    QString m_emptyText;
    Source m_source;
    /// Lives while the source is asked.
    std::unique_ptr<QObject> m_request;
    bool m_isEnterWaiting = false;
};

} // namespace graft
