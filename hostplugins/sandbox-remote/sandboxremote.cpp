#include "host/sandbox.h"
#include "host/shell.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

namespace graft {
namespace {

void apply(const Context &ctx, Sandbox &sandbox, Shell &shell, Remote &remote)
{
    remote.handle<api::DescribeSandbox>(ctx, [&](Nothing, Stop stop) -> Task<std::optional<SandboxStatus>> {
        if (!shell.confines())
            co_return std::nullopt;
        co_return co_await sandbox.status(stop);
    });
}

GRAFT_PLUGIN("sandbox-remote", apply)

} // namespace
} // namespace graft
