#pragma once

#include "kernel/json.h"

namespace graft {

/// Some of the tools. A name that ends in * stands for all that begin so.
struct ToolFilter
{
    bool operator()(std::string_view tool) const
    {
        const auto fits = [&](std::string_view name) {
            return name.ends_with('*') ? tool.starts_with(name.substr(0, name.size() - 1)) : tool == name;
        };
        return (!allow || std::ranges::any_of(*allow, fits)) && std::ranges::none_of(deny, fits);
    }

    /// Absent for every tool.
    std::optional<std::vector<std::string>> allow;
    std::vector<std::string> deny;
};

} // namespace graft
