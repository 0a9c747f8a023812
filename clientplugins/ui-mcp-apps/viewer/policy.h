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
    /// Declared domains that are not plain origins are left out.
    Policy(const api::AppPage &page, uint16_t port);

    /// Two origins whose names are secret: the app's, and that of the page which holds its frame.
    const QUrl &appUrl() const { return m_app; }
    const QUrl &holderUrl() const { return m_holder; }

    const api::AppCsp &granted() const { return m_granted; }
    std::string appHeader() const;
    std::string holderHeader() const;
    std::string resolverRules() const;

    void interceptRequest(QWebEngineUrlRequestInfo &request) override;

private:
    bool allows(const QWebEngineUrlRequestInfo &request) const;

    QUrl m_app;
    QUrl m_holder;
    api::AppCsp m_granted;
};

} // namespace graft::viewer
