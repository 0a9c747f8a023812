#include "seal.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <sched.h>
#include <seccomp.h>

namespace graft {

void sealProcess()
{
    // Libraries do without a call that is absent, as the C library does without clone3.
    scmp_filter_ctx filter = ::seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    const auto allow = [filter](std::initializer_list<const char *> calls) {
        for (const char *call : calls)
            ::seccomp_rule_add(filter, SCMP_ACT_ALLOW, ::seccomp_syscall_resolve_name(call), 0);
    };
    allow({"read", "write", "close", "exit", "exit_group", "clock_gettime", "getrandom"});
    allow({"brk", "madvise", "mmap", "mprotect", "mremap", "munmap"});
    allow({"eventfd2", "futex", "restart_syscall", "rseq", "rt_sigprocmask", "sched_getaffinity",
           "set_robust_list"});
    const scmp_arg_cmp makesThread{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD};
    ::seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1, &makesThread);
    ::seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (::seccomp_load(filter) != 0) {
        std::puts("this system has no seccomp, with which its decoder is confined");
        std::exit(1);
    }
    ::seccomp_release(filter);
}

} // namespace graft
