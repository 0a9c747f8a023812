#pragma once

#include "api/mcpapps.h"

#include <QUrl>
#include <QWebEngineUrlRequestInterceptor>

namespace graft::viewer {

/// What one page may reach, said three times: as a header, to the request interceptor, and to the resolver,
/// which also covers what neither of those sees, such as WebRTC and preconnecting.
class Policy : public QWebEngineUrlRequestInterceptor
{
public:
    /// Declared domains that are not plain origins are left out. For a far host's page, so are those that do
    /// not lead to a public address, and this blocks while it looks them up.
    Policy(const api::AppPage &page, bool isFar, uint16_t port);

    /// The holder has the bridge, and frames the relay, which frames the app. The holder's origin and that
    /// of the other two have secret names.
    const QUrl &holderUrl() const { return m_holder; }
    QUrl relayUrl() const { return m_app.resolved(QUrl("relay")); }
    const QUrl &appUrl() const { return m_app; }

    const api::AppCsp &granted() const { return m_granted; }
    /// Nothing if the page is none of those three.
    std::optional<std::string> headerOf(const QUrl &page) const;
    std::string resolverRules() const;

    void interceptRequest(QWebEngineUrlRequestInfo &request) override;

private:
    bool allows(const QWebEngineUrlRequestInfo &request) const;

    QUrl m_app;
    QUrl m_holder;
    api::AppCsp m_granted;
    /// Where each name of a far host's page led when it was checked. Asked again, it might lead elsewhere.
    std::map<QString, QString> m_addresses;
};

} // namespace graft::viewer
