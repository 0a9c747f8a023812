#pragma once

#include "api/acpsettings.h"
#include "host/acpagents.h"
#include "host/credentials.h"
#include "kernel/jsonfile.h"

namespace graft {

/// Changes acp-agents.json and the agents' secrets. Every key that it does not know stays, and while the file
/// cannot be parsed every change fails.
class AgentStore
{
public:
    AgentStore(Context ctx, Path home, AcpInstances &instances, Credentials &credentials);

    /// Without what only a running agent can tell.
    api::AcpOverview overview();
    /// Throws if there is none that can be used.
    api::AcpAgentConfig find(const std::string &id) const;
    /// Where the downloaded agents are, a folder each.
    Path programs() const { return m_home / "acp-programs"; }

    api::AcpAgentForm describe(const api::AcpAgentRef &agent);
    /// Those that can be read, by the names of their variables.
    Task<Environment> secretsOf(std::string id, Stop stop);
    /// Throws unless the file can be changed.
    void requireUsable();

    /// An empty id makes a new instance. Returns the id.
    Task<std::string> save(std::string id, api::AcpAgentForm form,
                           std::optional<api::AcpRegistryOrigin> origin, Stop stop);
    Task<api::AcpAgentRef> duplicate(api::AcpAgentRef agent, Stop stop);
    Task<> flip(api::AcpSwitchParams params, Stop stop);
    Task<> remove(api::RemoveAcpAgentParams params, Stop stop);
    /// Deletes the download that holds this command, unless an instance runs from it.
    Task<> dropProgram(Path command);

private:
    const Json &entries();
    std::string freeId(const std::string &name);
    std::string freeName(const std::string &name) const;
    bool ownsProfile(const api::AcpAgentConfig &config) const;
    Task<> edit(std::string id, bool isNew, std::function<void(Json &entry)> change, Stop stop);

    Context m_ctx;
    Path m_home;
    JsonFile m_file;
    AcpInstances &m_instances;
    Credentials &m_credentials;
};

} // namespace graft
