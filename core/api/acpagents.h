#pragma once

#include "api/models.h"

// External agents that Graft drives over ACP. One is chosen like a model, of the provider "acp:INSTANCE".
namespace graft::api {

inline std::string acpProviderOf(const std::string &instance)
{
    return "acp:" + instance;
}

/// Nothing for a model that Graft's own loop runs.
inline std::optional<std::string> acpInstanceOf(const ModelSelection &model)
{
    return model.provider.starts_with("acp:") ? std::optional(model.provider.substr(4)) : std::nullopt;
}

struct AcpRegistryOrigin
{
    bool operator==(const AcpRegistryOrigin &) const = default;

    std::string id;
    std::string version;
    /// "npx", "uvx" or "binary".
    std::string distribution;
};

/// One instance of an agent. $GRAFT_HOME/acp-agents.json is {"agents": {ID: these fields, without the id}}.
struct AcpAgentConfig
{
    bool operator==(const AcpAgentConfig &) const = default;

    /// Letters, digits, '-' and '_'.
    std::string id;
    std::string name;
    bool enabled = true;
    std::string command;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
    /// The names of further variables, whose values are in Credentials.
    std::vector<std::string> secrets;
    /// The agent's HOME, for its sign-in and its sessions. Empty for $GRAFT_HOME/acp-profiles/ID.
    std::string profileDir;
    /// False runs its process with the user's full rights, whatever the session's permissions.
    bool confined = true;
    std::optional<AcpRegistryOrigin> registry;
    std::vector<std::string> hiddenModels;
};

struct AcpChoice
{
    bool operator==(const AcpChoice &) const = default;

    /// May be empty, which is shown as "Automatic" unless it has a name.
    std::string value;
    std::string name;
    std::string description;
};

struct AcpOption
{
    bool operator==(const AcpOption &) const = default;

    std::string id;
    std::string name;
    std::string description;
    /// What the agent has it at: a boolean for a switch, and otherwise the value of one of the choices.
    Json value;
    std::vector<AcpChoice> choices;
};

/// The model of an agent that reports none.
inline constexpr std::string_view acpDefaultModel = "default";

struct AcpModel
{
    bool operator==(const AcpModel &) const = default;

    std::string id;
    std::string name;
    std::string description;
    /// Its choices are the values of ModelSelection::effort. Absent if the agent reports none for this model.
    std::optional<AcpOption> reasoning;
    /// The others, without the agent's permission modes: those are the session's to decide.
    std::vector<AcpOption> options;
};

struct AcpAuthMethod
{
    bool operator==(const AcpAuthMethod &) const = default;

    std::string id;
    std::string name;
    std::string description;
    /// "agent", "terminal", "env_var", or a type that a later protocol has.
    std::string type;
    /// The method as the agent sent it, with its type's own fields, such as "args", "env" or "vars".
    Json details;
};

struct AcpCapabilities
{
    bool operator==(const AcpCapabilities &) const = default;

    bool images = false;
    bool resume = false;
    bool load = false;
    bool close = false;
    bool logout = false;
    bool mcpHttp = false;
};

struct AcpCommand
{
    bool operator==(const AcpCommand &) const = default;

    std::string name;
    std::string description;
    std::string hint;
};

/// What an agent says of itself.
struct AcpDiscovery
{
    bool operator==(const AcpDiscovery &) const = default;

    int protocolVersion = 0;
    std::string agentName;
    std::string agentVersion;
    AcpCapabilities capabilities;
    std::vector<AcpAuthMethod> authMethods;
    /// As its last session listed them, hidden ones included. Empty until a session could be made.
    std::vector<AcpModel> models;
    std::string defaultModel;
    std::vector<AcpCommand> commands;
};

/// An enabled instance, as a picker or a model sees it.
struct AcpAgentOffer
{
    bool operator==(const AcpAgentOffer &) const = default;

    std::string id;
    std::string name;
    /// Without the hidden ones. Empty until it has been discovered.
    std::vector<AcpModel> models;
    /// Why its process is not held to a session's permissions, in a sentence. Absent if it is.
    std::optional<std::string> unconfined;
};
/// It starts no agent.
using WatchAcpOffers = Stream<"acp/offers", Nothing, std::vector<AcpAgentOffer>>;

struct AcpAgentRef
{
    std::string id;
};
/// Starts the agent to ask for its models, which WatchAcpOffers then gives.
using DiscoverAcpAgent = Method<"acp/discover", AcpAgentRef>;

/// By the id of an option.
using AcpValues = std::map<std::string, Json>;

/// A session setting: what the user has chosen of the agents' options.
struct AcpOptionChoices
{
    static constexpr std::string_view type = "acp/options";
    static std::string keyOf(const ModelSelection &model) { return model.provider + "/" + model.model; }

    std::map<std::string, AcpValues> byModel;
};

/// The agents' own sessions that stand for this one.
struct AcpSessions
{
    static constexpr std::string_view type = "acp/sessions";

    struct Link
    {
        std::string sessionId;
        /// The agent knows the conversation up to this event.
        int64_t through = 0;
    };

    /// The session that they were made for, so a fork has none.
    std::string owner;
    /// The seq of the last SessionRewound before them, so a later one leaves none.
    int64_t rewound = 0;
    std::map<std::string, Link> byInstance;
};

} // namespace graft::api
