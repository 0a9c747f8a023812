#pragma once

#include "host/crashrecord.h"
#include "kernel/task.h"

#include <map>

namespace graft {

/// The sessions' temporary folders, which outlast their agents. Those of a host that is killed are removed by
/// the next one, from a record in the folder `records`.
class Scratches
{
public:
    explicit Scratches(Path records);

    /// A session that has none takes `shared`, or else gets a new one. Throws if that cannot be made.
    Path folderOf(const std::string &sessionId, const std::optional<Path> &shared);

    /// Removes its folder, unless another session shares that.
    Task<> forget(std::string sessionId);
    Task<> forgetAll();
    Task<> removeAbandoned() const;

private:
    void record();

    Path m_records;
    CrashRecord m_record;
    std::map<std::string, std::string> m_folders;
};

} // namespace graft
