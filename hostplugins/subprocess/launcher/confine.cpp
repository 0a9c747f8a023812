#include "confine.h"

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <err.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/openat2.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <string_view>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace graft::launcher {
namespace {

// Newer than the kernel headers of the oldest supported system.
constexpr uint64_t accessRefer = 1 << 13;
constexpr uint64_t accessTruncate = 1 << 14;
constexpr uint64_t accessConnect = 1 << 16;
constexpr uint64_t scopeAbstractSockets = 1;
constexpr uint64_t scopeSignals = 2;
struct Ruleset
{
    uint64_t files = 0;
    uint64_t network = 0;
    uint64_t scopes = 0;
};

constexpr uint64_t accessRead = LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE;
constexpr uint64_t accessOfFiles = accessRead | LANDLOCK_ACCESS_FS_WRITE_FILE | accessTruncate;
// Every right up to truncating.
constexpr uint64_t accessWrite = accessTruncate * 2 - 1;

#if defined(__x86_64__)
constexpr uint32_t architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
#error "The system call filter needs this architecture's AUDIT_ARCH value"
#endif

void allowPath(int ruleset, const char *path, uint64_t access)
{
    const open_how how{.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    const int file = int(::syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how));
    struct stat status{};
    if (::fstat(file, &status) != 0)
        return;
    const landlock_path_beneath_attr rule{S_ISDIR(status.st_mode) ? access : access & accessOfFiles, file};
    if (rule.allowed_access != 0
        && ::syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0)
        ::err(1, "Landlock: %s", path);
    ::close(file);
}

void restrictWithLandlock(std::span<char *> options, bool restrictsFiles, bool restrictsSockets)
{
    Ruleset handled{.files = restrictsFiles ? accessWrite : accessRefer};
    if (restrictsFiles
        && ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) >= 6)
        handled.scopes |= scopeSignals;
    if (restrictsSockets) {
        handled.files |= accessConnect;
        handled.scopes |= scopeAbstractSockets;
    }
    const int ruleset = int(::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
    if (ruleset < 0)
        ::err(1, "Landlock");
    bool listsAll = true;
    for (const std::string_view option : options) {
        if (option.starts_with("--list=")) {
            allowPath(ruleset, &option[option.find('=') + 1], LANDLOCK_ACCESS_FS_READ_DIR);
            listsAll = false;
        }
        if (option.starts_with("--read=") || option.starts_with("--write="))
            allowPath(ruleset, &option[option.find('=') + 1], option[2] == 'r' ? accessRead : accessWrite);
    }
    if (listsAll)
        allowPath(ruleset, "/", restrictsFiles ? LANDLOCK_ACCESS_FS_READ_DIR : accessRefer);
    if (::syscall(SYS_landlock_restrict_self, ruleset, 0) != 0)
        ::err(1, "Landlock");
    ::close(ruleset);
}

constexpr uint32_t allow = SECCOMP_RET_ALLOW;
constexpr uint32_t deny = SECCOMP_RET_ERRNO | EACCES;
constexpr uint32_t absent = SECCOMP_RET_ERRNO | ENOSYS;

void installFilter(std::span<sock_filter> program)
{
    const sock_fprog filter{uint16_t(program.size()), program.data()};
    if (::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &filter) != 0)
        ::err(1, "seccomp");
}

void filterSystemCalls(bool allowsNetwork, bool allowsUnixSockets)
{
    std::vector<sock_filter> program;
    const auto add = [&](uint16_t code, uint32_t value, uint8_t ifTrue = 0, uint8_t ifFalse = 0) {
        program.push_back({code, ifTrue, ifFalse, value});
    };
    const auto load = [&](size_t offset) { add(BPF_LD | BPF_W | BPF_ABS, offset); };
    const auto answerIf = [&](uint32_t value, uint32_t answer, uint16_t test = BPF_JEQ) {
        add(BPF_JMP | test, value, 0, 1);
        add(BPF_RET, answer);
    };
    // Denies a call unless `check` answers for it.
    const auto forCall = [&](uint32_t call, const auto &check) {
        const size_t jump = program.size();
        add(BPF_JMP | BPF_JEQ, call);
        check();
        add(BPF_RET, deny);
        program[jump].jf = program.size() - jump - 1;
    };

    // Calls of another architecture or of x32 have other numbers.
    load(offsetof(seccomp_data, arch));
    add(BPF_JMP | BPF_JEQ, architecture, 1, 0);
    add(BPF_RET, SECCOMP_RET_KILL_PROCESS);
    load(offsetof(seccomp_data, nr));
    answerIf(0x40000000, absent, BPF_JGE);

    for (const uint32_t call : {SYS_io_uring_setup, SYS_keyctl, SYS_add_key, SYS_request_key})
        answerIf(call, absent);
    forCall(SYS_socket, [&] {
        load(offsetof(seccomp_data, args[0]));
        for (const uint32_t family : {AF_INET, AF_INET6, AF_NETLINK})
            answerIf(family, allowsNetwork ? allow : deny);
        answerIf(AF_UNIX, allowsUnixSockets ? allow : deny);
    });
    // One of a pair of datagram sockets can still send to any address.
    if (!allowsUnixSockets) {
        forCall(SYS_socketpair, [&] {
            load(offsetof(seccomp_data, args[1]));
            add(BPF_ALU | BPF_AND, 0xf);
            answerIf(SOCK_STREAM, allow);
            answerIf(SOCK_SEQPACKET, allow);
        });
    }
    add(BPF_RET, allow);

    installFilter(program);
}

} // namespace

void confine(std::span<char *> options)
{
    if (options.empty())
        return;
    const auto has = [&](std::string_view option) {
        return std::ranges::find(options, option) != options.end();
    };
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
    __user_cap_data_struct none[2]{};
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || ::syscall(SYS_capset, &header, none) != 0)
        ::err(1, "capabilities");
    if (has("--landlock") || has("--own-sockets"))
        restrictWithLandlock(options, has("--landlock"), has("--own-sockets"));
    filterSystemCalls(!has("--no-network"), !has("--no-sockets"));
}

void forbidProcesses()
{
    // A filter cannot read the flags of clone3, and the C library does without it.
    sock_filter program[]{
        {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
        {BPF_JMP | BPF_JEQ, 0, 1, SYS_clone3},
        {BPF_RET, 0, 0, absent},
#ifdef SYS_fork
        {BPF_JMP | BPF_JEQ, 4, 0, SYS_fork},
        {BPF_JMP | BPF_JEQ, 3, 0, SYS_vfork},
#endif
        {BPF_JMP | BPF_JEQ, 0, 3, SYS_clone},
        {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, args[0])},
        {BPF_JMP | BPF_JSET, 1, 0, CLONE_THREAD},
        {BPF_RET, 0, 0, deny},
        {BPF_RET, 0, 0, allow},
    };
    installFilter(program);
}

} // namespace graft::launcher
