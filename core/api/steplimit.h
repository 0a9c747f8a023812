#pragma once

#include <string_view>

namespace graft::api {

/// The failure that ends this turn is its limit of steps.
struct StepLimitReached
{
    static constexpr std::string_view type = "turn/step-limit";
    int maxSteps = 0;
};

} // namespace graft::api
