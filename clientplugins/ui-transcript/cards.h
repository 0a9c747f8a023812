#pragma once

#include "widgets/foldbutton.h"
#include "widgets/toolholder.h"

namespace graft {

struct Lookup
{
    const ToolUse *use;
    slot::ToolView::Lookup kind;
};

/// "Explored 3 files, 2 searches", which unfolds into their cards.
QWidget *makeExplored(const Slots &slots, const std::function<std::vector<Lookup>()> &lookups, bool isOpen,
                      const std::function<void(bool)> &toggled);

/// Empty if nothing fills the slot.
QWidget *makeNotice(const Slots &slots, const Notice &notice);

QWidget *makeTurnEnd(const api::TurnEndReason &reason);

} // namespace graft
