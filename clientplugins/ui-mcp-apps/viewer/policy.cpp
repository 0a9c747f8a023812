#include "policy.h"

#include "remote/reach.h"

#include <QHostInfo>
#include <QNetworkInterface>
#include <QRegularExpression>
#include <QUuid>

namespace graft::viewer {
namespace {

using Sources = std::vector<std::string>;

constexpr size_t maxSources = 64;

QUrl secretUrl(uint16_t port)
{
    return QUrl(qs(fill("http://a%1.localhost:%2/", QUuid::createUuid().toString(QUuid::Id128), port)));
}

bool isSecure(const QUrl &url)
{
    return url.scheme() == "https" || url.scheme() == "wss";
}

int portOf(const QUrl &url)
{
    return url.port(isSecure(url) ? 443 : 80);
}

/// A granted source, whose host may stand for all the names under it.
struct Source
{
    explicit Source(const std::string &text)
        : url(qs(text).remove("*."))
        , isWildcard(text.contains('*'))
    {}

    bool covers(const QUrl &other) const
    {
        return (isWildcard ? other.host().endsWith('.' + url.host()) : other.host() == url.host())
               && portOf(other) == portOf(url) && isSecure(other) == isSecure(url);
    }

    QUrl url;
    bool isWildcard;
};

Sources grant(const Sources &declared, bool isLocal)
{
    static const QRegularExpression origin(
        QRegularExpression::anchoredPattern(
            R"(((?:https?|wss?)://)?(\*\.)?([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::\d{1,5})?(?:/[\w./~%@-]*)?)"),
        QRegularExpression::CaseInsensitiveOption);
    // One label, an address in any notation, or a name that only a local resolver knows.
    static const QRegularExpression local(R"(^[^.]*$|\.(\d[^.]*|local|internal|lan|home\.arpa)$)");
    Sources granted;
    for (const std::string &text : declared) {
        const QRegularExpressionMatch match = origin.match(text.size() < 300 ? qs(text) : QString());
        const QString host = match.captured(3).toLower();
        const bool mayBeLocal = isLocal && !match.hasCaptured(2);
        if (!match.hasMatch() || host.endsWith(".localhost") || (!mayBeLocal && host.contains(local)))
            continue;
        const std::string source = match.hasCaptured(1) ? text : "https://" + text;
        if (Source(source).url.isValid() && granted.size() < maxSources)
            granted.push_back(source);
    }
    return granted;
}

// This computer and its neighbours may have public addresses too.
bool isElsewhere(const QHostAddress &address)
{
    for (const QNetworkInterface &device : QNetworkInterface::allInterfaces()) {
        for (const QNetworkAddressEntry &own : device.addressEntries()) {
            for (const QHostAddress &form : {address, QHostAddress(address.toIPv4Address())}) {
                if (form.isInSubnet(own.ip(), own.prefixLength()))
                    return false;
            }
        }
    }
    return reachOf(address.toString().toStdString()) == Reach::Public;
}

/// As a resolver rule has it; empty if there is none.
QString publicAddressOf(const QString &host)
{
    const QList<QHostAddress> found = QHostInfo::fromName(host).addresses();
    if (found.empty() || !std::ranges::all_of(found, isElsewhere))
        return {};
    const QString address = found.front().toString();
    return address.contains(':') ? '[' + address + ']' : address;
}

bool isAmong(const QUrl &url, const Sources &sources)
{
    return std::ranges::any_of(sources, [&](const std::string &text) { return Source(text).covers(url); });
}

std::string listOr(const Sources &sources, std::string_view otherwise)
{
    return sources.empty() ? std::string(otherwise) : join(sources, " ");
}

} // namespace

Policy::Policy(const api::AppPage &page, bool isFar, uint16_t port)
    : m_app(secretUrl(port))
    , m_holder(secretUrl(port))
    , m_granted(page.csp)
{
    // The names under a wildcard cannot be checked beforehand.
    const auto mayLeadHere = [this](const std::string &text) {
        const Source source(text);
        if (source.isWildcard)
            return true;
        const auto [known, isNew] = m_addresses.try_emplace(source.url.host());
        if (isNew)
            known->second = publicAddressOf(known->first);
        return known->second.isEmpty();
    };
    for (Sources *sources : {&m_granted.connectDomains, &m_granted.resourceDomains, &m_granted.frameDomains,
                             &m_granted.baseUriDomains}) {
        *sources = grant(*sources, page.isLocal && !isFar);
        if (isFar)
            std::erase_if(*sources, mayLeadHere);
    }
}

std::optional<std::string> Policy::headerOf(const QUrl &page) const
{
    if (page == m_holder)
        return fill("default-src 'none'; style-src 'unsafe-inline'; frame-src %1; frame-ancestors 'none'",
                    relayUrl().toString());
    if (page != m_app && page != relayUrl())
        return std::nullopt;
    return fill("default-src 'none'; script-src 'unsafe-inline' blob: %1; style-src 'unsafe-inline' %1; "
                "img-src data: blob: %1; font-src data: %1; media-src data: blob: %1; "
                "connect-src data: blob: %2; frame-src %3; base-uri %4; form-action 'none'; "
                "frame-ancestors 'self' %5; sandbox allow-scripts allow-same-origin allow-forms",
                join(m_granted.resourceDomains, " "), join(m_granted.connectDomains, " "),
                page == m_app ? listOr(m_granted.frameDomains, "'none'") : "'self'",
                listOr(m_granted.baseUriDomains, "'self'"), m_holder.toString());
}

std::string Policy::resolverRules() const
{
    Sources rules;
    for (const QUrl &own : {m_app, m_holder})
        rules.push_back(fill("MAP %1 127.0.0.1", own.authority()));
    for (const Sources &sources :
         {m_granted.connectDomains, m_granted.resourceDomains, m_granted.frameDomains}) {
        for (const std::string &text : sources) {
            const Source source(text);
            const QString host = source.url.host();
            rules.push_back(source.isWildcard
                                ? fill("EXCLUDE *.%1", host)
                                : fill("MAP %1:%2 %3", host, portOf(source.url),
                                       m_addresses.contains(host) ? m_addresses.at(host) : host));
        }
    }
    rules.emplace_back("MAP * ~NOTFOUND");
    return join(rules, ",");
}

void Policy::interceptRequest(QWebEngineUrlRequestInfo &request)
{
    if (!allows(request))
        request.block(true);
}

bool Policy::allows(const QWebEngineUrlRequestInfo &request) const
{
    using enum QWebEngineUrlRequestInfo::ResourceType;
    const QUrl url = request.requestUrl();
    const QString scheme = url.scheme();
    if (request.resourceType() == ResourceTypeMainFrame)
        return url == m_holder;
    if (request.resourceType() == ResourceTypeSubFrame)
        return url == m_app || url == relayUrl()
               || (scheme.startsWith("http") && isAmong(url, m_granted.frameDomains));
    if (!scheme.startsWith("http") && !scheme.startsWith("ws"))
        return scheme == "data" || scheme == "blob";
    if (isAmong(request.initiator(), m_granted.frameDomains) && isAmong(url, m_granted.frameDomains))
        return true;
    const bool connects = request.resourceType() == ResourceTypeXhr
                          || request.resourceType() == ResourceTypePing || scheme.startsWith("ws");
    return isAmong(url, connects ? m_granted.connectDomains : m_granted.resourceDomains);
}

} // namespace graft::viewer
