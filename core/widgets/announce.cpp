#include "announce.h"

#include <QAccessibleWidget>
#include <QWidget>

namespace graft {
namespace {

constexpr auto announcementName = "announcement";

QAccessibleInterface *accessibleAnnouncement(const QString &, QObject *object)
{
    if (!object || !object->isWidgetType() || object->objectName() != announcementName)
        return nullptr;
    return new QAccessibleWidget(static_cast<QWidget *>(object), QAccessible::Notification);
}

} // namespace

void announce(QWidget *source, const QString &text)
{
    constexpr int longest = 4000;
    QAccessible::installFactory(accessibleAnnouncement);
    delete source->findChild<QWidget *>(announcementName, Qt::FindDirectChildrenOnly);
    // Screen readers speak a notification when it is shown. Qt has no event for the purpose before 6.8.
    auto *notification = new QWidget(source);
    notification->setObjectName(announcementName);
    notification->setAccessibleName(text.left(longest));
    notification->resize(0, 0);
    notification->show();
}

} // namespace graft
