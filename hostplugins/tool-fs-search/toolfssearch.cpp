#include "fileglob.h"
#include "host/fs.h"
#include "host/paths.h"
#include "host/sandbox.h"
#include "kernel/plugin.h"

#include <ranges>

namespace graft {
namespace {

constexpr size_t maxResults = 250;
constexpr size_t maxResultBytes = 40 << 10;
// How many times as much code may get.
constexpr size_t codeAllowance = 100;
constexpr Milliseconds searchLimit(30'000);

struct SearchArguments
{
    std::string pattern;
    std::string path;
    std::string include;
};

const api::ToolSchema globSchema{
    "glob",
    "List files that match a glob such as `*.ts` (at any depth) or `src/**/test_*.py`. What git ignores is "
    "skipped, unless path names it.",
    R"({"type":"object","properties":{"pattern":{"type":"string"},)"
    R"("path":{"type":"string","description":"Folder to search; the workspace by default"}},"required":["pattern"]})"};

const api::ToolSchema grepSchema{
    "grep",
    "Search file contents with a ripgrep regular expression; begin with (?i) to ignore case. Gives numbered lines "
    "by file. Binary files and what git ignores are skipped.",
    R"({"type":"object","properties":{"pattern":{"type":"string"},)"
    R"("path":{"type":"string","description":"File or folder; the workspace by default"},)"
    R"("include":{"type":"string","description":"Glob for the files to search, such as *.{c,h}"}},)"
    R"("required":["pattern"]})"};

// Collects ripgrep's records: "PATH\0" for a file, and "PATH\0LINE\n" for a match.
class Findings
{
public:
    Findings(PolicyPtr policy, Path base, FileGlob glob, bool hasLines, bool isForCode)
        : m_policy(std::move(policy))
        , m_base(std::move(base))
        , m_glob(std::move(glob))
        , m_hasLines(hasLines)
        , m_isForCode(isForCode)
    {}

    /// False once there is more than can be shown.
    bool add(std::string_view output)
    {
        std::string_view rest = m_pending.append(output);
        while (!m_isCut) {
            const size_t pathEnd = rest.find('\0');
            const size_t end = m_hasLines ? rest.find('\n', pathEnd) : pathEnd;
            if (end == std::string_view::npos)
                break;
            // A notice about a binary file has no NUL, and so runs into the next path.
            std::string_view path = rest.substr(0, pathEnd);
            if (const size_t notice = path.rfind(")\n"); notice != std::string_view::npos)
                path.remove_prefix(notice + 2);
            if (!path.starts_with("./") || m_glob.matches(path.substr(2)))
                addRecord((m_base / path).lexically_normal(),
                          rest.substr(pathEnd + 1, m_hasLines ? end - pathEnd - 1 : 0));
            rest.remove_prefix(end + 1);
        }
        m_pending = std::string(rest);
        return !m_isCut;
    }

    bool isEmpty() const { return m_count == 0; }

    ToolResult result(std::string_view lastNote) const
    {
        std::string text = isEmpty() ? "No matches.\n" : "";
        for (const auto &[path, lines] : m_byPath)
            text.append(path).append("\n").append(lines);
        const std::string_view note =
            m_isCut ? "[There are more. Narrow the pattern or the path.]" : lastNote;
        // Code would take a part for the whole.
        if (m_isForCode && !note.empty())
            throw Error("The search was given up after %1 results. %2", m_count, note);
        auto result = ToolResult::text(text.append(note), toJson(api::LookupReport{int64_t(m_count)}));
        if (m_isForCode)
            result.value = list();
        return result;
    }

private:
    Json list() const
    {
        Json found = Json::array();
        for (const auto &[path, lines] : m_byPath) {
            if (!m_hasLines)
                found.push_back(path);
            for (const auto part : std::views::split(lines, '\n')) {
                if (const std::string line(std::string_view{part}); !line.empty())
                    found.push_back({{"path", path},
                                     {"line", std::strtoll(line.c_str(), nullptr, 10)},
                                     {"text", line.substr(line.find(':') + 1)}});
            }
        }
        return found;
    }

    void addRecord(const Path &path, std::string_view line)
    {
        if (m_policy->accessTo(path) == Access::None)
            return;
        const size_t allowance = m_isForCode ? codeAllowance : 1;
        if ((m_isCut = m_count == allowance * maxResults || m_bytes > allowance * maxResultBytes))
            return;
        const auto [entry, isNew] = m_byPath.try_emplace(m_policy->show(path));
        if (m_hasLines)
            entry->second.append(line.substr(0, line.size() - line.ends_with('\r'))).append("\n");
        m_bytes += line.size() + (isNew ? entry->first.size() : 0);
        ++m_count;
    }

    PolicyPtr m_policy;
    Path m_base;
    FileGlob m_glob;
    bool m_hasLines;
    bool m_isForCode;
    std::string m_pending;
    std::map<std::string, std::string> m_byPath;
    size_t m_count = 0;
    size_t m_bytes = 0;
    bool m_isCut = false;
};

// Splits an absolute glob into the folder to search and a glob from there.
void makeRelative(std::string &glob, std::string &path, const Path &workspace)
{
    if (!glob.starts_with('/') && !glob.starts_with("~/"))
        return;
    glob = expandPath(glob, workspace);
    const std::string folder = (expandPath(path, workspace) / "").lexically_normal();
    size_t end = folder.size() - 1;
    if (!glob.starts_with(folder)) {
        if (!path.empty())
            throw Error("The glob is not inside path. Make it relative, or leave path out.");
        end = glob.rfind('/', glob.find_first_of("*?[{"));
        path = glob.substr(0, end + 1);
    }
    glob.erase(0, end);
}

ProcessSpec ripgrep(const OpenFile &place, const std::vector<std::string> &options)
{
    ProcessSpec spec{
        .arguments = {"rg", "--no-config", "--null", "--hidden", "--no-require-git", "--no-messages"},
        .cwd = place.isFolder ? place.path : "/",
        .pipesErrors = true};
    spec.arguments.insert(spec.arguments.end(), options.begin(), options.end());
    spec.arguments.insert(spec.arguments.end(),
                          {"--glob=!.git", "--", place.isFolder ? "." : place.path.string()});
    return spec;
}

struct Searcher
{
    Task<ToolResult> glob(ToolCallPtr call, Stop stop) const
    {
        std::string pattern = call->as<SearchArguments>().pattern;
        return search(std::move(call), std::move(pattern), {"--files"}, std::move(stop));
    }

    Task<ToolResult> grep(ToolCallPtr call, Stop stop) const
    {
        const auto arguments = call->as<SearchArguments>();
        std::vector<std::string> options{"--regexp",      arguments.pattern,   "--with-filename",
                                         "--line-number", "--max-columns=300", "--max-columns-preview",
                                         "--crlf"};
        return search(std::move(call), arguments.include, std::move(options), std::move(stop));
    }

    // With no sandbox there is no confined command to swap a link under it, so filtering its output is
    // enough.
    Task<ProcessPtr> start(ProcessSpec spec, PolicyPtr policy, Stop stop) const
    {
        try {
            co_return co_await sandbox.spawn(spec, std::move(policy), stop);
        } catch (const SandboxUnavailable &) {
        }
        co_return co_await subprocess.spawn(std::move(spec), std::move(stop));
    }

    Task<> collect(Findings *findings, ProcessSpec spec, PolicyPtr policy, Stop stop) const
    {
        const ProcessPtr process = co_await start(std::move(spec), std::move(policy), stop);
        co_await readPipe(process->output.number(), std::bind_front(&Findings::add, findings), stop);
        if (!findings->isEmpty())
            co_return;
        std::string complaint;
        co_await readPipe(
            process->errors.number(),
            [&](std::string_view more) { return complaint.append(more).size() < 4000; }, stop);
        // It also says so, with a code of 2, when a glob leaves it no files to search.
        if ((co_await process->exited(stop)).code == 2 && !complaint.empty()
            && !complaint.contains("No files were searched"))
            throw Error("%1", trimmed(firstBytes(complaint, 4000)));
    }

    // Rules such as `build/**`, or a `*` in the folder's own .gitignore, hold even for a search that starts
    // there.
    Task<bool> listsNothing(ProcessSpec listing, PolicyPtr policy, Stop stop) const
    {
        const ProcessPtr process = co_await start(std::move(listing), std::move(policy), stop);
        bool isEmpty = true;
        co_await readPipe(
            process->output.number(), [&](std::string_view more) { return isEmpty = more.empty(); }, stop);
        co_return isEmpty;
    }

    Task<ToolResult> search(ToolCallPtr call, std::string pattern, std::vector<std::string> options,
                            Stop stop) const
    {
        std::string path = call->as<SearchArguments>().path;
        makeRelative(pattern, path, call->agent->cwd());
        const FileGlob glob(pattern);
        const OpenFile place = co_await fs.open(call, path, stop);
        std::ranges::copy(glob.narrowingOptions(), std::back_inserter(options));
        const Timeout limit(searchLimit, stop);
        Findings findings(place.policy, place.isFolder ? place.path : "/", glob, options.front() != "--files",
                          !call->origin.parentId.empty());
        try {
            co_await collect(&findings, ripgrep(place, options), place.policy, limit.stop());
            if (findings.isEmpty() && place.isFolder) {
                const ProcessSpec listing = ripgrep(place, {"--files", "--line-buffered"});
                options.emplace_back("--no-ignore");
                if (co_await listsNothing(listing, place.policy, limit.stop()))
                    co_await collect(&findings, ripgrep(place, options), place.policy, limit.stop());
            }
        } catch (const Cancelled &) {
            if (!limit.hasExpired())
                throw;
            throwIfStopped(stop);
        }
        co_return findings.result(limit.hasExpired() ? "[The search timed out. Narrow the path.]" : "");
    }

    Fs &fs;
    Sandbox &sandbox;
    Subprocess &subprocess;
};

void apply(Context ctx, Tools &tools, Fs &fs, Sandbox &sandbox, Subprocess &subprocess)
{
    const auto &searcher = ctx.make<Searcher>(fs, sandbox, subprocess);
    tools.add(ctx, {globSchema, true, std::bind_front(&Searcher::glob, &searcher)});
    tools.add(ctx, {grepSchema, true, std::bind_front(&Searcher::grep, &searcher)});
}

} // namespace

GRAFT_PLUGIN("tool-fs-search", apply)

} // namespace graft
