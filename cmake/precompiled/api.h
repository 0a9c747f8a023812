#pragma once

#include "api/messages.h"
#include "api/sessions.h"
#include "api/turns.h"
#include "loader/launch.h"
#include "remote/declare.h"

namespace graft::precompiled {

inline Json messages(std::vector<api::Message> messages, Json value)
{
    messages.push_back(fromJson<api::Message>(value));
    const std::vector<api::Message> copy = messages;
    messages = copy;
    return toJson(messages);
}

} // namespace graft::precompiled
