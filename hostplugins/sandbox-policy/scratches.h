#pragma once

#include "host/temporaryfolders.h"
#include "kernel/task.h"

#include <map>

namespace graft {

/// The sessions' temporary folders, which outlast their agents.
class Scratches
{
public:
    explicit Scratches(const Path &graftHome);

    /// A session that has none takes `shared`, or else gets a new one. Throws if that cannot be made.
    Path folderOf(const std::string &sessionId, const std::optional<Path> &shared);

    /// Removes its folder, unless another session shares that.
    Task<> forget(std::string sessionId);
    Task<> forgetAll();

private:
    TemporaryFolders m_temporary;
    std::map<std::string, std::string> m_folders;
};

} // namespace graft
