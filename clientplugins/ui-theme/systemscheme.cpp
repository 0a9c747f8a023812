#include "systemscheme.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace graft {
namespace {

constexpr auto portal = "org.freedesktop.portal.Desktop";
constexpr auto portalPath = "/org/freedesktop/portal/desktop";
constexpr auto settingsInterface = "org.freedesktop.portal.Settings";
constexpr auto schemeGroup = "org.freedesktop.appearance";
constexpr auto schemeKey = "color-scheme";
constexpr uint prefersDark = 1;

} // namespace

SystemScheme::SystemScheme()
{
    // With no address, the library would start a bus of its own and wait for it.
    if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS"))
        return;
    // The slots below are found by the names of their parameters' types.
    qRegisterMetaType<QDBusVariant>();
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect(portal, portalPath, settingsInterface, "SettingChanged", this,
                SLOT(takeSetting(QString, QString, QDBusVariant)));
    QDBusMessage read = QDBusMessage::createMethodCall(portal, portalPath, settingsInterface, "Read");
    read << QString(schemeGroup) << QString(schemeKey);
    bus.callWithCallback(read, this, SLOT(takeReply(QDBusVariant)));
}

void SystemScheme::takeReply(const QDBusVariant &reply)
{
    // Read wraps its value twice.
    takeSetting(schemeGroup, schemeKey, reply.variant().value<QDBusVariant>());
}

void SystemScheme::takeSetting(const QString &group, const QString &key, const QDBusVariant &value)
{
    if (group == schemeGroup && key == schemeKey) {
        m_isDark = value.variant().toUInt() == prefersDark;
        Q_EMIT changed();
    }
}

} // namespace graft
