#include "host/acpagents.h"
#include "host/acpentry.h"
#include "host/acplent.h"
#include "host/credentials.h"
#include "host/secrets.h"
#include "host/secretsources.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

// Reads the configured external agents from acp-agents.json.
namespace graft {
namespace {

class InstanceFile final : public AcpInstances
{
public:
    InstanceFile(Context ctx, Path home, Credentials &credentials)
        : m_ctx(std::move(ctx))
        , m_home(std::move(home))
        , m_file(m_home / "acp-agents.json", JsonFile::Content::Secret)
        , m_credentials(credentials)
    {}

    const Path &path() const { return m_file.path(); }

    std::vector<api::AcpAgentConfig> list() override
    {
        std::vector<api::AcpAgentConfig> configs;
        const Json &agents = valueAt(m_file.value(), {"agents"});
        for (const auto &[id, entry] : agents.is_object() ? agents.get<Json::object_t>() : Json::object_t()) {
            try {
                configs.push_back(acpConfigOf(id, entry, m_home));
            } catch (const Error &) {
                // Settings shows the mistake, and the other agents still work.
            }
        }
        m_ctx.emit<AcpInstancesList>(&configs);
        return configs;
    }

    Task<Environment> environmentOf(api::AcpAgentConfig config, Stop stop) override
    {
        const std::string provider = api::acpProviderOf(config.id);
        Environment environment = config.env;
        for (const std::string &name : config.secrets)
            environment[name] = co_await m_credentials.read(acpSecretName(config.id, name), provider, stop);
        co_return environment;
    }

    /// Those that were written into the file by hand. Credentials knows the others.
    void addWrittenSecrets(NamesBySecret *secrets)
    {
        for (const api::AcpAgentConfig &config : list()) {
            for (const auto &[name, value] : config.env) {
                if (isNamedLikeSecret(name) && !value.starts_with('/'))
                    secrets->emplace(value, name);
            }
        }
    }

private:
    Context m_ctx;
    Path m_home;
    JsonFile m_file;
    Credentials &m_credentials;
};

void apply(Context ctx, Launch &launch, Credentials &credentials)
{
    auto &instances = ctx.make<InstanceFile>(ctx, launch.home, credentials);
    if (launch.surface == "host")
        watchFiles(ctx, {instances.path()}, [ctx] { ctx.emit<AcpInstancesChanged>(); });
    ctx.on<SecretsList>(std::bind_front(&InstanceFile::addWrittenSecrets, &instances));
    ctx.provide<AcpInstances>(instances);
}

GRAFT_PLUGIN("acp-instances", apply)

} // namespace
} // namespace graft
