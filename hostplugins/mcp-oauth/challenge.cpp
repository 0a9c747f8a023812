#include "challenge.h"

#include "kernel/text.h"

#include <QRegularExpression>

namespace graft::oauth {

Scopes unite(Scopes first, const Scopes &second)
{
    std::set<std::string> seen(first.begin(), first.end());
    std::ranges::copy_if(second, std::back_inserter(first),
                         [&](const std::string &scope) { return seen.insert(scope).second; });
    return first;
}

Challenge Challenge::parse(const std::string &header)
{
    // A word with no value begins another scheme.
    static const QRegularExpression part(R"re(([\w.-]++)(\s*+=\s*+(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*+)))?)re");
    static const QRegularExpression escape(R"(\\(.))");
    std::map<QString, QString> values;
    bool isBearer = false;
    for (const QRegularExpressionMatch &match : part.globalMatch(qs(header))) {
        const QString name = match.captured(1).toLower();
        if (match.capturedLength(2) == 0)
            isBearer = name == "bearer";
        else if (isBearer)
            values.emplace(name, match.captured(3).replace(escape, R"(\1)") + match.captured(4));
    }
    Challenge challenge{
        values["resource_metadata"].toStdString(), {}, values["error"] == "insufficient_scope"};
    for (const QString &scope : values["scope"].split(' ', Qt::SkipEmptyParts))
        challenge.scopes.push_back(scope.toStdString());
    return challenge;
}

} // namespace graft::oauth
