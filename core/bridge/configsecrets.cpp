#include "bridge/configsecrets.h"

#include "host/paths.h"
#include "host/secrets.h"

#include <QRegularExpression>

namespace graft::mcp {
namespace {

bool namesSecret(const QString &name)
{
    static const QRegularExpression header(R"(AUTHORIZATION\z|\A(COOKIE|AUTH)\z)");
    static const QRegularExpression aboutOne(R"(_(FILE|PATH|DIR|URL|URI|TYPE|MODE|METHOD|NAME)\z)");
    const QString words = name.toUpper().replace(u'-', u'_');
    return words.contains(header) || (isNamedLikeSecret(words.toStdString()) && !words.contains(aboutOne));
}

bool looksLikeToken(const QString &name, const QString &value)
{
    static const QRegularExpression token(R"(\A(?=\D*+\d)(?=.*[A-Za-z\d]{20})[\w.+=-]++\z)");
    return !name.endsWith(u"ID", Qt::CaseInsensitive) && token.match(value).hasMatch();
}

struct SecretFinder
{
    void add(const QString &name, const QString &value)
    {
        static const QRegularExpression scheme(R"(\A\s*+(Bearer|Basic|Token) )",
                                               QRegularExpression::CaseInsensitiveOption);
        const std::string secret = QString(value).remove(scheme).toStdString();
        if (secret.starts_with("./") || secret.starts_with("~/")
            || (secret.starts_with('/') && statusOf(secret)))
            return;
        // Servers mostly answer in JSON, where some characters are escaped.
        const std::string quoted = dumpJson(secret);
        for (const std::string &form : {secret, quoted.substr(1, quoted.size() - 2)})
            found.emplace(form, name.toStdString());
    }

    /// Those in an address, a connection string, a header's line, JSON or `--option=VALUE`.
    void lookWithin(const std::string &text)
    {
        static const QRegularExpression password(R"(://[^/:@\s]*+:([^/@\s]++)@)");
        static const QRegularExpression pair(
            R"re((?<![\w-])-*+([\w-]++)"?(?:=|: *+)(?="?((?:Bearer |Basic )?[^\s"&;,]{1,4096})))re");
        const QString whole = qs(text);
        for (const QRegularExpressionMatch &match : password.globalMatch(whole))
            add("password", match.captured(1));
        for (const QRegularExpressionMatch &match : pair.globalMatch(whole)) {
            if (namesSecret(match.captured(1)))
                add(match.captured(1), match.captured(2));
        }
    }

    NamesBySecret found;
};

} // namespace

NamesBySecret secretsIn(const api::McpServerConfig &config)
{
    SecretFinder finder;
    for (const auto *values : {&config.env, &config.headers}) {
        for (const auto &[name, value] : *values) {
            if (namesSecret(qs(name)) || looksLikeToken(qs(name), qs(value)))
                finder.add(qs(name), qs(value));
            finder.lookWithin(value);
        }
    }
    QString before;
    for (const std::string &word : config.args) {
        if (before.startsWith(u"--") && !before.contains(u'=') && namesSecret(before)
            && !word.starts_with('-'))
            finder.add(before.mid(2), qs(word));
        finder.lookWithin(word);
        before = qs(word);
    }
    finder.lookWithin(config.url);
    if (config.options.oauth)
        finder.add("clientSecret", qs(config.options.oauth->clientSecret));
    return finder.found;
}

} // namespace graft::mcp
