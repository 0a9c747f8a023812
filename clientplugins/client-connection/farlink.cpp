#include "api/host.h"
#include "api/messages.h"
#include "client/lifetime.h"
#include "linkprocess.h"
#include "links.h"
#include "loader/launch.h"
#include "remote/socket.h"

#include <QDeadlineTimer>

namespace graft {
namespace {

constexpr Milliseconds firstRetry(100);
constexpr Milliseconds longestRetry(15'000);
/// A link that lasted this long is not failing in a loop.
constexpr Milliseconds steadyLink(10'000);
/// For Graft to announce itself, not counting the time that the user takes over a question.
constexpr Milliseconds loginLimit(60'000);

LoginQuestion questionOf(const std::string &machine, const AskpassParams &asked)
{
    using enum LoginQuestion::Kind;
    // A server's own prompts come after "(user@host) ", and so cannot pass for ssh's.
    const bool isAboutKey = !asked.prompt.starts_with('(') && asked.prompt.contains("(yes/no");
    return {machine,
            asked.kind == "none"      ? Notice
            : asked.kind == "confirm" ? Confirmation
            : isAboutKey              ? HostKey
                                      : Secret,
            std::string(trimmed(firstBytes(asked.prompt, 2000)))};
}

Task<> serveAskpass(SocketListener *listener, Peer::Handlers handlers, Stop stop)
{
    while (true)
        co_await Peer(co_await listener->accept(stop), Descriptor(), handlers).run(stop);
}

} // namespace

FarLink::FarLink(Context ctx, Machine &machine, const Machines &machines)
    : m_ctx(std::move(ctx))
    , m_machine(machine)
    , m_machines(machines)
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
    for (int failures = 0; !m_isQuitting;) {
        const QDeadlineTimer steady(steadyLink);
        setConnecting(true);
        const auto [problem, mayPass] = co_await linkOnce(stop);
        const bool wasLinked = !m_machine.isConnecting;
        failures = wasLinked && steady.hasExpired() ? 0 : failures + 1;
        const bool triesAgain = mayPass && (m_hasAnswered || isPresent());
        m_isAskedFor = false;
        m_machine.isConnecting = false;
        // A link that comes back at the first try is no news.
        if (!wasLinked || !triesAgain || failures > 1)
            m_machine.connection.setProblem(problem);
        m_ctx.emit<MachinesChange>();

        std::optional<Timeout> pause;
        if (triesAgain)
            pause.emplace(std::min(firstRetry * (1 << std::min(failures, 10)), longestRetry), stop);
        try {
            while (!m_isAskedFor)
                co_await m_wanted.wait(pause ? pause->stop() : stop);
        } catch (const Cancelled &) {
            throwIfStopped(stop);
        }
    }
}

Task<std::pair<std::string, bool>> FarLink::linkOnce(Stop stop)
{
    const std::string &name = m_machine.address.name;
    const Path address = m_ctx.get<Launch>().home / "run" / fill("askpass-%1.sock", m_clientId);
    std::pair outcome(
        fill(
            Tr::tr(
                "The link to %1 was lost. Its turns go on, and what you send is held until Graft has reconnected."),
            name),
        true);
    LinkedStop login(stop);
    std::optional<Timeout> silence;
    std::optional<std::stop_callback<std::function<void()>>> onSilence;
    const auto expectNews = [&] {
        onSilence.emplace(silence.emplace(loginLimit, Stop()).stop(), [&] {
            outcome.first =
                fill(Tr::tr("The machine %1 does not answer. Check that its login scripts wait for nothing."),
                     name);
            login.cancel();
        });
    };
    std::string lastAsked;
    // NOLINTNEXTLINE(graft-coroutine-capture): it is called only while this frame waits
    const auto answer = [&](std::string, Json params, Peer::SendItem, Stop asking) -> Task<Json> {
        onSilence.reset();
        const auto goOn = qScopeGuard(expectNews);
        LoginQuestion question = questionOf(name, fromJson<AskpassParams>(params));
        // ssh says that an answer was wrong only by asking again.
        if (std::exchange(lastAsked, question.text) == question.text
            && question.kind == LoginQuestion::Kind::Secret)
            question.text = fill(Tr::tr("That was not accepted. Try again.")) + '\n' + question.text;
        if (const auto given = co_await ask(std::move(question), asking))
            co_return *given;
        // Given no answer, ssh would go on to try an empty password.
        outcome = {fill(Tr::tr("You are not logged in to %1. Connect to log in."), name), false};
        login.cancel();
        co_await Promise<>().wait(asking);
        co_return Json();
    };

    LinkProcess process(m_machine.address, m_clientId, address);
    LinkedStop answering(Stop{});
    LinkedStop watching(Stop{});
    std::vector<Task<>> watches;
    std::unique_ptr<SocketListener> listener;
    std::vector<Task<>> questions;
    try {
        listener = SocketListener::listen(address);
        expectNews();
        questions.push_back(serveAskpass(listener.get(), {.request = answer}, answering.stop()));
        Descriptor socket = co_await process.open(login.stop());
        m_hasAnswered = true;
        answering.cancel();
        co_await allSettled(std::exchange(questions, {}));
        onSilence.reset();
        silence.reset();
        const Effect linked = m_ctx.on<MachinesChange>([this] {
            if (m_machine.connection.isConnected() && m_machine.isConnecting) {
                m_isAskedFor = false;
                setConnecting(false);
            }
        });
        const auto forget = qScopeGuard([&] { linked.dispose(); });
        watches.push_back(process.closeWhenSilent(watching.stop()));
        co_await m_machine.connection.attach(std::move(socket), Descriptor(), stop);
    } catch (const LinkFailure &failure) {
        outcome = {failure.what(), failure.mayPass};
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
