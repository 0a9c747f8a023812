#pragma once

#include "kernel/files.h"

#include <functional>

namespace graft {

/// Remembers, in a file, that one build of a native module brought a process down. Lives until the process
/// ends, as the module does.
class CrashGuard
{
public:
    CrashGuard(const Path &record, std::string build);

    /// Runs code of the module. If it never returns, the module is to blame. Throws, and runs nothing, if it
    /// has been to blame before.
    void run(const std::function<void()> &code) const;

    /// From now on, blames the module for a fatal signal that finds it on the stack or follows soon after.
    void watch(const void *handle);

private:
    static void onFatalSignal(int number);
    void blame() const;

    Path m_path;
    Descriptor m_record;
    std::string m_build;
    const void *m_handle = nullptr;
    time_t m_watchedSince = 0;
    const CrashGuard *m_next = nullptr;
};

} // namespace graft
