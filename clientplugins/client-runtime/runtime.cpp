#include "api/environment.h"
#include "client/currentsession.h"
#include "client/modellist.h"
#include "client/sessionlist.h"
#include "drafts.h"
#include "kernel/plugin.h"
#include "loader/launch.h"

#include <QCommandLineParser>

namespace graft {
namespace {

struct Arguments
{
    std::optional<api::ModelSelection> model;
    std::string folder;
};

Arguments readArguments(const std::vector<std::string> &words)
{
    QStringList line{"graft"};
    for (const std::string &word : words)
        line << qs(word);
    QCommandLineParser parser;
    parser.addOption({"model", {}, "PROVIDER/ID"});
    if (!parser.parse(line))
        throw Error("%1", parser.errorText());
    if (parser.positionalArguments().size() > 1)
        throw Error(Tr::tr("the window opens one folder: graft [--model PROVIDER/ID] [DIR]"));

    const Path folder = std::filesystem::absolute(parser.positionalArguments().value(0, ".").toStdString());
    Arguments arguments{.folder = weakly_canonical(folder)};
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
    const Arguments arguments = readArguments(launch.arguments);
    offerEnvironment(ctx, connection, arguments.folder);
    Json &handover = launch.handover["client-runtime"];
    auto memory = fromJson<CurrentSession::Memory>(handover);
    auto &drafts = ctx.make<DraftFile>(launch.home, launch.handover["client-runtime/drafts"]);
    drafts.adoptInto(memory);
    if (arguments.model)
        memory.presets[std::string(api::ModelSelection::type)] = toJson(*arguments.model);
    auto &session = ctx.make<CurrentSession>(ctx, std::move(memory), arguments.folder);
    ctx.provide<CurrentSession>(session);
    ctx.defer("handover", [&handover, &session] { handover = toJson(session.memory()); });
    drafts.keep(ctx, session);

    auto &sessions = ctx.make<SessionList>();
    ctx.provide<SessionList>(sessions);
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
