#pragma once

#include "api/dynamic.h"
#include "api/scripts.h"
#include "kernel/task.h"

namespace graft {

/// Keeps and runs the script plugins that agents write. Definitions are stored with the profile; a run ends
/// with this host. Methods throw an Error that names a plugin or version that does not exist.
class DynamicPlugins
{
public:
    static constexpr std::string_view serviceName = "dynamic";
    virtual ~DynamicPlugins() = default;

    struct Draft
    {
        /// With `isNew`, a wish: a number is added if it is taken.
        std::string pluginId;
        bool isNew = true;
        std::string sessionId;
        /// Its packageId and time are filled in.
        api::DynamicVersion version;
        api::DynamicCode code;
    };
    /// Stores a new version, and runs none of it. Throws, and stores nothing, if a half does not parse.
    virtual Task<api::DynamicRef> define(Draft draft, Stop stop) = 0;

    virtual Task<std::vector<api::DynamicPlugin>> list() = 0;
    virtual Task<api::DynamicDefinition> read(api::DynamicRef ref) = 0;

    /// As Scripts::tryPackage: with no grants, and unseen by any agent.
    virtual Task<api::TrialReport> tryOut(api::DynamicRef ref, Stop stop) = 0;
    /// Gives the version its grants and mounts it in place of any other, so ask the user first. If a half
    /// does not load, this throws why, and the version that ran before runs again. The result is false if it
    /// has a client half and no window is open.
    virtual Task<bool> run(api::DynamicRef ref, Stop stop) = 0;
    /// Takes back all that it added, its grants and its private home.
    virtual Task<> halt(std::string pluginId, Stop stop) = 0;
    virtual Task<> remove(std::string pluginId, Stop stop) = 0;

    /// An open window's slots, a line each; nothing if there is no window.
    virtual Task<std::optional<std::string>> slotsOfWindow(Stop stop) = 0;
};

} // namespace graft
