#include "host/npm.h"

#include "api/environment.h"
#include "host/packagetools.h"
#include "host/secrets.h"

#include <QStandardPaths>

namespace graft {
namespace {

// Whatever --ignore-scripts says, many versions of npm run the `prepare` script of a dependency from git.
constexpr std::string_view npmPreload =
    R"(require('node:child_process').ChildProcess.prototype.spawn = () => {
  throw new Error(process.env.GRAFT_REFUSAL)
})";

} // namespace

Task<> runNpm(Subprocess *subprocess, std::vector<std::string> words, Path folder, Path scratch, Stop stop)
{
    const Path preload = scratch / "preload.cjs";
    if (!exists(preload))
        writeNewFile(preload, npmPreload);
    Environment environment = co_await subprocess->environment(folder, stop);
    environment["NODE_OPTIONS"] += " --require " + dumpJson(preload.string());
    environment["GRAFT_REFUSAL"] =
        fill(Tr::tr("A dependency comes from git, and Graft takes dependencies only from a registry."));
    // The user's .npmrc may name any of these, which other children do not get.
    for (const std::string &variable : api::ownVariables()) {
        if (const size_t end = variable.find('=');
            end != variable.npos && isNamedLikeSecret(variable.substr(0, end)))
            environment.emplace(variable.substr(0, end), variable.substr(end + 1));
    }
    words.insert(words.begin(), {"npm", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier",
                                 "--no-color", "--fetch-retries=0", "--logs-max=0", "--loglevel=error",
                                 fill("--cache=%1/cache", scratch)});
    const QStringList searched = qs(environment["PATH"]).split(':');
    if (QStandardPaths::findExecutable("npm", searched).isEmpty())
        throw Error(
            Tr::tr("this needs npm, which is not installed. Install Node.js with npm, and try again."));
    co_await finishProgram(co_await subprocess->spawn({words, folder, environment}, stop),
                           Tr::tr("npm failed:"), stop);
}

} // namespace graft
