#include "api/hooks.h"
#include "catalog.h"
#include "host/credentials.h"
#include "host/llm.h"
#include "host/settings.h"
#include "host/steps.h"
#include "host/systemprompt.h"
#include "kernel/plugin.h"
#include "kernel/registry.h"
#include "listing.h"
#include "loader/launch.h"

namespace graft::providers {
namespace {

using api::KeySource;

const std::string section = "models";
constexpr Milliseconds probeTime(1500);
constexpr Milliseconds refreshTime(3000);
constexpr std::chrono::hours listLifetime(1);
constexpr int64_t leastUsefulWindow = 16'384;

struct ModelSettings
{
    std::optional<api::ModelSelection> defaultModel;
    std::map<std::string, Json> providers;
};

std::string variable(const std::string &name)
{
    return std::string(trimmed(qgetenv(name.c_str()).toStdString()));
}

std::string credentialOf(const std::string &id)
{
    return "provider/" + id;
}

LlmError unusable(std::string message)
{
    return LlmError({std::move(message), api::FailureCode::NoModel});
}

using OwnProviders = Registry<std::shared_ptr<const OwnProvider>>;

Task<LlmReply> streamOwn(OwnProviders::EntryPtr entry, LlmRequestPtr request, DeltaSink onDelta, Stop stop)
{
    const Work work(entry->owner, "llm/stream", stop);
    co_return co_await entry->value->stream(std::move(request), std::move(onDelta), work.stop());
}

ModelSpec modelOf(const OwnProvider &provider, const std::string &id)
{
    const auto found = std::ranges::find(provider.models, id, &ModelSpec::id);
    return found == provider.models.end() ? ModelSpec{id, id} : *found;
}

class Directory final : public Providers
{
public:
    explicit Directory(const Context &ctx)
        : m_ctx(ctx)
        , m_settings(ctx.get<Settings>())
        , m_credentials(ctx.get<Credentials>())
        , m_http(ctx.get<Http>())
        , m_catalog(ctx.get<Launch>().home / "cache/models")
    {}

    std::vector<Provider> list() override
    {
        std::vector<Provider> providers;
        m_problems.clear();
        for (const std::string &id : ids()) {
            try {
                providers.push_back(find(id));
            } catch (const Error &error) {
                m_problems.emplace_back(error.what());
                warnOnce(error);
            }
        }
        return providers;
    }

    std::vector<std::string> problems() override { return m_problems; }

    Provider find(const std::string &id) override { return resolve(id, ownEntry(id)); }

    api::ProviderInfo describe(const Provider &provider) override
    {
        return describe(provider, m_catalog.listed(provider.spec));
    }

    Route route(const api::ModelSelection &model) override
    {
        const Json own = ownEntry(model.provider);
        Route route{resolve(model.provider, own)};
        if (const auto entry = ofPlugin(model.provider))
            return {route.provider, modelOf(*entry->value, model.model), std::bind_front(streamOwn, entry)};
        route.model = m_catalog.model(route.provider.spec, own, model.model);
        try {
            m_catalog.applyEffort(route.provider.spec.request, route.model, model.effort);
        } catch (const Error &error) {
            throw unusable(error.what());
        }
        return route;
    }

    ModelSpec usualSpec(const api::ModelSelection &model) override
    {
        return m_catalog.model(find(model.provider).spec, {}, model.model);
    }

    Task<std::string> keyOf(Provider provider, Stop stop) override
    {
        const ProviderSpec &spec = provider.spec;
        try {
            if (provider.key == KeySource::Stored)
                co_return co_await m_credentials.read(credentialOf(spec.id), spec.baseUrl, stop);
        } catch (const Error &error) {
            throw LlmError({error.what(), api::FailureCode::Auth});
        }
        if (provider.key != KeySource::None)
            co_return provider.key == KeySource::Environment ? variable(spec.keyVariable) : "";
        throw unusable(spec.keyVariable.empty()
                           ? fill(Tr::tr("%1 has no key for %2. Enter one in the model settings."), spec.name,
                                  spec.baseUrl)
                           : fill(Tr::tr("%1 has no key for %2. Set %3, or enter one in the model settings."),
                                  spec.name, spec.baseUrl, spec.keyVariable));
    }

    Effect add(const Context &ctx, std::shared_ptr<const OwnProvider> provider) override
    {
        const std::string id = provider->id;
        if (std::ranges::count(ids(), id) > 0)
            throw Error(Tr::tr("there is already a provider \"%1\""), id);
        // It checks the id's form.
        m_catalog.spec(id, {});
        return m_ofPlugins.add(ctx, id, std::move(provider));
    }

