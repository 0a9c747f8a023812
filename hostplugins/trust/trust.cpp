#include "host/trust.h"

#include "api/trust.h"
#include "folderhooks.h"
#include "githelpers.h"
#include "host/paths.h"
#include "host/workspace.h"
#include "kernel/decode.h"
#include "kernel/digest.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "loader/launch.h"
#include "remote/remote.h"

#include <QCryptographicHash>

namespace graft {
namespace {

using Settings = std::map<std::string, std::string>;

Settings settingsIn(const Path &folder)
{
    constexpr size_t maxBytes = 1 << 20;
    Settings settings;
    size_t total = 0;
    for (const Path &file : entriesIn(folder / ".graft")) {
        if (const auto status = statusOf(file); !status || !S_ISREG(status->st_mode))
            continue;
        if (const auto text = readStart(file, maxBytes); text && total + text->size() < maxBytes) {
            total += text->size();
            settings[file.filename()] = *text;
        } else if (text) {
            logWarning(fill(Tr::tr("%1 is ignored: a folder's settings have a limit of %2 bytes in all"),
                            file, maxBytes));
        }
    }
    const Path servers = folder / ".mcp.json";
    if (const auto text = readStart(servers, maxBytes + 1); text && text->size() <= maxBytes)
        settings[folderServersSetting] = *text;
    else if (text)
        logWarning(fill(Tr::tr("%1 is larger than the limit of %2 bytes"), servers, maxBytes));
    return settings;
}

std::string digestOf(const Settings &settings)
{
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const auto &[name, text] : settings)
        hash.addData(QByteArray::fromStdString(fill("%1/%2/%3", name, text.size(), text)));
    return hash.result().toHex().toStdString();
}

// Null if there are none.
Json digestOf(const FolderHooks &hooks)
{
    return hooks.empty() ? Json() : Json(digestName(dumpJson(toJson(hooks)), 64));
}

Path folderNamed(const std::string &path)
{
    if (!path.starts_with('/'))
        throw Error(Tr::tr("%1 is not an absolute path"), path);
    return resolvePath(path);
}

// `saved` is the digest of the settings that were trusted, or true for whatever they are.
api::TrustState stateOf(const Json &saved, const Settings &settings)
{
    if (saved == true || saved == digestOf(settings))
        return api::TrustState::Trusted;
    return saved.is_string() ? api::TrustState::Changed : api::TrustState::Untrusted;
}

class TrustedFolders final : public Trust
{
public:
    TrustedFolders(Context ctx, const Path &home)
        : m_ctx(std::move(ctx))
        , m_home(home)
        , m_file(home / "trust.json")
        , m_hooksFile(home / "trusted-hooks.json")
    {}

    Task<std::optional<Settings>> trustedSettings(Path folder) override
    {
        return offThread([folder, saved = savedFor(folder)]() -> std::optional<Settings> {
            Settings settings = settingsIn(folder);
            if (stateOf(saved, settings) != api::TrustState::Trusted)
                return std::nullopt;
            for (auto &[name, text] : settings)
                text = decodedText(text, (folder / ".graft" / name).lexically_normal());
            return settings;
        });
    }

    Task<std::optional<FolderHooks>> trustedHooks(Path folder) override
    {
        FolderHooks hooks = co_await offThread([&] { return hooksIn(folder); });
        co_return areTrusted(hooks, folder) ? std::optional(std::move(hooks)) : std::nullopt;
    }

    Task<Environment> gitEnvironment(Path folder) override
    {
        if (co_await trustedSettings(folder)
            || co_await offThread([&] { return gitHelpersOf(folder).empty(); }))
            co_return Environment();
        // Git stops at a setting without a section, and prints its name. Switching the helpers off instead
        // would let it commit what a filter should encrypt, or push what a hook should stop.
        co_return Environment{
            {"GIT_CONFIG_COUNT", "1"},
            {"GIT_CONFIG_KEY_0", "trust this folder in Graft to run git outside the sandbox"},
            {"GIT_CONFIG_VALUE_0", ""}};
    }

    Task<> trustAsItIs(Path folder, Stop stop) override
    {
        const api::FolderTrust trust = co_await describe({folder}, stop);
        if (trust.state != api::TrustState::Trusted)
            co_await grant({folder, trust.digest}, stop);
    }

