#pragma once

#include "kernel/task.h"

#include <QDBusConnection>
#include <QObject>

namespace graft {

/// The desktop's notification service, org.freedesktop.Notifications. It is reached only when first needed.
/// One call at a time; each throws Error if there is no such service.
class Notifier : public QObject
{
    Q_OBJECT

public:
    ~Notifier() override;

    /// Both texts are plain. It takes the place of an earlier one with this key.
    Task<> show(std::string key, QString summary, QString body, Stop stop);
    Task<> withdraw(std::string key, Stop stop);

Q_SIGNALS:
    /// While this is emitted, a window may activate itself.
    void clicked(const std::string &key);

private Q_SLOTS:
    void takeToken(uint id, const QString &token);
    void takeAction(uint id);
    void takeClosing(uint id);

private:
    Task<> reachBus();
    Task<QVariant> call(QString method, QVariantList arguments, Stop stop);
    uint idOf(const std::string &key) const;

    std::optional<QDBusConnection> m_bus;
    std::map<uint, std::string> m_keys;
    /// For the click that comes next, with its notification's id.
    std::pair<uint, QString> m_token;
};

} // namespace graft
