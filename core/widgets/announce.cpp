#include "announce.h"

#include <QAccessibleWidget>
#include <QWidget>

namespace graft {
namespace {

class Announcement : public QWidget
{
    Q_OBJECT

public:
    using QWidget::QWidget;
};

QAccessibleInterface *accessibleAnnouncement(const QString &, QObject *object)
{
    auto *widget = qobject_cast<Announcement *>(object);
    return widget ? new QAccessibleWidget(widget, QAccessible::Notification) : nullptr;
}

} // namespace

void announce(QWidget *source, const QString &text)
{
    constexpr int longest = 4000;
    QAccessible::installFactory(accessibleAnnouncement);
    delete source->findChild<Announcement *>({}, Qt::FindDirectChildrenOnly);
    // Screen readers speak a notification when it is shown. Qt has no event for the purpose before 6.8.
    auto *notification = new Announcement(source);
    notification->setAccessibleName(text.left(longest));
    notification->resize(0, 0);
    notification->show();
}

} // namespace graft

#include "announce.moc"
