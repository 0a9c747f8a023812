#pragma once

#include "host/http.h"
#include "kernel/json.h"

namespace graft::oauth {

using Form = std::map<std::string, std::string>;
std::string percentEncoded(const std::string &text);
std::string encodeForm(const Form &form);

/// The issuer answered with an OAuth error, so asking again would not help.
struct Refusal : Error
{
    using Error::Error;
};

/// An OAuth error's code and description, made safe to show.
std::string describeRefusal(const std::string &code, const std::string &description);

/// The requests of a sign-in to one server. Every address must be https. Only a server that is itself on
/// loopback may name addresses there, and those may be http.
class Web
{
public:
    /// Throws if the server's own address breaks the rule.
    Web(Http &http, std::string serverUrl);

    const std::string &serverUrl() const { return m_serverUrl; }
    /// Throws if the address breaks the rule.
    void check(const std::string &url) const;

    /// The first of the documents that is there; null if none is.
    Task<Json> firstDocument(std::vector<std::string> urls, Stop stop) const;
    /// Follows no redirect. Throws Refusal, or Error.
    Task<Json> post(HttpRequest request, Stop stop) const;

private:
    struct Fetched
    {
        int status = 0;
        /// Null unless it is an object.
        Json body;
        std::optional<std::string> redirect;
    };
    Task<Fetched> fetch(HttpRequest request, Stop stop) const;

    Http *m_http;
    std::string m_serverUrl;
};

} // namespace graft::oauth
