#pragma once

#include "api/acpagents.h"
#include "api/elicitation.h"
#include "api/secretmask.h"
#include "kernel/jsonfile.h"

// What a client shows of the external agents, and changes. No saved secret is in any of it.
namespace graft::api {

enum class AcpState {
    Unchecked,
    Checking,
    Ready,
    NeedsSignIn,
    Failed,
    /// Its entry cannot be used.
    Mistaken
};

struct AcpAgentEntry
{
    bool operator==(const AcpAgentEntry &) const = default;

    /// Without its `env`.
    AcpAgentConfig config;
    AcpState state = AcpState::Unchecked;
    std::string reason;
    std::optional<AcpDiscovery> discovery;
    /// Graft made its profile folder for it alone, and so may delete that.
    bool ownsProfile = false;
};

struct AcpOverview
{
    std::string file;
    /// Why the file cannot be used as it is.
    std::string problem;
    std::vector<AcpAgentEntry> agents;
};
/// It starts no agent.
using WatchAcpAgents = Stream<"acp/watch", Nothing, AcpOverview>;

struct AcpAgentForm
{
    std::string name;
    std::string command;
    std::vector<std::string> args;
    /// One that looks like a secret is saved as one.
    std::map<std::string, std::string> env;
    /// The host sends secretMask for each.
    std::map<std::string, std::string> secrets;
    std::string profileDir;
    bool confined = true;
};
using DescribeAcpAgent = Method<"acp/describe", AcpAgentRef, AcpAgentForm>;

struct SaveAcpAgentParams
{
    /// Empty for a new one.
    std::string id;
    AcpAgentForm form;
};
using SaveAcpAgent = Method<"acp/save", SaveAcpAgentParams, AcpAgentRef>;
/// The copy has a profile folder of its own, and none of the secrets.
using DuplicateAcpAgent = Method<"acp/duplicate", AcpAgentRef, AcpAgentRef>;

struct RemoveAcpAgentParams
{
    std::string id;
    /// It counts only with AcpAgentEntry::ownsProfile.
    bool deletesProfile = false;
};
using RemoveAcpAgent = Method<"acp/remove", RemoveAcpAgentParams>;

struct AcpSwitchParams
{
    std::string id;
    /// Without one, the whole agent.
    std::optional<std::string> model;
    bool isOn = true;
};
using SwitchAcpAgent = Method<"acp/switch", AcpSwitchParams>;

/// Starts the agent and makes a session. WatchAcpAgents tells how that went. A check, a sign-in or a sign-out
/// ends the one before it.
using CheckAcpAgent = Method<"acp/check", AcpAgentRef>;
using SignOutOfAcpAgent = Method<"acp/sign-out", AcpAgentRef>;

/// What a sign-in method of the type "env_var" asks for.
struct AcpVariable
{
    std::string name;
    std::string label;
    bool secret = true;
    bool optional = false;
};

/// Empty for any other method, and for one that is malformed.
inline std::vector<AcpVariable> variablesOf(const AcpAuthMethod &method)
{
    try {
        return method.type == "env_var"
                   ? fromJson<std::vector<AcpVariable>>(valueAt(method.details, {"vars"}))
                   : std::vector<AcpVariable>();
    } catch (const Error &) {
        return {};
    }
}

struct AcpSignInParams
{
    std::string id;
    /// Offers the agent's methods even if it is signed in.
    bool isAfresh = false;
};

struct AcpSignInMethod
{
    std::string id;
    std::string name;
    std::string description;
    /// If it takes variables, the schema of their form.
    Json form;
    /// A page that tells how to get their values.
    std::string link;
};

struct AcpSignIn
{
    enum class Phase { Starting, Choosing, Waiting, Confirming, Done, NotNeeded };

    Phase phase = Phase::Starting;
    std::vector<AcpSignInMethod> methods;
    /// The rest is of the method that was chosen last.
    std::string failure;
    std::string terminalId;
    /// The end of what the agent has printed, and the web addresses in that.
    std::string output;
    std::vector<std::string> pages;
    std::optional<Elicitation> question;
};
/// The agent's processes end with the stream, which fails when its time is up.
using SignInToAcpAgent = Stream<"acp/sign-in", AcpSignInParams, AcpSignIn>;

struct AcpSignInChoice
{
    std::string id;
    std::string methodId;
    std::map<std::string, std::string> values;
};
using ChooseAcpSignIn = Method<"acp/choose-sign-in", AcpSignInChoice>;
using AnswerAcpSignIn = Method<"acp/answer-sign-in", ElicitationAnswer>;

/// One way to run an agent of the Registry on the host.
struct AcpDistribution
{
    bool operator==(const AcpDistribution &) const = default;

    AcpRegistryOrigin origin;
    /// Of a binary, relative to its download.
    std::string command;
    std::vector<std::string> args;
    std::map<std::string, std::string> env;
    std::string archive;
    /// Empty if the Registry gives none.
    std::string sha256;
    /// What the user has to install first, in a sentence.
    std::string missing;
};

struct AcpListing
{
    std::string name;
    std::string version;
    std::string description;
    std::vector<std::string> authors;
    std::string licenseUrl;
    /// The best first. Empty if none suits the host.
    std::vector<AcpDistribution> distributions;
};

struct AcpRegistry
{
    std::vector<AcpListing> agents;
    /// Why this is an older copy.
    std::string problem;
};
/// Takes whether to pass over a recent copy.
using ReadAcpRegistry = Method<"acp/registry", bool, AcpRegistry>;

struct InstallAcpAgentParams
{
    /// As it was shown. It is refused if the Registry no longer lists just that.
    AcpDistribution distribution;
    bool acceptsNoChecksum = false;
    /// The instance to update; empty to add one.
    std::string id;
};

struct AcpInstallProgress
{
    int64_t bytes = 0;
    /// Zero if it is not known.
    int64_t total = 0;
    /// In the last item, the instance.
    std::string id;
};
/// Stopping it leaves nothing behind.
using InstallAcpAgent = Stream<"acp/install", InstallAcpAgentParams, AcpInstallProgress>;

} // namespace graft::api
