#include "api/host.h"
#include "api/messages.h"
#include "backoff.h"
#include "client/lifetime.h"
#include "links.h"
#include "loader/launch.h"
#include "login.h"
#include "remote/socket.h"

#include <fstream>
#include <unistd.h>

namespace graft {
namespace {

constexpr Backoff::Times farRetries{.firstPause = Milliseconds(100),
                                    .longestPause = Milliseconds(15'000),
                                    .steadyLink = Milliseconds(10'000)};

// Without mapped files, such as the libraries that a first MCP App loads.
int64_t ownMemoryMiB()
{
    int64_t all = 0;
    int64_t resident = 0;
    int64_t shared = 0;
    std::ifstream("/proc/self/statm") >> all >> resident >> shared;
    return ((resident - shared) * ::getpagesize()) >> 20;
}

} // namespace

FarLink::FarLink(Context ctx, Machine &machine, const Machines &machines, int memoryMiB)
    : m_ctx(std::move(ctx))
    , m_machine(machine)
    , m_machines(machines)
    , m_memoryMiB(memoryMiB)
    , m_clientId(api::newId())
{
    m_ctx.on<BeforeQuit>(std::bind_front(&FarLink::leave, this));
    m_ctx.spawn("keeping a far link", std::bind_front(&FarLink::keepLinked, this));
}

void FarLink::connect()
{
    if (m_machine.connection.isConnected())
        return;
    m_isAskedFor = true;
    m_wanted.notifyAll();
    setConnecting(true);
}

Task<> FarLink::keepLinked(Stop stop)
{
    // The window comes first.
    co_await m_ctx.fiber().treeSettled(stop);
    for (Backoff backoff(farRetries); !m_isQuitting;) {
        backoff.beginAttempt();
        setConnecting(true);
        const LinkFailure failure = co_await linkOnce(stop);
        const bool wasLinked = !m_machine.isConnecting;
        backoff.endAttempt(wasLinked);
        const bool triesAgain = failure.mayPass && (m_hasAnswered || isPresent());
        m_isAskedFor = false;
        m_machine.isConnecting = false;
        // A link that comes back at the first try is no news.
        if (!wasLinked || !triesAgain || backoff.failures() > 1)
            m_machine.connection.setProblem(failure.what());
        m_ctx.emit<MachinesChange>();

        std::optional<Timeout> pause;
        if (triesAgain)
            pause.emplace(backoff.pause(), stop);
        try {
            while (!m_isAskedFor)
                co_await m_wanted.wait(pause ? pause->stop() : stop);
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
    }
}

Task<LinkFailure> FarLink::linkOnce(Stop stop)
{
    const std::string &name = m_machine.address.name;
    const Path address = m_ctx.get<Launch>().home / "run" / fill("askpass-%1.sock", m_clientId);
    LinkFailure outcome(
        fill(
            Tr::tr(
                "The link to %1 was lost. Its turns go on, and what you send is held until Graft has reconnected."),
            name),
        true);
    LinkedStop opening(stop);
    Login login(name, std::bind_front(&FarLink::ask, this), [&](const LinkFailure &failure) {
        outcome = failure;
        opening.cancel();
    });

    if (m_isAskedFor || !m_startingMiB)
        m_startingMiB = ownMemoryMiB();
    const auto hasOutgrown = [&, ceiling = *m_startingMiB + m_memoryMiB] {
        if (ownMemoryMiB() <= ceiling)
            return false;
        outcome = LinkFailure(
            fill(
                Tr::tr(
                    "The link to %1 was closed, since Graft grew by more than %2 MiB while it was open. Connect again, or remove the machine."),
                name, m_memoryMiB),
            false);
        return true;
    };

    LinkProcess process(m_machine.address, m_clientId, address);
    LinkedStop answering(Stop{});
    LinkedStop watching(Stop{});
    std::vector<Task<>> watches;
    std::unique_ptr<SocketListener> listener;
    std::vector<Task<>> questions;
    try {
        listener = SocketListener::listen(address);
        questions.push_back(login.serve(listener.get(), answering.stop()));
        Descriptor socket = co_await process.open(opening.stop());
        m_hasAnswered = true;
        answering.cancel();
        co_await allSettled(std::exchange(questions, {}));
        const Effect linked = m_ctx.on<MachinesChange>([this] {
            if (m_machine.connection.isConnected() && m_machine.isConnecting) {
                m_isAskedFor = false;
                setConnecting(false);
            }
        });
        const auto forget = qScopeGuard([&] { linked.dispose(); });
        watches.push_back(process.closeWhenSilent(watching.stop()));
        watches.push_back(process.closeWhen(hasOutgrown, watching.stop()));
        co_await m_machine.connection.attach(std::move(socket), Descriptor(), stop);
    } catch (const LinkFailure &failure) {
        outcome = failure;
    } catch (const Unavailable &) {
        // Lost during the greeting, as when the host was just ending.
    } catch (const Error &error) {
        outcome = {fill(Tr::tr("The link to %1 failed: %2"), name, firstBytes(error.what(), 600)), false};
    } catch (const Cancelled &) {
        // `outcome` says why, unless it was `stop`.
    }
    watching.cancel();
    co_await allSettled(std::move(watches));
    co_await process.end();
    answering.cancel();
    co_await allSettled(std::move(questions));
    std::error_code ignored;
    remove(Path(address).replace_extension("lock"), ignored);
    throwIfStopped(stop);
    co_return outcome;
}

Task<std::optional<std::string>> FarLink::ask(LoginQuestion question, Stop stop)
{
    if (!m_isAskedFor && !isPresent())
        co_return std::nullopt;
    co_return co_await m_ctx.serial<AskLogin>(std::move(question), stop);
}

// A far turn goes on without this computer.
Task<> FarLink::leave(Stop stop)
{
    m_isQuitting = true;
    if (m_machine.connection.isConnected())
        co_await m_machine.connection.call<api::QuitHost>({.unlessBusy = true}, stop);
}

void FarLink::setConnecting(bool isConnecting)
{
    if (std::exchange(m_machine.isConnecting, isConnecting) != isConnecting)
        m_ctx.emit<MachinesChange>();
}

} // namespace graft
