#pragma once

#include "host/gitlayout.h"
#include "host/launcher.h"
#include "host/sandbox.h"

namespace graft {

/// What this kernel's Landlock can do; 0 if it has none.
int landlockVersion();
inline constexpr int landlockForFiles = 3;
inline constexpr int landlockForSignals = 6;
inline constexpr int landlockForSockets = 9;

/// A policy as it applies to the files that exist now. A sandbox holds on to files, not names, so it is good
/// only while its plan stays the same.
struct SandboxPlan
{
    struct Entry
    {
        bool operator==(const Entry &) const = default;

        Path path;
        Access access = Access::None;
        uint64_t inode = 0;
        bool isFolder = false;
    };

    /// `repositories` are those of the policy's writable folders. Blocks.
    static SandboxPlan make(SandboxKind kind, const Policy &policy,
                            const std::vector<GitLayout> &repositories);
    bool operator==(const SandboxPlan &) const = default;

    /// Without `ownSockets`, commands have no Unix sockets at all. Blocks.
    Launcher::Setup setup(const Path &bubblewrap, bool ownSockets) const;

    SandboxKind kind = SandboxKind::None;
    /// Mounts for bubblewrap and grants for Landlock, each folder before what is in it.
    std::vector<Entry> entries;
    Path scratch;
    bool hasNetwork = false;
};

/// The launcher for Sandbox::enclose. Blocks.
Launcher::Setup enclosureFor(SandboxKind kind, const Policy &policy, Programs programs,
                             const Path &bubblewrap, bool ownSockets);

} // namespace graft
