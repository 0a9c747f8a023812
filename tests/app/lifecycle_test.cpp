#include "census.h"
#include "clientplugins/desktop.h"
#include "host/agents.h"
#include "kernel/installation.h"
#include "loader/catalog.h"

using namespace graft;
using namespace graft::test;

namespace {

// The services that only another surface has.
void mountProvidersFor(const Plugin &plugin, const Tree &host)
{
    const std::map<std::string, std::vector<std::string>> providers{
        {"pluginCommands", {"plugin-command"}},
        {"acpServer", {"acp-server"}},
        {"mcpEndpoint", {"mcp-endpoint"}},
        {"mcpHttpTransport", {"mcp-endpoint", "mcp-endpoint-stdio", "mcp-endpoint-http"}},
        {"mcpFolders", {"mcp-endpoint-stdio", "mcp-endpoint-http", "mcp-server-command"}}};
    std::set<std::string> wanted;
    for (const auto &[service, names] : providers) {
        if (std::ranges::count(plugin.inject, service) > 0)
            wanted.insert(names.begin(), names.end());
    }
    for (const std::string &name : wanted)
        host.root.mount(shippedPlugin(name));
}

} // namespace

class LifecycleTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void everyShippedPluginLoadsUnloadsAndReloadsLeavingNothingBehind()
    {
        const Warnings warnings;
        Scratch user({bash("echo hello"), say("A **reply**")});
        const Census empty = countResources();
        std::set<std::string> cycled;
        {
            const Tree host(Side::Host);
            QCOMPARE(cycleEveryRow(user, host, cycled), "");
        }
        QCOMPARE(leftovers(empty, countResources), "");
        {
            const Desktop desktop(user);
            Desktop::send("Go");
            QVERIFY(desktop.finishes("A reply"));
            desktop.tree.loader.restart();
            desktop.ready();
            QVERIFY(desktop.finishes("A reply"));
            QCOMPARE(cycleEveryRow(user, desktop.tree, cycled), "");
        }
        QCOMPARE(leftovers(empty, countResources), "");

        // The plugins that no default row names: other surfaces, and stand-ins for a row.
        std::map<std::string, std::string> replaced{{"agent-loop-echo", "agent-loop"},
                                                    {"bash-local", "bash-sandbox"}};
        for (const auto &library : std::filesystem::directory_iterator(privateFile("plugins")))
            shippedPlugin(library.path().stem());
        for (const auto &[name, plugin] : pluginCatalog()) {
            if (cycled.contains(name))
                continue;
            user.write(user.profilePatch,
                       replaced.contains(name) ? fill("- {id: %1, disabled: true}", replaced[name]) : "");
            const Tree host(Side::Host);
            mountProvidersFor(plugin, host);
            Json config;
            if (name == "hooks")
                config["hooks"] = Json::object();
            if (name == "mcp-client") {
                // What the first server makes other plugins load is theirs, and stays.
                config = {{"serverName", "first"}, {"command", "sleep"}, {"args", {"600"}}};
                host.root.mount(plugin, config);
                config["serverName"] = "second";
            }
            if (name == "part-command" || name == "part-agent") {
                user.write(user.profilePatch.parent_path() / "kit/part.md", "Text");
                config = {{"package", {{"name", "kit"}, {"files", "kit"}}},
                          {"name", "kit:part"},
                          {"file", "part.md"}};
            }
            if (name == "part-mcp") {
                config = {{"name", "first"}, {"entry", {{"command", "sleep 600"}}}};
                host.root.mount(plugin, config);
                config["name"] = "second";
            }
            const Census before = censusAtRest(host);
            const FiberPtr fiber = host.root.mount(plugin, config);
            for (int round = 0; round < 2; ++round) {
                wait(fiber->settled({}));
                QVERIFY2(fiber->state() == FiberState::Active, name.c_str());
                fiber->restart();
            }
            fiber->dispose();
            QCOMPARE(name + leftovers(before, [&] { return censusOf(host); }), name);
        }
        QCOMPARE(leftovers(empty, countResources), "");
        QCOMPARE(warnings.count("failed to load") + warnings.count("cannot unload"), 0);
    }

    void anyHostPluginCanReloadInTheMiddleOfACommand()
    {
        const Warnings warnings;
        Scratch user;
        const Census empty = countResources();
        {
            const Tree host(Side::Host);
            for (const Row &row : host.loader.rows()) {
                const std::string id = api::newId();
                const auto agent = [&] {
                    return wait(host.service<Agents>().open(id, user.work.string(), {}));
                };
                user.model.add({bash(fill("touch %1; until [ -e %1.go ]; do sleep 0.01; done", row.id))});
                agent()->send(api::userMessage("Go"));
                QVERIFY2(eventually([&] { return user.exists(row.id); }), row.id.c_str());
                host.loader.fiberOf(row.id)->restart();
                wait(host.kernel.settled());
                user.write(row.id + ".go", "");
                wait(agent()->whenIdle({}));

                agent()->send(api::userMessage("Go on"));
                QCOMPARE(row.id + api::describe(wait(agent()->whenIdle({}))), row.id);
                QCOMPARE(user.results().size(), 1U);
            }
        }
        QCOMPARE(leftovers(empty, countResources), "");
        QCOMPARE(warnings.count(), 0);
    }
};

QTEST_MAIN(LifecycleTest)
#include "lifecycle_test.moc"
