#include "imports.h"

#include "host/paths.h"
#include "kernel/jsonfile.h"
#include "loader/manifest.h"

#include <QRegularExpression>

namespace graft {
namespace {

constexpr size_t maxSourceBytes = 32 << 20;

// Empty if it cannot be read, which Node will then say in its own words.
std::string sourceAt(const Path &file)
{
    try {
        return readTextFile(file, maxSourceBytes).value_or("");
    } catch (const Error &) {
        return {};
    }
}

void collectTargets(const Json &exports, const Path &folder, std::vector<Path> &targets)
{
    if (exports.is_string())
        return targets.push_back(folder / exports.get<std::string>());
    for (const auto &[key, inner] : exports.items()) {
        if (exports.is_structured() && key != "./client" && key != "browser" && key != "types")
            collectTargets(inner, folder, targets);
    }
}

} // namespace

std::set<std::string> packagesImportedBy(const Path &folder, const Stop &stop)
{
    const QRegularExpression importing(
        R"(\b(?:from|import|require)\s*\(?\s*["'](?:(\.[^"'\s]*)|((?:@[\w.-]+/)?\w[\w.-]*)(?:/[^"'\s]*)?)["'])");
    const Json manifest = Json::parse(sourceAt(folder / Manifest::fileName), nullptr, false);
    std::vector<Path> waiting{folder / "index.js"};
    for (const char *field : {"main", "exports"})
        collectTargets(valueAt(manifest, {field}), folder, waiting);

    std::set<Path> seen;
    std::set<std::string> packages;
    while (!waiting.empty()) {
        throwIfStopped(stop);
        const Path named = resolvePath(waiting.back().lexically_normal());
        waiting.pop_back();
        if (!isWithin(named, folder) || !seen.insert(named).second)
            continue;
        for (const Path &file : {named, Path(named) += ".js", named / "index.js"}) {
            if (!file.extension().native().ends_with("js"))
                continue;
            for (const auto &found : importing.globalMatch(qs(sourceAt(file)))) {
                if (found.hasCaptured(1))
                    waiting.push_back(file.parent_path() / found.captured(1).toStdString());
                else
                    packages.insert(found.captured(2).toStdString());
            }
        }
    }
    return packages;
}

} // namespace graft
