#include "toolholder.h"

#include "api/presented.h"
#include "callcard.h"
#include "layouts.h"
#include "resultslots.h"

namespace graft {
namespace {

class PlainCard : public CallCard
{
public:
    void present(const ToolUse &use) override
    {
        const auto [title, text] = use.report<api::Presented>().value_or(api::Presented()).presented;
        setHeading(qs(use.name), title.empty() ? use.arguments : title);
        setOutcome(use);
        setOutput(use.isOver() ? text.value_or(use.result) : use.output);
        addImages(use, qs(use.name));
    }
};

Contribution viewFor(const Slots &slots, const std::string &tool)
{
    const Contribution own = slots.find<slot::ToolViews>(tool);
    const size_t mark = tool.find("__");
    return own || mark == std::string::npos ? own : slots.find<slot::ToolViews>(tool.substr(0, mark) + "__*");
}

} // namespace

ToolHolder::ToolHolder(const Slots &slots, const ToolUse &use, CallPlace place)
    : CallPlace(place)
    , m_slots(slots)
{
    setLayout(column({}));
    if (const Contribution view = viewFor(slots, use.name))
        takeCard(view, valueOf<slot::ToolViews>(view).make);
    present(use);
}

void ToolHolder::takeCard(const Contribution &view, const std::function<slot::ToolCard *()> &make)
{
    delete m_card;
    attempt(m_view = view, [&] { m_card = make(); });
    if (m_card) {
        view->value.made->add(m_card);
        layout()->addWidget(m_card);
    }
}

void ToolHolder::present(const ToolUse &use)
{
    for (const Contribution &view : m_slots.list<slot::ResultViews>()) {
        bool claims = false;
        attempt(view, [&] { claims = use.isOver() && valueOf<slot::ResultViews>(view).claims(use); });
        if (claims && view != m_view)
            takeCard(view, valueOf<slot::ResultViews>(view).make);
        if (claims)
            break;
    }
    if (m_view && m_card && attempt(m_view, [&] { m_card->present(use); }).empty())
        return;
    if (std::exchange(m_view, nullptr) || !m_card) {
        delete m_card;
        layout()->addWidget(m_card = new PlainCard);
    }
    m_card->present(use);
}

} // namespace graft
