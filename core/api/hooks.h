#pragma once

#include "kernel/json.h"

namespace graft::api {

/// For the user, not the model: a hook failed, decided something, or has something to say.
struct HookNotice
{
    static constexpr std::string_view type = "hook/notice";
    std::string text;
    bool isFailure = false;
};

} // namespace graft::api
