#pragma once

#include <string>
#include <vector>

namespace graft::oauth {

using Scopes = std::vector<std::string>;

/// Those of `first`, and then the new ones of `second`.
Scopes unite(Scopes first, const Scopes &second);

/// What a server said when it refused a request.
struct Challenge
{
    /// From the Bearer part of a WWW-Authenticate header.
    static Challenge parse(const std::string &header);
    bool operator==(const Challenge &) const = default;

    std::string metadataUrl;
    Scopes scopes;
    /// The token is good, but not for this.
    bool wantsMore = false;
};

} // namespace graft::oauth
