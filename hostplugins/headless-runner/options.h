#pragma once

#include "api/models.h"
#include "api/permissions.h"
#include "kernel/context.h"

namespace graft {

struct RunOptions
{
    std::string prompt;
    std::optional<api::ModelSelection> model;
    std::optional<api::PermissionPreset> permission;
    std::optional<std::string> preset;
    std::vector<std::string> rules;
    std::optional<std::string> sessionId;
    std::optional<bool> plans;
    bool continues = false;
    bool printsJson = false;
    bool trusts = false;
    bool isIsolated = false;
};

/// Nothing if it has printed the help or the usage, and asked to exit. Throws for options that do not fit.
std::optional<RunOptions> readRunOptions(const Context &ctx);

} // namespace graft
