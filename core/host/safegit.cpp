#include "host/safegit.h"

#include "host/converter.h"

namespace graft {
namespace {

constexpr size_t maxGitConfigBytes = 8 << 20;
constexpr size_t maxComplaintBytes = 4000;

// What a hook leaves running would keep the pipes open.
Task<> awaitGit(ProcessPtr process, ProcessExit *exit, Stop stop)
{
    *exit = co_await process->exited(stop);
    if (exit->hasSurvivors)
        process->terminate();
}

Task<std::string> outputOfGit(ProcessPtr process, std::string input, size_t maxBytes, Stop stop)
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
    ProcessExit exit;
    std::vector<Task<>> reading;
    reading.push_back(awaitGit(process, &exit, stop));
    reading.push_back(feedPipe(std::move(process->input), std::move(input), stop));
    reading.push_back(readPipe(process->output.number(), takeOutput, stop));
    reading.push_back(readPipe(process->errors.number(), takeComplaint, stop));
    for (const std::exception_ptr &failure : co_await allSettled(std::move(reading)))
        std::rethrow_exception(failure);
    if (exit.code != 0 && output.size() <= maxBytes)
        throw Error(Tr::tr("Git failed: %1"),
                    trimmed(complaint.empty() ? lastBytes(output, maxComplaintBytes) : complaint));
    co_return output;
}

} // namespace

Task<std::string> runGit(Subprocess *subprocess, GitCommand command, Stop stop)
{
    command.arguments.insert(command.arguments.begin(), "git");
    const ProcessSpec spec{command.arguments, command.folder, command.environment, !command.input.empty(),
                           true};
    const Timeout limit(command.timeLimit, stop);
    try {
        const ProcessPtr process = co_await subprocess->spawn(spec, limit.stop());
        co_return co_await outputOfGit(process, std::move(command.input), command.maxBytes, limit.stop());
    } catch (const Cancelled &) {
        if (limit.hasExpired())
            throw Error(Tr::tr("Git took too long."));
        throw;
    }
}

SafeGit::SafeGit(Subprocess &subprocess, Path folder, Milliseconds timeLimit)
    : m_subprocess(&subprocess)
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
    return runGit(m_subprocess, {std::move(arguments), m_folder, m_environment, {}, maxBytes, m_timeLimit},
                  std::move(stop));
}

void SafeGit::set(std::string_view key, std::string_view value)
{
    m_environment[fill("GIT_CONFIG_KEY_%1", m_settings)] = key;
    m_environment[fill("GIT_CONFIG_VALUE_%1", m_settings)] = value;
    m_environment["GIT_CONFIG_COUNT"] = std::to_string(++m_settings);
}

} // namespace graft
