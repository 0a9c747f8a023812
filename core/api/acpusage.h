#pragma once

#include "kernel/json.h"

namespace graft::api {

/// What an external agent last said of its own context.
struct AcpUsage
{
    static constexpr std::string_view type = "acp/usage";
    std::string provider;
    std::optional<int64_t> used;
    std::optional<int64_t> size;
};

} // namespace graft::api
