#include "notifier.h"

#include <QDBusMessage>
#include <QDBusPendingCallWatcher>

namespace graft {
namespace {

constexpr auto service = "org.freedesktop.Notifications";
constexpr auto servicePath = "/org/freedesktop/Notifications";
constexpr auto connectionName = "graft-notifications";
constexpr auto tokenVariable = "XDG_ACTIVATION_TOKEN";
constexpr int replyLimitMs = 5000;

} // namespace

Notifier::~Notifier()
{
    if (m_bus)
        QDBusConnection::disconnectFromBus(connectionName);
}

Task<> Notifier::reachBus()
{
    if (m_bus && m_bus->isConnected())
        co_return;
    const QString address = qEnvironmentVariable("DBUS_SESSION_BUS_ADDRESS");
    if (address.isEmpty())
        throw Error(Tr::tr("there is no session bus"));
    // Each of these waits for the bus.
    m_bus = co_await offThread([&] {
        QDBusConnection::disconnectFromBus(connectionName);
        QDBusConnection bus = QDBusConnection::connectToBus(address, connectionName);
        bus.connect(service, servicePath, service, "ActivationToken", this, SLOT(takeToken(uint, QString)));
        bus.connect(service, servicePath, service, "ActionInvoked", this, SLOT(takeAction(uint)));
        bus.connect(service, servicePath, service, "NotificationClosed", this, SLOT(takeClosing(uint)));
        return bus;
    });
}

Task<QVariant> Notifier::call(QString method, QVariantList arguments, Stop stop)
{
    co_await reachBus();
    QDBusMessage message = QDBusMessage::createMethodCall(service, servicePath, service, method);
    message.setArguments(arguments);
    const QDBusPendingCallWatcher pending(m_bus->asyncCall(message, replyLimitMs));
    const Promise<> answered;
    connect(&pending, &QDBusPendingCallWatcher::finished, [answered] { answered.resolve(); });
    if (!pending.isFinished())
        co_await answered.wait(stop);
    if (pending.isError())
        throw Error("%1", pending.error().message());
    co_return pending.reply().arguments().value(0);
}

Task<> Notifier::show(std::string key, QString summary, QString body, Stop stop)
{
    // A summary is always plain, and a body is so only where the service cannot do otherwise.
    if ((co_await call("GetCapabilities", {}, stop)).toStringList().contains("body-markup"))
        body = body.toHtmlEscaped();
    const QVariantList arguments{"Graft",
                                 idOf(key),
                                 "graft",
                                 summary,
                                 body,
                                 QStringList{"default", Tr::tr("Open")},
                                 QVariantMap{{"desktop-entry", "graft"}},
                                 -1};
    const uint id = (co_await call("Notify", arguments, stop)).toUInt();
    m_keys.erase(idOf(key));
    m_keys[id] = key;
}

Task<> Notifier::withdraw(std::string key, Stop stop)
{
    if (const uint id = idOf(key); m_keys.erase(id) > 0)
        co_await call("CloseNotification", {id}, stop);
}

uint Notifier::idOf(const std::string &key) const
{
    const auto found = std::ranges::find(m_keys, key, &decltype(m_keys)::value_type::second);
    return found == m_keys.end() ? 0 : found->first;
}

void Notifier::takeToken(uint id, const QString &token)
{
    m_token = {id, token};
}

// A Wayland compositor raises a window only for a token, which Qt takes from the environment.
void Notifier::takeAction(uint id)
{
    const auto found = m_keys.find(id);
    if (found == m_keys.end())
        return;
    if (m_token.first == id)
        qputenv(tokenVariable, std::exchange(m_token, {}).second.toUtf8());
    Q_EMIT clicked(std::string(found->second));
    qunsetenv(tokenVariable);
}

void Notifier::takeClosing(uint id)
{
    m_keys.erase(id);
}

} // namespace graft
