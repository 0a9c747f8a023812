#pragma once

#include "desktop.h"

#include <QLineEdit>
#include <QListView>

// Using the window's lists, and the pickers that are made of them.
namespace graft::test {

inline QStringList linesOf(const QString &list, int role = Qt::DisplayRole)
{
    QStringList lines;
    const auto *view = Desktop::find<QListView>(list);
    for (int row = 0; view && row < view->model()->rowCount(); ++row)
        lines << view->model()->index(row, 0).data(role).toString();
    return lines;
}

/// Waits, and prints the list if it never has exactly these lines.
[[nodiscard]] inline bool comesToList(const QString &list, const QStringList &lines,
                                      int role = Qt::DisplayRole)
{
    const bool cameTrue = eventually([&] { return linesOf(list, role) == lines; }, Milliseconds(15'000));
    if (!cameTrue)
        qWarning() << list << "has" << linesOf(list, role);
    return cameTrue;
}

/// Waits for the first line that begins with the text, and scrolls to it.
inline QRect placeOfLine(const QString &list, const QString &start)
{
    auto *view = Desktop::get<QListView>(list);
    const auto match = [&] {
        return view->model()->match(view->model()->index(0, 0), Qt::DisplayRole, start);
    };
    if (!eventually([&] { return view->model()->rowCount() > 0 && !match().empty(); }))
        throw Error("no line %1 in %2", start, linesOf(list).join(" | "));
    view->scrollTo(match().front());
    return view->visualRect(match().front());
}

inline void clickLine(const QString &list, const QString &start)
{
    const QPoint middle = placeOfLine(list, start).center();
    QTest::mouseClick(Desktop::get<QListView>(list)->viewport(), Qt::LeftButton, {}, middle);
}

inline void runCommand(const QString &words)
{
    Desktop::press(Qt::Key_P, Qt::ControlModifier | Qt::ShiftModifier);
    Desktop::get<QLineEdit>("Run a command");
    Desktop::send(words);
}

/// Waits until the host has read all that the window had to tell it.
inline void letHostCatchUp(const Desktop &desktop)
{
    for (int trip = 0; trip < 2; ++trip)
        wait(desktop.connection().call<api::DescribeWorkspace>({"/"}, {}));
}

inline Reply heldReply(std::string text)
{
    return {.text = {std::move(text)}, .hold = true};
}

} // namespace graft::test