    std::optional<api::ModelSelection> defaultModel() override
    {
        // If the choice cannot be used, its request says why: falling back would send the work elsewhere.
        if (auto chosen = settings().defaultModel)
            return chosen;
        for (const Provider &provider : list()) {
            if (auto model = provider.ready ? defaultOf(provider) : std::nullopt)
                return model;
        }
        return std::nullopt;
    }

    Task<> setDefaultModel(api::ModelSelection model, Stop stop) override
    {
        find(model.provider);
        if (model.model.empty())
            throw Error(Tr::tr("the model's id is empty"));
        co_await m_settings.set({section, "defaultModel"}, toJson(model), stop);
    }

    Task<api::ProviderInfo> save(api::ProviderSettings change, Stop stop) override
    {
        const std::string &id = change.id;
        const std::string newKey(trimmed(change.apiKey.value_or("")));
        const Json own = changedEntry(change);
        Provider provider = resolve(id, own);
        if (!newKey.empty())
            provider.key = KeySource::Stored;
        const std::string key = newKey.empty() ? co_await keyOf(provider, stop) : newKey;
        Json models = change.isChecked ? co_await fetchModels(&m_http, provider, key, stop) : Json::array();

        const bool hadDefault = hasUsableDefault();
        co_await m_settings.set({section, "providers", id}, own, stop);
        if (!newKey.empty())
            co_await m_credentials.write(credentialOf(id), provider.spec.baseUrl, newKey, stop);
        co_await m_catalog.saveListed(provider.spec, std::move(models), stop);
        if (const auto model = hadDefault ? std::nullopt : defaultOf(provider))
            co_await setDefaultModel(*model, stop);
        m_ctx.emit<ProvidersChange>();
        co_return describe(find(id));
    }

    Task<> remove(std::string id, Stop stop) override
    {
        co_await m_credentials.remove(credentialOf(id), stop);
        co_await m_settings.set({section, "providers", id}, Json(), stop);
        if (isDefault(id))
            co_await m_settings.set({section, "defaultModel"}, Json(), stop);
        m_ctx.emit<ProvidersChange>();
    }

    Task<std::vector<api::ProviderInfo>> findLocal(Stop stop) override
    {
        const Timeout limit(probeTime, stop);
        std::vector<Task<std::optional<api::ProviderInfo>>> probes;
        for (const Provider &provider : list()) {
            if (provider.spec.local)
                probes.push_back(probe(provider, limit.stop()));
        }
        std::vector<api::ProviderInfo> found;
        for (auto &answer : probes) {
            if (auto server = co_await answer)
                found.push_back(std::move(*server));
        }
        throwIfStopped(stop);
        co_return found;
    }

    // The prompt is assembled first whenever a turn begins or its request is measured.
    Task<PromptSections> beforePrompt(AgentPtr agent, Next<PromptSections> next, Stop stop)
    {
        const auto chosen = agent->session().latest<api::ModelSelection>();
        if (const auto model = chosen ? chosen : defaultModel())
            co_await refreshList(*model, stop);
        co_return co_await next();
    }

    // The model may change during a turn. Ollama knows its window only once a first step has loaded it.
    Task<StepDecision> beforeStep(Step step, Next<StepDecision> next, Stop stop)
    {
        const api::ModelSelection model = step.request->model;
        const auto provider = step.number <= 2 ? providerToAsk(model) : std::nullopt;
        const bool isOllama = provider && provider->spec.pulls;
        if ((isOllama && step.number == 2) || !m_usedModels.contains({model.provider, model.model}))
            co_await refreshList(model, stop);
        if (isOllama)
            noteSmallWindow(step.agent->session(), model);
        co_return co_await next();
    }

private:
    void noteSmallWindow(Session &session, const api::ModelSelection &model)
    {
        const int64_t window = route({model.provider, model.model}).model.contextWindow;
        const std::string text = fill(
            Tr::tr(
                "Ollama gives %1 a window of only %2 tokens. Start Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more."),
            model.model, window);
        if (window < leastUsefulWindow
            && session.latest<api::HookNotice>().value_or(api::HookNotice()).text != text)
            session.append(api::HookNotice{text, true});
    }

