#include "host/tools.h"
#include "kernel/plugin.h"

// Narrows the tools of the scope that its row is in.
namespace graft {
namespace {

/// A name that ends in * stands for all that begin so.
using Names = std::vector<std::string>;

struct Config
{
    /// Absent for every tool.
    std::optional<Names> allow;
    Names deny;
};

bool isAmong(const Names &names, std::string_view tool)
{
    return std::ranges::any_of(names, [&](std::string_view name) {
        return name.ends_with('*') ? tool.starts_with(name.substr(0, name.size() - 1)) : tool == name;
    });
}

void apply(Context ctx, Config config, Tools &tools)
{
    tools.restrict(ctx, [config = std::move(config)](const std::string &tool) {
        return (!config.allow || isAmong(*config.allow, tool)) && !isAmong(config.deny, tool);
    });
}

GRAFT_PLUGIN("tool-filter", apply)

} // namespace
} // namespace graft
