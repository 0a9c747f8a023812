#pragma once

#include "acp/model.h"

// The model as the params and results of either version. Decoding ignores what it does not know, and throws
// Error for a value of the wrong type. What is the same in both versions (Content, ListedSession) needs only
// toJson and fromJson.
namespace graft::acp {

/// One that asks for v2 also reads as a v1 request, since the agent may answer with that.
Json encode(const ClientHello &hello);
Json encode(const AgentHello &hello);
/// Both throw RpcError(unsupportedVersion) for a version that Graft does not speak.
ClientHello decodeClientHello(const Json &params);
AgentHello decodeAgentHello(const Json &result);

/// Both take {methodId} and {}.
const char *loginMethod(Version version);
const char *logoutMethod(Version version);
const char *resumeMethod(const SessionRequest &request, Version version);

Json encode(const SessionRequest &request, Version version);
Json encode(const OpenedSession &session, Version version);
Json encode(const ConfigChange &change, Version version);
Json encode(const ConfigOptions &options, Version version);
Json encode(const Commands &commands, Version version);
Json encode(const Prompt &prompt, Version version);
Json encode(const ToolCall &call, Version version);
Json encode(const PermissionRequest &request, Version version);
Json encode(const PermissionReply &reply, Version version);

/// For each of the types just above.
template<class T>
T decode(const Json &json, Version version);

/// The `update`s of session/update notifications: none if the version has no way to say it.
std::vector<Json> encodeUpdate(const Update &update, Version version);
/// One that is not known stays Json.
Update decodeUpdate(const Json &update, Version version);

#define GRAFT_ACP_DECODES(Type) \
    template<>                  \
    Type decode<Type>(const Json &json, Version version)
GRAFT_ACP_DECODES(SessionRequest);
GRAFT_ACP_DECODES(OpenedSession);
GRAFT_ACP_DECODES(ConfigChange);
GRAFT_ACP_DECODES(ConfigOptions);
GRAFT_ACP_DECODES(Commands);
GRAFT_ACP_DECODES(Prompt);
GRAFT_ACP_DECODES(ToolCall);
GRAFT_ACP_DECODES(PermissionRequest);
GRAFT_ACP_DECODES(PermissionReply);
#undef GRAFT_ACP_DECODES

} // namespace graft::acp
