#include "login.h"

namespace graft {
namespace {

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

} // namespace

Login::Login(std::string machine, Ask ask, GiveUp giveUp)
    : m_machine(std::move(machine))
    , m_ask(std::move(ask))
    , m_giveUp(std::move(giveUp))
{
    m_silence.setSingleShot(true);
    m_silence.callOnTimeout([this] {
        m_giveUp(
            {fill(Tr::tr("The machine %1 does not answer. Check that its login scripts wait for nothing."),
                  m_machine),
             true});
    });
}

Task<> Login::serve(SocketListener *listener, Stop stop)
{
    const Peer::Handlers handlers{.request = std::bind_front(&Login::answer, this)};
    m_silence.start(loginLimit);
    const auto stopTiming = qScopeGuard([this] { m_silence.stop(); });
    while (true)
        co_await Peer(co_await listener->accept(stop), Descriptor(), handlers).run(stop);
}

Task<Json> Login::answer(std::string, Json params, Peer::SendItem, Stop stop)
{
    m_silence.stop();
    const auto timeAgain = qScopeGuard([this] { m_silence.start(loginLimit); });
    LoginQuestion question = questionOf(m_machine, fromJson<AskpassParams>(params));
    // ssh says that an answer was wrong only by asking again.
    if (std::exchange(m_lastAsked, question.text) == question.text
        && question.kind == LoginQuestion::Kind::Secret)
        question.text = fill(Tr::tr("That was not accepted. Try again.")) + '\n' + question.text;
    if (const auto given = co_await m_ask(std::move(question), stop))
        co_return *given;
    // Given no answer, ssh would go on to try an empty password.
    m_giveUp({fill(Tr::tr("You are not logged in to %1. Connect to log in."), m_machine), false});
    co_await Promise<>().wait(stop);
    co_return Json();
}

} // namespace graft
