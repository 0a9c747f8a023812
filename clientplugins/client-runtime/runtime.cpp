#include "api/environment.h"
#include "client/currentsession.h"
#include "client/machines.h"
#include "client/modellist.h"
#include "client/remembered.h"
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
    MachineAddress machine;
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
    parser.addOption({"machine", {}, "HOST"});
    parser.addOption({"via", {}, "COMMAND"});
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
    arguments.machine = {parser.value("machine").toStdString(), parser.value("via").toStdString()};
    if (parser.isSet("via") && arguments.machine.name.empty())
        throw Error(Tr::tr("--via needs --machine, to give the machine a name"));
    if (!arguments.machine.name.empty()) {
        const std::string far = parser.positionalArguments().value(0, "~").toStdString();
        arguments.folder = far.starts_with('~') ? Path(far) : Path("~") / far;
    }
    if (parser.isSet("session"))
        arguments.session = parser.value("session").toStdString();
    if (parser.isSet("model"))
        arguments.model = api::parseModel(parser.value("model").toStdString());
    return arguments;
}

// The host may have been started by another window, from another project's terminal.
void offerEnvironment(const Context &ctx, Connection &connection, const std::string &folder)
{
    if (!qEnvironmentVariableIsSet("TERM"))
        return;
    onEachLink(ctx, connection, "offering the environment", [&connection, folder](Stop stop) -> Task<> {
        co_await connection.call<api::OfferEnvironment>({folder, api::ownVariables()}, stop);
    });
}

/// What a client has open on one machine. It lasts while others are on show, so that what was sent arrives.
struct Desk
{
    CurrentSession *session = nullptr;
    ModelList *models = nullptr;
};

// `arguments` are empty but for the machine that they name.
Desk openDesk(const Context &ctx, Machine &machine, const Arguments &arguments, const std::string &folder)
{
    auto &launch = ctx.get<Launch>();
    const std::string name = machine.isFar() ? "client-runtime@" + machine.key() : "client-runtime";
    Json &handover = launch.handover[name];
    auto memory = fromJson<CurrentSession::Memory>(handover);
    auto &drafts =
        ctx.make<DraftFile>(machine.isFar() ? launch.home / "machines" / machine.key() : launch.home,
                            launch.handover[name + "/drafts"]);
    drafts.adoptInto(memory);
    if (arguments.session && memory.id.empty())
        memory.sessions[memory.id = *arguments.session].folder = folder;
    if (arguments.model)
        memory.presets[std::string(api::ModelSelection::type)] = toJson(*arguments.model);
    const Context linked = ctx.isolate(std::string(Connection::serviceName));
    linked.provide<Connection>(machine.connection);
    auto &session = ctx.make<CurrentSession>(linked, std::move(memory), folder);
    ctx.defer("handover", [&handover, &session] { handover = toJson(session.memory()); });
    drafts.keep(ctx, session);

    // --session needs no DIR, since a stored session knows its own.
    ctx.connect(&machine.sessions, &SessionList::reordered, [&machine, &session, id = arguments.session] {
        const api::SessionInfo *info = machine.sessions.find(session.id());
        if (info && info->id == id && info->cwd != session.folder())
            session.open(info->id, info->cwd);
    });
    ctx.on<MachineVisit>([&machine, &session](const Destination &to) {
        if (to.machine == machine.address.name && !to.sessionId.empty())
            session.open(to.sessionId, to.folder);
        else if (to.machine == machine.address.name && !to.folder.empty())
            session.openNew(to.folder);
    });

    auto &models = ctx.make<ModelList>();
    machine.connection.watch<api::WatchModels>(ctx, std::bind_front(&ModelList::read, &models));
    return {&session, &models};
}

void apply(Context ctx, Launch &launch, Machines &machines)
{
    auto &last = rememberedIn<LastWorkspace>(ctx, launch.home / "workspace.json");
    const Arguments arguments = readArguments(launch.arguments, last);
    const MachineAddress &named = arguments.machine;
    const bool isFirstRun = std::exchange(launch.handover["client-runtime/started"], true) != true;
    if (isFirstRun && !named.name.empty() && (!named.command.empty() || !machines.find(named.name)))
        machines.add(named);
    if (named.name.empty())
        offerEnvironment(ctx, machines.local().connection, arguments.folder);

    auto &desks = ctx.make<std::map<const Connection *, std::pair<Context, Desk>>>();
    machines.forEach(ctx, [&, arguments](const Context &own, Machine &machine) {
        const bool isNamed = machine.address.name == arguments.machine.name;
        const std::string usual = machine.isFar() || last.folder.empty() ? "~" : last.folder;
        const Desk desk =
            openDesk(own, machine, isNamed ? arguments : Arguments(), isNamed ? arguments.folder : usual);
        desks[&machine.connection] = {own, desk};
        own.defer("desk", [&desks, &machine] { desks.erase(&machine.connection); });
        if (!machine.isFar())
            own.defer("noting the workspace", [&last, desk] { last.folder = desk.session->folder(); });
    });
    if (isFirstRun && !named.name.empty())
        machines.open({named.name});

    ctx.mount(makePlugin("present", [&](const Context &present, Connection &connection) {
        const MachinePtr machine = machines.of(connection);
        if (!machine)
            return;
        const auto &[owner, desk] = desks.at(&connection);
        // A machine that is removed keeps its desk until no plugin uses that.
        if (machine->isFar())
            present.make<Work>(owner, "being on show");
        present.provide<CurrentSession>(*desk.session);
        present.provide<SessionList>(machine->sessions);
        present.provide<ModelList>(*desk.models);
    }));
}

GRAFT_PLUGIN("client-runtime", apply)

} // namespace
} // namespace graft
