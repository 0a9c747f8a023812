// graft-launcher: confines itself as told, then starts programs for the host. Each program gets a keeper, a
// fork of this process that reports its exit and ends its whole tree when the host says so or dies.
// The newest keeper stays for the next program, since forking and ending one is a tenth of a short command.

#include "confine.h"
#include "host/launcherwire.h"
#include "tree.h"

#include <algorithm>
#include <csignal>
#include <err.h>
#include <fcntl.h>
#include <optional>
#include <poll.h>
#include <spawn.h>
#include <string>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <unistd.h>
#include <utility>
#include <vector>

using namespace graft::launcher;

namespace {

std::optional<Request> receiveRequest(int socket)
{
    Request request{};
    char byte = 0;
    iovec data{&byte, 1};
    alignas(cmsghdr) char space[CMSG_SPACE(sizeof request)]{};
    msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = space, .msg_controllen = sizeof space};
    if (::recvmsg(socket, &message, MSG_CMSG_CLOEXEC) != 1 || message.msg_controllen != sizeof space)
        return std::nullopt;
    std::memcpy(request.data(), CMSG_DATA(CMSG_FIRSTHDR(&message)), sizeof request);
    return request;
}

// posix_spawn has no step at which to add a filter. Returns an errno.
int startAlone(char **arguments, pid_t &child)
{
    if ((child = ::fork()) != 0)
        return child < 0 ? errno : 0;
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    ::setsid();
    forbidProcesses();
    ::execvp(arguments[0], arguments);
    ::err(127, "%s", arguments[0]);
}

// Returns an errno.
int startProgram(const Request &request, bool isAlone, pid_t &child)
{
    std::string text(::lseek(request[Words], 0, SEEK_END), '\0');
    if (::pread(request[Words], text.data(), text.size(), 0) != ssize_t(text.size()))
        return EIO;
    std::vector<char *> words;
    for (size_t at = 0; at < text.size(); at = text.find('\0', at) + 1)
        words.push_back(&text[at]);
    const size_t endOfArguments = 2 + std::stoul(words[1]);
    words.insert(words.begin() + ptrdiff_t(endOfArguments), nullptr);
    words.push_back(nullptr);

    if (::chdir(words[0]) != 0)
        return errno;
    for (const Slot slot : {Input, Output, Errors})
        ::dup2(request[slot], slot - Input);
    sigset_t none;
    sigset_t all;
    ::sigemptyset(&none);
    ::sigfillset(&all);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setsigdefault(&attributes, &all);
    // The search uses this process's PATH.
    environ = &words[endOfArguments + 1];
    const int error = isAlone ? startAlone(&words[2], child)
                              : ::posix_spawnp(&child, words[2], nullptr, &attributes, &words[2], environ);
    environ = nullptr;
    return error;
}

// Waits for a child to end or the socket to have news; true for the latter.
bool waitForEither(int childEvents, int socket)
{
    pollfd sources[]{{childEvents, POLLIN}, {socket, POLLIN}};
    ::poll(sources, 2, -1);
    signalfd_siginfo event{};
    [[maybe_unused]] const ssize_t size = ::read(childEvents, &event, sizeof event);
    return sources[1].revents != 0;
}

class Keeper
{
public:
    Keeper(bool isAlone, int childEvents, int channel)
        : m_isAlone(isAlone)
        , m_childEvents(childEvents)
        , m_channel(channel)
    {}

