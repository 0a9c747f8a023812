#include "api/views.h"
#include "kinds.h"
#include "widgets/card.h"
#include "widgets/layouts.h"
#include "widgets/outlets.h"

// Paints the shipped kinds of semantic node. This file has those that only arrange others.
namespace graft {
namespace {

NodeWidget makeBox(bool isRow, const NodePlace &outer)
{
    NodePlace place = outer;
    place.isInRow = isRow;
    auto *box = new NodeBox(place);
    box->setSizePolicy(isRow ? QSizePolicy::Preferred : QSizePolicy::Expanding, QSizePolicy::Preferred);
    return {box, [box](const Json &given) {
                const auto children = given.find("children");
                box->setNodes(children == given.end() ? std::span<const Json>()
                                                      : children->get_ref<const Json::array_t &>());
            }};
}

NodeWidget makeNodeCard(const NodePlace &place)
{
    const NodeWidget inner = makeBox(false, place);
    auto *card = new Card;
    auto *title = new Label({}, Label::Strong);
    card->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    card->body()->addLayout(column({title, inner.widget, stretch}, 8, {12, 10, 12, 10}));
    return {card, [title, inner](const Json &given) {
                showText(title, qs(fromJson<node::Card>(given).title));
                inner.present(given);
            }};
}

NodeWidget makeSpacer(const NodePlace &)
{
    auto *spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    spacer->setFixedHeight(4);
    return {spacer};
}

NodeWidget makeDivider(const NodePlace &place)
{
    auto *line = new Panel(Ink::Line);
    if (place.isInRow)
        line->setFixedWidth(1);
    else
        line->setFixedHeight(1);
    return {line};
}

class SlotHolder : public QWidget
{
public:
    explicit SlotHolder(NodePlace place)
        : m_place(std::move(place))
    {
        setLayout(column({}));
    }

    void present(const node::Slot &slot)
    {
        if (std::exchange(m_name, slot.name) == slot.name)
            return;
        delete m_outlet;
        if (!api::isScriptSlot(m_name) || !hasRoom())
            return;
        m_outlet = Outlet::named(m_place.slots, m_name, m_place.isInRow ? Qt::Horizontal : Qt::Vertical, 0);
        layout()->addWidget(m_outlet);
    }

private:
    // Slots that hold each other would otherwise never end, and repeated ones would multiply.
    bool hasRoom() const
    {
        constexpr int deepestSlot = 3;
        const QWidget *outermost = this;
        int depth = 0;
        for (const QWidget *outer = this; outer; outer = outer->parentWidget()) {
            outermost = qobject_cast<const NodeBox *>(outer) ? outer : outermost;
            depth += int(dynamic_cast<const SlotHolder *>(outer) != nullptr);
        }
        return depth <= deepestSlot && !outermost->findChild<Outlet *>(qs(m_name));
    }

    QPointer<Outlet> m_outlet;
    NodePlace m_place;
    std::string m_name;
};

NodeWidget makeSlot(const NodePlace &place)
{
    return presenting<node::Slot>(new SlotHolder(place));
}

void apply(Context ctx, Slots &slots)
{
    const std::map<std::string, slot::NodeKinds::Value> kinds{{"text", makeText},
                                                              {"markdown", makeMarkdown},
                                                              {"code", makeCode},
                                                              {"diff", makeDiff},
                                                              {"list", makeList},
                                                              {"tree", makeList},
                                                              {"table", makeTable},
                                                              {"form", makeForm},
                                                              {"button", makeButton},
                                                              {"progress", makeProgress},
                                                              {"chart", makeChart},
                                                              {"image", makeImage},
                                                              {"column", std::bind_front(makeBox, false)},
                                                              {"row", std::bind_front(makeBox, true)},
                                                              {"card", makeNodeCard},
                                                              {"spacer", makeSpacer},
                                                              {"divider", makeDivider},
                                                              {"slot", makeSlot}};
    for (const auto &[type, make] : kinds)
        slots.fill<slot::NodeKinds>(ctx, type, make);
}

GRAFT_PLUGIN("ui-nodes", apply)

} // namespace

Ink inkOf(node::Tone tone, Ink plain)
{
    return std::array{plain, Ink::Muted, Ink::Accent, Ink::Warning, Ink::Error}[size_t(tone)];
}

} // namespace graft
