#pragma once

#include "rows.h"

namespace graft::transcript {

/// The buttons of one item at a time, in the room that is kept for them under its last row.
class ActionStrip : public QWidget
{
public:
    static int roomNeeded();

    explicit ActionStrip(QWidget *viewport);

    /// Null for none. `column` is the reading column, in the viewport.
    void showFor(const Item *item, const QRect &column);
    /// Has the next showFor ask for the actions again.
    void forget() { m_id.reset(); }

private:
    std::optional<std::string> m_id;
};

} // namespace graft::transcript
