#pragma once

#include "desktop.h"
#include "widgets/rowlist.h"

#include <QBuffer>

namespace graft::test {

/// The rows of a list on show, each as its title, and its detail in brackets.
inline QStringList rowsOf(const QString &list)
{
    QStringList rows;
    if (const auto *view = Desktop::find<RowList>(list)) {
        for (const ListRow &row : view->rows())
            rows << row.title + (row.detail.isEmpty() ? "" : " (" + row.detail + ')');
    }
    return rows;
}

/// Waits until the list begins with these rows.
[[nodiscard]] inline bool lists(const QStringList &first, const QString &list = "Completions")
{
    const bool cameTrue = eventually([&] { return rowsOf(list).mid(0, first.size()) == first; });
    if (!cameTrue)
        qWarning("Listed: %s", qUtf8Printable(rowsOf(list).join(", ")));
    return cameTrue;
}

/// Types as an input method does, which serves for any script.
inline void commit(const QString &text)
{
    QInputMethodEvent event;
    event.setCommitString(text);
    QApplication::sendEvent(Desktop::window()->focusWidget(), &event);
}

inline std::string pngOf(QSize size)
{
    QImage image(size, QImage::Format_RGB32);
    image.fill(Qt::darkGreen);
    QBuffer png;
    image.save(&png, "png");
    return png.data().toStdString();
}

} // namespace graft::test
