#include "link.h"

#include "host/secrets.h"
#include "kernel/jsonfile.h"

namespace graft::external {
namespace {

constexpr Milliseconds exitPatience(500);
constexpr size_t lastWordsBytes = 1000;
constexpr size_t detailBytes = 2000;

api::AcpDiscovery discoveryOf(const acp::AgentHello &hello, const Json &sent)
{
    using enum acp::AgentAbility;
    const auto &can = hello.abilities;
    api::AcpDiscovery discovery{int(hello.version),
                                hello.info.title.value_or(hello.info.name),
                                hello.info.version,
                                {can.contains(Images), can.contains(Resume), can.contains(Load),
                                 can.contains(Close), can.contains(Logout), can.contains(McpHttp)}};
    for (const acp::AuthMethod &method : hello.authMethods) {
        auto &added = discovery.authMethods.emplace_back(method.id, method.name,
                                                         method.description.value_or(""), method.type);
        for (const Json &details : valueAt(sent, {"authMethods"})) {
            if (valueAt(details, {hello.version == acp::Version::V1 ? "id" : "methodId"}) == method.id)
                added.details = details;
        }
    }
    return discovery;
}

} // namespace

Link::Link(Context ctx, Placement placement, Milliseconds patience, ProcessPtr process)
    : m_ctx(std::move(ctx))
    , m_placement(std::move(placement))
    , m_patience(patience)
    , m_process(std::move(process))
    , m_peer(std::move(m_process->output), std::move(m_process->input),
             {[this](std::string method, Json params, const Peer::SendItem &, Stop stop) {
                  if (!listener.request)
                      throw RpcError(RpcError::MethodNotFound, Error("%1 needs a session", method));
                  return listener.request(std::move(method), std::move(params), std::move(stop));
              },
              [this](const std::string &method, const Json &params) {
                  if (listener.notification)
                      listener.notification(method, params);
              },
              [this](std::string_view line) { note(fill("%1\n", line)); }})
{}

Task<LinkPtr> Link::open(Context ctx, Placement placement, Milliseconds patience, Listener listener,
                         Stop stop)
{
    ProcessPtr process = co_await startProcess(ctx, placement, stop);
    throwIfStopped(stop);
    const auto running = std::make_shared<Link>(ctx, std::move(placement), patience, std::move(process));
    running->listener = std::move(listener);
    ctx.spawn("external agent", std::bind_front(&Link::run, running));
    const LinkPtr link(running.get(), [running](Link *) {
        running->listener = {};
        running->abandon();
    });
    co_await link->greet(stop);
    co_return auto(link);
}

Task<> Link::greet(Stop stop)
{
    using enum acp::ClientAbility;
    const acp::ClientHello ours{
        acp::Version::V2,
        {"graft", "Graft", GRAFT_VERSION},
        {ReadFiles, WriteFiles, Terminals, TerminalAuth, Forms, Urls, BooleanOptions, Notices}};
    const Json sent = co_await ask("initialize", acp::encode(ours), stop);
    const acp::AgentHello theirs = acp::decodeAgentHello(sent);
    m_version = theirs.version;
    m_discovery = discoveryOf(theirs, sent);
    m_takesStdioServers = theirs.abilities.contains(acp::AgentAbility::McpStdio);
}

Task<> Link::run(Stop stop)
{
    const LinkedStop serving(stop, m_closing.get_token());
    std::stop_source watching;
    std::vector<Task<>> watchers;
    const auto take = [this](std::string_view text) {
        note(text);
        return true;
    };
    watchers.push_back(readPipe(m_process->errors.number(), take, watching.get_token()));
    watchers.push_back(watchExit(watching.get_token()));
    try {
        co_await m_peer.run(serving.stop());
    } catch (const Error &error) {
        m_whyEnded = error.what();
    } catch (const Cancelled &) {
    }
    m_isOpen = false;

    // Its input is now closed, which asks it to save its session and leave.
    const Timeout patience(exitPatience, {});
    const std::stop_callback giveUp(patience.stop(), [&] { watching.request_stop(); });
    co_await allSettled(std::move(watchers));
    co_await m_process->end();
    m_process.reset();
    m_isGone = true;
    m_gone.notifyAll();
    if (const auto ended = listener.ended)
        ended();
}

// What it leaves behind could keep its output open, and so make it look alive.
Task<> Link::watchExit(Stop stop)
{
    std::string how;
    try {
        const ProcessExit exit = co_await m_process->exited(stop);
        m_process->terminate();
        how = exit.code ? fill(Tr::tr("%1 exited with code %2."), config().name, *exit.code)
                        : fill(Tr::tr("%1 was killed by signal %2."), config().name, exit.signal);
    } catch (const Error &error) {
        how = fill(Tr::tr("%1 could not be started: %2"), config().name, error.what());
    }
    if (m_whyEnded.empty())
        m_whyEnded = std::move(how);
}

void Link::note(std::string_view text)
{
    m_lastWords = std::string(lastBytes(m_lastWords.append(text), lastWordsBytes));
    if (listener.output)
        listener.output(text);
}

std::string Link::withLastWords(const std::string &text) const
{
    return trimmed(m_lastWords).empty() ? text
                                        : fill(Tr::tr("%1\nIts last output:\n%2"), text,
                                               withoutSecrets(m_ctx, std::string(trimmed(m_lastWords))));
}

Task<Json> Link::call(std::string method, Json params, Stop stop)
{
    try {
        co_return co_await m_peer.request(std::move(method), std::move(params), stop);
    } catch (const RpcError &error) {
        if (!dynamic_cast<const Unavailable *>(&error))
            fail({error.code, error.what(), error.data});
    }
    co_await explainEnd(stop);
    co_return Json();
}

Task<Json> Link::ask(std::string method, Json params, Stop stop)
{
    const Timeout limit(m_patience, stop);
    try {
        co_return co_await call(method, std::move(params), limit.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    abandon();
    throw Error("%1", withLastWords(fill(Tr::tr("%1 did not answer %2 in time."), config().name, method)));
}

void Link::fail(const acp::Failure &failure) const
{
    std::string said = failure.message;
    if (!failure.data.is_null())
        said.append(" ").append(firstBytes(dumpJson(failure.data), detailBytes));
    said = withoutSecrets(m_ctx, said);
    if (failure.code == acp::authRequired)
        throw AcpAuthRequired(Tr::tr("%1 needs you to sign in, in Settings → Agents. It says: %2"),
                              config().name, said);
    throw Error("%1",
                withLastWords(fill(Tr::tr("%1 reports error %2: %3"), config().name, failure.code, said)));
}

Task<> Link::explainEnd(Stop stop)
{
    while (!m_isGone)
        co_await m_gone.wait(stop);
    throw Error("%1", withLastWords(m_whyEnded.empty() ? fill(Tr::tr("%1 closed its output."), config().name)
                                                       : m_whyEnded));
}

void Link::abandon(std::string reason)
{
    if (m_whyEnded.empty())
        m_whyEnded = std::move(reason);
    m_closing.request_stop();
}

Task<> Link::close()
{
    abandon();
    while (!m_isGone)
        co_await m_gone.wait({});
}

} // namespace graft::external
