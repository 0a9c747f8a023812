#include "seal.h"

#include <cerrno>
#include <err.h>
#include <initializer_list>
#include <sched.h>
#include <seccomp.h>

namespace graft {

void sealProcess()
{
    // Libraries do without a call that is absent, as the C library does without clone3.
    scmp_filter_ctx filter = ::seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    for (const char *call : {"brk", "clock_gettime", "close", "eventfd2", "exit", "exit_group", "futex",
                             "getrandom", "madvise", "mmap", "mprotect", "mremap", "munmap", "read", "rseq",
                             "rt_sigprocmask", "sched_getaffinity", "set_robust_list", "write"})
        ::seccomp_rule_add(filter, SCMP_ACT_ALLOW, ::seccomp_syscall_resolve_name(call), 0);
    const scmp_arg_cmp makesThread{0, SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD};
    ::seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, SCMP_SYS(clone), 1, &makesThread);
    ::seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (::seccomp_load(filter) != 0)
        ::errx(1, "this system cannot confine the program that decodes it");
    ::seccomp_release(filter);
}

} // namespace graft
