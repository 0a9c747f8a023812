#include "host/launcher.h"

#include "host/launcherwire.h"
#include "host/paths.h"
#include "kernel/installation.h"

#include <QScopeGuard>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace graft {
namespace {

constexpr int firstPassed = launcher::requestSocket + 1;

struct Ends
{
    Descriptor ours;
    Descriptor theirs;
};

Ends socketEnds()
{
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        throw systemError(Tr::tr("cannot start a program"));
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Ends pipeEnds(int ourEnd)
{
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0)
        throw systemError(Tr::tr("cannot start a program"));
    ::fcntl(ends[ourEnd], F_SETFL, O_NONBLOCK);
    return {Descriptor(ends[ourEnd]), Descriptor(ends[1 - ourEnd])};
}

Descriptor wordsFile(const ProcessSpec &spec)
{
    std::string words;
    const auto add = [&](const std::string &word) {
        if (word.contains('\0'))
            throw Error(Tr::tr("a command cannot contain a NUL character"));
        words.append(word).push_back('\0');
    };
    add(spec.cwd.native());
    add(std::to_string(spec.arguments.size()));
    std::ranges::for_each(spec.arguments, add);
    for (const auto &[name, value] : spec.environment)
        add(name + "=" + value);
    Descriptor file(::memfd_create("words", MFD_CLOEXEC));
    if (!writeAll(file, words))
        throw systemError(Tr::tr("cannot start a program"));
    return file;
}

// The child gets `descriptors` as 0, 1, 2 and so on, no others, and no environment.
pid_t spawnWith(std::vector<std::string> arguments, const std::vector<int> &descriptors)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawnattr_init(&attributes);
    const auto release = qScopeGuard([&] {
        ::posix_spawn_file_actions_destroy(&actions);
        ::posix_spawnattr_destroy(&attributes);
    });
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

    // Copies above the targets, so that no move overwrites a later source.
    const int count = int(descriptors.size());
    std::vector<Descriptor> copies;
    for (int target = 0; target < count; ++target) {
        copies.emplace_back(::fcntl(descriptors[target], F_DUPFD_CLOEXEC, count));
        if (!copies.back())
            throw systemError(fill(Tr::tr("cannot start %1"), arguments.front()));
        ::posix_spawn_file_actions_adddup2(&actions, copies.back().number(), target);
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, count);

    std::vector<char *> words;
    for (std::string &argument : arguments)
        words.push_back(argument.data());
    words.push_back(nullptr);
    pid_t child = 0;
    errno = ::posix_spawn(&child, words.front(), &actions, &attributes, words.data(), &words.back());
    if (errno != 0)
        throw systemError(fill(Tr::tr("cannot start %1"), arguments.front()));
    return child;
}

Task<> reapLauncher(pid_t child, std::function<void()> dismiss, Stop stop)
{
    const Descriptor handle(int(::syscall(SYS_pidfd_open, child, 0)));
    const std::stop_callback onUnload(stop, std::move(dismiss));
    co_await untilReadable(handle.number(), {});
    ::waitpid(child, nullptr, 0);
}

class LaunchedProcess final : public Process
{
public:
    LaunchedProcess(std::shared_ptr<Launcher> launcher, Descriptor control, std::string program)
        : m_launcher(std::move(launcher))
        , m_control(std::move(control))
        , m_program(std::move(program))
    {}

    Task<ProcessExit> exited(Stop stop) override
    {
        while (!m_report && !m_isGone)
            co_await receive(stop);
        const launcher::Report report = m_report.value_or(launcher::Report{.status = SIGKILL});
        if ((errno = report.startError) != 0)
            throw systemError(fill(Tr::tr("cannot start %1"), m_program));
        ProcessExit exit{.hasSurvivors = report.hasSurvivors != 0};
        if (WIFEXITED(report.status))
            exit.code = WEXITSTATUS(report.status);
        else
            exit.signal = WTERMSIG(report.status);
        co_return exit;
    }

    Task<> gone(Stop stop) override
    {
        while (!m_isGone)
            co_await receive(stop);
    }

