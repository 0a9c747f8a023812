#include "form.h"

#include "kernel/jsonfile.h"

#include <QProcess>
#include <QRegularExpression>

namespace graft {
namespace {

using Values = std::map<std::string, std::string>;

std::string textOf(const Json &value)
{
    return value.is_string() ? value.get<std::string>() : value.is_null() ? "" : dumpJson(value);
}

// As QProcess::splitCommand reads it.
std::string quoted(const Json &word)
{
    const QString text = qs(textOf(word)).replace('"', R"(""")");
    return (text.contains(' ') ? '"' + text + '"' : text).toStdString();
}

std::string targetOf(const Json &entry)
{
    for (const char *key : {"url", "serverUrl", "httpUrl"}) {
        if (entry.contains(key))
            return textOf(entry[key]);
    }
    const Json &command = valueAt(entry, {"command"});
    const Json &args = valueAt(entry, {"args"});
    std::vector<std::string> words{args.empty() ? textOf(command) : quoted(command)};
    std::ranges::transform(args, std::back_inserter(words), quoted);
    return join(words, " ");
}

void setTarget(Json &entry, const std::string &target)
{
    const bool hadType = entry.contains("type");
    for (const char *key : {"type", "command", "args", "url", "serverUrl", "httpUrl"})
        entry.erase(key);
    if (qs(target).startsWith("http://", Qt::CaseInsensitive)
        || qs(target).startsWith("https://", Qt::CaseInsensitive))
        return entry.update({{"type", "http"}, {"url", target}});
    if (hadType)
        entry["type"] = "stdio";
    for (const QString &word : QProcess::splitCommand(qs(target))) {
        if (entry.contains("command"))
            entry["args"].push_back(word.toStdString());
        else
            entry["command"] = word.toStdString();
    }
}

Values masked(const Json &saved)
{
    static const QRegularExpression reference(R"(\A(Bearer )?\$\{(env:|input:)?[\w-]+\}\z)");
    Values values;
    for (const auto &[key, value] : saved.is_object() ? saved.get<Json::object_t>() : Json::object_t())
        values[key] =
            reference.match(qs(textOf(value))).hasMatch() ? textOf(value) : std::string(api::secretMask);
    return values;
}

void setValues(Json &entry, const std::string &key, const Values &values)
{
    if (values == masked(valueAt(entry, {key})))
        return;
    Json wanted;
    for (const auto &[name, value] : values) {
        const Json &saved = valueAt(entry, {key, name});
        wanted[name] = api::keepsSecret(name, value, !saved.is_null()) ? saved : Json(value);
    }
    setValueAt(entry, {key}, wanted);
}

} // namespace

api::McpServerForm formOf(const std::string &name, const Json &entry)
{
    return {name, targetOf(entry), masked(valueAt(entry, {"env"})), masked(valueAt(entry, {"headers"}))};
}

Json withForm(Json entry, const api::McpServerForm &form)
{
    if (!entry.is_object())
        entry = Json::object();
    if (const std::string target(trimmed(form.target)); target != targetOf(entry))
        setTarget(entry, target);
    setValues(entry, "env", form.env);
    setValues(entry, "headers", form.headers);
    return entry;
}

} // namespace graft
