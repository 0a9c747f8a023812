#include "acp/wire.h"

namespace graft::acp {
namespace {

using namespace wire;

Json encodeServer(const McpServer &server, Version version)
{
    if (server.type != "stdio") {
        return {{"type", server.type},
                {"name", server.name},
                {"url", server.url},
                {"headers", encodePairs(server.headers)}};
    }
    return object({{"type", version == Version::V1 ? Json() : Json(server.type)},
                   {"name", server.name},
                   {"command", server.command},
                   {"args", server.args},
                   {"env", encodePairs(server.env)}});
}

McpServer decodeServer(const Json &json)
{
    return {field<std::optional<std::string>>(json, "type").value_or("stdio"),
            field(json, "name"),
            field(json, "command"),
            field<std::vector<std::string>>(json, "args"),
            decodePairs(json, "env"),
            field(json, "url"),
            decodePairs(json, "headers")};
}

Json encodeChoice(const Choice &choice, const char *valueKey)
{
    return object(
        {{valueKey, choice.value}, {"name", choice.name}, {"description", toJson(choice.description)}});
}

Choice decodeChoice(const Json &json, const char *valueKey, std::optional<std::string> group = {})
{
    return {field(json, valueKey), field(json, "name"),
            field<std::optional<std::string>>(json, "description"), std::move(group)};
}

Json encodeChoices(const std::vector<Choice> &choices, Version version)
{
    Json list = Json::array();
    std::map<std::string, size_t> groups;
    for (const Choice &choice : choices) {
        if (!choice.group) {
            list.push_back(encodeChoice(choice, "value"));
            continue;
        }
        const auto [group, isNew] = groups.emplace(*choice.group, list.size());
        if (isNew)
            list.push_back(
                {{version == Version::V1 ? "group" : "groupId", group->first}, {"name", group->first}});
        list[group->second]["options"].push_back(encodeChoice(choice, "value"));
    }
    return list;
}

std::vector<Choice> decodeChoices(const Json &option)
{
    std::vector<Choice> choices;
    for (const Json &item : items(option, "options")) {
        if (!item.contains("options"))
            choices.push_back(decodeChoice(item, "value"));
        for (const Json &member : items(item, "options"))
            choices.push_back(decodeChoice(member, "value", field(item, "name")));
    }
    return choices;
}

} // namespace

const char *resumeMethod(const SessionRequest &request, Version version)
{
    return version == Version::V1 && request.replays ? "session/load" : "session/resume";
}

Json encode(const SessionRequest &request, Version version)
{
    Json json = object(
        {{"sessionId", toJson(request.sessionId)}, {"cwd", request.cwd}, {"mcpServers", Json::array()}});
    for (const McpServer &server : request.mcpServers)
        json["mcpServers"].push_back(encodeServer(server, version));
    if (version == Version::V2 && request.replays)
        json["replayFrom"] = {{"type", "start"}};
    return json;
}

template<>
SessionRequest decode(const Json &json, Version version)
{
    SessionRequest request{field<std::optional<std::string>>(json, "sessionId"), field(json, "cwd")};
    for (const Json &server : items(json, "mcpServers"))
        request.mcpServers.push_back(decodeServer(server));
    request.replays = version == Version::V2 && !at(json, "replayFrom").is_null();
    if (request.replays && at(at(json, "replayFrom"), "type") != "start")
        throw Error(Tr::tr("A session can be replayed only from its start."));
    return request;
}

Json encode(const OpenedSession &session, Version version)
{
    Json json = encode(ConfigOptions{session.options}, version);
    if (session.sessionId)
        json["sessionId"] = *session.sessionId;
    if (version == Version::V2) {
        json.update(encode(Commands{session.commands}, version));
    } else if (session.modes) {
        json["modes"] = {{"currentModeId", session.modes->currentValue}, {"availableModes", Json::array()}};
        for (const Choice &mode : session.modes->choices)
            json["modes"]["availableModes"].push_back(encodeChoice(mode, "id"));
    }
    return json;
}

template<>
OpenedSession decode(const Json &json, Version version)
{
    OpenedSession session{.sessionId = field<std::optional<std::string>>(json, "sessionId"),
                          .options = decode<ConfigOptions>(json, version).options,
                          .commands = decode<Commands>(json, version).commands};
    if (const Json &modes = at(json, "modes"); version == Version::V1 && modes.is_object()) {
        session.modes = {"mode", fill(Tr::tr("Mode")), {}, "mode", field(modes, "currentModeId")};
        for (const Json &mode : items(modes, "availableModes"))
            session.modes->choices.push_back(decodeChoice(mode, "id"));
    }
    return session;
}

Json encode(const ConfigChange &change, Version version)
{
    Json json = toJson(change);
    if (change.value.is_boolean() || version == Version::V2)
        json["type"] = change.value.is_boolean() ? "boolean" : "id";
    return json;
}

template<>
ConfigChange decode(const Json &json, Version)
{
    return fromJson<ConfigChange>(json);
}

Json encode(const ConfigOptions &options, Version version)
{
    Json list = Json::array();
    for (const ConfigOption &option : options.options) {
        const bool isSwitch = option.currentValue.is_boolean();
        list.push_back(object({{version == Version::V1 ? "id" : "configId", option.id},
                               {"name", option.name},
                               {"description", toJson(option.description)},
                               {"category", toJson(option.category)},
                               {"type", isSwitch ? "boolean" : "select"},
                               {"currentValue", option.currentValue},
                               {"options", isSwitch ? Json() : encodeChoices(option.choices, version)}}));
    }
    return {{"configOptions", list}};
}

template<>
ConfigOptions decode(const Json &json, Version version)
{
    ConfigOptions result;
    for (const Json &option : items(json, "configOptions")) {
        if (at(option, "type") != "select" && at(option, "type") != "boolean")
            continue;
        result.options.push_back({field(option, version == Version::V1 ? "id" : "configId"),
                                  field(option, "name"),
                                  field<std::optional<std::string>>(option, "description"),
                                  field<std::optional<std::string>>(option, "category"),
                                  at(option, "currentValue"), decodeChoices(option)});
    }
    return result;
}

Json encode(const Commands &commands, Version version)
{
    const bool isV1 = version == Version::V1;
    Json list = Json::array();
    for (const Command &command : commands.commands) {
        const Json input =
            command.hint ? object({{"type", isV1 ? Json() : "text"}, {"hint", *command.hint}}) : Json();
        list.push_back(object({{"type", isV1 ? Json() : "command"},
                               {"name", command.name},
                               {"description", command.description},
                               {"input", input}}));
    }
    return {{"availableCommands", list}};
}

template<>
Commands decode(const Json &json, Version)
{
    Commands result;
    for (const Json &command : items(json, "availableCommands")) {
        result.commands.push_back({field(command, "name"), field(command, "description"),
                                   field<std::optional<std::string>>(at(command, "input"), "hint")});
    }
    return result;
}

Json encode(const Prompt &prompt, Version version)
{
    Json json = toJson(prompt);
    if (version == Version::V1)
        json.erase("idempotencyKey");
    return json;
}

template<>
Prompt decode(const Json &json, Version)
{
    auto prompt = fromJson<Prompt>(json);
    if (prompt.idempotencyKey
        && (prompt.idempotencyKey->empty() || qs(*prompt.idempotencyKey).toUcs4().size() > 255))
        throw Error(Tr::tr("An idempotencyKey has 1 to 255 characters."));
    return prompt;
}

} // namespace graft::acp
