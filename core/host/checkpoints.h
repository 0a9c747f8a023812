#pragma once

#include "api/changes.h"
#include "host/agents.h"

namespace graft {

/// The changes to take back: those of the checkpoints in a range, or only those to one file.
struct ChangeSelection
{
    api::SeqRange range;
    std::optional<std::string> key;
};

struct RestoreOrder
{
    /// Without it no file is touched, and the checkpoint is empty.
    std::optional<ChangeSelection> selection;
    /// As in api::RewindParams.
    std::map<std::string, std::string> overwrite;
    /// Of the checkpoint that records what this overwrites.
    int64_t seq = 0;
};

struct RestoreResult
{
    std::vector<std::string> restored;
    /// By path, a sentence for the user.
    std::map<std::string, std::string> left;
};

/// Records what each turn does to files, and takes it back.
class Checkpoints
{
public:
    static constexpr std::string_view serviceName = "checkpoints";
    virtual ~Checkpoints() = default;

    /// What restoring would do to the files as they are now.
    virtual Task<api::ChangedFiles> preview(AgentPtr agent, ChangeSelection selection, Stop stop) = 0;

    /// Saves what it will overwrite before it writes anything, and throws if it cannot. It cannot be
    /// cancelled. The agent should be idle.
    virtual Task<RestoreResult> restore(AgentPtr agent, RestoreOrder order) = 0;
};

} // namespace graft
