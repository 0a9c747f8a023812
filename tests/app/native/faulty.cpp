#include "host/tools.h"
#include "kernel/plugin.h"

#include <csignal>
#include <unistd.h>

using namespace graft;

namespace {

struct Config
{
    std::string fault;
};

void apply(const Context &ctx, const Config &config, Tools &tools)
{
    if (config.fault == "abort")
        std::abort();
    if (config.fault == "exit")
        ::_exit(3);
    if (config.fault == "throw")
        throw Error("no luck");
    const auto execute = [crashes = config.fault == "later"](const ToolCallPtr &, const Stop &) {
        if (crashes)
            std::ignore = std::raise(SIGSEGV);
        return ready(ToolResult::text("A native answer"));
    };
    tools.add(ctx, {{"native", "Answers.", R"({"type":"object"})"}, false, execute});
}

GRAFT_PLUGIN("faulty", apply)

} // namespace
