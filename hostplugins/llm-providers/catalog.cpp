#include "catalog.h"

#include <QUrl>

namespace graft::providers {
namespace {

constexpr size_t maxResourceBytes = 1 << 20;

struct EffortStyle
{
    std::map<std::string, std::string> headers;
    /// When no effort is chosen, and beneath `any`.
    Json usual = Json::object();
    /// With "%1" for the effort.
    Json any = Json::object();
    std::map<std::string, Json> named;
};

const Json *withId(const Json &entries, const std::string &id)
{
    for (const Json &entry : entries) {
        if (const auto found = entry.find("id");
            found != entry.end() && found->is_string() && found->get_ref<const std::string &>() == id)
            return &entry;
    }
    return nullptr;
}

Json ownModels(const Json &own)
{
    return own.contains("models") ? own["models"] : Json::object();
}

ModelSpec overlaid(const ProviderSpec &provider, const std::string &id,
                   std::initializer_list<const Json *> layers, const Json &own)
{
    Json model = toJson(provider.usual);
    model["id"] = id;
    model["name"] = id;
    for (const Json *layer : layers) {
        if (layer)
            model.update(*layer);
    }
    if (const auto found = own.find(id); found != own.end() && found->is_object())
        model.update(*found);
    return fromJson<ModelSpec>(model);
}

} // namespace

std::string normalisedUrl(std::string_view text, const ProviderSpec &usual)
{
    QString given = qs(trimmed(text));
    const bool isBare = usual.local && !given.contains(u"://");
    if (isBare && given.count(':') > 1 && !given.contains('['))
        given = '[' + given + ']';
    QUrl url(isBare ? (given.startsWith(':') ? "http://127.0.0.1" : "http://") + given : given);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != u"http" && url.scheme() != u"https")
        || url.hasQuery() || url.hasFragment() || !url.userInfo().isEmpty())
        throw Error(Tr::tr("a base URL must be like https://example.com/v1, with no password or query"));
    url = url.adjusted(QUrl::StripTrailingSlash);
    const QUrl usualUrl(qs(usual.baseUrl));
    if (isBare && url.port() < 0)
        url.setPort(usualUrl.port());
    if (url.path().size() <= 1)
        url.setPath(usual.local ? usualUrl.path() : QString());
    return url.toEncoded().toStdString();
}

Catalog::Catalog(Path cacheFolder)
    : m_cacheFolder(std::move(cacheFolder))
{}

std::vector<std::string> Catalog::ids()
{
    std::vector<std::string> ids;
    for (const Json &entry : resource("providers"))
        ids.push_back(entry["id"].get<std::string>());
    return ids;
}

bool Catalog::has(const std::string &id)
{
    return withId(resource("providers"), id) != nullptr;
}

bool Catalog::has(const api::ModelSelection &model)
{
    return withId(resource("providers/" + model.provider), model.model) != nullptr;
}

ProviderSpec Catalog::spec(const std::string &id, Json own)
{
    const auto isAllowed = [](char character) {
        return (character >= 'a' && character <= 'z') || (character >= '0' && character <= '9')
               || character == '-' || character == '_' || character == '.';
    };
    if (id.empty() || id.size() > 64 || !std::ranges::all_of(id, isAllowed))
        throw Error(
            Tr::tr("a provider's id must be 1 to 64 small letters, digits, dots, dashes or underscores"));
    const Json *entry = withId(resource("providers"), id);
    Json merged = entry ? *entry : Json{{"name", id}};
    auto usual = fromJson<ProviderSpec>(merged);
    if (own.is_null())
        return usual;

    if (own.contains("models")) {
        fromJson<std::map<std::string, ModelSpec>>(own["models"], UnknownKeys::Refuse);
        own.erase("models");
    }
    fromJson<ProviderSpec>(own, UnknownKeys::Refuse);
    merged.update(own, true);
    auto spec = fromJson<ProviderSpec>(merged);
    if (!spec.request.body.is_object() || spec.request.idleSeconds < 1)
        throw Error(Tr::tr("request.body must be an object, and request.idleSeconds at least 1"));
    if (!spec.keyVariable.empty() && !spec.keyVariable.ends_with("_KEY")
        && !spec.keyVariable.ends_with("_TOKEN"))
        throw Error(Tr::tr("keyVariable must end in _KEY or _TOKEN, which keeps it from commands"));
    // In one spelling, so that none is sent beside Graft's own header of that name.
    for (const auto &[name, value] : std::exchange(spec.request.headers, {}))
        spec.request.headers[qs(name).toLower().toStdString()] = value;
    spec.request.keyHeader = qs(spec.request.keyHeader).toLower().toStdString();
    spec.id = id;
    spec.baseUrl = normalisedUrl(spec.baseUrl, usual);
    return spec;
}

