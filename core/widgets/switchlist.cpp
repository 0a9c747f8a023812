#include "switchlist.h"

#include "layouts.h"
#include "paint.h"
#include "switch.h"

#include <QLineEdit>

namespace graft {
namespace {

constexpr int mostSwitches = 20;

} // namespace

SwitchList::SwitchList(const QString &filterName, std::function<void(const std::string &, bool)> flip)
    : m_flip(std::move(flip))
    , m_filter(new QLineEdit)
    , m_rows(column({}))
{
    m_filter->setPlaceholderText(Tr::tr("Filter"));
    m_filter->setAccessibleName(filterName);
    connect(m_filter, &QLineEdit::textChanged, this, &SwitchList::list);
    setLayout(column({m_filter, m_rows}, 8, {0, 4, 0, 4}));
}

void SwitchList::present(std::vector<Item> items)
{
    const auto isSame = [](Item one, const Item &other) {
        one.isOn = other.isOn;
        return one == other;
    };
    const bool differs = !std::ranges::equal(items, m_items, isSame);
    m_items = std::move(items);
    if (differs && isVisible())
        list();
    for (const Item &item : m_items) {
        if (const auto found = m_switches.find(item.name); found != m_switches.end())
            found->second->setChecked(item.isOn);
    }
}

void SwitchList::list()
{
    clearLayout(m_rows);
    m_switches.clear();
    m_filter->setVisible(m_items.size() > mostSwitches / 2);
    int matches = 0;
    QWidget *last = m_filter;
    for (const Item &item : m_items) {
        const QString wanted = m_filter->isHidden() ? QString() : m_filter->text().trimmed();
        if (!qs(item.name + ' ' + item.title).contains(wanted, Qt::CaseInsensitive)
            || ++matches > mostSwitches)
            continue;
        const QString title = printable(qs(item.title));
        auto *toggle = m_switches[item.name] = new Switch(Tr::tr("Use %1").arg(title), item.isOn);
        connect(toggle, &Switch::clicked, this, std::bind_front(m_flip, item.name));
        QLayout *words = column({row({new Label(title), new Label(item.tag, Label::Small), stretch}),
                                 new Label(printable(qs(item.description).simplified()), Label::Small),
                                 paragraph(printable(qs(item.problem)), Label::Failure)},
                                1);
        m_rows->addLayout(row({{words, 1}, toggle}));
        setTabOrder(std::exchange(last, toggle), toggle);
    }
    if (matches == 0)
        m_rows->addWidget(paragraph(Tr::tr("Nothing matches.")));
    if (matches > mostSwitches)
        m_rows->addWidget(
            paragraph(Tr::tr("%1 more match. Filter to find them.").arg(matches - mostSwitches)));
}

} // namespace graft
