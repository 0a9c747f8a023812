#include "host/safegit.h"

namespace graft {
namespace {

constexpr size_t maxGitConfigBytes = 8 << 20;
constexpr size_t maxComplaintBytes = 1000;

Task<std::string> outputOfGit(ProcessPtr process, size_t maxBytes, Stop stop)
{
    std::string output;
    std::string complaint;
    const std::function takeOutput = [&](std::string_view more) {
        if (output.size() <= maxBytes && output.append(more).size() > maxBytes)
            process->terminate();
        return true;
    };
    const std::function takeComplaint = [&](std::string_view more) {
        complaint = lastBytes(complaint.append(more), maxComplaintBytes);
        return true;
    };
    std::vector<Task<>> reading;
    reading.push_back(readPipe(process->output.number(), takeOutput, stop));
    reading.push_back(readPipe(process->errors.number(), takeComplaint, stop));
    for (const std::exception_ptr &failure : co_await allSettled(std::move(reading)))
        std::rethrow_exception(failure);
    if ((co_await process->exited(stop)).code != 0 && output.size() <= maxBytes)
        throw Error(Tr::tr("Git failed: %1"), trimmed(complaint));
    co_return output;
}

} // namespace

SafeGit::SafeGit(Subprocess &subprocess, Path folder, Milliseconds timeLimit)
    : m_subprocess(subprocess)
    , m_folder(std::move(folder))
    , m_timeLimit(timeLimit)
{
    set("core.fsmonitor", "false");
    set("core.hooksPath", "/dev/null");
}

Task<> SafeGit::disarmFilters(Stop stop)
{
    const std::string names =
        co_await run({"config", "--list", "--name-only", "-z"}, maxGitConfigBytes, stop);
    if (names.size() > maxGitConfigBytes)
        throw Error(Tr::tr("The repository's config is too large."));
    for (size_t start = 0; start < names.size();) {
        const std::string_view name = names.c_str() + start;
        if (name.starts_with("filter."))
            set(name, "");
        start += name.size() + 1;
    }
}

Task<std::string> SafeGit::run(std::vector<std::string> arguments, size_t maxBytes, Stop stop) const
{
    arguments.insert(arguments.begin(), "git");
    const Timeout limit(m_timeLimit, stop);
    try {
        const ProcessPtr process = co_await m_subprocess.spawn(
            {.arguments = arguments, .cwd = m_folder, .environment = m_environment, .pipesErrors = true},
            limit.stop());
        co_return co_await outputOfGit(process, maxBytes, limit.stop());
    } catch (const Cancelled &) {
        if (limit.hasExpired())
            throw Error(Tr::tr("Git took too long."));
        throw;
    }
}

void SafeGit::set(std::string_view key, std::string_view value)
{
    m_environment[fill("GIT_CONFIG_KEY_%1", m_settings)] = key;
    m_environment[fill("GIT_CONFIG_VALUE_%1", m_settings)] = value;
    m_environment["GIT_CONFIG_COUNT"] = std::to_string(++m_settings);
}

} // namespace graft
