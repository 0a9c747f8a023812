#pragma once

#include "host/providers.h"
#include "kernel/jsonfile.h"

namespace graft::providers {

/// An http or https address with no slash at its end. Of a local server, only the host need be given: the
/// rest is as in `usual`. Throws if it is not valid.
std::string normalisedUrl(std::string_view text, const ProviderSpec &usual);

/// What is known of providers and models without asking anyone. Each file is read when it is first needed.
/// `own` is a provider's entry in the user's settings, or null.
class Catalog
{
public:
    explicit Catalog(Path cacheFolder);

    std::vector<std::string> ids();
    bool has(const std::string &id);
    bool has(const api::ModelSelection &model);
    /// Throws if `own` is not valid.
    ProviderSpec spec(const std::string &id, Json own);

    std::vector<ModelSpec> models(const ProviderSpec &provider, const Json &own, const Json &listed);
    ModelSpec model(const ProviderSpec &provider, const Json &own, const std::string &id);
    /// Adds to `rules` what asks for that effort, or for the model's usual reasoning. Throws if it has no
    /// such effort.
    void applyEffort(RequestRules &rules, const ModelSpec &model, const std::optional<std::string> &effort);

    /// The models that the provider's server last listed at its present address.
    const Json &listed(const ProviderSpec &provider);
    /// Whether that list has the model, and was saved within `maxAge`.
    bool isListed(const ProviderSpec &provider, const std::string &id, std::chrono::seconds maxAge);
    Task<> saveListed(ProviderSpec provider, Json models, Stop stop);

private:
    const Json &resource(const std::string &name);
    JsonFile &listFile(const std::string &id);

    Path m_cacheFolder;
    std::map<std::string, Json> m_resources;
    std::map<std::string, JsonFile> m_lists;
};

} // namespace graft::providers
