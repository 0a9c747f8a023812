#pragma once

#include "api/scripts.h"
#include "kernel/events.h"
#include "kernel/files.h"

namespace graft {

/// Manages the processes of script plugins. api/scripts.h describes each call.
class Scripts
{
public:
    static constexpr std::string_view serviceName = "scripts";
    virtual ~Scripts() = default;

    virtual std::vector<api::ScriptStatus> list() = 0;
    /// Waits until no package is starting or restarting, or for as long as a start may take.
    virtual Task<> ready(Stop stop) = 0;
    virtual std::string log(const std::string &package) const = 0;
    virtual void restart(const std::string &package) = 0;

    virtual api::Grants grants(const std::string &package) = 0;
    virtual Task<> setGrants(std::string package, api::Grants grants, Stop stop) = 0;
    /// Deletes the grants and the private home of a package that has been removed.
    virtual Task<> forget(std::string package, Stop stop) = 0;

    /// Whatever goes wrong is in the report; only `stop` makes this throw.
    virtual Task<api::TrialReport> tryPackage(Path folder, Stop stop) = 0;
    virtual Task<api::NodeInfo> node(Stop stop) = 0;
};

/// Scripts::list may have changed.
using ScriptsChange = Emit<"scripts/change">;

} // namespace graft
