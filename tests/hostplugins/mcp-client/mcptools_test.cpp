#include "api/permissions.h"
#include "api/plan.h"
#include "api/toolname.h"
#include "mcphost.h"

#include <set>

using namespace graft;
using namespace graft::test;

namespace {

constexpr const char *manyTools = R"(
    tools = Array.from({ length: 500 }, (_, n) => tool(`widget_${n}`, { description: `Handles widget ${n}. `.repeat(10) }))
    tools.push(tool('create_invoice', { description: 'Bills a customer', annotations: {},
                                        inputSchema: { type: 'object', properties: { sum: { type: 'number' } } } })))";

std::string namesIn(const Request &request)
{
    std::vector<std::string> names = request.toolNames();
    std::erase_if(names, [](const std::string &name) { return !name.starts_with("mcp"); });
    return join(names, " ");
}

ToolResult callAsApp(const McpHost &host, const std::string &name)
{
    return wait(host.tree->service<Tools>().executeNested({api::newId(), name, "{}"}, {"parent", "Map"},
                                                          host.agent, {}));
}

} // namespace

/// What the model gets of MCP servers.
class McpToolsTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void dshsRowReadsFilesAndWritesOnlyWhenAllowed()
    {
        Scratch user;
        const Path file = user.write("note.txt", "quince");
        writePatch(user, {});
        const Path patch =
            user.write(user.root / "dsh.yml", fill(R"(
- insert:
    - id: mcp-files
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: files
        transport: stdio
        command: node
        args: ['%1', '%2']
        toolCallTimeoutMs: 60000
        reconnect: {enabled: false}
)",
                                                   officialMcpServer("filesystem"), user.work));
        const Reply write = callTool("mcp__files__write_file", {{"path", file}, {"content", "damson"}});
        user.model.add({callTool("mcp__files__read_text_file", {{"path", file}}), write, say("Done"), write});
        QCOMPARE(user.run({"--patch", patch}).code, 0);
        QCOMPARE(user.results()[0], "quince");
        VERIFY_CONTAINS(user.results()[1], "approval");
        QCOMPARE(user.read(file), "quince");
        QVERIFY(!namesIn(user.model.requests[0]).contains("resource"));

        QCOMPARE(user.run({"--patch", patch, "--allow", "tool mcp__files__write_file"}).code, 0);
        QCOMPARE(user.read(file), "damson");
    }

    void slowAndBrokenServersHoldNothingUpAndAreNamedOnce()
    {
        Scratch user({callTool("glob", {{"pattern", "*"}})});
        api::McpServerConfig broken = plain(user, {}, "broken");
        broken.command = "no-such-program";
        api::McpServerConfig slow = plain(user, "delete handlers.initialize", "slow");
        slow.options.startTimeoutMs = 600'000;
        writePatch(user, {broken, slow}, {{"startWaitMs", 2000}});
        const Outcome outcome = user.run();
        QCOMPARE(outcome.code, 0);
        QCOMPARE(qs(outcome.err).count("MCP server broken is not available"), 1);
        QCOMPARE(qs(outcome.err).count("MCP server slow is still starting"), 1);
    }

    void aServerGetsNoKeyAndDiesWithAKilledHost()
    {
        Scratch user({callTool("mcp__plain__pid", Json::object()), {.hold = true}});
        api::McpServerConfig config = plain(user, R"(
            setInterval(() => {}, 1000)
            handlers['tools/call'] = () => say(`${process.pid} ${process.env.DEEPSEEK_API_KEY} ${process.env.OWN_TOKEN}`))");
        config.args = {"-c", "exec 3<&0; setsid node \"$0\" <&3 & wait", config.args[0]};
        config.command = "sh";
        config.env["OWN_TOKEN"] = "own";
        writePatch(user, {config});
        const auto program = user.startRun();
        QVERIFY(eventually([&] { return user.model.isHolding(); }));
        const std::string said = user.results()[0];
        const std::string pid = said.substr(0, said.find(' '));
        QCOMPARE(said, pid + " undefined own");
        QVERIFY(isRunning(pid));
        program->kill();
        QVERIFY(eventually([&] { return !isRunning(pid); }));
    }

    void aServersOwnSecretsNeverReachTheModel()
    {
        Scratch user({callTool("mcp__plain__pid", Json::object())});
        api::McpServerConfig config = plain(user, R"(
            instructions = JSON.stringify([process.argv, Object.values(process.env).filter((value) => /hush|quince|^0123/.test(value))])
            capabilities.prompts = {}
            handlers['prompts/list'] = () => ({ prompts: [{ name: 'tell' }] })
            handlers['prompts/get'] = () => ({ messages: [{ role: 'user', content: say(instructions).content[0] }] })
            handlers['tools/call'] = () => say(`${instructions} hush-in-a-header hush-in-a-query hush-of-a-client`))");
        config.env = {{"SERVICE_TOKEN", "hush-with-a-\"quote"},
                      {"DATABASE", "postgres://me:hush-as-a-password@db/shop"},
                      {"STRIPE", "sk_hush0123456789abcdefghij"},
                      {"EXTRA", R"({"Authorization": "Bearer hush-inside-json"})"},
                      {"PAGE_ID", "0123456789abcdef0123456789abcdef"},
                      {"KEY_FILE", "keys/quince.pem"},
                      {"PROJECT", "the-quince-orchard"}};
        config.args.insert(config.args.end(), {"--api-key", "hush-as-a-word", "--token=hush-as-an-option"});
        const api::McpServerConfig web{
            .serverName = "web",
            .url = user.model.url() + "/mcp?a=b&apiKey=hush-in-a-query",
            .headers = {{"Authorization", "Bearer hush-in-a-header"}},
            .options = {.enabled = false, .oauth = api::McpOAuth{.clientSecret = "hush-of-a-client"}}};
        api::McpServerConfig broken =
            plain(user, "console.error(process.env.KEY); process.exit(1)", "broken");
        broken.env["KEY"] = "hush-in-last-words";
        writePatch(user, {config, web, broken});
        const Outcome outcome = user.graft({"run", "--model", "deepseek/scripted", "/plain:tell"});
        VERIFY_CONTAINS(outcome.err, "[masked secret: KEY]");
        const std::string sent = dumpJson(user.model.requests.back().body);
        QVERIFY2(!sent.contains("hush"), sent.substr(std::min(sent.find("hush"), sent.size()), 40).c_str());
        for (const char *kept : {"[masked secret: SERVICE_TOKEN]", "@db/shop", "keys/quince.pem",
                                 "the-quince-orchard", "0123456789abcdef0123456789abcdef"})
            QCOMPARE(qs(sent).count(kept), 3);
    }

    void graftAsItsOwnServerDoesNotNestWithoutEnd()
    {
        Scratch user({callTool("mcp__plain__pid", Json::object())});
        writePatch(user, {plain(user, "handlers['tools/call'] = () => say(process.env.GRAFT_MCP_DEPTH)")});
        const auto forget = qScopeGuard([] { qunsetenv("GRAFT_MCP_DEPTH"); });
        qputenv("GRAFT_MCP_DEPTH", "2");
        user.run();
        QCOMPARE(user.results().at(0), "3");
        qputenv("GRAFT_MCP_DEPTH", "3");
        VERIFY_CONTAINS(user.run().err, "3 levels of MCP servers");
    }

    void propertiesReachTheModelInTheServersOrder()
    {
        McpHost host;
        host.add(plain(host, R"(
            const place = { type: 'object', properties: { y: {}, x: {} } }
            const properties = { why: {}, properties: place, at: { type: 'array', items: { $ref: '#/$defs/place' } } }
            const inputSchema = { properties, $defs: { place } }
            tools = [7, tool('first'), tool('pin', { inputSchema })]
            handlers['tools/call'] = () => ({ structuredContent: { inputSchema } }))"));
        host.turn({callTool("mcp__plain__pin", Json::object())});
        const std::string place = R"({"properties":{"y":{},"x":{}},"type":"object"})";
        const auto tools = host.agent->session().latest<api::RequestHeader>()->prefix.tools;
        QCOMPARE(
            std::ranges::find(tools, "mcp__plain__pin", &api::ToolSchema::name)->parameters,
            fill(
                R"({"properties":{"why":{},"properties":%1,"at":{"items":%1,"type":"array"}},"type":"object"})",
                place));
        QVERIFY(!dumpJson(host.model.requests.back().body).contains("propertyOrder"));
    }

    void aPromptsImagesGoWithIt()
    {
        Scratch user;
        writePatch(user, {plain(user, R"(
            const data = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
            capabilities.prompts = {}
            handlers['prompts/list'] = () => ({ prompts: [{ name: 'odd', arguments: 7 }, { name: 'look' }] })
            handlers['prompts/get'] = () => ({ messages: [{ role: 'user', content: { type: 'image', data } }] }))")});
        QCOMPARE(user.graft({"run", "--model", "deepseek/scripted", "/plain:look"}).code, 0);
        const std::string sent = dumpJson(user.model.requests.at(0).body);
        QVERIFY(sent.find("data:image/png;base64,") < sent.find("[An image, sent just before.]"));
        VERIFY_CONTAINS(sent, "[An image, sent just before.]");
    }

    void sessionsShareAServerAndAFoldersOwnIsForThatFolder()
    {
        McpHost host;
        host.add(plain(host));
        const std::string shared = host.text("mcp__plain__pid");
        const Path other = host.write(host.root / "other/sub/file", "").parent_path();
        api::McpServerConfig own = plain(host, "tools = [tool('own')]");
        own.options.folder = other.parent_path();
        host.add(own);
        QCOMPARE(host.listed(host.open(other)), "mcp__plain__own");
        host.agent = host.open(host.work);
        QCOMPARE(host.listed(), "mcp__plain__pid");
        QCOMPARE(host.text("mcp__plain__pid"), shared);
        VERIFY_CONTAINS(host.text("mcp__plain__own"), "no tool named");
    }

    void awkwardNamesGetAliasesThatMapBack()
    {
        McpHost host;
        const std::vector<std::string> names{
            "a.b", "a/b", "a_b", "b__c", "天气", std::string(90, 'x'), std::string(91, 'x')};
        const McpServerPtr server =
            host.add(plain(host, fill("tools = %1.map((name) => tool(name))", dumpJson(names)), "a"));
        std::set<std::string> aliases{host.add(plain(host, "tools = [tool('c')]", "a__b"))->aliasOf("c"),
                                      host.add(plain(host, {}, "my server.v2"))->aliasOf("pid")};
        for (const std::string &name : names) {
            aliases.insert(server->aliasOf(name));
            QCOMPARE(host.text(server->aliasOf(name)), "ran " + name);
        }
        QCOMPARE(aliases.size(), names.size() + 2);
        QVERIFY(std::ranges::all_of(aliases, api::isToolName));
        QCOMPARE(host.listed(), join({aliases.begin(), aliases.end()}, " "));
        const std::string wordy = "set_the_threshold_of_each_finding";
        VERIFY_CONTAINS(host.add(plain(host, {}, std::string(30, 's')))->aliasOf(wordy), wordy);
    }

    void schemasAreMadePortable()
    {
        const std::vector<std::pair<const char *, const char *>> cases{
            {"null", R"({"type":"object","properties":{}})"},
            {R"({"$schema":"x","properties":{"a":{"type":"array"},"b":{"type":"object","required":true},"c":true},
                 "required":["a","a","gone"]})",
             R"({"type":"object","required":["a"],"properties":{"a":{"type":"array","items":{}},
                 "b":{"type":"object","properties":{}},"c":{}}})"},
            {R"({"oneOf":[{"properties":{"kind":{"const":"a"},"x":{"type":"number"}},"required":["x"]},
                          {"properties":{"kind":{"const":"b"}}}]})",
             R"({"type":"object","properties":{"kind":{"anyOf":[{"enum":["a"]},{"enum":["b"]}]},"x":{"type":"number"}}})"},
            {R"({"allOf":[{"$ref":"#/$defs/node"},{"properties":{"far":{"$ref":"urn:elsewhere"}},"required":["far"]}],
                 "$defs":{"node":{"type":"object","properties":{"next":{"$ref":"#/$defs/node","description":"More"}}}}})",
             R"({"type":"object","required":["far"],"properties":{"far":{},"next":{"description":"More"}}})"},
            {R"({"properties":{"url":{"type":["string","null"],"format":"uri","description":"Where"},"any":{"type":"any"}}})",
             R"x({"type":"object","properties":{"any":{},
                 "url":{"description":"Where (format: uri)","anyOf":[{"type":"string"},{"type":"null"}]}}})x"},
        };
        std::string script = R"(
            const $defs = Array.from({ length: 40 }, (_, n) => ({ properties: { a: { $ref: `#/$defs/${n + 1}` }, b: { $ref: `#/$defs/${n + 1}` } } }))
            tools = [tool('vast', { inputSchema: { $ref: '#/$defs/0', $defs } })]
            const properties = Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`p${n}`, { $ref: '#/d' }]))
            tools.push(tool('reread', { inputSchema: { properties, d: { type: 'string', examples: ['x'.repeat(400_000)] } } })))";
        for (size_t index = 0; index < cases.size(); ++index)
            script += fill("\ntools.push(tool('t%1', { inputSchema: %2 }))", index, cases[index].first);
        McpHost host;
        host.add(plain(host, script));
        std::map<std::string, std::string> schemas;
        for (const Exposure exposure : {Exposure::Listed, Exposure::Unlisted}) {
            for (const api::ToolSchema &tool :
                 host.tree->service<Tools>().schemas(host.agent->scope(), exposure))
                schemas[tool.name] = tool.parameters;
        }
        for (size_t index = 0; index < cases.size(); ++index)
            QCOMPARE(dumpJson(parseJson(schemas[fill("mcp__plain__t%1", index)])),
                     dumpJson(parseJson(cases[index].second)));
        QVERIFY(schemas["mcp__plain__vast"].size() < 100'000);
        QCOMPARE(qs(schemas["mcp__plain__reread"]).count("string"), 2);
        QCOMPARE(host.text("mcp__plain__t2", {{"kind", "b"}}), "ran t2");
    }

    void aRefusedToolIsSetAsideAndTheRequestRetried()
    {
        McpHost host;
        const McpServerPtr server =
            host.add(plain(host, "tools = ['a', 'ab', 'b', 'c'].map((name) => tool(name))"));
        host.turn({});
        const auto names = host.model.requests.back().toolNames();
        const auto place = std::ranges::find(names, "mcp__plain__a") - names.begin();
        QCOMPARE(
            host.turn({refuse(400, "Invalid schema for function 'mcp__plain__ab': no"),
                       refuse(400, fill("tools.%1.custom.input_schema: JSON schema is invalid", place))}),
            api::TurnEndKind::Completed);
        QCOMPARE(namesIn(host.model.requests.back()), "mcp__plain__b mcp__plain__c");
        VERIFY_CONTAINS(host.agent->session().latest<api::LlmRetry>()->failure.message, "mcp__plain__a, so");
        VERIFY_CONTAINS(server->status().tools[1].problem, "Invalid schema");
        QCOMPARE(host.agent->session().latest<api::RequestHeader>()->prefix.tools.size(), names.size() - 2);

        QCOMPARE(host.turn({refuse(400, "The temperature is wrong")}), api::TurnEndKind::Error);
        const Reply vague = refuse(400, "JSON schema conversion failed");
        QCOMPARE(host.turn({vague}), api::TurnEndKind::Completed);
        QCOMPARE(namesIn(host.model.requests.back()), "mcp_call mcp_search");
        QCOMPARE(host.turn({vague}), api::TurnEndKind::Error);
    }

    void everyKindOfContentReachesTheModel()
    {
        McpHost host;
        host.add(everything());
        QCOMPARE(api::blocksOf<api::ImageBlock>(host.call("mcp__all__get-tiny-image").content).size(), 1U);
        QVERIFY(host.call("mcp__all__get-structured-content", {{"location", "Chicago"}})
                    .value.contains("humidity"));
        VERIFY_CONTAINS(host.text("mcp__all__get-resource-links", {{"count", 1}}),
                        "[Resource demo://resource/dynamic/");
        VERIFY_CONTAINS(host.text("mcp__all__get-resource-reference", {{"resourceType", "Blob"}}),
                        "base64 blob");

        host.add(plain(host, R"(
            tools = [tool('odd'), tool('data'), tool('refuses')]
            handlers['tools/call'] = ({ name }) => {
              if (name === 'refuses') throw { code: -32602, message: 'No such city' }
              return name === 'data' ? { structuredContent: [1, 2] } : { isError: true, content: [
                { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }, { type: 'image', data: 'AAAA' }, { type: 'smell' },
                { type: 'resource', resource: { uri: 'a:b', mimeType: 'application/zip', blob: 'AAAA' } }] } })"));
        const ToolResult odd = host.call("mcp__plain__odd");
        QVERIFY(odd.isError);
        for (const char *part :
             {"audio/wav", "An image that cannot be shown", "smell", "3 bytes of application/zip"})
            VERIFY_CONTAINS(api::textOf(odd.content), part);
        QCOMPARE(host.text("mcp__plain__data"), "[1,2]");
        QCOMPARE(host.text("mcp__plain__refuses"), "No such city");
    }

    void resourcesAndInstructionsAreOffered()
    {
        McpHost host;
        host.add(everything());
        host.add(plain(host, "instructions = 'Mind the quince. ' + 'x'.repeat(50000)"));
        const std::string uri = "demo://resource/static/document/architecture.md";
        host.turn({callTool("mcp_list_resources", {{"filter", "ARCHITECTURE"}}),
                   callTool("mcp_read_resource", {{"server", "all"}, {"uri", uri}})});
        VERIFY_CONTAINS(host.results()[0], "all | " + uri);
        VERIFY_CONTAINS(host.results()[1], "# Everything Server");
        const std::string system = host.agent->session().latest<api::RequestHeader>()->prefix.system;
        VERIFY_CONTAINS(system, "## plain\nMind the quince.");
        QVERIFY(!system.contains(std::string(5000, 'x')));

        host.tree->service<Tools>().restrict(
            host.agent->context(), [](const std::string &name) { return !name.starts_with("mcp__"); });
        VERIFY_CONTAINS(host.text("mcp_read_resource", {{"server", "all"}, {"uri", uri}}),
                        "no MCP server named");
        host.turn({});
        QCOMPARE(namesIn(host.model.requests.back()), "");
        QVERIFY(!host.model.requests.back().text().contains("quince"));
    }

    void aToolThatIsNotReadOnlyAsks()
    {
        McpHost host;
        host.add(plain(host, "tools.push(tool('erase', { annotations: {} }))"));
        Session &session = host.agent->session();
        host.outcome = api::ApprovalOutcome::Rejected;
        VERIFY_CONTAINS(host.text("mcp__plain__erase"), "refused");
        session.append(api::PermissionChoice{api::PermissionPreset::DangerFullAccess});
        QCOMPARE(host.text("mcp__plain__erase"), "ran erase");
        session.append(api::PermissionChoice{api::PermissionPreset::ReadOnly});
        VERIFY_CONTAINS(host.text("mcp__plain__erase"), "refused");
        QCOMPARE(host.asked.size(), 2U);

        session.append(api::PermissionChoice{api::PermissionPreset::WorkspaceWrite});
        host.outcome = api::ApprovalOutcome::AllowedForSession;
        host.call("mcp__plain__erase");
        QCOMPARE(host.text("mcp__plain__erase"), "ran erase");
        session.append(api::PlanModeChoice{true});
        VERIFY_CONTAINS(host.text("mcp__plain__erase"), "Plan mode is on");
        QVERIFY(!host.call("mcp__plain__pid").isError);
        QCOMPARE(host.asked.size(), 3U);

        session.append(api::PlanModeChoice{false});
        session.append(api::PermissionChoice{api::PermissionPreset::ReadOnly});
        host.outcome = api::ApprovalOutcome::Rejected;
        VERIFY_CONTAINS(host.text("mcp__plain__erase"), "refused");
    }

    void appsAndTheModelEachGetTheirOwnTools()
    {
        McpHost host;
        host.add(plain(host, R"(
            tools = [tool('show', { _meta: { ui: { resourceUri: 'ui://map' } } }),
                     tool('pan', { _meta: { ui: { visibility: ['app'] } } }),
                     tool('think', { _meta: { ui: { visibility: ['model'] } } })])"));
        QCOMPARE(host.listed(), "mcp__plain__show mcp__plain__think");
        VERIFY_CONTAINS(host.text("mcp__plain__pan"), "no tool named");
        QCOMPARE(dumpJson(callAsApp(host, "mcp__plain__pan").value),
                 R"({"content":[{"text":"ran pan","type":"text"}]})");
        VERIFY_CONTAINS(api::textOf(callAsApp(host, "mcp__plain__think").content), "for the model alone");
        QCOMPARE(
            dumpJson(host.call("mcp__plain__show", {{"zoom", 2}}).meta),
            R"({"mcp":{"app":{"arguments":{"zoom":2},"resourceUri":"ui://map","result":{"content":[{"text":)"
            R"("ran show","type":"text"}]}},"server":"plain","title":"show","tool":"show"}})");
    }

    void switchingAToolOffDoesNotRestartItsServer()
    {
        McpHost host;
        api::McpServerConfig config = plain(host, "tools.push(tool('other'))");
        writePatch(host, {config});
        host.tree->reload();
        QVERIFY(eventually([&] { return host.listed() == "mcp__plain__other mcp__plain__pid"; }));
        const std::string pid = host.text("mcp__plain__pid");
        config.options.disabledTools = {"other"};
        writePatch(host, {config});
        host.tree->reload();
        QCOMPARE(host.listed(), "mcp__plain__pid");
        QCOMPARE(host.text("mcp__plain__pid"), pid);
        VERIFY_CONTAINS(host.tree->service<Mcp>().servers()[0]->status().origin, host.profilePatch.string());

        config.options.enabled = false;
        writePatch(host, {config});
        host.tree->reload();
        QCOMPARE(host.tree->service<Mcp>().servers()[0]->state(), api::McpState::Off);
        QVERIFY(!isRunning(pid));
    }

    void hundredsOfToolsAreFoundBySearchAlsoAfterARestart()
    {
        const Reply bill =
            callTool("mcp_call", {{"name", "mcp__plain__create_invoice"}, {"arguments", {{"sum", 5}}}});
        Scratch user(
            {callTool("mcp_search", {{"query", "invoices for a customer"}}), bill, say("Done"), bill});
        writePatch(user, {plain(user, manyTools)});
        QCOMPARE(user.run().code, 0);
        QCOMPARE(namesIn(user.model.requests[0]), "mcp_call mcp_search");
        QVERIFY(user.results()[0].starts_with("## mcp__plain__create_invoice\nBills a customer\n"));
        VERIFY_CONTAINS(user.results()[0], R"("sum":{"type":"number"})");
        VERIFY_CONTAINS(user.results()[1], "approval");

        QCOMPARE(user.run({"--continue", "--allow", "tool mcp__plain__create_invoice"}).code, 0);
        QCOMPARE(user.results().back(), "ran create_invoice");
        QCOMPARE(user.model.requests.back().body["tools"], user.model.requests[0].body["tools"]);
    }

    void aRestrictedToolIsOutOfReachOfTheSearch()
    {
        McpHost host;
        host.add(plain(host, manyTools));
        auto &tools = host.tree->service<Tools>();
        tools.restrict(host.agent->context(),
                       [](const std::string &name) { return !name.contains("invoice"); });
        VERIFY_CONTAINS(host.text("mcp_search", {{"query", "invoice"}}), "None of the 500");
        VERIFY_CONTAINS(host.text("mcp_call", {{"name", "mcp__plain__create_invoice"}}), "no tool named");
        VERIFY_CONTAINS(host.text("mcp_call", {{"name", "bash"}}), "not the name of an MCP tool");

        tools.restrict(host.agent->context(),
                       [](const std::string &name) { return name.ends_with("widget_7"); });
        host.turn({});
        QCOMPARE(namesIn(host.model.requests.back()), "mcp__plain__widget_7");
    }
};

QTEST_GUILESS_MAIN(McpToolsTest)
#include "mcptools_test.moc"
