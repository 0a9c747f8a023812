#include "bridge/parts.h"
#include "host/mcp.h"
#include "host/paths.h"
#include "kernel/plugin.h"
#include "loader/catalog.h"
#include "loader/launch.h"

// One MCP server of another agent's package.
namespace graft {
namespace {

api::McpServerConfig portableConfig(const ServerPart &part, const PackageAtHand &package)
{
    const Placeholders values{{"PLUGIN_ROOT", package.root}, {"PLUGIN_DATA", package.data}};
    auto config = fromJson<api::McpServerConfig>(part.entry);
    config.serverName = part.name;
    for (std::string &word : config.args)
        word = filledIn(word, values);
    for (auto &[name, value] : config.env)
        value = filledIn(value, values);
    if (config.command.empty())
        return config;
    const bool isInData = config.cwd.starts_with("${PLUGIN_DATA}");
    config.cwd = pathInPackage(isInData ? package.data : package.root, filledIn(config.cwd, values));
    if (isInData)
        makeResolvedFolder(config.cwd);
    return config;
}

void apply(Context ctx, const ServerPart &part, Launch &launch, Mcp &)
{
    const PackageAtHand package(launch.profileFolder(), part.package, ctx.find<PackageOptions>());
    api::McpServerConfig config =
        part.isPortable ? portableConfig(part, package)
                        : configOf(part.name, part.entry, {}, package.withSecrets(dumpJson(part.entry)));
    if (!config.command.empty()) {
        if (config.command.starts_with("./"))
            config.command = pathInPackage(package.root, config.command);
        if (Path(config.cwd).is_relative())
            config.cwd = pathInPackage(package.root, config.cwd);
        for (const auto &[name, value] : package.placeholders) {
            if (!name.contains('.'))
                config.env[name] = value;
        }
    }
    config.options.origin = package.root;
    ctx.mount(shippedPlugin("mcp-client"), toJson(config));
}

GRAFT_PLUGIN("part-mcp", apply)

} // namespace
} // namespace graft
