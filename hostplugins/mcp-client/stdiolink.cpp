#include "frames.h"
#include "host/paths.h"
#include "host/subprocess.h"
#include "link.h"

#include <sys/ioctl.h>

namespace graft::mcp {
namespace {

constexpr Milliseconds probePatience(300);
constexpr Milliseconds exitPatience(300);
constexpr size_t lastWordsBytes = 400;
constexpr const char *depthVariable = "GRAFT_MCP_DEPTH";
constexpr int maxDepth = 3;

class StdioLink final : public Link
{
public:
    StdioLink(ProcessPtr process, ServerLog &log, Peer &peer)
        : m_process(std::move(process))
        , m_log(log)
        , m_peer(peer)
        , m_input(m_process->input.number())
        , m_channel(std::move(m_process->output), std::move(m_process->input))
    {}

    void send(const Json &message) override { m_channel.send(dumpJson(message)); }

    Task<> run(Stop stop) override
    {
        std::vector<Task<>> watchers;
        watchers.push_back(readPipe(m_process->errors.number(), std::bind_front(&StdioLink::note, this),
                                    m_watching.get_token()));
        watchers.push_back(watchExit());
        std::exception_ptr failure;
        try {
            co_await m_channel.run(std::bind_front(&StdioLink::receive, this), stop);
        } catch (...) {
            failure = std::current_exception();
        }
        m_input = -1;

        // Its input is now closed, which asks it to leave.
        const Timeout patience(exitPatience, {});
        const std::stop_callback giveUp(patience.stop(), [this] { m_watching.request_stop(); });
        co_await allSettled(std::move(watchers));
        co_await m_process->end();
        throwIfStopped(stop);
        if (failure || m_startFailure)
            std::rethrow_exception(failure ? failure : m_startFailure);
        throw ServerExited("%1", trimmed(howItEnded() + "\n" + m_lastWords));
    }

    // The clock starts when the server has read the probe, so the time that it takes to start does not count.
    Task<> untilProbeIsOverdue(Stop stop) override
    {
        for (int unread = 0; ::ioctl(m_input, FIONREAD, &unread) == 0 && unread > 0;)
            co_await sleep(Milliseconds(20), stop);
        co_await sleep(probePatience, stop);
    }

private:
    // A flood of plain lines must not cost a failed parse each.
    void receive(std::string_view line)
    {
        const std::string_view text = trimmed(line);
        if (trimmed(text.substr(text.starts_with('[') ? 1 : 0)).starts_with('{'))
            unpack(line, std::bind_front(&Peer::receive, &m_peer));
        else
            m_log.writeLine(line);
    }

    bool note(std::string_view bytes)
    {
        m_log.write(bytes);
        m_lastWords = std::string(lastBytes(m_lastWords.append(bytes), lastWordsBytes));
        return true;
    }

    // What it leaves behind could keep its output open, and so make it look alive.
    Task<> watchExit()
    {
        try {
            m_exit = co_await m_process->exited(m_watching.get_token());
            m_process->terminate();
        } catch (const Error &) {
            m_startFailure = std::current_exception();
        }
    }

    std::string howItEnded() const
    {
        if (!m_exit)
            return fill(Tr::tr("It closed its output."));
        return m_exit->code ? fill(Tr::tr("It exited with code %1."), *m_exit->code)
                            : fill(Tr::tr("It was killed by signal %1."), m_exit->signal);
    }

    ProcessPtr m_process;
    ServerLog &m_log;
    Peer &m_peer;
    int m_input;
    Channel m_channel;
    std::stop_source m_watching;
    std::string m_lastWords;
    std::optional<ProcessExit> m_exit;
    std::exception_ptr m_startFailure;
};

} // namespace

Task<LinkPtr> openStdioLink(Surroundings around, Peer *peer, Stop stop)
{
    const api::McpServerConfig config = around.server->config();
    const Path base = expandPath(config.options.folder.empty() ? "~" : config.options.folder, "/");
    ProcessSpec spec{config.args, config.cwd.empty() ? base : expandPath(config.cwd, base), config.env, true,
                     true};
    spec.arguments.insert(spec.arguments.begin(), config.command.starts_with("~/")
                                                      ? expandPath(config.command, base).string()
                                                      : config.command);
    // A profile with a row for `graft mcp-server` would have each of those start the next.
    const int depth = qEnvironmentVariableIntValue(depthVariable);
    if (depth >= maxDepth)
        throw Error(Tr::tr("It is not started, because Graft already runs under %1 levels of MCP servers."),
                    depth);
    spec.environment[depthVariable] = std::to_string(depth + 1);
    ProcessPtr process = co_await around.ctx.get<Subprocess>().spawn(std::move(spec), std::move(stop));
    co_return LinkPtr(std::make_unique<StdioLink>(std::move(process), *around.log, *peer));
}

} // namespace graft::mcp
