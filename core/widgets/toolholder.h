#pragma once

#include "callslots.h"
#include "windowslots.h"

namespace graft {

/// Holds the card that claims a call's result or is registered for its tool, or a plain one if there is none
/// or it throws.
class ToolHolder : public QWidget, public slot::CallPlace
{
public:
    ToolHolder(const Slots &slots, const ToolUse &use, CallPlace place = {});

    void present(const ToolUse &use);

private:
    void takeCard(const Contribution &view, const std::function<slot::ToolCard *()> &make);

    const Slots &m_slots;
    Contribution m_view;
    QPointer<slot::ToolCard> m_card;
};

} // namespace graft
