#pragma once

#include "widgets/label.h"
#include "widgets/toolholder.h"

namespace graft {

/// The calls under another, a line each. Choosing one opens its usual card below the list.
class CallList : public QWidget
{
public:
    /// It keeps `summary` at a text such as "12 calls · 1 failed". `place` is asked when a card opens.
    CallList(const Slots &slots, Label *summary, std::function<slot::CallPlace()> place);

    /// Takes a time that depends on the calls that are open or new, not on all.
    void present(const ToolUse &parent);

private:
    class Model;
    class View;

    void publish();
    void toggle(int row);

    const Slots &m_slots;
    Label *m_summary;
    std::function<slot::CallPlace()> m_place;
    Model *m_model;
    View *m_view;
    QBoxLayout *m_opened;
    ToolHolder *m_card = nullptr;
    /// Those before this one are over.
    size_t m_firstOpen = 0;
    int m_failures = 0;
    /// Code makes calls far faster than anyone reads, and painting each would slow it down.
    QTimer m_publishing;
};

} // namespace graft
