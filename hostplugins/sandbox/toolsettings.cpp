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

std::optional<std::string> readIfHidden(const std::string &written, const Policy &policy)
{
    const Path file = resolvePath(expandPath(written, policy.workspace));
    return policy.accessTo(file) == Access::None ? readStart(file, maxSettingsBytes) : std::nullopt;
}

Path saveCopy(const char *name, const std::string &settings, const Policy &policy)
{
    Path copy = policy.scratch / graft::fill("%1-%2", name, digestName(settings));
    const Descriptor made = openResolved(copy, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (made ? !writeAll(made, settings) : errno != EEXIST)
        throw systemError(fill(Tr::tr("cannot write %1"), copy));
    return copy;
}

void keepNpmRegistries(Environment &environment, const Policy &policy)
{
    std::string written = "~/.npmrc";
    for (const char *variable : {"NPM_CONFIG_USERCONFIG", "npm_config_userconfig"}) {
        if (environment.contains(variable))
            written = environment[variable];
    }
    if (const auto settings = readIfHidden(written, policy)) {
        environment.erase("NPM_CONFIG_USERCONFIG");
        environment["npm_config_userconfig"] = saveCopy(".npmrc", withoutCredentials(*settings), policy);
    }
}

// One file may not repeat a section or a key, so the later file's values replace the earlier's.
std::string mergedWithoutLogins(const std::vector<std::string> &pipSettings)
{
    static const QRegularExpression login(R"((?<=//)[^/\s]*@|(?<=[=\s])[^/\s=]*:[^/\s]*@)");
    static const QRegularExpression separator("[=:]");
    std::map<QString, std::map<QString, QString>> sections;
    for (const std::string &settings : pipSettings) {
        QString section;
        QString key;
        qsizetype keyIndent = 0;
        for (const QString &line : qs(settings).split('\n')) {
            const QString text = line.trimmed();
            const qsizetype indent = line.indexOf(text);
            if (text.isEmpty() || text[0] == '#' || text[0] == ';')
                continue;
            if (!key.isEmpty() && indent > keyIndent) {
                sections[section][key] += "\n  " + text;
            } else if (text[0] == '[') {
                section = text;
                key.clear();
            } else {
                key = text.section(separator, 0, 0).trimmed().toLower().replace('_', '-');
                keyIndent = indent;
                sections[section][key] = text.section(separator, 1).trimmed();
            }
        }
    }
    QString merged;
    for (const auto &[section, values] : sections) {
        merged += section + '\n';
        for (const auto &[key, value] : values)
            merged += key + " = " + value + '\n';
    }
    return merged.remove(login).toStdString();
}

// Given PIP_CONFIG_FILE, pip reads neither of the user's files.
void keepPipIndexes(Environment &environment, const Policy &policy)
{
    std::vector<std::string> files{"~/.pip/pip.conf", "~/.config/pip/pip.conf"};
    if (environment.contains("XDG_CONFIG_HOME") && environment["XDG_CONFIG_HOME"].starts_with('/'))
        files[1] = environment["XDG_CONFIG_HOME"] + "/pip/pip.conf";
    if (environment.contains("PIP_CONFIG_FILE"))
        files = {environment["PIP_CONFIG_FILE"]};
    if (std::ranges::none_of(files, [&](const auto &file) { return readIfHidden(file, policy).has_value(); }))
        return;
    std::vector<std::string> settings;
    settings.reserve(files.size());
    for (const std::string &file : files)
        settings.push_back(
            readStart(resolvePath(expandPath(file, policy.workspace)), maxSettingsBytes).value_or(""));
    environment["PIP_CONFIG_FILE"] = saveCopy(".pip.conf", mergedWithoutLogins(settings), policy);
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
    keepNpmRegistries(environment, policy);
    keepPipIndexes(environment, policy);
    // Yarn takes no other file for the user's settings.
    if (readIfHidden("~/.yarnrc.yml", policy).value_or("").contains("npmRegistryServer"))
        environment["YARN_ENABLE_NETWORK"] = "false";
}

} // namespace graft
