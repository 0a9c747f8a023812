#pragma once

#include "kernel/files.h"

#include <functional>

namespace graft {

/// A file that goes with this object, and so is left behind only by a process that was killed. Blocks.
class CrashRecord
{
public:
    explicit CrashRecord(const Path &folder);
    ~CrashRecord();
    Q_DISABLE_COPY_MOVE(CrashRecord)

    /// Does nothing if the disk takes nothing, since it may need a command to make room there.
    void write(std::string bytes);

    void touch() const;

    /// Hands over and removes the records of a folder whose processes have gone, each with the time at which
    /// it was last written or touched.
    using Use = std::function<void(const std::string &bytes, time_t touched)>;
    static void collect(const Path &folder, const Use &use);

private:
    Path m_path;
    std::string m_bytes;
    /// Locked, which tells other processes that this one lives.
    Descriptor m_file;
};

} // namespace graft