std::vector<ModelSpec> Catalog::models(const ProviderSpec &provider, const Json &own, const Json &listed)
{
    struct Layers
    {
        const Json *known = nullptr;
        const Json *listed = nullptr;
    };
    std::vector<std::string> order;
    std::map<std::string, Layers> byId;
    const auto layersOf = [&](const std::string &id) -> Layers & {
        if (!byId.contains(id))
            order.push_back(id);
        return byId[id];
    };
    const Json mine = ownModels(own);
    for (const Json &entry : resource("providers/" + provider.id))
        layersOf(entry.value("id", "")).known = &entry;
    for (const auto &[id, entry] : mine.items())
        layersOf(id);
    for (const Json &entry : listed)
        layersOf(entry.value("id", "")).listed = &entry;

    std::vector<ModelSpec> models;
    models.reserve(order.size());
    for (const std::string &id : order)
        models.push_back(overlaid(provider, id, {byId[id].listed, byId[id].known}, mine));
    return models;
}

ModelSpec Catalog::model(const ProviderSpec &provider, const Json &own, const std::string &id)
{
    const Json *known = withId(resource("providers/" + provider.id), id);
    const Json *asListed = withId(listed(provider), id);
    // Ollama lists a name with the tag that it implies.
    if (!asListed && provider.pulls)
        asListed = withId(listed(provider), id + ":latest");
    ModelSpec model = overlaid(provider, id, {asListed, known}, ownModels(own));
    model.id = id;
    return model;
}

void Catalog::applyEffort(RequestRules &rules, const ModelSpec &model,
                          const std::optional<std::string> &effort)
{
    if (effort && model.efforts.empty())
        throw Error(
            Tr::tr("%1 is not known to have efforts. Choose none, or list its \"efforts\" in settings.json."),
            model.id);
    if (effort && !std::ranges::count(model.efforts, *effort))
        throw Error(Tr::tr("%1 has no effort \"%2\". It has %3."), model.id, *effort,
                    join(model.efforts, ", "));
    if (model.efforts.empty())
        return;
    const Json &styles = resource("efforts");
    if (!styles.contains(model.effortStyle))
        throw Error(Tr::tr("there is no effortStyle \"%1\""), model.effortStyle);
    auto style = fromJson<EffortStyle>(styles[model.effortStyle]);
    Json body = style.usual;
    if (effort) {
        if (const auto named = style.named.find(*effort); named != style.named.end())
            body = named->second;
        else
            body.update(parseJson(fill(dumpJson(style.any), *effort)), true);
    }
    body.update(rules.body, true);
    rules.body = std::move(body);
    // Such a header lists features, and the body needs the style's as well as the user's.
    for (const auto &[name, value] : style.headers) {
        std::string &list = rules.headers[name];
        list += (list.empty() ? "" : ",") + value;
    }
}

const Json &Catalog::listed(const ProviderSpec &provider)
{
    static const Json none = Json::array();
    const Json &saved = listFile(provider.id).value();
    const auto found = saved.find(provider.baseUrl);
    return found != saved.end() && found->is_array() ? *found : none;
}

bool Catalog::isListed(const ProviderSpec &provider, const std::string &id, std::chrono::seconds maxAge)
{
    std::error_code error;
    const auto savedAt = std::filesystem::last_write_time(listFile(provider.id).path(), error);
    return !error && savedAt > std::chrono::file_clock::now() - maxAge && withId(listed(provider), id);
}

Task<> Catalog::saveListed(ProviderSpec provider, Json models, Stop stop)
{
    const auto replace = [&](Json &saved) { saved = {{provider.baseUrl, models}}; };
    co_await listFile(provider.id).update(replace, stop);
}

const Json &Catalog::resource(const std::string &name)
{
    const auto [place, isNew] = m_resources.try_emplace(name);
    if (isNew)
        place->second =
            parseJson(readTextFile(fill(":/models/%1.json", name), maxResourceBytes).value_or("[]"));
    return place->second;
}

JsonFile &Catalog::listFile(const std::string &id)
{
    return m_lists.try_emplace(id, m_cacheFolder / (id + ".json")).first->second;
}

} // namespace graft::providers
