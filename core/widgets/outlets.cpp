#include "outlets.h"

#include "label.h"

namespace graft {
namespace {

void dropUnwanted(std::map<Contribution, QPointer<QWidget>> &widgets, const std::vector<Contribution> &wanted)
{
    std::erase_if(widgets, [&](const auto &entry) {
        const auto &[contribution, widget] = entry;
        const bool isUnwanted = std::ranges::find(wanted, contribution) == wanted.end();
        if (isUnwanted && widget) {
            // Later, since it may be the one whose click led here.
            widget->hide();
            widget->deleteLater();
        }
        return isUnwanted;
    });
}

const TabEntry &tabOf(const Contribution &contribution)
{
    return std::any_cast<const TabEntry &>(contribution->value.value);
}

} // namespace

QWidget *makeWidget(const Contribution &contribution, const WidgetFactory &make)
{
    QWidget *widget = nullptr;
    const std::string failure = attempt(contribution, [&] { widget = make(); });
    if (!widget)
        widget = new Label(qs(failure), Label::Failure);
    contribution->value.made->add(widget);
    return widget;
}

Outlet::Outlet(std::string_view name, Qt::Orientation orientation, int spacing)
    : m_box(new QBoxLayout(orientation == Qt::Vertical ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight,
                           this))
{
    setObjectName(qs(name));
    m_box->setContentsMargins({});
    m_box->setSpacing(spacing);
}

Outlet *Outlet::named(Slots &slots, const std::string &name, Qt::Orientation orientation, int spacing)
{
    using Any = Slot<"", SlotKind::List, WidgetFactory>;
    auto *outlet = new Outlet(name, orientation, spacing);
    const auto draw = [outlet, &slots, name](const std::string &changed) {
        if (changed != name)
            return;
        std::vector<Contribution> all = slots.inOrder(name);
        std::erase_if(
            all, [](const Contribution &one) { return one->value.value.type() != typeid(WidgetFactory); });
        outlet->draw(all, valueOf<Any>);
    };
    connect(&slots, &Slots::changed, outlet, draw);
    draw(name);
    return outlet;
}

void Outlet::draw(const std::vector<Contribution> &wanted,
                  const std::function<WidgetFactory(const Contribution &)> &factoryOf)
{
    dropUnwanted(m_widgets, wanted);
    int place = 0;
    for (const Contribution &contribution : wanted) {
        if (!m_widgets.contains(contribution))
            m_box->insertWidget(place,
                                m_widgets[contribution] = makeWidget(contribution, factoryOf(contribution)));
        place = m_box->indexOf(m_widgets[contribution]) + 1;
    }
}

TabOutlet::TabOutlet(std::string_view name, QTabBar *strip)
    : m_strip(strip)
{
    setObjectName(qs(name));
    connect(strip, &QTabBar::currentChanged, this, [this](int index) {
        m_chosen = m_tabs[size_t(index)]->name;
        // Or the stack would pass it to the next page's first control, which would then look chosen.
        if (isAncestorOf(window()->focusWidget()))
            setFocus();
        showTab(index);
    });
}

void TabOutlet::choose(const std::string &key)
{
    m_chosen = key;
    draw(m_tabs);
}

void TabOutlet::draw(std::vector<Contribution> tabs)
{
    m_tabs = std::move(tabs);
    // A page that was shown only while those before it were loading is not kept.
    dropUnwanted(m_pages, m_chosen.empty() && !m_tabs.empty() ? std::vector{m_tabs.front()} : m_tabs);
    const QSignalBlocker quiet(m_strip);
    while (m_strip->count() > 0)
        m_strip->removeTab(0);
    for (const Contribution &tab : m_tabs) {
        const int index = m_strip->addTab(tabOf(tab).title);
        if (tab->name == m_chosen)
            m_strip->setCurrentIndex(index);
    }
    // A hidden tab bar keeps its new size to itself.
    m_strip->updateGeometry();
    if (!m_tabs.empty())
        showTab(m_strip->currentIndex());
    Q_EMIT tabsChanged();
}

void TabOutlet::showTab(int index)
{
    const Contribution tab = m_tabs[size_t(index)];
    if (!m_pages[tab])
        addWidget(m_pages[tab] = makeWidget(tab, tabOf(tab).make));
    setCurrentWidget(m_pages[tab]);
}

} // namespace graft
