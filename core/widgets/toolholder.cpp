#include "toolholder.h"

#include "callcard.h"
#include "layouts.h"

namespace graft {
namespace {

class PlainCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        setHeading(qs(use.name), use.arguments);
        setOutcome(use);
        setOutput(use.isOver() ? use.result : use.output);
    }
};

} // namespace

ToolHolder::ToolHolder(const Slots &slots, const ToolUse &use, CallPlace place)
    : CallPlace(place)
    , m_view(slots.find<slot::ToolViews>(use.name))
{
    setLayout(column({}));
    if (m_view)
        attempt(m_view, [this] { m_card = valueOf<slot::ToolViews>(m_view).make(); });
    if (m_card) {
        m_view->value.made->add(m_card);
        layout()->addWidget(m_card);
    }
    present(use);
}

void ToolHolder::present(const ToolUse &use)
{
    if (m_view && m_card && attempt(m_view, [&] { m_card->present(use); }).empty())
        return;
    if (std::exchange(m_view, nullptr) || !m_card) {
        delete m_card;
        layout()->addWidget(m_card = new PlainCard);
    }
    m_card->present(use);
}

} // namespace graft
