#include "bridge/codexserver.h"

#include "bridge/reader.h"
#include "kernel/jsonfile.h"

namespace graft {

Json entryOfCodexServer(const Json &server)
{
    if (!valueAt(server, {"http_headers_helper"}).is_null())
        throw Error(Tr::tr("Graft runs no program to get a server's headers"));
    if (const Json &place = valueAt(server, {"environment_id"}); !place.is_null() && place != "local")
        throw Error(Tr::tr("it runs in another of Codex's environments"));

    Json entry = Json::object();
    const auto copy = [&](const JsonPath &from, const JsonPath &to) {
        if (const Json &value = valueAt(server, from); !value.empty())
            setValueAt(entry, to, value);
    };
    for (const char *key : {"command", "args", "cwd", "env", "url", "enabled"})
        copy({key}, {key});
    copy({"disabled_tools"}, {"disabledTools"});
    copy({"startup_timeout_ms"}, {"startTimeoutMs"});
    copy({"scopes"}, {"oauth", "scopes"});
    copy({"oauth", "client_id"}, {"oauth", "clientId"});
    copy({"oauth", "client_secret"}, {"oauth", "clientSecret"});
    copy({"oauth", "callback_port"}, {"oauth", "callbackPort"});
    for (const auto &[seconds, milliseconds] :
         {std::pair("startup_timeout_sec", "startTimeoutMs"), {"tool_timeout_sec", "toolCallTimeoutMs"}}) {
        if (const Json &limit = valueAt(server, {seconds}); limit.is_number())
            entry[milliseconds] = int(std::clamp(limit.get<double>(), 1.0, 1e6) * 1000);
    }
    for (const Json &variable : valueAt(server, {"env_vars"})) {
        const std::string name =
            variable.is_string() ? variable.get<std::string>() : textAt(variable, {"name"});
        if (valueAt(entry, {"env", name}).is_null())
            setValueAt(entry, {"env", name}, fill("${%1:-}", name));
    }
    for (const auto &[name, value] : valueAt(server, {"http_headers"}).items())
        setValueAt(entry, {"headers", name}, value);
    for (const auto &[name, variable] : valueAt(server, {"env_http_headers"}).items())
        setValueAt(entry, {"headers", name}, fill("${%1:-}", fromJson<std::string>(variable)));
    if (const std::string variable = textAt(server, {"bearer_token_env_var"}); !variable.empty())
        setValueAt(entry, {"headers", "Authorization"}, fill("Bearer ${%1}", variable));
    return entry;
}

} // namespace graft
