#pragma once

#include "kernel/events.h"

#include <map>

namespace graft {

/// Secrets, each with the name that its mask shows.
using NamesBySecret = std::map<std::string, std::string>;

/// A listener adds those that only it knows, so that they are masked like Graft's own keys.
using SecretsList = Emit<"secrets/list", NamesBySecret *>;

} // namespace graft
