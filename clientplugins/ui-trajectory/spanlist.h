#pragma once

#include "spans.h"

#include <QListView>
#include <unordered_set>

namespace graft::trajectory {

enum class Filter { Conversation, Input, Model, Tools, Failures, Everything };

/// The spans that pass a filter and a search. It stays at the end, when it is there, as spans arrive.
class SpanList : public QListView
{
    Q_OBJECT

public:
    explicit SpanList(const Spans &spans);

    /// Call these after the spans have grown, and after they were replaced.
    void extend();
    void rebuild();

    void setFilter(Filter filter);
    /// Keeps the spans whose line has the words. Those that have them further in come through addMatches.
    void setWords(const QString &words);
    void addMatches(const std::vector<api::EventBrief> &events);

    /// False if the span is not listed.
    bool choose(size_t span);
    bool isEmpty() const { return m_rows.empty(); }

Q_SIGNALS:
    void chosen(size_t span);

protected:
    void currentChanged(const QModelIndex &now, const QModelIndex &before) override;
    void focusInEvent(QFocusEvent *event) override;

private:
    class Model;
    class Painter;

    bool passes(const Span &span) const;
    const Span &spanAt(const QModelIndex &index) const { return m_spans.all()[m_rows[size_t(index.row())]]; }

    const Spans &m_spans;
    std::vector<size_t> m_rows;
    /// How many spans have been looked at.
    size_t m_seen = 0;
    Filter m_filter = Filter::Conversation;
    QString m_words;
    std::unordered_set<int64_t> m_matches;
    bool m_followsEnd = true;
    Model *m_model;
};

} // namespace graft::trajectory
