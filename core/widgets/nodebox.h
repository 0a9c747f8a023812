#pragma once

#include "client/slots.h"

#include <QBoxLayout>
#include <QPointer>
#include <QWidget>

// Paints the semantic nodes of api/nodes.h. ui-nodes supplies the shipped kinds.
namespace graft {

/// Where a node is shown.
struct NodePlace
{
    Slots &slots;
    /// Who described it.
    QString author;
    /// Calls a node's handler, if it has one.
    std::function<void(const std::string &handler, Json value)> send;
    bool isInRow = false;
};

struct NodeWidget
{
    QWidget *widget;
    /// Called at first and after each change of the node, while the widget lives. It leaves alone whatever
    /// the user is doing there.
    std::function<void(const Json &node)> present;
};

namespace slot {
/// By a node's type.
using NodeKinds = Slot<"node.kind", SlotKind::Keyed, std::function<NodeWidget(const NodePlace &)>>;
} // namespace slot

/// A column of nodes, or a row if the place says so. A node keeps its widget for as long as it keeps its key,
/// or with none, its place among the nodes of its type.
class NodeBox : public QWidget
{
    Q_OBJECT

public:
    explicit NodeBox(NodePlace place);

    /// It deletes widgets, so do not call it from one of their signals. Call it again after slot::NodeKinds
    /// has changed.
    void setNodes(std::span<const Json> nodes);

private:
    struct Child
    {
        Contribution kind;
        QPointer<QWidget> widget;
        std::function<void(const Json &)> present;
        /// Null if it has children, which are compared one by one.
        Json shown;
    };

    Child childFor(const Contribution &kind, const std::string &type) const;
    void orderTabs();

    NodePlace m_place;
    QBoxLayout *m_box;
    /// By type, key, and how many with both came before.
    std::map<std::tuple<std::string, std::string, int>, Child> m_children;
    bool m_isTabOrderStale = false;
};

} // namespace graft
