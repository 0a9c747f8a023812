#include "api/messages.h"
#include "host/mcpendpoint.h"
#include "host/workspace.h"
#include "kernel/jsonfile.h"
#include "kernel/plugin.h"
#include "loader/commandline.h"

#include <QDir>
#include <fstream>
#include <unistd.h>

// graft mcp-server: lets another agent use Graft.
namespace graft {
namespace {

constexpr const char *tokenVariable = "GRAFT_MCP_TOKEN";
constexpr size_t shortestToken = 16;
constexpr int maxNesting = 3;

// A profile that has this command as one of its own servers would start it without end.
void limitNesting()
{
    int depth = 0;
    for (int process = ::getppid(); process > 1;) {
        const Path folder = fill("/proc/%1", process);
        std::error_code foreign;
        depth += equivalent(folder / "exe", "/proc/self/exe", foreign) ? 1 : 0;
        std::string status;
        std::getline(std::ifstream(folder / "stat"), status, '\0');
        process = qs(status).section(')', -1).section(' ', 2, 2).toInt();
    }
    if (depth >= maxNesting)
        throw Error(
            Tr::tr(
                "this would be Graft inside Graft, %1 deep: give graft mcp-server a --profile that does not name it"),
            depth);
}

// Some programs start their servers in the home or the root, which nobody has chosen as a workspace.
std::vector<Path> foldersOf(const QStringList &named)
{
    std::vector<Path> folders;
    for (const QString &folder : named)
        folders.push_back(resolveWorkspace(std::filesystem::absolute(folder.toStdString())));
    if (!folders.empty())
        return folders;
    const Path here = std::filesystem::current_path();
    if (here == here.root_path() || isWithin(QDir::home().canonicalPath().toStdString(), here))
        throw Error(Tr::tr("%1 is too wide to serve unasked: name a project with --folder"), here);
    return {here};
}

std::optional<uint16_t> portOf(const QCommandLineParser &parser)
{
    const QStringList words = parser.positionalArguments();
    if (words.size() > (parser.isSet("http") ? 1 : 0))
        throw Error(Tr::tr("\"%1\" is not an option of graft mcp-server"), words.last());
    bool isNumber = false;
    const uint16_t port = words.value(0, "0").toUShort(&isNumber);
    if (!isNumber)
        throw Error(Tr::tr("a port is a number up to 65535, not \"%1\""), words.first());
    return parser.isSet("http") ? std::optional(port) : std::nullopt;
}

// It is kept, so that a caller's settings stay good from one start to the next.
Task<std::string> storedToken(Path path, Stop stop)
{
    const JsonFile file(path, JsonFile::Content::Secret);
    std::string token;
    const auto read = [&](Json &values) {
        if (!values["token"].is_string())
            values["token"] = api::newId();
        token = values["token"].get<std::string>();
    };
    co_await file.update(read, stop);
    co_return token;
}

Task<int> serveHttp(Context ctx, uint16_t port, Stop stop)
{
    const Path file = ctx.get<Launch>().home / "mcp-server.json";
    const bool isGiven = qEnvironmentVariableIsSet(tokenVariable);
    const std::string source = isGiven ? fill("$%1", tokenVariable) : file.string();
    std::string token = qgetenv(tokenVariable).trimmed().toStdString();
    if (!isGiven)
        token = co_await storedToken(file, stop);
    if (token.size() < shortestToken)
        throw Error(Tr::tr("the token in %1 must have at least %2 characters"), source, shortestToken);
    const auto announce = [&](const std::string &url) {
        printError(fill(Tr::tr("Serving MCP. Callers need the bearer token in %1.\n"), source));
        printOut(url + "\n");
    };
    co_await ctx.get<McpHttpTransport>().serve({port, token}, announce, stop);
    co_return 0;
}

Task<int> serveStdio(McpStdioTransport *transport, Stop stop)
{
    co_await transport->serve(stop);
    co_return 0;
}

void apply(const Context &ctx, McpStdioTransport &stdio, McpHttpTransport &)
{
    auto &folders = ctx.make<McpFolders>();
    ctx.provide<McpFolders>(folders);
    QCommandLineParser parser;
    parser.setApplicationDescription(Tr::tr("Lets another agent use Graft, over standard input and output."));
    parser.addOptions({
        {"folder", Tr::tr("Serve this folder in place of the current one. May be repeated."), "DIR"},
        {"http", Tr::tr("Serve HTTP on 127.0.0.1 instead, at PORT or a free port, and print the URL.")},
    });
    if (!parseArguments(ctx, parser, Tr::tr("Usage: graft mcp-server [--folder DIR]… [--http [PORT]]")))
        return;
    try {
        limitNesting();
        const auto port = portOf(parser);
        folders.paths = foldersOf(parser.values("folder"));
        if (port)
            runCommand(ctx, std::bind_front(serveHttp, ctx, *port));
        else
            runCommand(ctx, std::bind_front(serveStdio, &stdio));
    } catch (const std::runtime_error &error) {
        logWarning(error.what());
        ctx.emit<AppExit>(usageExitCode);
    }
}

GRAFT_PLUGIN("mcp-server-command", apply)

} // namespace
} // namespace graft
