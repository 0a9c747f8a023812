#include "accessible.h"

#include "selection.h"

#include <QAccessibleWidget>

namespace graft::transcript {
namespace {

constexpr auto rowsProperty = "transcriptRows";

Rows &rowsOf(const QObject *view)
{
    return *static_cast<Rows *>(view->property(rowsProperty).value<void *>());
}

/// Its item deletes it.
class AccessibleItem final : public QAccessibleInterface
{
public:
    static QAccessibleInterface *of(TranscriptView *view, Item &item)
    {
        if (!item.accessibleId)
            item.accessibleId = QAccessible::registerAccessibleInterface(new AccessibleItem(view, item));
        return QAccessible::accessibleInterface(item.accessibleId);
    }

    const Item &item() const { return m_item; }

    bool isValid() const override { return true; }
    QObject *object() const override { return nullptr; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    QAccessibleInterface *parent() const override { return QAccessible::queryAccessibleInterface(m_view); }
    int childCount() const override { return card() ? 1 : 0; }
    int indexOfChild(const QAccessibleInterface *one) const override { return one == child(0) ? 0 : -1; }
    QAccessibleInterface *childAt(int, int) const override { return child(0); }
    void setText(QAccessible::Text, const QString &) override {}

    QAccessibleInterface *child(int index) const override
    {
        return index == 0 ? QAccessible::queryAccessibleInterface(card()) : nullptr;
    }

    QString text(QAccessible::Text kind) const override
    {
        if (kind != QAccessible::Name)
            return {};
        const QString text = itemText(rowsOf(m_view), m_item);
        switch (m_item.kind) {
        case TranscriptItem::Bubble:
            return Tr::tr("You: %1").arg(text);
        case TranscriptItem::Markdown:
            return Tr::tr("Graft: %1").arg(text);
        case TranscriptItem::Reasoning:
            return Tr::tr("Reasoning: %1").arg(text);
        case TranscriptItem::Widget:
            break;
        }
        return text.isEmpty() && card() ? card()->accessibleName() : text;
    }

    QRect rect() const override
    {
        QRect placed;
        for (const auto &row : m_item.rows) {
            if (row->y)
                placed |= QRect(0, *row->y, m_view->viewport()->width(), row->height);
        }
        return placed.isEmpty() ? QRect() : placed.translated(m_view->viewport()->mapToGlobal(QPoint()));
    }

    QAccessible::State state() const override
    {
        QAccessible::State state;
        state.focusable = true;
        state.readOnly = true;
        state.focused = m_view->hasFocus() && m_view->currentId() == m_item.id;
        state.offscreen = rect().isEmpty();
        return state;
    }

private:
    AccessibleItem(TranscriptView *view, Item &item)
        : m_view(view)
        , m_item(item)
    {}

    QWidget *card() const { return m_item.rows.front()->widget; }

    TranscriptView *m_view;
    Item &m_item;
};

class AccessibleTranscript final : public QAccessibleWidget
{
public:
    explicit AccessibleTranscript(TranscriptView *view)
        : QAccessibleWidget(view, QAccessible::List)
        , m_view(view)
    {}

    int childCount() const override { return int(items().size()); }

    QAccessibleInterface *child(int index) const override
    {
        return index >= 0 && index < childCount() ? AccessibleItem::of(m_view, *items()[size_t(index)])
                                                  : nullptr;
    }

    int indexOfChild(const QAccessibleInterface *child) const override
    {
        const auto *entry = dynamic_cast<const AccessibleItem *>(child);
        return entry ? int(std::ranges::find(items(), &entry->item()) - items().begin()) : -1;
    }

    QAccessibleInterface *focusChild() const override
    {
        Item *item = m_view->hasFocus() ? rowsOf(m_view).find(m_view->currentId()) : nullptr;
        return item ? AccessibleItem::of(m_view, *item) : QAccessibleWidget::focusChild();
    }

private:
    const std::vector<Item *> &items() const
    {
        static const std::vector<Item *> none;
        // A view that is being destroyed has lost its rows, and is a plain widget again.
        return qobject_cast<TranscriptView *>(object()) ? rowsOf(m_view).items() : none;
    }

    TranscriptView *m_view;
};

QAccessibleInterface *accessibleTranscript(const QString &, QObject *object)
{
    auto *view = qobject_cast<TranscriptView *>(object);
    return view ? new AccessibleTranscript(view) : nullptr;
}

} // namespace

void makeAccessible(TranscriptView *view, Rows &rows)
{
    view->setProperty(rowsProperty, QVariant::fromValue<void *>(&rows));
    QAccessible::installFactory(accessibleTranscript);
}

void announceFocus(TranscriptView *view, Item &item)
{
    QAccessibleEvent event(AccessibleItem::of(view, item), QAccessible::Focus);
    QAccessible::updateAccessibility(&event);
}

} // namespace graft::transcript
