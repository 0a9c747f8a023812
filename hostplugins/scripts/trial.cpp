#include "trial.h"

#include "api/dynamic.h"
#include "host/paths.h"
#include "kernel/yaml.h"
#include "loader/catalog.h"
#include "loader/clientgroup.h"
#include "loader/manifest.h"
#include "process.h"

#include <QTemporaryDir>

namespace graft {
namespace {

using TrialRows = std::vector<ScriptProcess::Loading>;

void collectScriptRows(const std::vector<Row> &rows, const Module &bundle, bool isClient, TrialRows &found)
{
    for (const Row &row : rows) {
        if (row.disabled)
            continue;
        if (row.module && row.module->root == bundle.root && !row.name.ends_with(".so"))
            found.push_back({{}, row, isClient});
        else if (!isClient && !row.group && !row.module && !isShippedPlugin(row.name))
            throw Error(Tr::tr("%1: there is no plugin named \"%2\" in this tree"), row.origins.front(),
                        row.name);
        collectScriptRows(row.children, bundle, isClient || row.id == clientGroup, found);
    }
}

// The one under which it would run.
std::string packageNameAt(const Path &root, const Path &profile)
{
    struct Named
    {
        std::string name;
    };
    if (root.parent_path().parent_path() == resolvePath(profile / api::dynamicFolder))
        return api::packageOf({root.parent_path().filename(), root.filename()});
    return fromJson<Named>(parseJson(readTextFile(root / Manifest::fileName, maxYamlBytes).value_or("")))
        .name;
}

TrialRows scriptRowsOf(const Path &folder, const Path &profile)
{
    const Path root = resolvePath(folder);
    const auto patch = Manifest::read(root).dsh.bundle.patch;
    const Path layer = (root / patch.value_or("")).lexically_normal();
    const auto text = patch ? readTextFile(layer, maxYamlBytes) : std::nullopt;
    if (!text)
        throw Error(Tr::tr("%1 has no patch that dsh.bundle.patch names"), folder);
    const Module bundle{packageNameAt(root, profile), root};
    if (bundle.package.empty())
        throw Error(Tr::tr("%1 has no name"), root / Manifest::fileName);

    Composition composition{.packages = profile / "node_modules",
                            .rows = {{.id = std::string(clientGroup), .group = true, .origins = {layer}}}};
    applyLayer(composition, layer, *text, bundle);
    TrialRows rows;
    collectScriptRows(composition.rows, bundle, false, rows);
    return rows;
}

Task<> loadOnce(std::shared_ptr<ScriptProcess> process, ScriptProcess::Rows rows, api::TrialReport *report,
                Stop stop)
{
    std::vector<std::string> problems;
    for (const auto &outcome : co_await process->load(rows, std::move(stop))) {
        if (!outcome.problem.empty() && rows.contains(outcome.key))
            problems.push_back(
                fill(Tr::tr("%1 failed to load: %2"), rows[outcome.key].row.id, outcome.problem));
        for (const std::string &service : outcome.missingServices) {
            if (std::ranges::count(report->missingServices, service) == 0)
                report->missingServices.push_back(service);
        }
    }
    report->problem = join(problems, "\n");
    report->implied = process->implied();
    std::ranges::copy(process->contributions(), std::back_inserter(report->contributions));
}

Task<> tryRows(Runtime *runtime, TrialRows rows, Journal *journal, api::TrialReport *report, Stop stop)
{
    const QTemporaryDir home;
    if (!home.isValid())
        throw Error("%1", home.errorString());
    const Context unseen = runtime->ctx.openScope("trial");
    const auto close = qScopeGuard([fiber = unseen.fiber().shared_from_this()] { fiber->dispose(); });
    ScriptProcess::Rows loading;
    for (const auto &[none, row, isClient] : rows) {
        loading[int(loading.size()) + 1] = {unseen, row, isClient};
        if (isClient)
            report->contributions.push_back({api::Contribution::Kind::Client, row.id});
    }
    const Module module = rows.front().row.module.value_or(Module());
    const auto process = std::make_shared<ScriptProcess>(*runtime,
                                                         Enclosure{.package = module.package,
                                                                   .root = module.root,
                                                                   .home = home.path().toStdString(),
                                                                   .isTrial = true},
                                                         *journal);
    co_await process->run(std::bind_front(loadOnce, process, loading, report), std::move(stop));
}

} // namespace

Task<api::TrialReport> tryScripts(Runtime *runtime, Path folder, Path profile, Stop stop)
{
    api::TrialReport report;
    Journal journal;
    try {
        if (auto rows = co_await offThread([&] { return scriptRowsOf(folder, profile); }); !rows.empty())
            co_await tryRows(runtime, std::move(rows), &journal, &report, std::move(stop));
    } catch (const std::runtime_error &error) {
        report.problem = error.what();
    }
    report.refusals = journal.refusals({});
    report.log = journal.log();
    co_return report;
}

} // namespace graft