    // A local server's window changes when it restarts, and asking it costs next to nothing.
    std::optional<Provider> providerToAsk(const api::ModelSelection &model)
    {
        try {
            Provider provider = find(model.provider);
            const ProviderSpec &spec = provider.spec;
            if (!(spec.local || spec.aggregates || provider.custom) || provider.key == KeySource::None
                || m_catalog.has(model)
                || (!spec.local && m_catalog.isListed(spec, model.model, listLifetime)))
                return std::nullopt;
            return provider;
        } catch (const LlmError &) {
            return std::nullopt;
        }
    }

    Task<> refreshList(api::ModelSelection model, Stop stop)
    {
        m_usedModels.emplace(model.provider, model.model);
        const auto toAsk = providerToAsk(model);
        if (!toAsk)
            co_return;
        const Provider &provider = *toAsk;
        // Outside the time limit, since the user may have to unlock a keychain. The step needs the key
        // anyway.
        const std::string key = co_await keyOf(provider, stop);
        try {
            const Timeout limit(refreshTime, stop);
            Json models = co_await fetchModels(&m_http, provider, key, limit.stop());
            if (provider.spec.local && models == m_catalog.listed(provider.spec))
                co_return;
            co_await m_catalog.saveListed(provider.spec, std::move(models), stop);
            m_ctx.emit<ProvidersChange>();
        } catch (const std::exception &) {
            // Many servers have no list. The last one, or the usual limits, will do.
            throwIfStopped(stop);
        }
    }

    ModelSettings settings()
    {
        const Json json = m_settings.get(section);
        try {
            return fromJson<ModelSettings>(json, UnknownKeys::Refuse);
        } catch (const Error &error) {
            warnOnce(Error(Tr::tr("settings.json, in \"%1\": %2"), section, error.what()));
        }
        try {
            return fromJson<ModelSettings>(json);
        } catch (const Error &) {
            return {};
        }
    }

    bool isDefault(const std::string &id)
    {
        const auto chosen = settings().defaultModel;
        return chosen && chosen->provider == id;
    }

    bool hasUsableDefault()
    {
        const auto model = defaultModel();
        const auto serves = [&](const Provider &provider) {
            return provider.ready && provider.spec.id == model->provider;
        };
        return model && std::ranges::any_of(list(), serves);
    }

    Json ownEntry(const std::string &id) { return settings().providers[id]; }

    std::vector<std::string> ids()
    {
        std::vector<std::string> ids = m_catalog.ids();
        for (const auto &[id, own] : settings().providers) {
            if (!m_catalog.has(id))
                ids.push_back(id);
        }
        for (const auto &entry : m_ofPlugins.list()) {
            if (ofPlugin(entry->name))
                ids.push_back(entry->name);
        }
        return ids;
    }

    // One that the user adds later takes the id.
    OwnProviders::EntryPtr ofPlugin(const std::string &id)
    {
        const auto entry = m_ofPlugins.find(id);
        return entry && ownEntry(id).is_null() ? entry : nullptr;
    }

    Provider resolve(const std::string &id, const Json &own)
    {
        if (const auto entry = own.is_null() ? m_ofPlugins.find(id) : nullptr)
            return {{.id = id, .name = entry->value->name, .wire = "plugin"}, KeySource::NotNeeded, true};
        Provider provider{.custom = !m_catalog.has(id)};
        if (provider.custom && own.is_null())
            throw unusable(
                fill(Tr::tr("There is no provider \"%1\". The providers are %2."), id, join(ids(), ", ")));
        // Each step asks more than once.
        if (m_lastSpec.id.empty() || m_lastSpec.id != id || m_lastOwn != own) {
            m_lastSpec = specOf(id, own);
            m_lastOwn = own;
        }
        const ProviderSpec &spec = provider.spec = m_lastSpec;
        if (!variable(spec.keyVariable).empty())
            provider.key = KeySource::Environment;
        else if (m_credentials.has(credentialOf(id), spec.baseUrl))
            provider.key = KeySource::Stored;
        else if (spec.local || (provider.custom && spec.keyVariable.empty()))
            provider.key = KeySource::NotNeeded;
        provider.ready = provider.key != KeySource::None && (!spec.local || !own.is_null() || isDefault(id));
        return provider;
    }

