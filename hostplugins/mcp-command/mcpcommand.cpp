#include "host/mcp.h"
#include "host/mcpsources.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

// graft mcp: the servers that a session in this folder would have.
namespace graft {
namespace {

QString usage()
{
    return Tr::tr("Usage: graft mcp list [--json]\n"
                  "       graft mcp login | logout NAME");
}

std::string describe(const api::McpServerStatus &status)
{
    switch (status.state) {
    case api::McpState::Connected:
        return fill(Tr::tr("connected, with %n tool(s)", nullptr, int(status.tools.size())));
    case api::McpState::NeedsSignIn:
        return fill(Tr::tr("needs a sign-in: graft mcp login %1"), status.name);
    case api::McpState::Off:
        return fill(Tr::tr("off"));
    case api::McpState::Starting:
    case api::McpState::Failed:
        break;
    }
    return fill(Tr::tr("failed: %1"), status.reason);
}

class McpCommand
{
public:
    explicit McpCommand(const Context &ctx)
        : m_ctx(ctx)
    {
        ctx.on<McpChange>([changed = m_changed] { changed.notifyAll(); });
    }

    Task<int> list(bool printsJson, Stop stop)
    {
        const std::vector<McpServerPtr> all = co_await servers(stop);
        if (all.empty() && !printsJson)
            printError(fill(Tr::tr("This folder has no MCP servers. Add one in Settings, or in %1.\n"),
                            m_ctx.get<McpSources>().userFile()));
        for (const McpServerPtr &server : all) {
            const api::McpServerStatus status = co_await settled(server, stop);
            printOut(printsJson ? dumpJson(toJson(status)) + "\n"
                                : fill("%1  %2\n", status.name, describe(status)));
        }
        co_return 0;
    }

    Task<int> logIn(std::string name, Stop stop)
    {
        const McpServerPtr server = co_await find(name, stop);
        // Its refusal says where to sign in, and for what.
        co_await settled(server, stop);
        const auto open = [](const std::string &url) {
            printError(fill(Tr::tr("Open this page in a browser on this machine:\n")));
            printOut(url + "\n");
        };
        co_await auth().signIn(server, open, stop);
        const api::McpServerStatus status = co_await settled(server, stop);
        printError(fill("%1  %2\n", name, describe(status)));
        co_return status.state == api::McpState::Connected || status.state == api::McpState::Off ? 0 : 1;
    }

    Task<int> logOut(std::string name, Stop stop)
    {
        const McpServerPtr server = co_await find(name, stop);
        co_await settled(server, stop);
        co_await auth().signOut(server, stop);
        co_return 0;
    }

private:
    Task<std::vector<McpServerPtr>> servers(Stop stop) const
    {
        const Path folder = std::filesystem::current_path();
        co_await m_ctx.get<McpSources>().prepare(folder, stop);
        co_return m_ctx.get<Mcp>().serversIn(folder);
    }

    Task<McpServerPtr> find(std::string name, Stop stop) const
    {
        for (const McpServerPtr &server : co_await servers(stop)) {
            if (server->name() == name && server->config().url.empty())
                throw Error(Tr::tr("%1 is a program on this machine, which has no sign-in"), name);
            if (server->name() == name)
                co_return auto(server);
        }
        throw Error(Tr::tr("there is no MCP server %1; graft mcp list names them"), name);
    }

    Task<api::McpServerStatus> settled(McpServerPtr server, Stop stop) const
    {
        while (server->state() == api::McpState::Starting)
            co_await m_changed.wait(stop);
        co_return server->status();
    }

    McpAuth &auth() const
    {
        McpAuth *found = m_ctx.find<McpAuth>();
        if (!found)
            throw Error(Tr::tr("signing in needs the plugin mcp-oauth"));
        return *found;
    }

    Context m_ctx;
    Condition m_changed;
};

void apply(const Context &ctx, Mcp &, McpSources &)
{
    QCommandLineParser parser;
    parser.addOption({"json", Tr::tr("Print one JSON value a line.")});
    if (!parseArguments(ctx, parser, usage()))
        return;
    const QStringList words = parser.positionalArguments();
    auto *command = &ctx.make<McpCommand>(ctx);
    if (words == QStringList{"list"})
        return runCommand(ctx, std::bind_front(&McpCommand::list, command, parser.isSet("json")));
    if (words.size() == 2 && (words[0] == "login" || words[0] == "logout"))
        return runCommand(ctx, std::bind_front(words[0] == "login" ? &McpCommand::logIn : &McpCommand::logOut,
                                               command, words[1].toStdString()));
    printError(fill("%1\n", usage()));
    ctx.emit<AppExit>(usageExitCode);
}

GRAFT_PLUGIN("mcp-command", apply)

} // namespace
} // namespace graft
