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

ProcessSpec specOfGit(const GitCommand &command, Environment inherited)
{
    ProcessSpec spec{{}, command.folder, command.environment, !command.input.empty(), true};
    // Git sets these for its hooks, from which Graft may have been started. They would overrule the folder.
    for (const char *name :
         {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
          "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"}) {
        if (inherited.contains(name))
            spec.arguments.insert(spec.arguments.end(), {"env", "-u", name});
    }
    spec.arguments.emplace_back("git");
    std::ranges::copy(command.arguments, std::back_inserter(spec.arguments));
    int count = qs(inherited["GIT_CONFIG_COUNT"]).toUShort();
    for (const auto &[key, value] : command.settings) {
        spec.environment[fill("GIT_CONFIG_KEY_%1", count)] = key;
        spec.environment[fill("GIT_CONFIG_VALUE_%1", count)] = value;
        spec.environment["GIT_CONFIG_COUNT"] = std::to_string(++count);
    }
    return spec;
}

Task<ProcessPtr> startEnclosed(Sandbox *sandbox, Subprocess *subprocess, Policy policy, ProcessSpec spec,
                               Stop stop)
{
    try {
        co_return co_await sandbox->enclose(spec, std::move(policy), Programs::Allowed, stop);
    } catch (const SandboxUnavailable &) {
        // Then each command that could have left a link had the user's full rights.
    }
    co_return co_await subprocess->spawn(std::move(spec), std::move(stop));
}

} // namespace

Task<std::string> runGit(Subprocess *subprocess, GitCommand command, Stop stop)
{
    Environment inherited = co_await subprocess->environment(command.folder, stop);
    ProcessSpec spec = specOfGit(command, inherited);
    spec.environment.merge(inherited);
    const Timeout limit(command.timeLimit, stop);
    try {
        const ProcessPtr process = co_await (command.start ? command.start(spec, limit.stop())
                                                           : subprocess->spawn(spec, limit.stop()));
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
{}

Task<> SafeGit::disarmFilters(Stop stop)
{
    const std::string names =
        co_await run({"config", "--list", "--name-only", "-z"}, maxGitConfigBytes, stop);
    if (names.size() > maxGitConfigBytes)
        throw Error(Tr::tr("The repository's config is too large."));
    for (size_t start = 0; start < names.size();) {
        const std::string_view name = names.c_str() + start;
        if (name.starts_with("filter."))
            m_settings.emplace_back(name, "");
        start += name.size() + 1;
    }
}

void SafeGit::confine(Sandbox &sandbox, Policy reading, const std::vector<Path> &writable)
{
    // It has no temporary folder to put in the place of /tmp.
    std::erase_if(reading.rules, [](const PathRule &rule) { return rule.path == "/tmp"; });
    for (const Path &folder : writable) {
        reading.rules.push_back({folder, Access::Write});
        reading.unguarded.push_back(folder / "worktrees");
    }
    m_start = std::bind_front(startEnclosed, &sandbox, m_subprocess, std::move(reading));
}

Task<std::string> SafeGit::run(std::vector<std::string> arguments, size_t maxBytes, Stop stop) const
{
    // With no protocol allowed, a partial clone cannot fetch what it lacks.
    const Environment environment{
        {"GIT_OPTIONAL_LOCKS", "0"}, {"GIT_ALLOW_PROTOCOL", ""}, {"GIT_LITERAL_PATHSPECS", "1"}};
    return runGit(
        m_subprocess,
        {std::move(arguments), m_folder, environment, {}, maxBytes, m_timeLimit, m_settings, m_start},
        std::move(stop));
}

} // namespace graft
