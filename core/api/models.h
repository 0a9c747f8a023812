#pragma once

#include "api/messages.h"
#include "remote/declare.h"

namespace graft::api {

/// A session setting. A session without one has the default model.
struct ModelSelection
{
    static constexpr std::string_view type = "model/selection";
    bool operator==(const ModelSelection &) const = default;

    std::string provider;
    std::string model;
    std::optional<std::string> effort;
};

/// From "PROVIDER/ID", where the id may have slashes of its own. Throws for any other form.
inline ModelSelection parseModel(const std::string &text)
{
    const size_t slash = text.find('/');
    if (slash == 0 || slash == std::string::npos || slash + 1 == text.size())
        throw Error(Tr::tr("a model is named PROVIDER/ID, such as deepseek/deepseek-flash, not \"%1\""),
                    text);
    return {text.substr(0, slash), text.substr(slash + 1)};
}

struct ModelInfo
{
    std::string id;
    std::string name;
    int64_t contextWindow = 0;
    int64_t maxTokens = 0;
    /// Empty if the model has no such control.
    std::vector<std::string> efforts;
    bool takesImages = false;
};

enum class KeySource { None, Environment, Stored, NotNeeded };

/// A key never crosses to a client.
struct ProviderInfo
{
    std::string id;
    std::string name;
    std::string baseUrl;
    KeySource key = KeySource::None;
    /// Whether it is set up: it has a key, or needs none and the user chose it.
    bool ready = false;
    /// Whether the user added it.
    bool custom = false;
    std::vector<ModelInfo> models;
    /// If PullModel works with it, the model that it downloads when none is named.
    std::optional<std::string> suggestedPull;
};

struct ModelCatalog
{
    std::vector<ProviderInfo> providers;
    /// Absent until some provider is ready: the state of a first run.
    std::optional<ModelSelection> defaultModel;
    /// Why providers in the settings cannot be used.
    std::vector<std::string> problems;
};
using WatchModels = Stream<"model/watch", Nothing, ModelCatalog>;

using SetDefaultModel = Method<"model/setDefault", ModelSelection>;

/// What is absent stays as it is. An id that the catalog lacks adds a Chat Completions server.
struct ProviderSettings
{
    std::string id;
    std::optional<std::string> baseUrl;
    std::optional<std::string> apiKey;
    /// "chat", "messages" or "responses".
    std::optional<std::string> wire;
    /// False saves without asking, for a server that has no list of models.
    bool isChecked = true;
};
/// Asks the server for its models, which tests the key and the address, and saves only if it answers. The
/// first provider to be saved gives the default model.
using SaveProvider = Method<"model/saveProvider", ProviderSettings, ProviderInfo>;

struct ProviderRef
{
    std::string id;
};
/// Forgets the stored key and settings.
using RemoveProvider = Method<"model/removeProvider", ProviderRef>;

/// The local providers, such as Ollama and llama.cpp, that answer now, each with its models.
using FindLocalServers = Method<"model/findLocal", Nothing, std::vector<ProviderInfo>>;

struct PullParams
{
    std::string provider;
    /// Empty for the one that the catalog suggests.
    std::string model;
};
struct PullProgress
{
    std::string model;
    std::string status;
    int64_t completedBytes = 0;
    int64_t totalBytes = 0;
};
/// Has a local Ollama download a model, and then saves that provider.
using PullModel = Stream<"model/pull", PullParams, PullProgress>;

enum class FailureCode {
    Unknown,
    NoModel,
    Auth,
    Quota,
    RateLimit,
    Server,
    Network,
    ContextOverflow,
    InvalidRequest,
    EmptyReply,
    ImageRejected,
    ReasoningRejected
};

struct LlmFailure
{
    /// For the user: the cause, and what to do next.
    std::string message;
    FailureCode code = FailureCode::Unknown;
    std::optional<int> status;
    std::optional<int64_t> providerRetryAfterMs;
};

/// A request failed, and will be made again `delayMs` after this event.
struct LlmRetry
{
    static constexpr std::string_view type = "llm/retry";
    int attempt = 0;
    int maxAttempts = 0;
    int64_t delayMs = 0;
    LlmFailure failure;
};

/// What a model's server refused, and is no longer sent to it. The newest event stands for all before it.
struct LlmWithheld
{
    static constexpr std::string_view type = "llm/withheld";
    std::string provider;
    std::string model;
    /// The events whose images go as placeholders.
    std::vector<int64_t> images;
    /// Reasoning up to and including this event is left out.
    std::optional<int64_t> reasoningThrough;
};

} // namespace graft::api
