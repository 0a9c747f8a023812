#pragma once

#include "client/navigation.h"
#include "desktop.h"
#include "kernel/jsonfile.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLineEdit>

namespace graft::test {

inline void openSettings(const Desktop &desktop, const std::string &section)
{
    desktop.tree.root.emit<OpenSettings>(section);
}

/// Replaces what a field holds, and presses Return.
inline void enter(const QString &field, const QString &text)
{
    auto *edit = Desktop::get<QLineEdit>(field);
    edit->setFocus();
    edit->selectAll();
    QTest::keyClick(edit, Qt::Key_Backspace);
    QTest::keyClicks(edit, text);
    QTest::keyClick(edit, Qt::Key_Return);
}

inline void select(const QString &field, const QString &option)
{
    auto *box = Desktop::get<QComboBox>(field);
    const int index = box->findText(option);
    if (index < 0)
        throw Error("no option %1 in %2", option, field);
    box->showPopup();
    box->view()->setCurrentIndex(box->model()->index(index, 0));
    QTest::keyClick(box->view(), Qt::Key_Return);
    Desktop::window()->activateWindow();
}

/// Waits until a JSON file of Graft's home has this value.
[[nodiscard]] inline bool saves(const Scratch &user, const Path &file, const JsonPath &path,
                                const Json &value)
{
    const auto saved = [&] { return Json(valueAt(JsonFile(user.graftHome / file).value(), path)); };
    if (eventually([&] { return saved() == value; }))
        return true;
    qWarning("Saved: %s", dumpJson(saved()).c_str());
    return false;
}

} // namespace graft::test
