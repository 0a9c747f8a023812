#pragma once

#include "api/models.h"
#include "host/http.h"
#include "host/llm.h"

// docs/models.md describes these fields, which the catalog and the user's settings share.
namespace graft {

/// In US dollars for a million tokens.
struct Price
{
    double input = 0;
    double output = 0;
    double cacheRead = 0;
    double cacheWrite = 0;
    /// It applies to a prompt longer than this.
    int64_t aboveTokens = 0;
};

struct ModelSpec
{
    std::string id;
    std::string name;
    int64_t contextWindow = 128'000;
    int64_t maxTokens = 16'384;
    std::vector<std::string> efforts;
    std::string effortStyle = "chat";
    bool takesImages = true;
    /// By rising `aboveTokens`; empty if not known.
    std::vector<Price> prices;
};

struct RequestRules
{
    /// Empty for "Authorization: Bearer".
    std::string keyHeader;
    std::map<std::string, std::string> headers;
    /// Merged into each request, where null removes a field.
    Json body = Json::object();
    int idleSeconds = 300;
    /// Whether an earlier reply that had no reasoning must carry an empty one.
    bool needsEmptyReasoning = false;
    /// How the ids begin of the models that cache a prompt only up to a `cache_control` mark.
    std::vector<std::string> cacheMarksFor;
    /// The `extra_content` of a reply's first call, if it has none of its own.
    Json unsignedCallContent;
};

struct ProviderSpec
{
    std::string id;
    std::string name;
    std::string wire = "chat";
    std::string baseUrl;
    std::vector<std::string> baseUrlVariables;
    std::string keyVariable;
    /// Whether it runs on the user's machine, and so needs no key.
    bool local = false;
    /// Whether it serves many makers' models, of which the catalog has few.
    bool aggregates = false;
    std::string defaultModel;
    /// Whether it has Ollama's API for downloading a model.
    bool pulls = false;
    /// What holds for a model unless its own entry differs.
    ModelSpec usual;
    RequestRules request;
};

struct Provider
{
    /// The address of "/v1/PATH" or "/PATH", whichever the wire's convention puts under the base URL.
    std::string urlOf(std::string_view path) const;

    ProviderSpec spec;
    api::KeySource key = api::KeySource::None;
    bool ready = false;
    bool custom = false;
};

/// As Llm::stream.
using ReplySource = std::function<Task<LlmReply>(LlmRequestPtr request, DeltaSink onDelta, Stop stop)>;

/// Where one request goes. The provider's rules include those of the chosen effort.
struct Route
{
    Provider provider;
    ModelSpec model;
    /// Set for an OwnProvider, as Work of its plugin.
    ReplySource stream;
};

api::ModelInfo infoOf(const ModelSpec &model);

/// A request with the provider's headers and, unless it is empty, the key.
HttpRequest requestTo(const Provider &provider, std::string url, const std::string &key);

/// A provider that a plugin runs itself, on no wire. The plugin emits ProvidersChange if it changes `models`.
struct OwnProvider
{
    std::string id;
    std::string name;
    ReplySource stream;
    std::vector<ModelSpec> models;
};

/// The catalog, overlaid by what servers have listed, the user's settings and the environment. Whatever takes
/// a provider's id throws LlmError if there is no such provider.
class Providers
{
public:
    static constexpr std::string_view serviceName = "providers";
    virtual ~Providers() = default;

    virtual std::vector<Provider> list() = 0;
    /// Why the last list() left some out.
    virtual std::vector<std::string> problems() = 0;
    virtual Provider find(const std::string &id) = 0;
    virtual api::ProviderInfo describe(const Provider &provider) = 0;
    virtual Route route(const api::ModelSelection &model) = 0;
    /// What would hold for a model if the user had no entry for it.
    virtual ModelSpec usualSpec(const api::ModelSelection &model) = 0;
    /// Empty if it needs none. Throws LlmError if it needs one and has none.
    virtual Task<std::string> keyOf(Provider provider, Stop stop) = 0;

    /// Throws if the id is taken, or is not fit for one.
    virtual Effect add(const Context &ctx, std::shared_ptr<const OwnProvider> provider) = 0;

    /// The user's choice, or else the default of the first provider that is ready.
    virtual std::optional<api::ModelSelection> defaultModel() = 0;
    virtual Task<> setDefaultModel(api::ModelSelection model, Stop stop) = 0;

    /// These three are as api/models.h describes them.
    virtual Task<api::ProviderInfo> save(api::ProviderSettings settings, Stop stop) = 0;
    virtual Task<> remove(std::string id, Stop stop) = 0;
    virtual Task<std::vector<api::ProviderInfo>> findLocal(Stop stop) = 0;
};

/// A provider, a model or the default has changed.
using ProvidersChange = Emit<"providers/change">;

} // namespace graft