    ProviderSpec specOf(const std::string &id, const Json &own)
    {
        ProviderSpec spec;
        std::string origin = fill("settings.json, %1.providers.%2", section, id);
        try {
            spec = m_catalog.spec(id, own);
            if (const auto name = addressVariable(spec)) {
                origin = *name;
                spec.baseUrl = normalisedUrl(variable(*name), spec);
            } else if (m_catalog.has(id) && !own.contains("keyVariable")
                       && spec.baseUrl != m_catalog.spec(id, {}).baseUrl) {
                // The variable's key was meant for the usual address.
                spec.keyVariable.clear();
            }
        } catch (const Error &error) {
            throw unusable(fill("%1: %2", origin, error.what()));
        }
        return spec;
    }

    static std::optional<std::string> addressVariable(const ProviderSpec &spec)
    {
        const auto isSet = [](const std::string &name) { return !variable(name).empty(); };
        const auto found = std::ranges::find_if(spec.baseUrlVariables, isSet);
        return found == spec.baseUrlVariables.end() ? std::nullopt : std::optional(*found);
    }

    Json changedEntry(const api::ProviderSettings &change)
    {
        Json own = ownEntry(change.id);
        const bool isKnown = m_catalog.has(change.id) || !own.is_null();
        own = own.is_null() ? Json::object() : own;
        if (change.wire)
            own["wire"] = *change.wire;
        if (!change.baseUrl || trimmed(*change.baseUrl).empty())
            return own;
        const ProviderSpec now = isKnown ? find(change.id).spec : ProviderSpec();
        const std::string url = normalisedUrl(*change.baseUrl, now);
        if (url == now.baseUrl)
            return own;
        if (const auto name = addressVariable(now))
            throw Error(Tr::tr("%1 sets this provider's address. Unset it and start Graft again."), *name);
        own["baseUrl"] = url;
        own.erase("keyVariable");
        return own;
    }

    std::optional<api::ModelSelection> defaultOf(const Provider &provider)
    {
        const ProviderSpec &spec = provider.spec;
        if (!spec.local && !spec.defaultModel.empty())
            return api::ModelSelection{spec.id, spec.defaultModel};
        const std::vector<api::ModelInfo> models = describe(provider).models;
        if (models.empty())
            return std::nullopt;
        const bool hasUsual = std::ranges::count(models, spec.defaultModel, &api::ModelInfo::id) > 0;
        return api::ModelSelection{spec.id, hasUsual ? spec.defaultModel : models.front().id};
    }

    api::ProviderInfo describe(const Provider &provider, const Json &listed)
    {
        const ProviderSpec &spec = provider.spec;
        api::ProviderInfo info{spec.id,      spec.name,      spec.baseUrl,
                               provider.key, provider.ready, provider.custom};
        const auto entry = ofPlugin(spec.id);
        for (const ModelSpec &model :
             entry ? entry->value->models : m_catalog.models(spec, ownEntry(spec.id), listed))
            info.models.push_back(infoOf(model));
        if (spec.pulls)
            info.suggestedPull = spec.defaultModel;
        return info;
    }

    Task<std::optional<api::ProviderInfo>> probe(Provider provider, Stop stop)
    {
        try {
            const std::string key = co_await keyOf(provider, stop);
            const Json models = co_await fetchModels(&m_http, provider, key, stop);
            co_return describe(provider, models);
        } catch (const std::exception &) {
            co_return std::nullopt;
        }
    }

    void warnOnce(const Error &error)
    {
        if (m_warnings.insert(error.what()).second)
            logWarning(error.what());
    }

    Context m_ctx;
    Settings &m_settings;
    Credentials &m_credentials;
    Http &m_http;
    Catalog m_catalog;
    ProviderSpec m_lastSpec;
    Json m_lastOwn;
    OwnProviders m_ofPlugins{"provider", [this] { m_ctx.emit<ProvidersChange>(); }};
    std::vector<std::string> m_problems;
    std::set<std::string> m_warnings;
    std::set<std::pair<std::string, std::string>> m_usedModels;
};

void apply(const Context &ctx, Launch &, Settings &, Credentials &, Http &)
{
    auto &directory = ctx.make<Directory>(ctx);
    ctx.provide<Providers>(directory);
    ctx.on<SystemPromptAssemble>(std::bind_front(&Directory::beforePrompt, &directory));
    ctx.on<AgentPreStep>(std::bind_front(&Directory::beforeStep, &directory), {.prepend = true});
    ctx.on<SettingsChange>([ctx](const std::string &changed) {
        if (changed == section)
            ctx.emit<ProvidersChange>();
    });
}

GRAFT_PLUGIN("llm-providers", apply)

} // namespace
} // namespace graft::providers
