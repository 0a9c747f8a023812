#include "subagentslots.h"

#include "layouts.h"

namespace graft::slot {

QWidget *subagentsOfCall(Slots &slots, const std::string &callId)
{
    QWidget *holder = holding(column({}));
    slots.declare<CallSubagents>(holder, [&slots, holder, callId] {
        clearLayout(holder->layout());
        for (const Contribution &view : slots.list<CallSubagents>())
            holder->layout()->addWidget(
                makeWidget(view, [&] { return valueOf<CallSubagents>(view)(callId); }));
    });
    return holder;
}

} // namespace graft::slot
