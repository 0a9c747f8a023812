#include "loader/crashguard.h"

#include <QScopeGuard>
#include <atomic>
#include <csignal>
#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <span>
#include <sys/file.h>
#include <unistd.h>

namespace graft {
namespace {

// A module can also crash Graft from afar, such as with a dangling pointer.
constexpr time_t suspiciousSeconds = 10;

std::atomic<const CrashGuard *> newestGuard;
std::array<struct sigaction, NSIG> earlierActions;

void catchFatalSignals(void (*handler)(int))
{
    // The first backtrace loads a library, and an overflow leaves no stack to run on.
    void *frame = nullptr;
    ::backtrace(&frame, 1);
    static std::array<char, size_t(64) << 10> stack;
    const stack_t spare{.ss_sp = stack.data(), .ss_size = stack.size()};
    if (stack_t present{}; ::sigaltstack(nullptr, &present) == 0 && (present.ss_flags & SS_DISABLE))
        ::sigaltstack(&spare, nullptr);

    struct sigaction action = {};
    action.sa_handler = handler;
    action.sa_flags = SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT})
        ::sigaction(number, &action, &earlierActions.at(size_t(number)));
}

} // namespace

CrashGuard::CrashGuard(const Path &record, std::string build)
    : m_path(record)
    , m_record(::open(record.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600))
    , m_build(std::move(build))
{
    if (!m_record)
        throw systemError(fill(Tr::tr("cannot open %1"), record));
}

void CrashGuard::run(const std::function<void()> &code) const
{
    // What another process has written while it holds the lock is not yet a verdict.
    if (::flock(m_record.number(), LOCK_EX | LOCK_NB) != 0)
        return code();
    const auto unlock = qScopeGuard([this] { ::flock(m_record.number(), LOCK_UN); });
    if (readTextFile(m_path, PATH_MAX).value_or("").starts_with(m_build))
        throw Error(Tr::tr("it is set aside, because it crashed or hung Graft. Update it, or delete %1 and "
                           "restart Graft to try it again"),
                    m_path);
    blame();
    const auto acquit = qScopeGuard([this] { std::ignore = ::ftruncate(m_record.number(), 0); });
    code();
}

void CrashGuard::watch(const void *handle)
{
    m_handle = handle;
    m_watchedSince = ::time(nullptr);
    m_next = newestGuard;
    newestGuard = this;
    if (!m_next)
        catchFatalSignals(onFatalSignal);
}

void CrashGuard::onFatalSignal(int number)
{
    std::array<void *, 256> frames{};
    const CrashGuard *culprit = nullptr;
    for (void *frame : std::span(frames).first(size_t(::backtrace(frames.data(), frames.size())))) {
        dl_find_object object{};
        ::_dl_find_object(frame, &object);
        for (const CrashGuard *guard = newestGuard; guard && !culprit; guard = guard->m_next)
            culprit = guard->m_handle == object.dlfo_link_map ? guard : nullptr;
    }
    for (const CrashGuard *guard = newestGuard; guard; guard = guard->m_next) {
        if (culprit ? guard == culprit : ::time(nullptr) < guard->m_watchedSince + suspiciousSeconds)
            guard->blame();
    }
    ::sigaction(number, &earlierActions.at(size_t(number)), nullptr);
    std::ignore = ::raise(number);
}

void CrashGuard::blame() const
{
    std::ignore = ::pwrite(m_record.number(), m_build.data(), m_build.size(), 0);
}

} // namespace graft
