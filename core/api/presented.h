#pragma once

#include "kernel/json.h"

namespace graft::api {

/// What a tool with no card of its own may put in a result's `meta`, for the general card.
struct Presented
{
    struct
    {
        /// In place of the call's arguments.
        std::string title;
        /// In place of what the model was given.
        std::optional<std::string> text;
    } presented;
};

/// True under this key of a successful result's `meta` ends the turn after its step, unless a message waits.
inline constexpr const char *concludesTurnKey = "concludesTurn";

} // namespace graft::api
