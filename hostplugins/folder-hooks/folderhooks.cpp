#include "host/agents.h"
#include "host/paths.h"
#include "host/trust.h"
#include "kernel/fiber.h"
#include "kernel/plugin.h"
#include "loader/catalog.h"

// Mounts `hooks` for each file of hooks in a session's folder, once the user has trusted them as they are.
namespace graft {
namespace {

struct Config
{
    /// For each mount, such as its `rights`.
    Json options = Json::object();
};

class FolderHookRows
{
public:
    FolderHookRows(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_config(std::move(config))
    {}

    Task<> refresh(Path folder, Stop stop)
    {
        const auto exists = [&](const char *file) { return statusOf(folder / file).has_value(); };
        if (!m_folders.contains(folder) && std::ranges::none_of(folderHookFiles, exists))
            co_return;
        const std::optional<FolderHooks> trusted = co_await m_ctx.get<Trust>().trustedHooks(folder);
        const auto [entry, isNew] = m_folders.try_emplace(folder);
        Mounted &mounted = entry->second;
        if (std::exchange(mounted.hooks, trusted) != trusted || isNew)
            remount(folder, mounted);
        for (const FiberPtr &fiber : std::vector(mounted.fibers))
            co_await fiber->settled(stop);
    }

    // Trust in a folder also holds for its worktrees.
    void refreshAll()
    {
        for (const auto &[folder, mounted] : m_folders)
            m_ctx.spawn("folder's hooks", std::bind_front(&FolderHookRows::refresh, this, folder));
    }

private:
    struct Mounted
    {
        std::optional<FolderHooks> hooks;
        std::vector<FiberPtr> fibers;
    };

    void remount(const Path &folder, Mounted &mounted) const
    {
        for (const FiberPtr &fiber : std::exchange(mounted.fibers, {}))
            fiber->dispose();
        if (!mounted.hooks)
            return logWarning(fill(
                Tr::tr(
                    "The hooks of %1 do not run until you trust them, in the window or with graft run --trust."),
                folder));
        for (const auto &[file, hooks] : *mounted.hooks) {
            Json config = m_config.options;
            config.update({{"dialect", file.starts_with(".codex") ? "codex" : "claude"},
                           {"hooks", hooks},
                           {"folder", folder.string()}});
            mounted.fibers.push_back(m_ctx.mount(shippedPlugin("hooks"), config));
        }
    }

    Context m_ctx;
    Config m_config;
    std::map<Path, Mounted> m_folders;
};

void apply(Context ctx, Config config, Trust &)
{
    auto &rows = ctx.make<FolderHookRows>(ctx, std::move(config));
    ctx.on<AgentPrepare>(
        [&rows](const AgentPtr &agent, Stop stop) { return rows.refresh(agent->cwd(), std::move(stop)); });
    ctx.on<TrustChange>([&rows](const Path &) { rows.refreshAll(); });
}

GRAFT_PLUGIN("folder-hooks", apply)

} // namespace
} // namespace graft
