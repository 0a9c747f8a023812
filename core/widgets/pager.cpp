#include "pager.h"

#include "layouts.h"

namespace graft {

Pager::Pager(const std::function<void()> &turned)
    : m_place(new Label({}, Label::Small))
    , m_previous(new Button(Tr::tr("Previous page"), Button::Flat))
    , m_next(new Button(Tr::tr("Next page"), Button::Flat))
{
    connect(m_previous, &Button::clicked, this, [this, turned] {
        m_first -= std::min(m_first, pageSize);
        turned();
    });
    connect(m_next, &Button::clicked, this, [this, turned] {
        m_first += pageSize;
        turned();
    });
    setLayout(row({{m_place, 1}, m_previous, m_next}));
    hide();
}

void Pager::setCount(size_t count)
{
    m_first = std::min(m_first, (std::max<size_t>(count, 1) - 1) / pageSize * pageSize);
    const size_t end = std::min(count, m_first + pageSize);
    m_place->setText(Tr::tr("%L1 to %L2 of %L3").arg(m_first + 1).arg(end).arg(count));
    m_previous->setEnabled(m_first > 0);
    m_next->setEnabled(end < count);
    setVisible(count > pageSize);
}

} // namespace graft
