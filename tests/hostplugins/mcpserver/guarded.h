#pragma once

#include "kernel/json.h"
#include "loopback/server.h"
#include "support/wait.h"

#include <QCryptographicHash>
#include <QUrlQuery>

namespace graft::test {

using Form = std::map<std::string, std::string>;

inline Form formIn(const QString &text)
{
    Form form;
    for (const auto &[name, value] : QUrlQuery(text).queryItems(QUrl::FullyDecoded))
        form[name.toStdString()] = value.toStdString();
    return form;
}

/// An MCP server whose one tool echoes the caller's token, with its issuer.
class Guarded
{
public:
    ~Guarded()
    {
        m_ended.request_stop();
        wait(std::move(m_running));
    }

    std::string origin() const { return m_server.origin(); }
    std::string url() const { return origin() + "/mcp"; }

    /// Merged into the issuer's metadata.
    Json metadata = Json::object();
    std::string issuerPath = "/issuer";
    int lifeSeconds = 3600;
    std::string scopeOfCalls = "read";
    bool grantsAllScopes = true;
    bool isIssuerBusy = false;
    /// Each is good until the next is given out.
    std::string accessToken;
    std::string refreshToken;
    /// What the user was last asked to allow.
    Form consent;
    int registrations = 0;
    std::vector<Form> tokenRequests;
    std::map<std::string, std::set<std::string>> bearersByPath;

private:
    Task<> handle(LoopbackRequest request, LoopbackReplyPtr reply, Stop)
    {
        const std::string issuer = origin() + issuerPath;
        bearersByPath[request.path].insert(request.header("authorization"));
        if (request.path == "/about") {
            answer(*reply, {{"resource", url()}, {"authorization_servers", {issuer}}});
        } else if (request.path == "/.well-known/oauth-authorization-server" + issuerPath) {
            Json document{{"issuer", issuer},
                          {"authorization_endpoint", issuer + "/authorize?tenant=1"},
                          {"token_endpoint", issuer + "/token"},
                          {"registration_endpoint", issuer + "/register"},
                          {"code_challenge_methods_supported", {"S256"}}};
            document.merge_patch(metadata);
            answer(*reply, document);
        } else if (request.path.ends_with("/register")) {
            answer(*reply, {{"client_id", fill("client-%1", ++registrations)}});
        } else if (request.path.ends_with("/token")) {
            giveTokens(*reply, tokenRequests.emplace_back(formIn(qs(request.body))));
        } else if (request.method == "POST") {
            serve(*reply, parseJson(request.body), request.header("authorization"));
        } else {
            reply->send(405);
        }
        co_return;
    }

    void giveTokens(LoopbackReply &reply, Form form)
    {
        if (isIssuerBusy)
            return answer(reply, {{"error", "temporarily_unavailable"}}, 400);
        const QByteArray proof =
            QCryptographicHash::hash(QByteArray::fromStdString(form["code_verifier"]),
                                     QCryptographicHash::Sha256)
                .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
        const bool isGood = form["grant_type"] == "refresh_token"
                                ? form["refresh_token"] == refreshToken
                                : proof.toStdString() == consent["code_challenge"];
        if (!isGood || form["resource"] != url())
            return answer(reply, {{"error", "invalid_grant"}}, 400);
        accessToken = fill("access-token-number-%1", tokenRequests.size());
        refreshToken = fill("refresh-token-number-%1", tokenRequests.size());
        answer(reply,
               {{"access_token", accessToken}, {"refresh_token", refreshToken}, {"expires_in", lifeSeconds}});
    }

    void serve(LoopbackReply &reply, Json message, const std::string &bearer)
    {
        const auto challenge = [&](int status, const std::string &rest) {
            const std::string start = "Basic scope=wrong, Bearer realm=\"a, \\\"b\\\"\"";
            reply.send(status, {{"WWW-Authenticate",
                                 fill("%1, resource_metadata=\"%2/about\", %3", start, origin(), rest)}});
        };
        if (bearer != "Bearer " + accessToken)
            return challenge(401, "scope=read");
        const std::string granted = grantsAllScopes ? consent["scope"] : "read";
        if (message["method"] == "tools/call" && !granted.contains(scopeOfCalls))
            return challenge(403, fill("error=insufficient_scope, scope=%1", scopeOfCalls));
        Json result{{"supportedVersions", {"2026-07-28"}}, {"capabilities", {{"tools", Json::object()}}}};
        result["tools"] = {{{"name", "who"}, {"inputSchema", {{"type", "object"}}}}};
        result["content"] = {
            {{"type", "text"}, {"text", fill("You bear %1 and %2", accessToken, refreshToken)}}};
        answer(reply, {{"jsonrpc", "2.0"}, {"id", message["id"]}, {"result", result}});
    }

    static void answer(LoopbackReply &reply, const Json &value, int status = 200)
    {
        reply.send(status, {{"Content-Type", "application/json"}}, dumpJson(value));
    }

    LoopbackServer m_server{{}, std::bind_front(&Guarded::handle, this)};
    std::stop_source m_ended;
    Task<> m_running = m_server.run(m_ended.get_token());
};

} // namespace graft::test
