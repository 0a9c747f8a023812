#include "nodebox.h"

#include "kernel/jsontext.h"
#include "layouts.h"

namespace graft {
namespace {

void collectControls(const QLayout &layout, QWidgetList &controls)
{
    for (int index = 0; index < layout.count(); ++index) {
        QWidget *widget = layout.itemAt(index)->widget();
        if (widget && widget->focusPolicy() & Qt::TabFocus)
            controls << widget;
        else if (const QLayout *inner = widget ? widget->layout() : layout.itemAt(index)->layout())
            collectControls(*inner, controls);
    }
}

} // namespace

NodeBox::NodeBox(NodePlace place)
    : m_place(std::move(place))
    , m_box(m_place.isInRow ? row({}) : column({}))
{
    setLayout(m_box);
    if (m_place.isInRow)
        m_box->addStretch(0);
}

NodeBox::Child NodeBox::childFor(const Contribution &kind, const std::string &type) const
{
    NodeWidget made{};
    if (kind)
        attempt(kind, [&] { made = valueOf<slot::NodeKinds>(kind)(m_place); });
    if (made.widget)
        kind->value.made->add(made.widget);
    else
        made.widget = paragraph(Tr::tr("This window cannot show a node of the type “%1”.").arg(qs(type)));
    return {kind, made.widget, std::move(made.present)};
}

void NodeBox::setNodes(std::span<const Json> nodes)
{
    auto before = std::exchange(m_children, {});
    std::map<std::pair<std::string, std::string>, int> counts;
    std::vector<Child *> wanted;
    for (const Json &node : nodes) {
        const std::string type = textAt(node, {"type"});
        const std::string key = textAt(node, {"key"});
        const std::tuple id(type, key, counts[{type, key}]++);
        const Contribution kind = m_place.slots.find<slot::NodeKinds>(type);
        Child &child = *wanted.emplace_back(&m_children[id]);
        if (const auto old = before.find(id);
            old != before.end() && old->second.widget && old->second.kind == kind)
            child = std::move(before.extract(old).mapped());
        else
            child = childFor(kind, type);
    }
    for (const auto &[id, child] : before) {
        // Or Qt would pass the focus to a button that Space then presses.
        if (child.widget && child.widget->isAncestorOf(QApplication::focusWidget()))
            setFocus();
        delete child.widget;
    }

    // Showing a widget would otherwise lay out all of the others, each time.
    m_box->setEnabled(false);
    bool isRearranged = false;
    for (int index = 0; index < std::ssize(wanted); ++index) {
        Child &child = *wanted[size_t(index)];
        const Json &node = nodes[size_t(index)];
        if (const QLayoutItem *item = m_box->itemAt(index); !item || item->widget() != child.widget) {
            const bool grows =
                m_place.isInRow && child.widget->sizePolicy().expandingDirections() & Qt::Horizontal;
            m_box->removeWidget(child.widget);
            // This keeps a box from growing. A size policy would also cut off the text that wraps in it.
            const Qt::Alignment alignment = !qobject_cast<NodeBox *>(child.widget) ? Qt::Alignment()
                                            : m_place.isInRow                      ? Qt::AlignVCenter
                                                                                   : Qt::AlignTop;
            m_box->insertWidget(index, child.widget, int(grows), alignment);
            child.widget->show();
            isRearranged = true;
        }
        if (!child.present || child.shown == node)
            continue;
        child.shown = node.contains("children") ? Json() : node;
        attempt(child.kind, [&] { child.present(node); });
        if (const std::string label = textAt(node, {"label"}); !label.empty())
            child.widget->setAccessibleName(qs(label));
    }
    m_box->setEnabled(true);
    if (!isRearranged)
        return;
    m_box->invalidate();
    NodeBox *outermost = this;
    for (QWidget *outer = parentWidget(); outer; outer = outer->parentWidget())
        outermost = qobject_cast<NodeBox *>(outer) ? static_cast<NodeBox *>(outer) : outermost;
    outermost->m_isTabOrderStale = true;
    QMetaObject::invokeMethod(outermost, &NodeBox::orderTabs, Qt::QueuedConnection);
}

void NodeBox::orderTabs()
{
    if (!std::exchange(m_isTabOrderStale, false))
        return;
    QWidgetList controls;
    collectControls(*m_box, controls);
    for (qsizetype index = 1; index < controls.size(); ++index)
        setTabOrder(controls[index - 1], controls[index]);
}

} // namespace graft
