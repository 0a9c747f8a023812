#pragma once

#include "callslots.h"
#include "windowslots.h"

namespace graft {

/// Holds the card that is registered for a call's tool, or a plain one if there is none or it throws.
class ToolHolder : public QWidget, public slot::CallPlace
{
public:
    ToolHolder(const Slots &slots, const ToolUse &use, CallPlace place = {});

    void present(const ToolUse &use);

private:
    Contribution m_view;
    QPointer<slot::ToolCard> m_card;
};

} // namespace graft
