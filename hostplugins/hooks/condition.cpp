#include "condition.h"

#include "hooks/toolnames.h"
#include "kernel/jsontext.h"

#include <QRegularExpression>
#include <QUrl>
#include <fnmatch.h>

namespace graft::hooks {
namespace {

bool fitsWildcard(const QString &pattern, const QString &text)
{
    return ::fnmatch(qUtf8Printable(pattern), qUtf8Printable(text), 0) == 0;
}

// Quotes are not followed, so a hook may run for more commands than its rule means.
bool fitsCommand(QString pattern, const QString &line)
{
    static const QRegularExpression separator("[;&|\n(){}`]");
    static const QRegularExpression lead(R"(^(?:(?:\w+=\S*|if|then|else|elif|do|while|until|time|!) )+)");
    if (pattern.endsWith(":*"))
        pattern.replace(pattern.size() - 2, 1, ' ');
    return std::ranges::any_of(line.split(separator) << line, [&](const QString &part) {
        const QString command = part.simplified().remove(lead);
        return fitsWildcard(pattern, command)
               || (pattern.endsWith(" *") && fitsWildcard(pattern, command + ' '));
    });
}

bool fitsPath(QString pattern, const QString &path, const QString &workspace)
{
    pattern.replace("**/", "*");
    if (pattern.startsWith("//"))
        return fitsWildcard(pattern.mid(1), path);
    if (pattern.startsWith("~/"))
        return fitsWildcard(qEnvironmentVariable("HOME") + pattern.mid(1), path);
    if (pattern.startsWith('/') || pattern.startsWith("./"))
        return path.startsWith(workspace)
               && fitsWildcard(pattern.mid(pattern.indexOf('/')), path.mid(workspace.size()));
    return fitsWildcard("*/" + pattern, path);
}

} // namespace

bool fitsCondition(const std::string &rule, const ToolCall &call)
{
    const QString name = qs(trimmed(rule)).section('(', 0, 0);
    const QString pattern = qs(trimmed(rule)).section('(', 1).section(')', 0, -2);
    const auto isNamed = [&](const std::string &known) {
        return fitsWildcard(name, qs(known)) || qs(known).startsWith(name + "__")
               || (name == "Edit" && known == "Write");
    };
    if (!std::ranges::any_of(foreignNames(Dialect::Claude, call.name), isNamed))
        return false;
    if (pattern.isEmpty())
        return true;
    const Json input = foreignInput(Dialect::Claude, call.name, call.arguments, call.agent->cwd());
    const auto argument = [&](const char *key) { return qs(textAt(input, {key})); };
    if (call.name == "bash")
        return fitsCommand(pattern, argument("command"));
    if (call.name == "web_fetch")
        return fitsWildcard(pattern, "domain:" + QUrl(argument("url")).host());
    if (call.name == "skill")
        return fitsCommand(pattern, argument("skill"));
    return !input.contains("file_path")
           || fitsPath(pattern, argument("file_path"), qs(call.agent->cwd().string()));
}

} // namespace graft::hooks
