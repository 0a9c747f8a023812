#pragma once

#include "api/profiles.h"
#include "kernel/files.h"
#include "kernel/task.h"

namespace graft {

/// The profiles of the home. Each change happens whole or not at all, and throws an Error that says why not.
/// Once begun, it cannot be cancelled.
class Profiles
{
public:
    static constexpr std::string_view serviceName = "profiles";
    virtual ~Profiles() = default;

    virtual api::ProfileList list() const = 0;

    virtual Task<> create(api::ProfileRef profile) = 0;
    /// With its patches, settings, plugins and their grants.
    virtual Task<> copy(api::ProfilePair pair) = 0;
    /// These two refuse the default profile, and one that a host runs.
    virtual Task<> rename(api::ProfilePair pair) = 0;
    virtual Task<> remove(api::ProfileRef profile) = 0;
    /// Makes it the one that starts when none is named.
    virtual Task<> use(api::ProfileRef profile) = 0;

    /// Keeps the profile from being renamed or removed while the descriptor is open.
    virtual Descriptor hold(const std::string &name) const = 0;
};

} // namespace graft