    [[noreturn]] void run(std::optional<Request> request) const
    {
        ::close(requestSocket);
        ::prctl(PR_SET_CHILD_SUBREAPER, 1);
        for (; request; request = receiveRequest(m_channel))
            keep(*request);
        ::_exit(0);
    }

private:
    void keep(const Request &request) const
    {
        pid_t program = 0;
        std::optional<Report> report;
        if (const int error = startProgram(request, m_isAlone, program))
            report = {.startError = error};
        for (const int standard : {0, 1, 2})
            ::dup2(m_nothing, standard);
        for (const Slot slot : {Words, Input, Output, Errors})
            ::close(request[slot]);
        [[maybe_unused]] const int left = ::chdir("/");

        const OnExit note = [&](pid_t child, int status) {
            if (child == program)
                report = {.status = status};
        };
        for (bool hasChildren = true; hasChildren;) {
            if (!report && waitForEither(m_childEvents, request[Control]))
                endDescendants(note);
            hasChildren = reapChildren(note);
            // Before the report, which may bring the next request.
            if (!hasChildren)
                ::send(m_channel, "", 1, MSG_NOSIGNAL);
            if (report) {
                report->hasSurvivors = hasChildren;
                ::send(request[Control], &*report, sizeof *report, MSG_NOSIGNAL);
                report.reset();
                program = 0;
            }
        }
        ::close(request[Control]);
    }

    bool m_isAlone;
    int m_childEvents;
    /// It sends a byte here when it is free, and gets its next request or is dismissed.
    int m_channel;
    int m_nothing = ::fcntl(0, F_DUPFD_CLOEXEC, 0);
};

// Once for each time that it became free.
bool isKeeperFree(int channel)
{
    char byte = 0;
    return ::recv(channel, &byte, 1, MSG_DONTWAIT) == 1;
}

// Puts the new keeper's channel in the place of the last one's. Negative on failure.
pid_t forkKeeper(const Request &request, bool isAlone, int childEvents, int &channel)
{
    ::close(std::exchange(channel, -1));
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    const pid_t keeper = ::fork();
    ::close(ends[keeper == 0 ? 0 : 1]);
    if (keeper == 0)
        Keeper(isAlone, childEvents, ends[1]).run(request);
    channel = ends[0];
    return keeper;
}

} // namespace

int main(int argc, char **argv)
{
    // A command runs as the same user: it must not reach these sockets through /proc, or end its keeper by a
    // stray signal.
    ::close_range(requestSocket + 1, ~0U, 0);
    ::prctl(PR_SET_DUMPABLE, 0);
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    ::prctl(PR_SET_NAME, "graft-launcher");
    sigset_t signals;
    ::sigfillset(&signals);
    ::sigprocmask(SIG_SETMASK, &signals, nullptr);
    ::signal(SIGCHLD, SIG_DFL);
    const int childEvents = ::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);

    const bool isAlone = std::find(argv, argv + argc, std::string_view("--no-programs")) != argv + argc;
    confine({argv + 1, size_t(argc - 1)});
    ::send(requestSocket, "", 1, MSG_NOSIGNAL);

    std::set<pid_t> keepers;
    int channel = -1;
    while (true) {
        const bool hasRequest = waitForEither(childEvents, requestSocket);
        bool hasStrays = false;
        reapChildren([&](pid_t child, int status) { hasStrays |= keepers.erase(child) == 0 || status != 0; });
        if (hasStrays)
            signalDescendants(SIGKILL, keepers);
        if (!hasRequest)
            continue;
        const std::optional<Request> request = receiveRequest(requestSocket);
        if (!request)
            break;
        if (!isKeeperFree(channel) || !sendRequest(channel, *request)) {
            const pid_t keeper = forkKeeper(*request, isAlone, childEvents, channel);
            if (const Report failure{.startError = errno}; keeper < 0)
                ::send((*request)[Control], &failure, sizeof failure, MSG_NOSIGNAL);
            else
                keepers.insert(keeper);
        }
        for (const int descriptor : *request)
            ::close(descriptor);
    }
    // A free keeper ends by itself, which saves the search of every process.
    const bool isFree = isKeeperFree(channel);
    ::close(channel);
    if (const timespec patience{.tv_nsec = 50'000'000}; isFree)
        ::sigtimedwait(&signals, nullptr, &patience);
    endDescendants([](pid_t, int) {});
}
