#include "listing.h"

#include "host/llm/failure.h"
#include "host/llm/jsonview.h"

#include <QUrl>

namespace graft::providers {
namespace {

constexpr size_t maxListBytes = 16 << 20;
constexpr size_t maxListedModels = 2000;
constexpr size_t maxNameBytes = 256;
constexpr Milliseconds listIdleLimit(20'000);

bool holds(JsonView list, std::string_view word)
{
    return std::ranges::count(list.items(), word, &JsonView::text) > 0;
}

bool is(JsonView flag, bool value)
{
    return flag.dump() == (value ? "true" : "false");
}

// Mistral, Together, Groq and Anthropic each list models that cannot serve, and say so in their own way.
bool isRuledOut(JsonView entry)
{
    constexpr auto otherTypes =
        std::to_array<std::string_view>({"image", "embedding", "moderation", "rerank"});
    const JsonView capabilities = entry["capabilities"];
    return is(capabilities["completion_chat"], false) || is(capabilities["function_calling"], false)
           || std::ranges::count(otherTypes, entry["type"].text()) > 0 || is(entry["active"], false)
           || entry["lifecycle"].text() == "retired";
}

bool isChatModel(std::string_view id, JsonView entry)
{
    constexpr auto otherKinds = std::to_array<std::string_view>(
        {"embed", "rerank", "whisper", "tts", "transcribe", "realtime", "moderation", "dall-e", "gpt-image"});
    const auto isPrintable = [](unsigned char character) { return character >= ' ' && character != 0x7f; };
    const JsonView parameters = entry["supported_parameters"];
    return !id.empty() && id.size() <= maxNameBytes && std::ranges::all_of(id, isPrintable)
           && std::ranges::none_of(otherKinds, [&](std::string_view kind) { return id.contains(kind); })
           && (!parameters || holds(parameters, "tools")) && !isRuledOut(entry);
}

// From OpenRouter's `reasoning` or Anthropic's `capabilities`.
Json effortFields(JsonView entry)
{
    const JsonView allowed = entry["reasoning"]["supported_efforts"];
    const JsonView thinking = entry["capabilities"]["thinking"]["types"];
    const bool isAdaptive = is(thinking["adaptive"]["supported"], true);
    std::vector<std::string> efforts;
    for (const char *level : {"minimal", "low", "medium", "high", "xhigh", "max"}) {
        if (holds(allowed, level)
            || (isAdaptive && is(entry["capabilities"]["effort"][level]["supported"], true)))
            efforts.emplace_back(level);
    }
    const bool hasBudget = efforts.empty() && is(thinking["enabled"]["supported"], true);
    if (efforts.empty() && (hasBudget || holds(entry["supported_parameters"], "reasoning")))
        efforts = {"low", "medium", "high"};
    if (efforts.empty())
        return Json::object();
    if (is(entry["reasoning"]["mandatory"], false) || is(thinking["disabled"]["supported"], true))
        efforts.insert(efforts.begin(), "off");
    Json fields{{"efforts", efforts}};
    if (thinking)
        fields["effortStyle"] = hasBudget ? "messages-budget" : "messages";
    return fields;
}

// OpenRouter has texts for one token, and Together numbers for a million.
Price priceIn(JsonView pricing)
{
    const auto each = [&](std::string_view key) { return qs(pricing[key].text()).toDouble() * 1e6; };
    const auto million = [&](std::string_view key) { return qs(pricing[key].dump()).toDouble(); };
    if (pricing["prompt"])
        return {each("prompt"), each("completion"), each("input_cache_read"), each("input_cache_write")};
    return {million("input"), million("output"), million("cached_input")};
}

Json describeModel(std::string_view id, JsonView entry)
{
    Json model{{"id", std::string(id)}};
    for (const JsonView &name : {entry["name"], entry["display_name"]}) {
        if (!name.text().empty())
            model["name"] = std::string(firstBytes(name.text(), maxNameBytes));
    }
    const auto setLimit = [&](const char *key, std::initializer_list<JsonView> candidates) {
        for (const JsonView &candidate : candidates) {
            if (const int64_t tokens = candidate.count().value_or(0); tokens > 0)
                model[key] = tokens;
        }
    };
    setLimit("contextWindow", {entry["context_length"], entry["context_window"], entry["max_context_length"],
                               entry["max_model_len"], entry["max_input_tokens"], entry["meta"]["n_ctx"]});
    setLimit("maxTokens", {entry["max_tokens"], entry["max_completion_tokens"],
                           entry["top_provider"]["max_completion_tokens"]});
    if (const JsonView inputs = entry["architecture"]["input_modalities"])
        model["takesImages"] = holds(inputs, "image");
    if (is(entry["capabilities"]["vision"], false)
        || is(entry["capabilities"]["image_input"]["supported"], false))
        model["takesImages"] = false;
    model.update(effortFields(entry));
    if (const Price price = priceIn(entry["pricing"]); price.input > 0)
        model["prices"] = toJson(std::vector{price});
    return model;
}

Json modelsIn(const std::string &body)
{
    JsonParser parser;
    const JsonView root = parser.parseLeniently(body);
    // Ollama with no model sends null in place of an empty list.
    if (!root["data"] && !root.firstItem() && root["object"].text() != "list")
        throw Error(Tr::tr("the answer is not a list of models; check the address, which often ends in /v1"));
    Json models = Json::array();
    for (const JsonView &entry : (root.isObject() ? root["data"] : root).items()) {
        constexpr std::string_view geminiPrefix = "models/";
        std::string_view id = entry["id"].text();
        if (id.starts_with(geminiPrefix) && entry["owned_by"].text() == "google")
            id.remove_prefix(geminiPrefix.size());
        if (models.size() < maxListedModels && isChatModel(id, entry))
            models.push_back(describeModel(id, entry));
    }
    return models;
}

// Ollama picks a window as it loads a model, and silently cuts a longer prompt. Only its own API tells which.
Task<Json> withLoadedWindows(Http *http, Provider provider, std::string key, Json models, Stop stop)
{
    const QUrl url = QUrl(qs(provider.spec.baseUrl)).resolved(QUrl("api/ps"));
    HttpRequest request = requestTo(provider, url.toEncoded().toStdString(), key);
    request.idleLimit = listIdleLimit;
    const HttpResponsePtr response = co_await http->send(std::move(request), stop);
    const std::string body = co_await response->readUpTo(maxListBytes, stop);
    JsonParser parser;
    for (const JsonView &loaded : parser.parseLeniently(body)["models"].items()) {
        const int64_t window = loaded["context_length"].count().value_or(0);
        for (Json &model : models) {
            if (window > 0 && model["id"] == std::string(loaded["model"].text()))
                model["contextWindow"] = window;
        }
    }
    co_return models;
}

} // namespace

Task<Json> fetchModels(Http *http, Provider provider, std::string key, Stop stop)
{
    try {
        const std::string_view path = provider.spec.wire == "messages" ? "models?limit=1000" : "models";
        HttpRequest request = requestTo(provider, provider.urlOf(path), key);
        request.idleLimit = listIdleLimit;
        const HttpResponsePtr response = co_await http->send(std::move(request), stop);
        co_await throwIfRefused(response.get(), stop);
        const std::string body = co_await response->readUpTo(maxListBytes + 1, stop);
        if (body.size() > maxListBytes)
            throw Error(Tr::tr("the list of models is larger than the limit of %1 bytes"), maxListBytes);
        Json models = co_await offThread([&] { return modelsIn(body); });
        if (provider.spec.pulls)
            models = co_await withLoadedWindows(http, provider, key, std::move(models), stop);
        co_return models;
    } catch (const Error &) {
        rethrowExplained(provider, key);
    }
}

} // namespace graft::providers
