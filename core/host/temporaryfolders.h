#pragma once

#include "host/crashrecord.h"

#include <mutex>
#include <set>

namespace graft {

/// Folders of mode 0700 in $TMPDIR, which go with this object. A record in Graft's home names them, so that
/// the next host removes those of one that was killed. Blocks; any thread may use it.
class TemporaryFolders
{
public:
    explicit TemporaryFolders(const Path &graftHome);
    ~TemporaryFolders();
    Q_DISABLE_COPY_MOVE(TemporaryFolders)

    /// Resolved. Throws on failure.
    Path make();
    /// Warns of what it cannot remove.
    void remove(const Path &folder);
    static void removeAbandoned(const Path &graftHome);

private:
    void record();

    std::mutex m_mutex;
    std::set<std::string> m_folders;
    CrashRecord m_record;
};

} // namespace graft
