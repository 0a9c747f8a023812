#include "api/environment.h"
#include "client/currentsession.h"
#include "client/modellist.h"
#include "client/remembered.h"
#include "client/sessionlist.h"
#include "drafts.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QCommandLineParser>
#include <QDir>

namespace graft {
namespace {

struct Arguments
{
    std::optional<api::ModelSelection> model;
    std::optional<std::string> session;
    std::string folder;
};

struct LastWorkspace
{
    std::string folder;
};

Arguments readArguments(const std::vector<std::string> &words, const LastWorkspace &last)
{
    QStringList line{"graft"};
    for (const std::string &word : words)
        line << qs(word);
    QCommandLineParser parser;
    parser.addOption({"model", {}, "PROVIDER/ID"});
    parser.addOption({"session", {}, "ID"});
    if (!parser.parse(line))
        throw Error("%1", parser.errorText());
    if (parser.positionalArguments().size() > 1)
        throw Error(Tr::tr("the window opens one folder: graft [--model PROVIDER/ID] [--session ID] [DIR]"));

    const Path folder = std::filesystem::absolute(parser.positionalArguments().value(0, ".").toStdString());
    Arguments arguments{.folder = weakly_canonical(folder)};
    // A desktop starts its programs in the home, which nobody chose as a workspace.
    const bool isFromIcon = parser.positionalArguments().empty() && !qEnvironmentVariableIsSet("TERM")
                            && (QDir::current() == QDir::home() || QDir::current().isRoot());
    if (isFromIcon && !last.folder.empty())
        arguments.folder = last.folder;
    if (parser.isSet("session"))
        arguments.session = parser.value("session").toStdString();
    if (parser.isSet("model"))
        arguments.model = api::parseModel(parser.value("model").toStdString());
    return arguments;
}

// The host may have been started by another window, from another project's terminal.
void offerEnvironment(const Context &ctx, Connection &connection, const std::string &folder)
{
    const auto offer = [ctx, &connection, folder] {
        if (!connection.isConnected() || !qEnvironmentVariableIsSet("TERM"))
            return;
        ctx.spawn("offering the environment", [&connection, folder](Stop stop) -> Task<> {
            co_await connection.call<api::OfferEnvironment>({folder, api::ownVariables()}, stop);
        });
    };
    ctx.on<ConnectionChange>(offer);
    offer();
}

void apply(Context ctx, Launch &launch, Connection &connection)
{
    auto &last = rememberedIn<LastWorkspace>(ctx, launch.home / "workspace.json");
    const Arguments arguments = readArguments(launch.arguments, last);
    offerEnvironment(ctx, connection, arguments.folder);
    Json &handover = launch.handover["client-runtime"];
    auto memory = fromJson<CurrentSession::Memory>(handover);
    auto &drafts = ctx.make<DraftFile>(launch.home, launch.handover["client-runtime/drafts"]);
    drafts.adoptInto(memory);
    if (arguments.session && memory.id.empty())
        memory.sessions[memory.id = *arguments.session].folder = arguments.folder;
    if (arguments.model)
        memory.presets[std::string(api::ModelSelection::type)] = toJson(*arguments.model);
    auto &session = ctx.make<CurrentSession>(ctx, std::move(memory), arguments.folder);
    ctx.provide<CurrentSession>(session);
    ctx.defer("handover", [&handover, &session] { handover = toJson(session.memory()); });
    drafts.keep(ctx, session);
    ctx.defer("noting the workspace", [&last, &session] { last.folder = session.folder(); });

    auto &sessions = ctx.make<SessionList>();
    ctx.provide<SessionList>(sessions);
    // --session needs no DIR, since a stored session knows its own.
    ctx.connect(&sessions, &SessionList::reordered, [&sessions, &session, id = arguments.session] {
        const api::SessionInfo *info = sessions.find(session.id());
        if (info && info->id == id && info->cwd != session.folder())
            session.open(info->id, info->cwd);
    });
    const auto watchSessions = [&](Stop stop) {
        return connection.follow<api::WatchSessions>([] { return Nothing(); },
                                                     std::bind_front(&SessionList::read, &sessions), stop);
    };
    spawnFor(ctx, &sessions, "watching sessions", watchSessions,
             std::bind_front(&SessionList::setProblem, &sessions));

    auto &models = ctx.make<ModelList>();
    ctx.provide<ModelList>(models);
    connection.watch<api::WatchModels>(ctx, std::bind_front(&ModelList::read, &models));
}

GRAFT_PLUGIN("client-runtime", apply)

} // namespace
} // namespace graft