    Task<api::FolderTrust> describe(api::FolderRef params, Stop)
    {
        const Path folder = folderNamed(params.path);
        Settings settings;
        FolderHooks hooks;
        api::FolderTrust trust = co_await offThread([&, saved = savedFor(folder)] {
            settings = settingsIn(folder);
            hooks = hooksIn(folder);
            return api::FolderTrust{stateOf(saved, settings), gitHelpersOf(folder), digestOf(settings)};
        });
        for (const auto &[name, text] : settings) {
            trust.gated.push_back((Path(".graft") / name).lexically_normal());
            if (name == folderServersSetting)
                trust.servers = m_ctx.bail<DescribeFolderServers>(decodedText(text, folder / ".mcp.json"))
                                    .value_or(trust.servers);
        }
        for (const auto &[file, events] : hooks)
            trust.gated.push_back(file);
        trust.hooks = graft::describe(hooks);
        if (!hooks.empty())
            trust.digest += "+" + digestOf(hooks).get<std::string>();
        if (trust.state == api::TrustState::Trusted && !areTrusted(hooks, folder))
            trust.state = api::TrustState::Changed;
        co_return trust;
    }

    Task<> grant(const api::TrustParams &params, Stop stop) const
    {
        const size_t plus = params.digest.find('+');
        return save(folderNamed(params.path), params.digest.substr(0, plus),
                    plus == std::string::npos ? Json() : Json(params.digest.substr(plus + 1)),
                    std::move(stop));
    }

    Task<> revoke(const api::FolderRef &params, Stop stop) const
    {
        return save(folderNamed(params.path), {}, {}, std::move(stop));
    }

    std::vector<std::string> list(Nothing)
    {
        std::vector<std::string> folders;
        for (const auto &[folder, saved] : m_file.value().get_ref<const Json::object_t &>())
            folders.push_back(folder);
        return folders;
    }

private:
    // A worktree that Graft made shares its origin's trust, and so is trusted while their settings are alike.
    Json savedIn(JsonFile &file, const Path &folder) const
    {
        const Json &all = file.value();
        return all.value(all.contains(folder.string()) ? folder.string()
                                                       : originOf(folder, m_home).value_or(folder).string(),
                         Json());
    }

    Json savedFor(const Path &folder) { return savedIn(m_file, folder); }

    // Their digest is kept apart, so that trust which was given before there were any stays as it was.
    bool areTrusted(const FolderHooks &hooks, const Path &folder)
    {
        return hooks.empty()
               || (!savedFor(folder).is_null() && savedIn(m_hooksFile, folder) == digestOf(hooks));
    }

    Task<> save(Path folder, Json digest, Json hooksDigest, Stop stop) const
    {
        if (!hooksDigest.is_null() || statusOf(m_hooksFile.path()))
            co_await m_hooksFile.update(
                [&](Json &folders) { setValueAt(folders, {folder.string()}, hooksDigest); }, stop);
        co_await m_file.update(
            [&](Json &folders) {
                if (digest.is_null() || valueAt(folders, {folder.string()}) != true)
                    setValueAt(folders, {folder.string()}, digest);
            },
            stop);
        m_ctx.emit<TrustChange>(folder);
    }

    Context m_ctx;
    Path m_home;
    JsonFile m_file;
    JsonFile m_hooksFile;
};

void apply(Context ctx, Launch &launch, Remote &remote)
{
    auto &folders = ctx.make<TrustedFolders>(ctx, launch.home);
    remote.handle<api::DescribeTrust>(ctx, std::bind_front(&TrustedFolders::describe, &folders));
    remote.handle<api::TrustFolder>(ctx, std::bind_front(&TrustedFolders::grant, &folders));
    remote.handle<api::DistrustFolder>(ctx, std::bind_front(&TrustedFolders::revoke, &folders));
    remote.handle<api::ListTrustedFolders>(ctx, std::bind_front(&TrustedFolders::list, &folders));
    ctx.provide<Trust>(folders);
}

} // namespace

GRAFT_PLUGIN("trust", apply)

} // namespace graft
