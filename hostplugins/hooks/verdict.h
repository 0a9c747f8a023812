#pragma once

#include "api/hooks.h"
#include "hooks/hookfile.h"

namespace graft::hooks {

/// What a hook that has ended by itself left.
struct Printed
{
    int exitCode = 0;
    std::string output;
    std::string errors;
};

/// What the hooks of one event want.
struct Verdict
{
    /// Throws an Error that says how the hook failed.
    static Verdict of(const std::string &event, const Printed &printed);

    /// Takes in that of a hook which the file lists later.
    void merge(Verdict other);

    /// These three hold reasons: to refuse what the event guards, to end the turn, and to ask the user.
    std::optional<std::string> block;
    std::optional<std::string> halt;
    std::optional<std::string> ask;
    bool allows = false;
    std::optional<Json> updatedInput;
    std::optional<Json> updatedOutput;
    /// For the model.
    std::vector<std::string> context;
    std::vector<api::HookNotice> notices;
};

} // namespace graft::hooks
