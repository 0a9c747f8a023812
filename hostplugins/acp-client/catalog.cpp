#include "catalog.h"

#include "agentsession.h"
#include "kernel/digest.h"
#include "loader/launch.h"

namespace graft::external {
namespace {

struct Cached
{
    std::string fingerprint;
    api::AcpDiscovery discovery;
};

std::string fingerprintOf(const api::AcpAgentConfig &config)
{
    return digestName(dumpJson(Json::array({config.command, config.args, config.env, config.profileDir})),
                      64);
}

void keepDefault(api::AcpOption &live, const api::AcpOption &known)
{
    if (live.id == known.id && isOffered(live, known.value))
        live.value = known.value;
}

void keepDefaults(api::AcpModel &live, const api::AcpModel &known)
{
    if (live.reasoning && known.reasoning)
        keepDefault(*live.reasoning, *known.reasoning);
    for (api::AcpOption &option : live.options) {
        for (const api::AcpOption &before : known.options)
            keepDefault(option, before);
    }
}

} // namespace

Catalog::Catalog(Context ctx)
    : m_ctx(std::move(ctx))
    , m_file(m_ctx.get<Launch>().home / "acp-discovery.json")
{}

api::AcpAgentConfig Catalog::configOf(const std::string &instance) const
{
    for (api::AcpAgentConfig &config : m_ctx.get<AcpInstances>().list()) {
        if (config.id == instance)
            return std::move(config);
    }
    throw Error(Tr::tr("There is no agent \"%1\". Add it in Settings → Agents."), instance);
}

api::AcpAgentConfig Catalog::enabledConfigOf(const std::string &instance) const
{
    api::AcpAgentConfig config = configOf(instance);
    if (!config.enabled)
        throw Error(Tr::tr("%1 is disabled. Enable it in Settings → Agents, or choose another model."),
                    config.name);
    return config;
}

std::optional<api::AcpDiscovery> Catalog::discovered(const api::AcpAgentConfig &config)
{
    try {
        auto cached = fromJson<Cached>(valueAt(m_file.value(), {config.id}));
        if (cached.fingerprint == fingerprintOf(config))
            return std::move(cached.discovery);
    } catch (const Error &) {
    }
    return std::nullopt;
}

api::AcpModel Catalog::modelOf(const api::AcpAgentConfig &config, const std::string &model)
{
    const std::vector<api::AcpModel> models = discovered(config).value_or(api::AcpDiscovery()).models;
    const auto found = std::ranges::find(models, model, &api::AcpModel::id);
    return found == models.end() ? api::AcpModel() : *found;
}

std::vector<api::AcpAgentOffer> Catalog::offers()
{
    std::vector<api::AcpAgentOffer> offers;
    for (const api::AcpAgentConfig &config : m_ctx.get<AcpInstances>().list()) {
        if (!config.enabled)
            continue;
        std::vector<api::AcpModel> models = discovered(config).value_or(api::AcpDiscovery()).models;
        const auto isHidden = [&](const auto &model) {
            return std::ranges::count(config.hiddenModels, model.id);
        };
        if (std::erase_if(models, isHidden) == 0 || !models.empty())
            offers.push_back({config.id, config.name, std::move(models), whyUnconfined(config)});
    }
    return offers;
}

Task<> Catalog::store(api::AcpAgentConfig config, api::AcpDiscovery discovery, Stop stop)
{
    if (discovered(config) == discovery)
        co_return;
    const Json entry = toJson(Cached{fingerprintOf(config), std::move(discovery)});
    try {
        co_await m_file.update([&](Json &all) { all[config.id] = entry; }, stop);
        m_ctx.emit<AcpDiscoveryChanged>();
    } catch (const Error &error) {
        logWarning(error.what());
    }
}

Task<> Catalog::merge(api::AcpAgentConfig config, api::AcpDiscovery live, Stop stop)
{
    if (const auto known = discovered(config)) {
        for (api::AcpModel &model : live.models) {
            const auto before = std::ranges::find(known->models, model.id, &api::AcpModel::id);
            if (before != known->models.end() && model.id == live.defaultModel)
                keepDefaults(model, *before);
            else if (before != known->models.end())
                std::tie(model.reasoning, model.options) = std::tie(before->reasoning, before->options);
        }
        if (std::ranges::count(live.models, known->defaultModel, &api::AcpModel::id))
            live.defaultModel = known->defaultModel;
        if (live.commands.empty())
            live.commands = known->commands;
    }
    return store(std::move(config), std::move(live), std::move(stop));
}

} // namespace graft::external
