#include "toolsettings.h"

#include "host/paths.h"
#include "kernel/digest.h"

#include <QRegularExpression>
#include <fcntl.h>

namespace graft {
namespace {

using Places = std::initializer_list<std::pair<const char *, const char *>>;

// Tools that ignore XDG_CACHE_HOME, or that the user may have pointed elsewhere.
const Places caches{{"npm_config_cache", "npm"}, {"BUN_INSTALL_CACHE_DIR", "bun"},
                    {"CCACHE_DIR", "ccache"},    {"CCACHE_TEMPDIR", "ccache/tmp"},
                    {"GOCACHE", "go-build"},     {"PIP_CACHE_DIR", "pip"},
                    {"UV_CACHE_DIR", "uv"}};

// What is installed in the user's cache folder, and could not be made again without the network.
const Places installations{{"PLAYWRIGHT_BROWSERS_PATH", "ms-playwright"},
                           {"CYPRESS_CACHE_FOLDER", "Cypress"},
                           {"COREPACK_HOME", "node/corepack"},
                           {"DENO_DIR", "deno"},
                           {"HF_HOME", "huggingface"},
                           {"POETRY_VIRTUALENVS_PATH", "pypoetry/virtualenvs"},
                           {"PRE_COMMIT_HOME", "pre-commit"}};

constexpr size_t maxSettingsBytes = 1 << 20;

Path makeCacheFolder(const Path &usersCache, const Policy &policy)
{
    if (policy.permissions.mode != api::SandboxMode::ReadOnly) {
        try {
            const Path folder =
                resolvePath(usersCache) / "graft/workspaces" / digestName(policy.workspace.native());
            makeResolvedFolder(folder);
            return folder;
        } catch (const Error &) {
            // A home that cannot be written must not stop commands.
        }
    }
    return policy.scratch / ".cache";
}

std::string withoutCredentials(const std::string &npmSettings)
{
    static const QRegularExpression harmless(
        R"(^["']?((@[^\s:=]+:)?registry|(https-|no)?proxy|cafile|strict-ssl|ignore-scripts)["']?\s*=)");
    static const QRegularExpression login(R"((?<=//)[^/\s]*@|\s[;#].*)");
    std::string kept;
    for (const QString &line : qs(npmSettings).split('\n')) {
        if (QString setting = line.trimmed(); harmless.match(setting).hasMatch())
            kept += setting.remove(login).toStdString() + '\n';
    }
    return kept;
}

} // namespace

Path redirectCaches(Environment &environment, const Policy &policy)
{
    const Path chosen = environment["XDG_CACHE_HOME"];
    const Path usersCache = chosen.is_absolute() ? chosen : policy.userHome / ".cache";
    for (const auto &[variable, name] : installations) {
        if (statusOf(usersCache / name))
            environment.emplace(variable, usersCache / name);
    }
    Path folder = makeCacheFolder(usersCache, policy);
    environment.erase("NPM_CONFIG_CACHE");
    environment["XDG_CACHE_HOME"] = folder;
    for (const auto &[variable, name] : caches)
        environment[variable] = folder / name;
    return folder;
}

void keepRegistries(Environment &environment, const Policy &policy)
{
    std::string written = "~/.npmrc";
    for (const char *variable : {"NPM_CONFIG_USERCONFIG", "npm_config_userconfig"}) {
        if (environment.contains(variable))
            written = environment[variable];
    }
    const Path file = resolvePath(expandPath(written, policy.workspace));
    const auto settings =
        policy.accessTo(file) == Access::None ? readStart(file, maxSettingsBytes) : std::nullopt;
    if (!settings)
        return;
    const std::string kept = withoutCredentials(*settings);
    const Path copy = policy.scratch / fill(".npmrc-%1", digestName(kept));
    const Descriptor made = openResolved(copy, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (made ? !writeAll(made, kept) : errno != EEXIST)
        throw systemError(fill(Tr::tr("cannot write %1"), copy));
    environment.erase("NPM_CONFIG_USERCONFIG");
    environment["npm_config_userconfig"] = copy;
}

} // namespace graft
