#include "panes.h"

#include "widgets/layouts.h"

namespace graft {
namespace {

constexpr int widthForBothSides = 1180;
constexpr int leastCenterWidth = 420;
constexpr int leastSidebarWidth = 200;
constexpr int greatestSidebarWidth = 480;
constexpr int leastDetailsWidth = 280;
constexpr int widestForTabs = 480;
constexpr int widthStep = 40;

// Qt would pass the focus to whatever comes next, which may be a button that Space then presses.
void setShown(QWidget *pane, bool isShown, QWidget *center)
{
    if (!isShown && pane->isAncestorOf(QApplication::focusWidget()) && center->focusWidget())
        center->focusWidget()->setFocus();
    pane->setVisible(isShown);
}

} // namespace

Panes::Panes(Slots &slots, SavedLayout saved, bool remembersDetails)
    : m_slots(slots)
    , m_saved(std::move(saved))
    , m_remembersDetails(remembersDetails)
    , m_isDetailsSized(m_saved.detailsWidth != SavedLayout().detailsWidth)
    , m_sidebar(Outlet::of<slot::Sidebar>(slots))
{
    auto *strip = new TabStrip;
    strip->setAccessibleName(Tr::tr("Side panel"));
    m_tabs = TabOutlet::of<slot::Details>(slots, strip);
    m_tabs->choose(m_saved.detailsTab);
    m_detailsHeader =
        holding(row({strip, stretch}, 0, {11, 0, 11, 0}), new graft::Panel(Ink::Side, Qt::BottomEdge));
    m_details = holding(column({m_detailsHeader, {m_tabs, 1}, Outlet::of<slot::DetailsFooter>(slots)}, 0),
                        new graft::Panel(Ink::Side));
    m_details->setMinimumWidth(leastDetailsWidth);
    m_sidebar->setMinimumWidth(leastSidebarWidth);
    m_sidebar->setMaximumWidth(greatestSidebarWidth);

    QWidget *center = Outlet::of<slot::Center>(slots);
    center->setMinimumWidth(leastCenterWidth);
    m_work->addWidget(center);
    m_work->addWidget(m_details);
    m_work->setStretchFactor(0, 1);
    m_work->setChildrenCollapsible(false);
    addWidget(m_sidebar);
    addWidget(holding(column(
        {m_banner, Outlet::of<slot::Banner>(slots), {Outlet::covering<slot::Page>(slots, m_work), 1}}, 0)));
    setStretchFactor(1, 1);
    setChildrenCollapsible(false);

    connect(this, &QSplitter::splitterMoved, this, [this] { m_saved.sidebarWidth = sizes().at(0); });
    connect(m_work, &QSplitter::splitterMoved, this, [this] {
        m_saved.detailsWidth = m_work->sizes().at(1);
        m_isDetailsSized = true;
    });
    connect(m_tabs, &TabOutlet::tabsChanged, this, &Panes::fit);
    connect(&slots, &Slots::chosen, this, [this](const std::string &slot) {
        if (slot == slot::Details::name)
            openDetails(true);
        else if (slot == slot::SidebarWorkspaces::name)
            openSidebar(true);
    });
    slots.declare<slot::Sidebar>(this, [this] { fit(); });
}

SavedLayout Panes::saved() const
{
    SavedLayout now = m_saved;
    now.geometry = window()->saveGeometry().toBase64().toStdString();
    now.detailsTab = m_tabs->chosen();
    return now;
}

bool Panes::isWide() const
{
    return width() >= widthForBothSides;
}

void Panes::widenSidebar(int steps)
{
    openSidebar(true);
    m_saved.sidebarWidth =
        std::clamp(sizes().at(0) + steps * widthStep, leastSidebarWidth, greatestSidebarWidth);
    fit();
}

void Panes::widenDetails(int steps)
{
    openDetails(true);
    m_saved.detailsWidth = std::max(m_work->sizes().at(1) + steps * widthStep, leastDetailsWidth);
    m_isDetailsSized = true;
    fit();
}

void Panes::openSidebar(bool isOpen)
{
    m_saved.isSidebarOpen = isOpen;
    m_isDetailsOpenForNow = false;
    fit();
}

void Panes::openDetails(bool isOpen)
{
    (followsSavedDetails() ? m_saved.isDetailsOpen : m_isDetailsOpenForNow) = isOpen;
    fit();
}

void Panes::resizeEvent(QResizeEvent *event)
{
    QSplitter::resizeEvent(event);
    fit();
}

// The tabs get their new font after this.
void Panes::changeEvent(QEvent *event)
{
    QSplitter::changeEvent(event);
    if (event->type() == QEvent::StyleChange)
        QMetaObject::invokeMethod(this, &Panes::fit, Qt::QueuedConnection);
}

int Panes::wantedDetailsWidth() const
{
    return m_isDetailsSized
               ? m_saved.detailsWidth
               : std::clamp(m_detailsHeader->sizeHint().width(), m_saved.detailsWidth, widestForTabs);
}

void Panes::fit()
{
    m_isDetailsOpenForNow &= !followsSavedDetails();
    const bool showsDetails =
        hasDetails() && (followsSavedDetails() ? m_saved.isDetailsOpen : m_isDetailsOpenForNow);
    const bool showsSidebar = hasSidebar() && m_saved.isSidebarOpen && (isWide() || !showsDetails);
    setShown(m_details, showsDetails, m_work->widget(0));
    setShown(m_sidebar, showsSidebar, m_work->widget(0));

    const auto share = [](int wanted, int room) { return std::max(0, std::min(wanted, room)); };
    const int sidebar = showsSidebar ? share(m_saved.sidebarWidth, width() / (isWide() ? 3 : 4)) : 0;
    const int rest = width() - sidebar - (showsSidebar ? handleWidth() : 0);
    const int details = share(wantedDetailsWidth(), rest - leastCenterWidth);
    setSizes({sidebar, rest});
    m_work->setSizes({rest - details - handleWidth(), details});
}

} // namespace graft
