#include "consent.h"

#include <QCryptographicHash>
#include <QRandomGenerator>
#include <QUrl>

namespace graft::oauth {
namespace {

constexpr std::string_view callbackPath = "/callback";
constexpr std::chrono::minutes patience(10);

std::string base64Url(const QByteArray &bytes)
{
    return bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals).toStdString();
}

std::string randomSecret()
{
    std::array<quint32, 8> words{};
    QRandomGenerator::system()->generate(words.begin(), words.end());
    return base64Url({reinterpret_cast<const char *>(words.data()), sizeof(words)});
}

std::string withQuery(const std::string &url, const Form &form)
{
    const QUrl page = QUrl(qs(url)).adjusted(QUrl::RemoveFragment);
    return fill("%1%2%3", page.toString(QUrl::FullyEncoded), page.hasQuery() ? "&" : "?", encodeForm(form));
}

} // namespace

Consent::Consent(uint16_t port)
    : m_state(randomSecret())
    , m_server({port, 0}, std::bind_front(&Consent::receive, this))
{}

std::string Consent::redirectUrl() const
{
    return fill("%1%2", m_server.origin(), callbackPath);
}

Task<Form> Consent::obtain(Authority authority, std::string clientId, Scopes scopes, Open open, Stop stop)
{
    const std::string verifier = randomSecret();
    const QByteArray digest =
        QCryptographicHash::hash(QByteArray::fromStdString(verifier), QCryptographicHash::Sha256);
    open(withQuery(authority.authorizationUrl, {{"response_type", "code"},
                                                {"client_id", clientId},
                                                {"redirect_uri", redirectUrl()},
                                                {"scope", join(scopes, " ")},
                                                {"resource", authority.resource},
                                                {"state", m_state},
                                                {"code_challenge", base64Url(digest)},
                                                {"code_challenge_method", "S256"}}));
    const Timeout timeout(patience, stop);
    const LinkedStop over(timeout.stop(), m_returned.get_token());
    co_await m_server.run(over.stop());
    throwIfStopped(stop);
    co_return {{"grant_type", "authorization_code"},
               {"code", codeFrom(authority)},
               {"redirect_uri", redirectUrl()},
               {"code_verifier", verifier}};
}

// A visit without the state comes from someone else, and must not end the wait.
Task<> Consent::receive(LoopbackRequest request, LoopbackReplyPtr reply, Stop)
{
    const bool isOurs = request.path == callbackPath && request.query["state"] == m_state;
    reply->send(isOurs ? 200 : 400,
                {{"Content-Type", "text/plain; charset=utf-8"}, {"Cache-Control", "no-store"}},
                fill(isOurs ? Tr::tr("You can close this page and go back to Graft.")
                            : Tr::tr("This is not the sign-in that Graft is waiting for.")));
    if (isOurs) {
        m_outcome = std::move(request.query);
        m_returned.request_stop();
    }
    co_return;
}

std::string Consent::codeFrom(const Authority &authority)
{
    if (!m_outcome)
        throw Error(Tr::tr("The sign-in was not finished in time."));
    Form &outcome = *m_outcome;
    if ((outcome.contains("iss") || authority.namesItselfInRedirects) && outcome["iss"] != authority.issuer)
        throw Error(Tr::tr("The answer to the sign-in did not come from %1."), authority.issuer);
    if (outcome["code"].empty())
        throw Refusal(Tr::tr("The sign-in was refused: %1"),
                      describeRefusal(outcome["error"], outcome["error_description"]));
    return outcome["code"];
}

} // namespace graft::oauth
