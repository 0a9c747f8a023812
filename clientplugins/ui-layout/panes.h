#pragma once

#include "widgets/banner.h"
#include "widgets/frameslots.h"

#include <QSplitter>

namespace graft {

/// What is remembered between runs.
struct SavedLayout
{
    /// Base64.
    std::string geometry;
    int sidebarWidth = 256;
    int detailsWidth = 320;
    bool isSidebarOpen = true;
    bool isDetailsOpen = true;
    std::string detailsTab;
};

/// The sidebar, the conversation and the side panel. A narrow window has room for one of the sides at a time,
/// and starts with the sidebar.
class Panes : public QSplitter
{
public:
    /// Unless it `remembersDetails`, the side panel is closed until it is asked for.
    Panes(Slots &slots, SavedLayout saved, bool remembersDetails);

    SavedLayout saved() const;
    Banner *banner() const { return m_banner; }
    bool hasSidebar() const { return !m_slots.list<slot::Sidebar>().empty(); }
    bool hasDetails() const { return m_tabs->tabCount() > 0; }
    void toggleSidebar() { openSidebar(m_sidebar->isHidden()); }
    void toggleDetails() { openDetails(m_details->isHidden()); }
    /// These show it too. A negative number of steps narrows it.
    void widenSidebar(int steps);
    void widenDetails(int steps);

protected:
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    bool isWide() const;
    bool followsSavedDetails() const { return m_remembersDetails && isWide(); }
    void openSidebar(bool isOpen);
    void openDetails(bool isOpen);
    int wantedDetailsWidth() const;
    void fit();

    Slots &m_slots;
    SavedLayout m_saved;
    bool m_remembersDetails;
    /// The user has chosen the side panel's width.
    bool m_isDetailsSized;
    bool m_isDetailsOpenForNow = false;
    Banner *m_banner = new Banner;
    QSplitter *m_work = new QSplitter;
    QWidget *m_sidebar;
    QWidget *m_details;
    QWidget *m_detailsHeader;
    TabOutlet *m_tabs;
};

} // namespace graft
