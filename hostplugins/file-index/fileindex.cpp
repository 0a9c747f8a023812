#include "host/sandboxpolicy.h"
#include "host/subprocess.h"
#include "host/systemprompt.h"
#include "host/textfile.h"
#include "host/workspace.h"
#include "pathindex.h"
#include "remote/remote.h"

// Finds a workspace's files by fuzzy name, for mentions and pickers.
namespace graft {
namespace {

constexpr size_t maxListingBytes = 64 << 20;
constexpr size_t maxQueryBytes = 1000;
constexpr size_t keptWorkspaces = 3;

struct Config
{
    /// A listing ends at this many files, or after this long.
    size_t maxFiles = 300'000;
    int maxListingMs = 3000;
};

struct Listing
{
    /// A NUL ends each.
    std::string paths;
    size_t count = 0;
    bool isCut = false;
};

std::shared_ptr<const PathIndex> indexOf(const Listing &listing, const Policy &policy, size_t maxFiles)
{
    // Asking the policy about every path would take longer than all the rest.
    std::vector<std::string> hidden;
    for (const PathRule &rule : policy.rules) {
        if (rule.access == Access::None && isWithin(rule.path, policy.workspace))
            hidden.push_back(rule.path == policy.workspace ? "" : policy.show(rule.path));
    }
    std::vector<std::string_view> files;
    for (std::string_view rest = listing.paths; files.size() < std::min(listing.count, maxFiles);) {
        const size_t end = rest.find('\0');
        if (end == std::string_view::npos)
            break;
        const std::string_view path = rest.substr(0, end);
        rest.remove_prefix(end + 1);
        const bool isHidden =
            std::ranges::any_of(hidden, [&](const auto &one) { return path.starts_with(one); })
            && policy.accessTo(policy.workspace / path) == Access::None;
        if (!isHidden && isUtf8(path) && !path.contains('\n'))
            files.push_back(path);
    }
    return std::make_shared<const PathIndex>(files, listing.isCut);
}

class FileIndex
{
public:
    FileIndex(Context ctx, Config config)
        : m_ctx(std::move(ctx))
        , m_config(config)
    {}

    Task<> find(api::FindFilesParams params, Sink<api::FileList> send, Stop stop)
    {
        params.query = std::string(firstBytes(params.query, maxQueryBytes));
        const std::shared_ptr<Workspace> workspace = recall(params.cwd);
        workspace->isStale |= params.refresh || (!workspace->index && !workspace->isListing);
        if (workspace->isStale && !workspace->isListing)
            m_ctx.spawn("listing files", std::bind_front(&FileIndex::refresh, this, workspace));
        for (std::shared_ptr<const PathIndex> searched;;) {
            if (workspace->index != searched) {
                searched = workspace->index;
                co_await send(co_await offThread([&] { return searched->find(params); }));
            } else if (workspace->isListing) {
                co_await workspace->listed.wait(stop);
            } else if (workspace->failure) {
                std::rethrow_exception(workspace->failure);
            } else {
                co_return;
            }
        }
    }

private:
    struct Workspace
    {
        std::string cwd;
        std::shared_ptr<const PathIndex> index;
        bool isListing = false;
        /// A listing was asked for since the last one began.
        bool isStale = false;
        std::exception_ptr failure;
        Condition listed;
    };

    std::shared_ptr<Workspace> recall(const std::string &cwd)
    {
        if (const auto known = std::ranges::find(m_recent, cwd, &Workspace::cwd); known != m_recent.end())
            m_recent.splice(m_recent.begin(), m_recent, known);
        else
            m_recent.push_front(std::make_shared<Workspace>(cwd));
        m_recent.resize(std::min(m_recent.size(), keptWorkspaces));
        return m_recent.front();
    }

    Task<> refresh(std::shared_ptr<Workspace> workspace, Stop stop)
    {
        workspace->isListing = true;
        while (std::exchange(workspace->isStale, false) && !stop.stop_requested()) {
            co_await reindex(workspace, stop);
            workspace->listed.notifyAll();
        }
        workspace->isListing = false;
    }

    Task<> reindex(std::shared_ptr<Workspace> workspace, Stop stop) const
    {
        workspace->failure = nullptr;
        try {
            const SandboxPolicy &policies = m_ctx.get<SandboxPolicy>();
            const Policy policy =
                co_await offThread([&] { return policies.readingPolicy(resolveWorkspace(workspace->cwd)); });
            // In a home, the hidden folders are caches and settings, and would use up the limits.
            const std::string hidden =
                isWithin(policy.userHome, policy.workspace) ? "--no-hidden" : "--hidden";
            Listing listing = co_await list(policy.workspace, {hidden}, stop);
            // The workspace itself may be ignored by a repository around it.
            if (listing.count == 0 && !listing.isCut)
                listing = co_await list(policy.workspace, {hidden, "--no-ignore-parent"}, stop);
            workspace->index =
                co_await offThread([&] { return indexOf(listing, policy, m_config.maxFiles); });
        } catch (...) {
            workspace->failure = std::current_exception();
        }
    }

    Task<Listing> list(Path folder, std::vector<std::string> words, Stop stop) const
    {
        words.insert(words.begin(), {"rg", "--no-config", "--files", "--null", "--no-require-git",
                                     "--no-messages", "--glob=!.git"});
        const ProcessPtr process = co_await m_ctx.get<Subprocess>().spawn(
            {.arguments = std::move(words), .cwd = std::move(folder), .pipesErrors = true}, stop);
        const Timeout limit(Milliseconds(m_config.maxListingMs), stop);
        Listing listing;
        const auto take = [&](std::string_view more) {
            listing.paths += more;
            listing.count += size_t(std::ranges::count(more, '\0'));
            listing.isCut = listing.count > m_config.maxFiles || listing.paths.size() > maxListingBytes;
            return !listing.isCut;
        };
        try {
            co_await readPipe(process->output.number(), take, limit.stop());
            // This throws if there is no ripgrep.
            if (listing.count == 0)
                co_await process->exited(limit.stop());
        } catch (const Cancelled &) {
            throwIfStopped(stop);
            listing.isCut = true;
        }
        co_return listing;
    }

    Context m_ctx;
    Config m_config;
    /// The last to be asked about comes first.
    std::list<std::shared_ptr<Workspace>> m_recent;
};

void apply(Context ctx, Config config, Remote &remote, SystemPrompt &prompt, SandboxPolicy &, Subprocess &)
{
    remote.serve<api::FindFiles>(ctx, std::bind_front(&FileIndex::find, &ctx.make<FileIndex>(ctx, config)));
    prompt.section(ctx, {"mentions", 650, [](const AgentPtr &, Stop) {
                             return ready<std::string>(
                                 "In the user's messages, @path or @\"path\" names a file or folder of the "
                                 "workspace. Read it, without the @, when it bears on the task.");
                         }});
}

} // namespace

GRAFT_PLUGIN("file-index", apply)

} // namespace graft
