#pragma once

#include "api/permissions.h"
#include "host/agents.h"

namespace graft {

enum class Access { None, Read, Write };

struct PathRule
{
    /// Resolved.
    Path path;
    Access access = Access::None;
};

/// What a session's file tools and commands may do without asking.
struct Policy
{
    bool isConfined() const { return permissions.mode != api::SandboxMode::DangerFullAccess; }

    /// By the nearest rule, and of equally near ones the last. Git's guarded files are not considered.
    Access accessTo(const Path &resolved) const;

    /// Whether this access touches credentials, or files that make programs run outside the sandbox. A rule
    /// for a folder around them does not cover those. Blocks.
    bool isProtected(const Path &resolved, Access wanted) const;

    /// Resolves a path from the model. As in a confined command, /tmp means `scratch`, except for names that
    /// only the machine's /tmp has. Blocks.
    Path resolve(std::string_view written) const;

    /// Relative to the workspace if inside it.
    std::string show(const Path &resolved) const;

    /// Throws an Error for the model if a plugin holds the session read-only.
    void checkMayAskToWrite() const;

    std::string sessionId;
    api::Permissions permissions;
    std::optional<std::string> readOnlyReason;
    Path workspace;
    Path userHome;
    /// The session's own temporary folder, which is always writable.
    Path scratch;
    std::vector<PathRule> rules;
    /// Folders whose guarded git files the user lets a command change.
    std::vector<Path> unguarded;
    bool hasNetwork = false;
};
using PolicyPtr = std::shared_ptr<const Policy>;

/// Sent in the agent's scope before each use of its policy. An answer narrows the session to read-only, which
/// no approval or rule lifts, and tells the model why.
using SandboxReadOnly = Bail<"sandbox/read-only", std::string, AgentPtr>;

/// What each session may read, write and reach without asking.
class SandboxPolicy
{
public:
    static constexpr std::string_view serviceName = "sandboxPolicy";
    virtual ~SandboxPolicy() = default;

    /// As the user chose them, before any narrowing.
    virtual api::Permissions permissionsOf(const Agent &agent) const = 0;
    /// Those of a session that has chosen none.
    virtual api::Permissions defaultPermissions() const = 0;
    virtual PolicyPtr policyOf(const AgentPtr &agent) = 0;
    /// What any session in a resolved folder may read; it has no scratch folder. Blocks, on any thread.
    virtual Policy readingPolicy(const Path &workspace) const = 0;
};

} // namespace graft
