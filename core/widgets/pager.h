#pragma once

#include "button.h"
#include "label.h"

#include <ranges>

namespace graft {

/// Shows a long list a page at a time, for lists whose lines are widgets. It is hidden while all of it fits.
class Pager : public QWidget
{
public:
    /// `turned` is called when the user asks for another page.
    explicit Pager(const std::function<void()> &turned);

    /// The items to show now, or the last ones if the list has become shorter.
    template<class List>
    auto pageOf(const List &list)
    {
        setCount(list.size());
        return list | std::views::drop(m_first) | std::views::take(pageSize);
    }

    /// For the next pageOf.
    void turnToFirst() { m_first = 0; }

private:
    static constexpr size_t pageSize = 50;

    void setCount(size_t count);

    size_t m_first = 0;
    Label *m_place;
    Button *m_previous;
    Button *m_next;
};

} // namespace graft