    void terminate() override { ::shutdown(m_control.number(), SHUT_WR); }

private:
    Task<> receive(Stop stop)
    {
        co_await untilReadable(m_control.number(), std::move(stop));
        launcher::Report report;
        if (::recv(m_control.number(), &report, sizeof report, MSG_DONTWAIT) == sizeof report)
            m_report = report;
        else
            m_isGone = true;
    }

    std::shared_ptr<Launcher> m_launcher;
    Descriptor m_control;
    std::string m_program;
    std::optional<launcher::Report> m_report;
    bool m_isGone = false;
};

} // namespace

std::string Launcher::Setup::pass(Descriptor descriptor)
{
    passed.push_back(std::move(descriptor));
    return std::to_string(firstPassed + passed.size() - 1);
}

Task<std::shared_ptr<Launcher>> Launcher::start(Context ctx, Setup setup, Stop stop)
{
    throwIfStopped(ctx.stop());
    std::string program = privateFile("graft-launcher");
    if (!setup.wrapper.empty()) {
        // By descriptor, because the wrapper may hide the folder.
        Descriptor file(::open(program.c_str(), O_PATH | O_CLOEXEC));
        if (!file)
            throw systemError(fill(Tr::tr("cannot start %1"), program));
        program = "/proc/self/fd/" + setup.pass(std::move(file));
    }
    std::vector<std::string> arguments = setup.wrapper;
    arguments.push_back(program);
    arguments.insert(arguments.end(), setup.options.begin(), setup.options.end());

    Ends socket = socketEnds();
    Ends errors = pipeEnds(0);
    const Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
    std::vector descriptors{nothing.number(), nothing.number(), errors.theirs.number(),
                            socket.theirs.number()};
    for (const Descriptor &descriptor : setup.passed)
        descriptors.push_back(descriptor.number());
    const pid_t child = spawnWith(arguments, descriptors);
    socket.theirs = Descriptor();
    errors.theirs = Descriptor();

    auto started = std::make_shared<Launcher>(std::move(socket.ours));
    const auto dismiss = [weak = std::weak_ptr(started)] {
        if (const auto running = weak.lock())
            ::shutdown(running->m_socket.number(), SHUT_RDWR);
    };
    ctx.spawn("launcher",
              [child, dismiss](Stop unloading) { return reapLauncher(child, dismiss, unloading); });

    co_await untilReadable(started->m_socket.number(), stop);
    if (char ready = 0; ::recv(started->m_socket.number(), &ready, 1, MSG_DONTWAIT) == 1)
        co_return started;
    std::string complaint;
    co_await readPipe(
        errors.ours.number(), [&](std::string_view more) { return complaint.append(more).size() < 2000; },
        stop);
    throw Error(Tr::tr("cannot start %1: %2"), arguments.front(), trimmed(complaint));
}

Launcher::Launcher(Descriptor socket)
    : m_socket(std::move(socket))
{}

bool Launcher::isAlive() const
{
    pollfd closed{m_socket.number(), POLLIN};
    return ::poll(&closed, 1, 0) == 0;
}

Task<ProcessPtr> Launcher::spawn(ProcessSpec spec, Stop stop)
{
    throwIfStopped(stop);
    const Descriptor words = wordsFile(spec);
    Ends control = socketEnds();
    // Programs such as ripgrep read a pipe in place of the folder, even an empty one.
    Ends input = spec.pipesInput ? pipeEnds(1)
                                 : Ends{Descriptor(), Descriptor(::open("/dev/null", O_RDONLY | O_CLOEXEC))};
    Ends output = pipeEnds(0);
    Ends errors = spec.pipesErrors ? pipeEnds(0) : Ends();

    const auto process = std::make_shared<LaunchedProcess>(shared_from_this(), std::move(control.ours),
                                                           fill("%1 (%2)", spec.arguments.at(0), spec.cwd));
    while (!launcher::sendRequest(
        m_socket.number(), {control.theirs.number(), words.number(), input.theirs.number(),
                            output.theirs.number(), (spec.pipesErrors ? errors : output).theirs.number()})) {
        if (errno != EAGAIN)
            throw systemError(fill(Tr::tr("cannot start %1"), spec.arguments.front()));
        co_await sleep(Milliseconds(1), stop);
    }
    process->input = std::move(input.ours);
    process->output = std::move(output.ours);
    process->errors = std::move(errors.ours);
    co_return ProcessPtr(process);
}

} // namespace graft
