#pragma once

#include "kernel/json.h"

namespace graft::discover {

struct SealedEntry
{
    /// With ${secret:NAME} in the place of each secret. It depends on no secret's value.
    Json entry;
    /// By NAME.
    std::map<std::string, std::string> secrets;
};

/// Takes the keys and passwords out of a server's entry for an mcp.json.
SealedEntry sealed(const std::string &server, Json entry);

} // namespace graft::discover
