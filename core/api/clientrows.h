#pragma once

#include "remote/declare.h"

namespace graft::api {

/// A script that the host's profile has for the client tree. Every path is the host's.
struct HostScriptRow
{
    bool operator==(const HostScriptRow &) const = default;

    std::string id;
    /// As in Module.
    std::string package;
    std::string root;
    std::string entry;
    Json config;
    std::string disabledIf;
};
/// For a client on another machine, which cannot read that profile.
using WatchScriptRows = Stream<"views/rows", Nothing, std::vector<HostScriptRow>>;

} // namespace graft::api
