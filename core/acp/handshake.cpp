#include "acp/wire.h"

#include "remote/peer.h"

namespace graft::acp {
namespace {

using namespace wire;

/// Where each version says that an end can do something: null if it never can, and empty if it always can.
template<class Ability>
struct Spelling
{
    const char *in(Version version) const { return version == Version::V1 ? v1 : v2; }

    Ability ability;
    const char *v1;
    const char *v2;
    /// v1 has `true` there, rather than an object.
    bool isFlag = false;
};

constexpr Spelling<ClientAbility> clientSpellings[] = {
    {ClientAbility::ReadFiles, "/fs/readTextFile", nullptr, true},
    {ClientAbility::WriteFiles, "/fs/writeTextFile", nullptr, true},
    {ClientAbility::Terminals, "/terminal", nullptr, true},
    {ClientAbility::TerminalAuth, "/auth/terminal", "/auth/terminal", true},
    {ClientAbility::Forms, "/elicitation/form", "/elicitation/form"},
    {ClientAbility::Urls, "/elicitation/url", "/elicitation/url"},
    {ClientAbility::BooleanOptions, "/session/configOptions/boolean", ""},
    {ClientAbility::Notices, "/session/notices", ""},
};

constexpr Spelling<AgentAbility> agentSpellings[] = {
    {AgentAbility::Images, "/promptCapabilities/image", "/session/prompt/image", true},
    {AgentAbility::Audio, "/promptCapabilities/audio", "/session/prompt/audio", true},
    {AgentAbility::EmbeddedContext, "/promptCapabilities/embeddedContext", "/session/prompt/embeddedContext",
     true},
    {AgentAbility::McpStdio, "", "/session/mcp/stdio"},
    {AgentAbility::McpHttp, "/mcpCapabilities/http", "/session/mcp/http", true},
    {AgentAbility::McpSse, "/mcpCapabilities/sse", nullptr, true},
    {AgentAbility::Load, "/loadSession", "/session", true},
    {AgentAbility::Resume, "/sessionCapabilities/resume", "/session"},
    {AgentAbility::List, "/sessionCapabilities/list", "/session"},
    {AgentAbility::Close, "/sessionCapabilities/close", "/session"},
    {AgentAbility::Delete, "/sessionCapabilities/delete", "/session/delete"},
    {AgentAbility::Title, "/sessionCapabilities/title", "/session/title"},
    {AgentAbility::Fork, "/sessionCapabilities/fork", "/session/fork"},
    {AgentAbility::Logout, "/auth/logout", nullptr},
    {AgentAbility::AuthStatus, "/auth/status", "/auth/status"},
};

template<class Ability>
Json encodeAbilities(const auto &spellings, const std::set<Ability> &abilities, Version version)
{
    Json json = Json::object();
    for (const Spelling<Ability> &spelling : spellings) {
        const char *place = spelling.in(version);
        if (!place || !abilities.contains(spelling.ability))
            continue;
        if (Json &value = json[Json::json_pointer(place)]; value.is_null())
            value = version == Version::V1 && spelling.isFlag ? Json(true) : Json::object();
    }
    return json;
}

template<class Ability>
std::set<Ability> decodeAbilities(const auto &spellings, const Json &json, Version version)
{
    std::set<Ability> abilities;
    for (const Spelling<Ability> &spelling : spellings) {
        if (!spelling.in(version))
            continue;
        const Json::json_pointer place(spelling.in(version));
        if (place.empty() || (json.contains(place) && (json[place].is_object() || json[place] == true)))
            abilities.insert(spelling.ability);
    }
    return abilities;
}

Version versionOf(int number)
{
    if (number != 1 && number != 2) {
        throw RpcError(unsupportedVersion,
                       Error(Tr::tr("Graft speaks versions 1 and 2 of ACP, and not version %1."), number),
                       {{"requested", std::max(number, 0)}, {"supported", {1, 2}}});
    }
    return Version(number);
}

Json encodeAuthMethod(const AuthMethod &method, Version version)
{
    const bool isV1 = version == Version::V1;
    Json json = object({{isV1 ? "id" : "methodId", method.id},
                        {"type", isV1 && method.type == "agent" ? Json() : Json(method.type)},
                        {"name", method.name},
                        {"description", toJson(method.description)}});
    if (method.type == "terminal")
        json.update({{"args", method.args}, {"env", isV1 ? toJson(method.env) : encodePairs(method.env)}});
    return json;
}

AuthMethod decodeAuthMethod(const Json &json, Version version)
{
    Json plain = json;
    if (version == Version::V2 && json.is_object())
        plain.update({{"id", at(json, "methodId")}, {"env", toJson(decodePairs(json, "env"))}});
    return fromJson<AuthMethod>(plain);
}

} // namespace

Json encode(const ClientHello &hello)
{
    Json json{{"protocolVersion", int(hello.version)},
              {"clientInfo", toJson(hello.info)},
              {"clientCapabilities", encodeAbilities(clientSpellings, hello.abilities, Version::V1)}};
    if (hello.version == Version::V2) {
        json["info"] = toJson(hello.info);
        json["capabilities"] = encodeAbilities(clientSpellings, hello.abilities, Version::V2);
    }
    return json;
}

ClientHello decodeClientHello(const Json &params)
{
    const Version version = versionOf(std::min(field<int>(params, "protocolVersion"), 2));
    const bool isV1 = version == Version::V1;
    return {version, field<Implementation>(params, isV1 ? "clientInfo" : "info"),
            decodeAbilities<ClientAbility>(
                clientSpellings, at(params, isV1 ? "clientCapabilities" : "capabilities"), version)};
}

Json encode(const AgentHello &hello)
{
    const bool isV1 = hello.version == Version::V1;
    Json methods = Json::array();
    for (const AuthMethod &method : hello.authMethods)
        methods.push_back(encodeAuthMethod(method, hello.version));
    return object({{"protocolVersion", int(hello.version)},
                   {isV1 ? "agentInfo" : "info", toJson(hello.info)},
                   {isV1 ? "agentCapabilities" : "capabilities",
                    encodeAbilities(agentSpellings, hello.abilities, hello.version)},
                   {"authMethods", methods}});
}

AgentHello decodeAgentHello(const Json &result)
{
    const Version version = versionOf(field<int>(result, "protocolVersion"));
    const bool isV1 = version == Version::V1;
    AgentHello hello{version, field<Implementation>(result, isV1 ? "agentInfo" : "info"),
                     decodeAbilities<AgentAbility>(
                         agentSpellings, at(result, isV1 ? "agentCapabilities" : "capabilities"), version)};
    for (const Json &method : items(result, "authMethods"))
        hello.authMethods.push_back(decodeAuthMethod(method, version));
    // In v2, whoever offers a way in has a way out.
    if (!isV1 && !hello.authMethods.empty())
        hello.abilities.insert(AgentAbility::Logout);
    return hello;
}

const char *loginMethod(Version version)
{
    return version == Version::V1 ? "authenticate" : "auth/login";
}

const char *logoutMethod(Version version)
{
    return version == Version::V1 ? "logout" : "auth/logout";
}

} // namespace graft::acp
