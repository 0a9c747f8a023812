#include "composition.h"

#include "host/tools.h"
#include "loader/rowlist.h"

namespace graft {
namespace {

// These enforce something through more than a guard of tool calls.
constexpr std::array enforcers{"sandbox",     "sandbox-policy",  "bash-sandbox",  "fs-sandbox",
                               "approval",    "approval-remote", "trust",         "plan-mode",
                               "secret-mask", "scripts",         "agent-presets", "subagents"};

void collect(const std::vector<Row> &rows, const std::string &id, bool isInside, std::vector<Row> &found)
{
    for (const Row &row : rows) {
        if (row.disabled)
            continue;
        if (isInside || row.id == id)
            found.push_back(row);
        collect(row.children, id, isInside || row.id == id, found);
    }
}

bool enforces(const Row &row, const Loader &loader)
{
    const FiberPtr fiber = row.module ? nullptr : loader.fiberOf(row.id);
    return std::ranges::count(enforcers, row.name) > 0
           || (fiber && std::ranges::count(fiber->effects(), fill("listener %1", ToolsPreExecute::name)) > 0);
}

bool canLeaveOut(const Row &wish, const Loader &loader, bool isShipped)
{
    std::vector<Row> rows;
    collect(loader.rows(), wish.id, false, rows);
    for (const Row &row : rows) {
        if (enforces(row, loader))
            throw Error(Tr::tr("%1: a preset cannot leave out %2, which enforces what an agent may do"),
                        wish.origins.front(), row.id);
    }
    // Any plugin of the user's may be a guard, whatever id its row has.
    const bool hasOwn = std::ranges::any_of(rows, [](const Row &row) { return row.module.has_value(); });
    return !rows.empty() && !(isShipped && hasOwn);
}

void keepShipped(std::vector<Row> &rows)
{
    std::erase_if(rows, [](const Row &row) { return row.module || row.hasExpressions(); });
    for (Row &row : rows)
        keepShipped(row.children);
}

} // namespace

PresetPlan planOf(const Context &ctx, const api::PresetComposition &composition)
{
    const auto &presets = ctx.get<AgentPresets>();
    const auto &launch = ctx.get<Launch>();
    const Path folder = presets.folderOf(composition.agentPreset);
    const Path file = folder / AgentPresets::rowsFile;
    PresetPlan plan;
    for (Row &row : readRowList(file, composition.rows, launch.profileFolder() / "node_modules")) {
        if (!row.name.empty() || row.group)
            plan.rows.push_back(std::move(row));
        else if (canLeaveOut(row, ctx.get<Loader>(), isWithin(folder, presets.shippedFolder())))
            plan.leftOut.push_back(row.id);
    }
    if (std::error_code absent; is_directory(folder / "skills", absent))
        plan.rows.push_back({.id = "preset-skills",
                             .name = "skill-filesystem",
                             .config = {{"folder", (folder / "skills").string()}},
                             .origins = {folder / "skills"}});
    if (launch.isSafeMode)
        keepShipped(plan.rows);
    validateChanges({}, plan.rows);
    return plan;
}

} // namespace graft
