#include "host/terminals.h"

#include "api/messages.h"
#include "api/terminal.h"
#include "host/turnstile.h"
#include "host/workspace.h"
#include "kernel/installation.h"
#include "kernel/plugin.h"
#include "remote/remote.h"

// Passes calls between clients and each terminal's graft-terminal.
namespace graft {
namespace {

struct Link
{
    explicit Link(const ProcessPtr &process)
        : peer(std::move(process->output), std::move(process->input), {})
    {}

    Peer peer;
};
using LinkPtr = std::shared_ptr<Link>;

Task<Json> ask(LinkPtr link, std::string method, Json params, Stop stop)
{
    try {
        co_return co_await link->peer.request(std::move(method), std::move(params), std::move(stop));
    } catch (const Unavailable &) {
        throw Error(Tr::tr("This terminal has been closed."));
    }
}

class LiveTerminal final : public Terminal
{
public:
    explicit LiveTerminal(ProcessPtr process)
        : link(std::make_shared<Link>(process))
        , m_process(std::move(process))
    {}

    const std::string &id() const override { return m_id; }
    Task<int> exited(Stop stop) override
    {
        co_return fromJson<int>(co_await ask(link, "wait", {}, std::move(stop)));
    }

    const LinkPtr link;

private:
    std::string m_id = api::newId();
    ProcessPtr m_process;
};

class TerminalService final : public Terminals
{
public:
    explicit TerminalService(Context ctx)
        : m_ctx(std::move(ctx))
    {}

    Task<TerminalPtr> open(ProcessSpec spec, Spawn spawn, Stop stop) override
    {
        const Work work(m_ctx, "opening a terminal", stop);
        spec.arguments.insert(spec.arguments.begin(), privateFile("graft-terminal"));
        spec.environment.merge(Environment{{"TERM", "xterm-256color"}, {"COLORTERM", "truecolor"}});
        spec.pipesInput = spec.pipesErrors = true;
        const auto terminal = std::make_shared<LiveTerminal>(co_await spawn(std::move(spec), work.stop()));
        m_links[terminal->id()] = terminal->link;
        m_ctx.spawn("terminal", [this, link = terminal->link, id = terminal->id()](Stop unloading) -> Task<> {
            const auto forget = qScopeGuard([&] { m_links.erase(id); });
            co_await link->peer.run(std::move(unloading));
        });
        co_return terminal;
    }

    Task<std::string> openShell(api::ShellParams params, Stop stop)
    {
        const Path folder = co_await offThread([&] { return resolveWorkspace(params.folder); });
        const Turnstile::Pass pass = co_await m_turnstile.enter(folder, stop);
        TerminalPtr &shell = m_shells[folder];
        if (params.isAfresh || !shell || !m_links.contains(shell->id())) {
            const Environment variables = co_await m_ctx.get<Subprocess>().environment(folder, stop);
            const Spawn withFullRights = std::bind_front(&Subprocess::spawn, &m_ctx.get<Subprocess>());
            shell = co_await open({{variables.contains("SHELL") ? variables.at("SHELL") : "bash"}, folder},
                                  withFullRights, stop);
        }
        co_return auto(shell->id());
    }

    // The next frame is asked for only when the client has room for it.
    Task<> follow(api::TerminalViewport viewport, Sink<api::TerminalFrame> send, Stop stop) const
    {
        std::vector<api::TerminalLine> shown;
        for (Json params{{"top", toJson(viewport.top)}, {"after", -1}};;) {
            const Json news = co_await ask(linkOf(viewport.terminalId), "frame", params, stop);
            params["after"] = news.at("number");
            auto frame = fromJson<api::TerminalFrame>(news.at("frame"));
            shown.resize(frame.changes.size());
            std::erase_if(frame.changes,
                          [&](const auto &change) { return shown.at(size_t(change.row)) == change.line; });
            for (const auto &[row, line] : frame.changes)
                shown[size_t(row)] = line;
            co_await send(frame);
        }
    }

    LinkPtr linkOf(const std::string &id) const
    {
        if (!m_links.contains(id))
            throw Error(Tr::tr("This terminal has been closed."));
        return m_links.at(id);
    }

private:
    Context m_ctx;
    std::map<std::string, LinkPtr> m_links;
    std::map<Path, TerminalPtr> m_shells;
    Turnstile m_turnstile;
};

void apply(Context ctx, Subprocess &, Remote &remote)
{
    auto &terminals = ctx.make<TerminalService>(ctx);
    ctx.provide<Terminals>(terminals);
    remote.handle<api::OpenShell>(ctx, std::bind_front(&TerminalService::openShell, &terminals));
    remote.serve<api::FollowTerminal>(ctx, std::bind_front(&TerminalService::follow, &terminals));
    remote.handle<api::SendToTerminal>(ctx, [&terminals](const api::TerminalInput &input) {
        terminals.linkOf(input.terminalId)->peer.notify("input", toJson(input));
    });
    remote.handle<api::ReadTerminal>(
        ctx, [&terminals](api::TerminalRange range, Stop stop) -> Task<std::string> {
            co_return fromJson<std::string>(
                co_await ask(terminals.linkOf(range.terminalId), "text", toJson(range), stop));
        });
}

GRAFT_PLUGIN("terminals", apply)

} // namespace
} // namespace graft
