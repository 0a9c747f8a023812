#include "bridge/mcpentry.h"
#include "host/mcp.h"
#include "host/paths.h"
#include "host/trust.h"
#include "kernel/jsonfile.h"
#include "kernel/savefile.h"
#include "kernel/savelock.h"
#include "loader/commandline.h"
#include "serverfile.h"
#include "serverset.h"
#include "storedsecrets.h"

#include <QRegularExpression>

namespace graft {
namespace {

constexpr size_t maxFileBytes = 1 << 20;
/// A folder's servers stop once no session has used them for this long, or so many other folders are in use.
constexpr Milliseconds idleTime(30 * 60'000);
constexpr size_t keptFolders = 4;

struct Config
{
    /// Otherwise the user's file is only read and edited.
    bool startsServers = true;
};

class FileSources final : public McpSources
{
public:
    FileSources(const Context &ctx, const Config &config, const Launch &launch)
        : m_ctx(ctx)
        , m_own(ctx, launch.home / "mcp.json", {}, config.startsServers)
    {}

    Task<> prepare(Path folder, Stop stop) override
    {
        const Work work(m_ctx, "starting MCP servers", stop);
        followOwn();
        for (Path outer = folder; outer.has_relative_path(); outer = outer.parent_path())
            co_await followFolder(outer, work.stop());
        dropSurplus();
        std::vector<Task<>> loading;
        for (const FiberPtr &child : m_ctx.fiber().children())
            loading.push_back(child->settled(work.stop()));
        co_await allSettled(std::move(loading));
    }

    std::vector<McpSourceProblem> problems() const override
    {
        std::vector<McpSourceProblem> all = m_own.problems();
        for (const Folder &folder : m_folders)
            std::ranges::copy(folder.servers.problems(), std::back_inserter(all));
        return all;
    }

    const Path &userFile() const override { return m_own.file(); }
    const Json &entries() const override { return m_own.entries(); }

    Json entriesIn(const std::string &text) const override
    {
        if (text.size() > maxFileBytes)
            throw Error(Tr::tr("it is over the limit of %1 MiB"), maxFileBytes >> 20);
        static const QRegularExpression codeFence(R"((?m)^```\w*)");
        const std::string json = qs(text).remove(codeFence).toStdString();
        // A piece from the middle of a file has no braces around it.
        return ServerFile(trimmed(json).starts_with('"') ? '{' + json + "\n}" : json).entries();
    }

    Task<> edit(std::function<void(Json &)> change, Stop stop) override
    {
        const Work work(m_ctx, "saving mcp.json", stop);
        const Descriptor lock = co_await lockForSaving(userFile(), work.stop());
        const std::string before = co_await offThread([&] { return readOwn(); });
        const std::string after = co_await offThread([&] { return edited(before, change); });
        co_await offThread([&] { saveFile(userFile(), after); });
        followOwn();
        co_await forgetUnusedSecrets(m_ctx, before, after, work.stop());
    }

    void followOwn() { m_own.follow(std::bind_front(&FileSources::readOwn, this)); }

    Task<> followFolder(Path path, Stop stop)
    {
        const auto known = [&] { return std::ranges::find(m_folders, path, &Folder::path); };
        if (m_ctx.get<Launch>().isSafeMode || !statusOf(path / ".mcp.json")) {
            if (known() != m_folders.end())
                drop(known());
            co_return;
        }
        const auto settings = co_await m_ctx.get<Trust>().trustedSettings(path);
        throwIfStopped(stop);
        if (known() == m_folders.end())
            add(path);
        m_folders.splice(m_folders.begin(), m_folders, known());
        Folder &folder = m_folders.front();
        folder.idle.start(idleTime);
        if (!settings)
            co_return folder.servers.awaitTrust();
        const auto text = settings->find(folderServersSetting);
        folder.servers.follow([&] { return text == settings->end() ? "" : text->second; });
    }

    std::vector<std::string> describe(const std::string &text) const
    {
        std::vector<std::string> lines;
        try {
            const ServerFile file(text);
            for (const auto &[name, entry] : file.entries().get_ref<const Json::object_t &>()) {
                try {
                    lines.push_back(describeEntry(name, entry));
                    if (entries().contains(name))
                        lines.back() +=
                            fill("\n  %1", Tr::tr("Here it replaces your own server of this name."));
                } catch (const Error &error) {
                    lines.push_back(fill(Tr::tr("%1 will not start: %2"), dumpJson(name), error.what()));
                }
            }
        } catch (const Error &error) {
            lines.push_back(fill(Tr::tr("%1 will not start: %2"), ".mcp.json", error.what()));
        }
        return lines;
    }

    void noteUse(const AgentPtr &agent)
    {
        for (Folder &folder : m_folders) {
            if (isWithin(agent->cwd(), folder.path))
                folder.idle.start(idleTime);
        }
    }

private:
    struct Folder
    {
        Folder(const Context &ctx, const Path &path)
            : path(path)
            , servers(ctx, path / ".mcp.json", path)
        {}

        Path path;
        ServerSet servers;
        QTimer idle;
    };
    using Folders = std::list<Folder>;

    std::string readOwn() const { return readTextFile(userFile(), maxFileBytes).value_or(""); }

    std::string edited(std::string text, const std::function<void(Json &)> &change) const
    {
        Json before;
        try {
            before = ServerFile(text).entries();
        } catch (const Error &error) {
            throw Error(Tr::tr("nothing was saved, because %1 must be repaired first: %2"), userFile(),
                        error.what());
        }
        Json after = before;
        change(after);
        if (after.size() > std::max(before.size(), maxServersInFile))
            throw Error(Tr::tr("a file can name at most %1 servers"), maxServersInFile);
        for (const auto &[name, entry] : after.get_ref<const Json::object_t &>()) {
            if (entry == valueAt(before, {name}) && before.contains(name))
                continue;
            try {
                checkEntry(name, entry);
            } catch (const Error &error) {
                throw Error("\"%1\": %2", name, error.what());
            }
            text = ServerFile(text).with(name, entry);
        }
        for (const auto &[name, entry] : before.get_ref<const Json::object_t &>()) {
            if (!after.contains(name))
                text = ServerFile(text).with(name, {});
        }
        if (text.size() > maxFileBytes)
            throw Error(Tr::tr("%1 would be larger than the limit of %2 bytes"), userFile(), maxFileBytes);
        return text;
    }

    bool isInUse(const Folder &folder) const
    {
        for (const AgentPtr &agent : m_ctx.get<Agents>().list()) {
            const auto isOfFolder = [&](const McpServerPtr &one) {
                return one->config().options.folder == folder.path;
            };
            if (agent->isRunning() && std::ranges::any_of(m_ctx.get<Mcp>().serversOf(*agent), isOfFolder))
                return true;
        }
        return false;
    }

    void add(const Path &path)
    {
        const auto folder = m_folders.emplace(m_folders.end(), m_ctx, path);
        m_ctx.connect(&folder->idle, &QTimer::timeout, [this, folder] {
            if (!isInUse(*folder))
                drop(folder);
        });
    }

    void drop(Folders::iterator folder)
    {
        m_folders.erase(folder);
        m_ctx.emit<McpSourcesChange>();
    }

    void dropSurplus()
    {
        auto folder = std::ranges::next(m_folders.begin(), keptFolders, m_folders.end());
        while (folder != m_folders.end()) {
            if (const auto one = folder++; !isInUse(*one))
                drop(one);
        }
    }

    Context m_ctx;
    ServerSet m_own;
    /// The one that was last needed comes first.
    Folders m_folders;
};

void apply(Context ctx, const Config &config, Launch &launch, Mcp &, Trust &, Agents &)
{
    auto &sources = ctx.make<FileSources>(ctx, config, launch);
    sources.followOwn();
    if (launch.surface == "host")
        watchFiles(ctx, {sources.userFile()}, [&sources] { sources.followOwn(); });
    ctx.on<FiberStatus>([ctx](const Fiber *fiber, FiberState before) {
        if (fiber->parent() != &ctx.fiber())
            return;
        if (fiber->state() == FiberState::Failed)
            logWarning(withoutControls(fill("%1: %2", fiber->name(), messageOf(fiber->error()))));
        if (fiber->state() == FiberState::Failed || before == FiberState::Failed)
            ctx.emit<McpSourcesChange>();
    });
    ctx.on<AgentStatus>(std::bind_front(&FileSources::noteUse, &sources));
    ctx.on<DescribeFolderServers>(std::bind_front(&FileSources::describe, &sources));
    ctx.on<TrustChange>([ctx, &sources](const Path &folder) {
        ctx.spawn("following trust", std::bind_front(&FileSources::followFolder, &sources, folder));
    });
    ctx.provide<McpSources>(sources);
}

GRAFT_PLUGIN("mcp-sources", apply)

} // namespace
} // namespace graft
