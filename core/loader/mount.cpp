#include "loader/mount.h"

#include "loader/catalog.h"
#include "loader/launch.h"
#include "loader/nativemodule.h"
#include "loader/scriptrows.h"

namespace graft {
namespace {

bool canBecome(const Row &before, const Row &after)
{
    return !after.disabled && before.id == after.id && before.name == after.name
           && before.inject == after.inject && before.group == after.group && before.module == after.module
           && before.disabledIf == after.disabledIf && before.hasExpressions() == after.hasExpressions();
}

std::shared_ptr<Mount> mountFor(const Mounts &mounts, const Row &row)
{
    const auto found =
        std::ranges::find_if(mounts, [&](const auto &mount) { return canBecome(mount->row, row); });
    return found == mounts.end() ? nullptr : *found;
}

void validateRow(const Row &row)
{
    if (row.module && !exists(row.module->root))
        throw Error(Tr::tr("%1: %2 does not exist"), row.origins.front(), row.module->root);
    if (row.module && row.module->isNative())
        checkModule(row.module->entry);
    if (row.group || row.module)
        return;
    if (!isShippedPlugin(row.name))
        throw Error(Tr::tr("%1: there is no plugin named \"%2\" in this tree"), row.origins.front(),
                    row.name);
    const Plugin &plugin = shippedPlugin(row.name);
    try {
        if (!row.hasExpressions())
            plugin.validate(row.config);
    } catch (const std::exception &error) {
        throw Error(Tr::tr("%1: in the config of \"%2\": %3"), row.origins.back(), row.id, error.what());
    }
}

Plugin scriptPlugin(const std::weak_ptr<Mount> &mount)
{
    return {.inject = {std::string(ScriptRows::serviceName)}, .apply = [mount](Context ctx, Json) -> Task<> {
                ctx.get<ScriptRows>().run(ctx, std::shared_ptr(mount)->row);
                co_return;
            }};
}

Plugin withExpressions(Plugin plugin, const std::weak_ptr<Mount> &mount)
{
    plugin.inject.emplace_back(ScriptRows::serviceName);
    plugin.apply = [mount, apply = plugin.apply](Context ctx, Json) -> Task<> {
        const Row row = co_await ctx.get<ScriptRows>().evaluate(ctx, std::shared_ptr(mount)->row);
        if (!row.disabled)
            co_await apply(ctx, row.config);
    };
    return plugin;
}

Plugin compiledPlugin(const Context &parent, const Row &row)
{
    try {
        return row.module ? loadModule(row.module->entry, parent.get<Launch>().home)
                          : shippedPlugin(row.name);
    } catch (const std::runtime_error &) {
        return makePlugin(
            {}, [error = std::current_exception()](const Json &) { std::rethrow_exception(error); });
    }
}

Plugin pluginOf(const Context &parent, const std::shared_ptr<Mount> &mount)
{
    const Row &row = mount->row;
    if (row.group)
        return {};
    if (row.module && !row.module->isNative())
        return scriptPlugin(mount);
    Plugin plugin = compiledPlugin(parent, row);
    return row.hasExpressions() ? withExpressions(std::move(plugin), mount) : plugin;
}

void startFiber(const Context &parent, const std::shared_ptr<Mount> &mount)
{
    const Row &row = mount->row;
    Plugin plugin = pluginOf(parent, mount);
    const std::weak_ptr<Mount> weak = mount;
    plugin.name = row.id;
    plugin.inject.insert(plugin.inject.end(), row.inject.begin(), row.inject.end());
    plugin.validate = [weak](const Json &) { validateRow(std::shared_ptr(weak)->row); };
    if (row.group) {
        plugin.apply = [weak](Context ctx, Json) -> Task<> {
            for (const auto &child : std::shared_ptr(weak)->children)
                startFiber(ctx, child);
            co_return;
        };
    }
    mount->fiber = parent.mount(std::move(plugin), row.config);
    mount->fiber->setIsolation(row.isolate);
}

void reconfigure(const Mount &mount)
{
    try {
        mount.fiber->update(mount.row.config);
    } catch (const Error &) {
        // Undoing an edit can bring back a config that was never valid. The row then fails as it did before.
        mount.fiber->restart();
    }
}

} // namespace

std::string Mount::problem() const
{
    switch (state()) {
    case FiberState::Failed:
        return fill(Tr::tr("%1 failed to load: %2"), row.id, messageOf(fiber->error()));
    case FiberState::Pending: {
        const auto missing = fiber->missingServices();
        return missing.empty()
                   ? ""
                   : fill(Tr::tr("%1 is waiting for a missing service: %2"), row.id, join(missing, ", "));
    }
    default:
        return {};
    }
}

void validateChanges(const Mounts &mounts, const std::vector<Row> &rows)
{
    for (const Row &row : rows) {
        if (row.disabled)
            continue;
        const auto mount = mountFor(mounts, row);
        if (!mount || mount->row.config != row.config)
            validateRow(row);
        validateChanges(mount ? mount->children : Mounts(), row.children);
    }
}

void retireMounts(Mounts &mounts, const std::vector<Row> &rows)
{
    std::erase_if(mounts, [&](const std::shared_ptr<Mount> &mount) {
        const auto next =
            std::ranges::find_if(rows, [&](const Row &row) { return canBecome(mount->row, row); });
        if (next != rows.end())
            retireMounts(mount->children, next->children);
        else if (mount->fiber)
            mount->fiber->dispose();
        return next == rows.end();
    });
}

void updateMounts(const Context &parent, Mounts &mounts, const std::vector<Row> &rows)
{
    for (const Row &row : rows) {
        if (row.disabled)
            continue;
        auto mount = mountFor(mounts, row);
        if (!mount)
            mount = mounts.emplace_back(std::make_shared<Mount>());
        const Row before = std::exchange(mount->row, row);
        mount->touched = before.id.empty() || before.config != row.config || before.isolate != row.isolate;
        if (parent.isLive() && mount->state() == FiberState::Disposed) {
            startFiber(parent, mount);
        } else if (parent.isLive() && mount->touched) {
            mount->fiber->setIsolation(row.isolate);
            if (before.config != row.config)
                reconfigure(*mount);
        }
        const bool isLoaded = mount->state() == FiberState::Active;
        updateMounts(isLoaded ? mount->fiber->context() : Context(), mount->children, row.children);
    }
}

void forEachMount(const Mounts &mounts, const std::function<void(const Mount &)> &visit)
{
    for (const auto &mount : mounts) {
        visit(*mount);
        forEachMount(mount->children, visit);
    }
}

} // namespace graft
