#pragma once

#include "host/acpagents.h"
#include "kernel/jsonfile.h"

namespace graft::external {

/// The instances, and what has been discovered of each. That is kept in a file, and a failure to write it is
/// only logged.
class Catalog
{
public:
    /// `ctx` has injected AcpInstances and Launch.
    explicit Catalog(Context ctx);

    api::AcpAgentConfig configOf(const std::string &instance) const;
    /// Throws also if it is disabled.
    api::AcpAgentConfig enabledConfigOf(const std::string &instance) const;

    std::optional<api::AcpDiscovery> discovered(const api::AcpAgentConfig &config);
    /// An empty one if it is not known.
    api::AcpModel modelOf(const api::AcpAgentConfig &config, const std::string &model);
    std::vector<api::AcpAgentOffer> offers();

    Task<> store(api::AcpAgentConfig config, api::AcpDiscovery discovery, Stop stop);
    /// Takes in what a session in use says, which knows the options of its present model only, and perhaps
    /// not their defaults.
    Task<> merge(api::AcpAgentConfig config, api::AcpDiscovery live, Stop stop);

private:
    Context m_ctx;
    JsonFile m_file;
};

} // namespace graft::external
