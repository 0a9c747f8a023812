#pragma once

#include "remote/declare.h"

namespace graft::api {

enum class SandboxKind { None, Landlock, Bubblewrap };

struct SandboxStatus
{
    SandboxKind kind = SandboxKind::None;
    /// Why a better kind is not in force, and what this one cannot do here, a sentence each.
    std::vector<std::string> shortcomings;
};
/// Nothing if this profile's shell does not use the sandbox.
using DescribeSandbox = Method<"sandbox/describe", Nothing, std::optional<SandboxStatus>>;

} // namespace graft::api
