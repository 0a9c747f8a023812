#pragma once

#include "desktop.h"

namespace graft::test {

/// Picks it in the sidebar, once the list of profiles has arrived.
inline void pickProfile(const QString &name)
{
    const auto opensWithIt = [&] {
        Desktop::click("Profile");
        QWidget *menu = QApplication::activePopupWidget();
        const bool isListed = menu && std::ranges::count(menu->actions(), name, &QAction::text) > 0;
        if (menu && !isListed)
            menu->close();
        return isListed;
    };
    bool isOpen = false;
    QVERIFY(eventually([&] { return isOpen = isOpen || opensWithIt(); }));
    Desktop::pickFromOpenMenu(name);
}

inline void switchTo(const Desktop &desktop, const QString &name)
{
    QVERIFY(eventually([&] { return desktop.connection().isConnected(); }));
    const int64_t host = desktop.connection().hostProcessId();
    pickProfile(name);
    QVERIFY(eventually([&] {
        return Desktop::get<QAbstractButton>("Profile")->text() == name && desktop.connection().isConnected()
               && desktop.connection().hostProcessId() != host;
    }));
    Desktop::press(Qt::Key_L, Qt::ControlModifier);
}

} // namespace graft::test
