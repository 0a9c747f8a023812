#include "bridge/mcpentry.h"

#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "kernel/replace.h"

#include <QDir>
#include <QProcess>

namespace graft {
namespace {

/// The keys that Graft reads. Other programs keep more in the same file.
struct Entry
{
    std::string type;
    std::string command;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
    std::string envFile;
    std::string cwd;
    std::string url;
    std::string serverUrl;
    std::string httpUrl;
    std::map<std::string, std::string> headers;
};
struct EntryOptions
{
    std::optional<api::McpOAuth> oauth;
    bool disabled = false;
    bool enabled = true;
    std::vector<std::string> disabledTools;
    std::optional<int> startTimeoutMs;
    std::optional<int> toolCallTimeoutMs;
    api::McpReconnect reconnect;
};

// People write a port or a flag without quotes.
Json withTexts(Json entry)
{
    for (const char *key : {"args", "env", "headers"}) {
        if (!valueAt(entry, {key}).is_structured())
            continue;
        for (Json &value : entry[key]) {
            if (value.is_number() || value.is_boolean())
                value = dumpJson(value);
        }
    }
    return entry;
}

api::McpTransport transportOf(const Entry &entry)
{
    const QString type = qs(entry.type).toLower().remove('-').remove('_');
    if (type == "sse")
        throw Error(Tr::tr(
            "Graft does not speak the old \"sse\" transport. Use \"type\": \"http\" with the server's Streamable HTTP address, which often ends in /mcp"));
    if (!type.isEmpty() && type != "stdio" && type != "http" && type != "streamablehttp")
        throw Error(Tr::tr("\"type\" must be \"stdio\" or \"http\""));
    if (type.isEmpty() && entry.command.empty() == entry.url.empty())
        throw Error(Tr::tr("it needs either a \"command\" or a \"url\""));
    const bool isProgram = type.isEmpty() ? entry.url.empty() : type == "stdio";
    if ((isProgram ? entry.command : entry.url).empty())
        throw Error(Tr::tr("its type needs a \"%1\""), isProgram ? "command" : "url");
    return isProgram ? api::McpTransport::Stdio : api::McpTransport::StreamableHttp;
}

api::McpServerConfig asWritten(const std::string &name, const Json &written)
{
    if (trimmed(name).empty())
        throw Error(Tr::tr("a server needs a name"));
    if (!written.is_object())
        throw Error(Tr::tr("it must be an object with a \"command\" or a \"url\""));
    auto entry = fromJson<Entry>(withTexts(written));
    const auto options = fromJson<EntryOptions>(written);
    if (!entry.envFile.empty())
        throw Error(Tr::tr("Graft does not read \"envFile\". Put the variables under \"env\""));
    if (entry.url.empty())
        entry.url = entry.serverUrl.empty() ? entry.httpUrl : entry.serverUrl;

    api::McpServerConfig config{.serverName = name,
                                .transport = transportOf(entry),
                                .reconnect = options.reconnect,
                                .options = {.enabled = options.enabled && !options.disabled,
                                            .disabledTools = options.disabledTools,
                                            .oauth = options.oauth}};
    config.toolCallTimeoutMs = options.toolCallTimeoutMs.value_or(config.toolCallTimeoutMs);
    config.options.startTimeoutMs = options.startTimeoutMs.value_or(config.options.startTimeoutMs);
    if (config.transport == api::McpTransport::Stdio)
        std::tie(config.command, config.args, config.env, config.cwd) =
            std::tie(entry.command, entry.args, entry.env, entry.cwd);
    else
        std::tie(config.url, config.headers) = std::tie(entry.url, entry.headers);
    return config;
}

QString valueOfVariable(const QRegularExpressionMatch &use, const Path &folder, const Placeholders &own)
{
    const QString name = use.captured("name");
    if (const auto found = own.find(name.toStdString()); found != own.end())
        return qs(found->second);
    if (use.captured("kind") == "input:")
        throw Error(Tr::tr("Graft does not ask for %1. Write the value, or name a variable as in ${TOKEN}"),
                    "${input:" + name + '}');
    if (name == "workspaceFolder" && folder.empty())
        throw Error(Tr::tr("${workspaceFolder} works only in a folder's .mcp.json"));
    if (name == "workspaceFolder" || name == "userHome")
        return name == "userHome" ? QDir::homePath() : qs(folder.native());
    const QByteArray key = name.toUtf8();
    if (qEnvironmentVariableIsEmpty(key) && use.hasCaptured("default"))
        return use.captured("default");
    if (!qEnvironmentVariableIsSet(key))
        throw Error(Tr::tr("the variable %1 was not set when Graft started"), name);
    return qEnvironmentVariable(key);
}

void expand(std::string &value, const Path &folder, const Placeholders &own)
{
    static const QRegularExpression variable(
        R"(\$\{(?<kind>env:|input:)?(?<name>(?:user_config\.)?[A-Za-z_][\w-]*+)(?::-(?<default>[^{}]*+))?\})");
    const auto valueOf = [&](const auto &use) { return valueOfVariable(use, folder, own); };
    value = replaceMatches(qs(value), variable, valueOf).toStdString();
}

std::string quoted(const std::string &word)
{
    return word.empty() || word.find_first_of(" \t\r\n\"") != std::string::npos ? dumpJson(word) : word;
}

void expandAll(api::McpServerConfig &config, const Path &folder, const Placeholders &own)
{
    // Some programs take a whole line as the command.
    if (config.args.empty() && !statusOf(expandPath(config.command, folder))) {
        for (const QString &word : QProcess::splitCommand(qs(config.command)))
            config.args.push_back(word.toStdString());
        if (!config.args.empty()) {
            config.command = config.args.front();
            config.args.erase(config.args.begin());
        }
    }
    for (std::string *value : {&config.command, &config.cwd, &config.url})
        expand(*value, folder, own);
    for (std::string &value : config.args)
        expand(value, folder, own);
    for (auto *values : {&config.env, &config.headers}) {
        for (auto &[key, value] : *values)
            expand(value, folder, own);
    }
    if (auto &oauth = config.options.oauth) {
        expand(oauth->clientId, folder, own);
        expand(oauth->clientSecret, folder, own);
    }
    for (std::string *path : {&config.command, &config.cwd}) {
        if (path->starts_with("~/"))
            *path = expandPath(*path, {});
    }
}

} // namespace

api::McpServerConfig configOf(const std::string &name, const Json &entry, const Path &folder,
                              const Placeholders &own)
{
    api::McpServerConfig config = asWritten(name, entry);
    config.options.folder = folder;
    try {
        expandAll(config, folder, own);
    } catch (const Error &) {
        // A missing key is a usual reason to switch a server off.
        if (config.options.enabled)
            throw;
    }
    return config;
}

void checkEntry(const std::string &name, const Json &entry)
{
    asWritten(name, entry);
}

std::string describeEntry(const std::string &name, const Json &entry)
{
    const api::McpServerConfig config = asWritten(name, entry);
    std::vector<std::string> words;
    if (!config.cwd.empty())
        words.push_back(fill("cd %1 &&", quoted(config.cwd)));
    for (const auto &[key, value] : config.env)
        words.push_back(quoted(key) + '=' + quoted(value));
    words.push_back(quoted(config.command + config.url));
    std::ranges::transform(config.args, std::back_inserter(words), quoted);
    std::vector<std::string> lines{quoted(name), join(words, " ")};
    for (const auto &[key, value] : config.headers)
        lines.push_back(fill("%1: %2", quoted(key), quoted(value)));
    if (config.options.oauth)
        lines.push_back("oauth: " + dumpJson(entry["oauth"]));
    return join(lines, "\n  ");
}

} // namespace graft
