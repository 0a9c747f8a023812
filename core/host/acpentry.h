#pragma once

#include "api/acpagents.h"
#include "host/paths.h"

namespace graft {

/// Reads an entry of acp-agents.json, as AcpInstances::list gives it. Throws if it cannot be used.
inline api::AcpAgentConfig acpConfigOf(const std::string &id, const Json &entry, const Path &home)
{
    const auto isAllowed = [](unsigned char letter) {
        return std::isalnum(letter) || letter == '-' || letter == '_';
    };
    if (id.empty() || !std::ranges::all_of(id, isAllowed))
        throw Error(Tr::tr("An id may have only letters, digits, - and _."));
    auto config = fromJson<api::AcpAgentConfig>(entry);
    if (config.command.empty())
        throw Error(Tr::tr("It has no command."));
    config.id = id;
    if (config.name.empty())
        config.name = id;
    config.profileDir =
        expandPath(config.profileDir.empty() ? "acp-profiles/" + id : config.profileDir, home);
    return config;
}

/// The temporary folder of an instance's checks and sign-ins. `id` must be one that acpConfigOf takes.
inline Path acpScratchOf(const std::string &id, const Path &home)
{
    return home / "cache/acp-temp" / id;
}

/// The name in Credentials of an instance's secret, whose audience is acpProviderOf(id).
inline std::string acpSecretName(const std::string &id, const std::string &variable)
{
    return api::acpProviderOf(id) + "/" + variable;
}

} // namespace graft
