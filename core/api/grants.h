#pragma once

#include "kernel/json.h"

namespace graft::api {

/// What a script plugin may do beyond reading its own files and using its private home. A package asks for
/// them in `graft.grants` of its package.json or by using a service, and has only those that the user then
/// gives it.
struct Grants
{
    enum class Workspace { None, Read, Write };

    bool operator==(const Grants &) const = default;
    /// All that either allows.
    Grants with(const Grants &more) const;
    /// Throws an Error that names a path or credential that is not of the form below.
    void check() const;

    bool network = false;
    Workspace workspace = Workspace::None;
    /// Absolute, or beginning with "~/".
    std::vector<std::string> readPaths;
    std::vector<std::string> writePaths;
    /// To start programs, which are confined as it is.
    bool programs = false;
    /// By name, such as "BRAVE_API_KEY". Any variable of the host's environment can be given this way.
    std::vector<std::string> credentials;
    /// To read sessions and hear their events.
    bool sessions = false;
    /// To call a model, to offer one, or to see and alter requests.
    bool models = false;
    /// To start or steer agents.
    bool agents = false;
    /// To answer approvals and questions in the user's place.
    bool approvals = false;
};

} // namespace graft::api
