#include "runtime.h"

#include "host/paths.h"
#include "host/systempolicy.h"
#include "kernel/installation.h"
#include "loader/catalog.h"
#include "loader/launch.h"

#include <QVersionNumber>
#include <unistd.h>

namespace graft {
namespace {

// The first with module.register.
const QVersionNumber oldestNode(18, 19);

constexpr std::array harmlessVariables{"LANG", "LANGUAGE", "LC_ALL", "TZ"};
constexpr std::array networkVariables{"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY",
                                      "http_proxy", "https_proxy", "no_proxy"};

// The conversation moves to descriptors 3 and 4, so that nothing a script prints or reads can disturb it.
constexpr std::string_view startingLine = R"(ulimit -c 0; %1 exec "$@" 3<&0 4>&1 </dev/null 1>&2)";

// Each Graft has its own, since a window and `graft run` may run one package at the same time.
constexpr std::string_view scratchPrefix = ".graft-tmp-";

std::string scratchName()
{
    return fill("%1%2", scratchPrefix, QCoreApplication::applicationPid());
}

bool isAbandonedScratch(const std::string &name)
{
    return name.starts_with(scratchPrefix) && !statusOf("/proc/" + name.substr(scratchPrefix.size()));
}

Path adapterFolder()
{
    return resolvePath(privateFile("scripts"));
}

// V8 reserves some of this at its start, how much depending on its version, and never uses it.
constexpr int64_t reservedMiB = 1024;
// For the young generation, and Node's own buffers.
constexpr int64_t besideHeapMiB = 64;

std::string dataLimit(int64_t usedMiB)
{
    return fill("ulimit -d %1;", (usedMiB + reservedMiB) << 10);
}

} // namespace

Runtime::Runtime(Context owner, ScriptsConfig settings, std::function<void()> offersChanged)
    : ctx(std::move(owner))
    , config(std::move(settings))
    , graftHome(ctx.get<Launch>().home)
    , services("script service", [this, changed = std::move(offersChanged)] {
        if (m_hasBridges)
            changed();
    })
{}

Effect Runtime::declare(const Context &owner, ScriptDeclaration service)
{
    const std::string name = service.name;
    return services.add(owner, name, std::move(service));
}

Task<> Runtime::mountBridges(Stop stop)
{
    if (m_bridges.empty()) {
        for (const Path &library : entriesIn(privateFile("plugins"))) {
            if (library.stem().native().starts_with("script-service-"))
                m_bridges.push_back(ctx.mount(shippedPlugin(library.stem())));
        }
    }
    for (const FiberPtr &bridge : m_bridges)
        co_await bridge->settled(stop);
    m_hasBridges = true;
}

Effect Runtime::accept(const Context &owner, std::string kind, Acceptor acceptor)
{
    return acceptors.add(owner, std::move(kind), std::move(acceptor));
}

Effect Runtime::handle(const Context &owner, std::string method, Handler handler)
{
    return handlers.add(owner, std::move(method), std::move(handler));
}

Task<api::NodeInfo> Runtime::node(Stop stop)
{
    while (m_isSearching)
        co_await m_searched.wait(stop);
    if (m_node.path.empty() || !statusOf(m_node.path)) {
        m_isSearching = true;
        const auto done = qScopeGuard([this] {
            m_isSearching = false;
            m_searched.notifyAll();
        });
        m_node = co_await findNode(stop);
    }
    api::NodeInfo info = m_node;
    if (info.problem.empty() && !statusOf(adapterFolder() / "node_modules/.package-lock.json"))
        info.problem = fill(Tr::tr(
            "This copy of Graft was built without npm, so it cannot run script plugins. Install npm and build it again."));
    co_return info;
}

Task<api::NodeInfo> Runtime::findNode(Stop stop)
{
    std::vector<Path> candidates;
    if (config.node) {
        candidates.push_back(expandPath(config.node->native(), "/"));
    } else {
        Environment user = co_await ctx.get<Subprocess>().environment("/", stop);
        for (const QString &folder : qs(user["PATH"]).split(':'))
            candidates.push_back(Path(folder.toStdString()) / "node");
    }
    std::string rejected;
    for (const Path &candidate : candidates) {
        if (candidate.is_relative() || ::access(candidate.c_str(), X_OK) != 0)
            continue;
        try {
            const Path program = resolvePath(candidate);
            const std::string version = co_await versionOf(program, stop);
            if (QVersionNumber::fromString(qs(version)) >= oldestNode)
                co_return {program, version};
            rejected = version.empty() ? fill(Tr::tr("%1 does not run in the sandbox."), candidate)
                                       : fill(Tr::tr("%1 is version %2."), candidate, version);
        } catch (const SandboxUnavailable &error) {
            co_return {
                .problem = fill(
                    Tr::tr(
                        "Script plugins and code mode run only in a sandbox, and there is none. Install bubblewrap. %1"),
                    error.what())};
        } catch (const Error &error) {
            rejected = error.what();
        }
    }
    const std::string problem = fill(
        Tr::tr(
            "Script plugins and code mode need Node.js %1 or later. Install the package nodejs, or get it from nodejs.org. %2"),
        oldestNode.toString().toStdString(), rejected);
    co_return {.problem = std::string(trimmed(problem))};
}

// Even this runs in the sandbox, since the PATH may lead through folders that commands can write.
Task<std::string> Runtime::versionOf(Path program, Stop stop) const
{
    const ProcessPtr process = co_await ctx.get<Sandbox>().enclose(
        {{program, "--version"}}, systemPolicy(program), Programs::Forbidden, stop);
    std::string output;
    const Timeout limit(Milliseconds(config.startLimitMs), stop);
    try {
        co_await readPipe(
            process->output.number(), [&](std::string_view more) { return output.append(more).size() < 100; },
            limit.stop());
    } catch (const Cancelled &) {
        throwIfStopped(stop);
    }
    co_return output.starts_with('v') ? std::string(trimmed(output).substr(1)) : "";
}

Policy Runtime::policyOf(const Enclosure &enclosure) const
{
    Policy policy = systemPolicy(m_node.path);
    policy.hasNetwork = enclosure.grants.network;
    const auto add = [&](const Path &path, Access access) { policy.rules.push_back({path, access}); };
    const Path own = resolvePath(graftHome);
    Policy hidden;
    for (const Path &workspace :
         enclosure.workspaces.empty() ? std::vector<Path>{"/"} : enclosure.workspaces) {
        for (const PathRule &rule : ctx.get<SandboxPolicy>().readingPolicy(workspace).rules) {
            if (rule.access == Access::None)
                policy.rules.push_back(hidden.rules.emplace_back(rule));
        }
    }
    const auto grant = [&](const std::string &written, Access access) {
        const Path named = (written.starts_with("~/") ? policy.userHome / written.substr(2) : Path(written))
                               .lexically_normal();
        const Path path = resolvePath(named);
        // A link may have been put there since the user allowed the name.
        const auto holdsName = [&](const Path &workspace) { return isWithin(named, workspace); };
        const bool isDiverted =
            named / "" != path / ""
            && (hidden.isProtected(path, Access::Read)
                || (access == Access::Write && std::ranges::any_of(enclosure.workspaces, holdsName)));
        if (!isWithin(path, own) && !isDiverted)
            add(path, access);
    };

    if (!enclosure.root.empty() && enclosure.root != own)
        add(enclosure.root, Access::Read);
    if (policy.hasNetwork)
        grant("/etc/resolv.conf", Access::Read);
    for (const std::string &path : enclosure.grants.readPaths)
        grant(path, Access::Read);
    using enum api::Grants::Workspace;
    for (const Path &workspace : enclosure.workspaces) {
        if (enclosure.grants.workspace != None)
            grant(workspace, enclosure.grants.workspace == Write ? Access::Write : Access::Read);
    }
    for (const std::string &path : enclosure.grants.writePaths)
        grant(path, Access::Write);
    add(adapterFolder(), Access::Read);
    add(resolvePath(enclosure.home), Access::Write);
    policy.scratch = policy.rules.back().path / scratchName();
    return policy;
}

Task<Environment> Runtime::environmentOf(Enclosure enclosure, Stop stop) const
{
    const Path home = resolvePath(enclosure.home);
    Environment environment{
        {"HOME", home},
        {"DSH_HOME", home / ".dsh"},
        {"TMPDIR", home / scratchName()},
        {"NODE_PATH", adapterFolder() / "node_modules"},
        {"PATH", fill("%1:/usr/local/bin:/usr/bin:/bin", Path(m_node.path).parent_path())}};
    const auto pass = [&](const auto &names) {
        for (const char *name : names) {
            if (qEnvironmentVariableIsSet(name))
                environment.emplace(name, qgetenv(name).toStdString());
        }
    };
    pass(harmlessVariables);
    if (enclosure.grants.network)
        pass(networkVariables);
    for (const std::string &name : enclosure.grants.credentials) {
        if (std::string value = co_await readForScripts(&ctx.get<Credentials>(), name, stop); !value.empty())
            environment.emplace(name, std::move(value));
    }
    co_return environment;
}

Task<ProcessPtr> Runtime::start(Enclosure enclosure, Stop stop)
{
    const api::NodeInfo found = co_await node(stop);
    if (!found.problem.empty())
        throw NoNode("%1", found.problem);

    if (!enclosure.root.empty())
        co_await mountBridges(stop);
    const Policy policy = policyOf(enclosure);
    for (const Path &entry : entriesIn(policy.scratch.parent_path())) {
        if (entry == policy.scratch || isAbandonedScratch(entry.filename()))
            co_await removeFolder(entry);
    }
    co_await offThread([&] {
        makeResolvedFolder(policy.scratch);
        makeResolvedFolder(policy.scratch.parent_path() / ".dsh");
        // Only what exists can be opened to a sandbox.
        for (std::error_code ignored; const auto &[path, access] : policy.rules) {
            if (access == Access::Write && !statusOf(path))
                create_directories(path, ignored);
        }
    });

    const api::Grants &grants = enclosure.grants;
    // This stops what leaks between two looks at its size. Programs would inherit it, and many need more.
    const std::string memoryLimit = grants.programs ? "" : dataLimit(2 * int64_t(config.memoryMiB));
    const bool hasWorkspace = !enclosure.workspaces.empty()
                              && policy.accessTo(enclosure.workspaces.back()) != Access::None
                              && statusOf(enclosure.workspaces.back());
    const ProcessSpec spec{.arguments = {"/bin/sh", "-c", fill(startingLine, memoryLimit), "sh", found.path,
                                         fill("--max-old-space-size=%1", config.memoryMiB),
                                         adapterFolder() / "main.js"},
                           .cwd = hasWorkspace ? enclosure.workspaces.back() : policy.scratch.parent_path(),
                           .environment = co_await environmentOf(enclosure, stop),
                           .pipesInput = true,
                           .pipesErrors = true};
    co_return co_await ctx.get<Sandbox>().enclose(
        spec, policy, grants.programs ? Programs::Allowed : Programs::Forbidden, stop);
}

Task<ProcessPtr> Runtime::startBare(NodeProgram program, Stop stop)
{
    const Work work(ctx, "starting Node", stop);
    const api::NodeInfo found = co_await node(work.stop());
    if (found.path.empty())
        throw NoNode("%1", found.problem);

    const std::string limits =
        fill("%1 ulimit -S -t %2;", dataLimit(program.memoryMiB + besideHeapMiB), program.processorSeconds);
    ProcessSpec spec{.arguments = {"/bin/sh", "-c", fill(startingLine, limits), "sh", found.path,
                                   fill("--max-old-space-size=%1", program.memoryMiB),
                                   "--max-semi-space-size=16"},
                     .pipesInput = true,
                     .pipesErrors = true};
    std::ranges::copy(program.options, std::back_inserter(spec.arguments));
    spec.arguments.insert(spec.arguments.end(),
                          {adapterFolder() / program.module, std::to_string(reservedMiB)});
    Policy policy = systemPolicy(found.path);
    policy.rules.push_back({adapterFolder(), Access::Read});
    co_return co_await ctx.get<Sandbox>().enclose(spec, policy, Programs::Forbidden, work.stop());
}

Task<> removeFolder(Path folder)
{
    co_await offThread([&] {
        std::error_code ignored;
        remove_all(folder, ignored);
    });
}

} // namespace graft
