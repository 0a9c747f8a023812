#pragma once

#include "host/mcpendpoint.h"
#include "kernel/registry.h"

namespace graft {

/// The tools, prompts and resources, and who wants to hear when they change.
class Offers
{
public:
    using EntryPtr = Registry<McpOffer>::EntryPtr;
    struct Match
    {
        EntryPtr entry;
        Json arguments;
    };
    /// Gets a notification's method, and the URI if it is about one resource.
    using Listener = std::function<void(const std::string &method, const std::string &uri)>;

    Offers();
    Q_DISABLE_COPY_MOVE(Offers)

    Effect add(const Context &ctx, McpOffer offer);

    /// The result of a method that lists; nothing for any other.
    std::optional<Json> list(std::string_view method, const ScopePtr &scope) const;
    /// What a method that calls, gets or reads is about; nothing for any other. Throws if it is not there.
    std::optional<Match> find(std::string_view method, const Json &params, const ScopePtr &scope) const;
    Json complete(const Json &params, const ScopePtr &scope) const;

    /// For as long as the caller holds the result.
    [[nodiscard]] std::shared_ptr<void> listen(Listener listener);
    void announce(const std::string &method, const std::string &uri = {});

private:
    const Registry<McpOffer> &registryOf(McpOffer::Kind kind) const { return m_registries[size_t(kind)]; }
    Match findResource(const Json &params, const ScopePtr &scope) const;

    std::vector<Registry<McpOffer>> m_registries;
    std::vector<std::weak_ptr<Listener>> m_listeners;
};

} // namespace graft
