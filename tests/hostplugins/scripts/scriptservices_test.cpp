#include "api/packages.h"
#include "host/llm.h"
#include "host/providers.h"
#include "scriptbench.h"

#include <QLocalSocket>
#include <QRegularExpression>

using namespace graft;
using namespace graft::test;
using Workspace = api::Grants::Workspace;

namespace {

void addEvaluator(ScriptBench &bench, const std::string &services, const std::string &body = {})
{
    bench.add("probe", scriptOf(evaluator + body, "'tools', " + services));
}

std::string refusalsOf(const ScriptBench &bench)
{
    std::vector<std::string> lines;
    for (const api::Refusal &refusal : bench.status().refusals) {
        for (const api::GrantItem &item : api::itemsOf(refusal.needs))
            lines.push_back(refusal.subject + " " + item.word);
    }
    return join(lines, ", ");
}

/// All that a script's server sends before it closes the connection, or that ends in `last`.
std::string answerTo(const ScriptBench &bench, const std::string &request, std::string_view last = "\1")
{
    QString path;
    const QRegularExpression announcement("served on the socket (.*)");
    const bool isServed = eventually([&] {
        path = announcement.match(qs(bench.scripts().log(bench.package))).captured(1);
        return !path.isEmpty();
    });
    if (!isServed)
        return "no socket";
    QLocalSocket socket;
    socket.connectToServer(path);
    socket.write(request.data(), std::ssize(request));
    std::string answer;
    const bool isWhole = eventually([&] {
        answer += socket.readAll().toStdString();
        return socket.state() == QLocalSocket::UnconnectedState || answer.ends_with(last);
    });
    return isWhole ? answer : "no whole answer";
}

std::string post(const std::string &path, const std::string &body = {})
{
    return fill("POST %1 HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: %2\r\n\r\n%3",
                path, body.size(), body);
}

const std::string collect = R"(
    globalThis.collect = async (options) => {
      const chunks = []
      const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hi' }] }]
      for await (const chunk of ctx.llm.stream({ provider: 'deepseek', model: 'scripted', messages, ...options })) {
        chunks.push(chunk)
        options?.see?.(chunk)
      }
      return chunks
    };)";

// It calls the tool `js` once, and then repeats the result.
const std::string parrot = R"(
    ctx.llm.registerAdapter(['parrot'], {
      providerInfo: id => ({ id, name: 'Parrot' }),
      listModels: async provider => [{ provider, id: 'grey', name: 'Grey' }],
      resolveModel: async (provider, id) => ({ provider, id, name: id, context: { contextWindow: 50000 } }),
      async* stream({ model, messages, tools, signal }) {
        if (model === 'mute') throw Object.assign(new Error('the parrot is asleep'), { code: 'AUTH' })
        while (model === 'endless' && !signal.aborted) yield { type: 'text-delta', index: 0, text: await new Promise(resolve => setImmediate(resolve, 'x'.repeat(1 << 20))) }
        const [result] = messages.at(-1).content
        if (result.type === 'tool-result') {
          const text = `${result.content[0].text} ${messages.at(-2).source.replayState.response}`
          yield { type: 'text-delta', index: 0, text }
          return yield { type: 'finish', reason: { kind: 'stop' } }
        }
        const { name } = tools.find(tool => tool.name === 'js' && tool.parameters.type === 'object')
        yield { type: 'tool-call-delta', index: 0, id: 'c1', name, argumentsDelta: '{"code":"return 6*7"}' }
        yield { type: 'finish', reason: { kind: 'tool-calls' }, replayState: { response: 'kept' } }
      },
    });)";

const std::string onePixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

} // namespace

class ScriptServicesTest : public QObject
{
    Q_OBJECT

private Q_SLOTS:
    void anInstallAsksForTheGrantsThatAPluginsServicesNeed()
    {
        ScriptBench bench;
        const std::string code = scriptOf(R"(
            const providers = ctx.llm.listProviders().map(provider => provider.id)
            ctx.on('llm/adapters-updated', () => {})
            ctx.inject(['fs'], () => {})
            const hasWeb = Boolean(ctx.get('web'))
            tool('look', () => `${providers} ${hasWeb}`))",
                                          "'tools', 'llm'");
        const Path folder = bench.makePackage("looker", bench.root / "looker", code);
        const Outcome added = bench.graft({"plugin", "add", "--yes", folder});
        QVERIFY2(added.code == 0, added.err.c_str());
        VERIFY_CONTAINS(added.out + added.err, "Call your models");
        QCOMPARE(bench.graft({"plugin", "grants", "looker"}).out, "network\nworkspace:read\nmodels\n");
        bench.model.add({callTool("look", Json::object())});
        QCOMPARE(bench.run().code, 0);
        QCOMPARE(bench.results().at(0), "deepseek-official true");
    }

    void aServiceWithoutItsGrantRefusesAndIsNotFoundByAProbe()
    {
        ScriptBench bench;
        addEvaluator(bench, "'web'");
        QCOMPARE(bench.js("return typeof ctx.get('llm')"), "undefined");
        QCOMPARE(bench.js("return ctx.web.search({ query: 'x' }).catch(error => error.code)"), "NOT_GRANTED");
        QCOMPARE(bench.js("try { ctx.on('llm/stream', () => {}) } catch (error) { return error.code }"),
                 "NOT_GRANTED");
        QCOMPARE(bench.js("try { ctx.on('fs/observed', () => {}) } catch (error) { return error.code }"),
                 "NOT_GRANTED");
        QCOMPARE(
            refusalsOf(bench),
            "web network, llm models, web.search network, llm/stream models, fs/observed workspace:read");
        bench.grant({.network = true, .workspace = Workspace::Read, .models = true});
        QCOMPARE(refusalsOf(bench), "");
        QCOMPARE(bench.js("return ctx.get('llm').listProviders()[0].id"), "deepseek-official");
        QCOMPARE(bench.js("return ctx.web.search({ query: 'x' }).catch(error => error.code)"),
                 "WEB_PROVIDER_UNAVAILABLE");
    }

    void aScriptWithNoGrantTakesNoProvidersPlaceAndLoadsNoServiceThatItLacks()
    {
        ScriptBench bench;
        addEvaluator(bench, "");
        QCOMPARE(bench.js("return typeof ctx.root.get('web')"), "undefined");
        for (const std::string kind : {"Search", "Fetch"}) {
            QCOMPARE(bench.js(fill(R"(return new Promise(resolve => ctx.inject(['web'], ({ web }) => {
                try { resolve(web.register%1Provider({ id: 'a', available: () => true })) } catch (error) { resolve(error.code) } })))",
                                   kind)),
                     "NOT_GRANTED");
        }
        QVERIFY(!bench.hasTool("web_search"));
        QCOMPARE(bench.js("ctx.get('sessions'); await new Promise(setImmediate); return 1"), "1");
        QCOMPARE(std::ranges::count(bench.status().contributions, api::Contribution::Kind::Missing,
                                    &api::Contribution::kind),
                 0);
    }

    void theWebToolsUseAScriptsProvidersWhileTheyAreAvailable()
    {
        ScriptBench bench("- { id: web, config: { fetchProvider: mine } }");
        addEvaluator(bench, "'web'", R"(
            ctx.web.registerSearchProvider({ id: 'mine', available: () => globalThis.hasKey, search: async ({ query }) =>
              ({ sources: [1, 2].map(n => ({ url: `https://example.org/${n}`, title: query })), truncated: false }) })
            ctx.web.registerFetchProvider({ id: 'mine', available: () => true, fetch: async ({ url }) =>
              ({ url, statusCode: 200, body: { kind: 'html', content: '<h1>Hello</h1>' }, truncated: false }) }))");
        bench.grant({.network = true});
        QVERIFY(!bench.hasTool("web_search"));
        bench.js("globalThis.hasKey = true");
        QVERIFY(eventually([&] { return bench.js("return 1") == "1" && bench.hasTool("web_search"); }));
        VERIFY_CONTAINS(bench.call("web_search", {{"queries", {"owls"}}}), "owls\nhttps://example.org/2");
        QCOMPARE(bench.js("return ctx.web.search({ query: 'q', maxResults: 1 })"),
                 fill(R"({"sources":[{"title":"q","url":"%1"}],"truncated":true})", "https://example.org/1"));
        bench.allow();
        VERIFY_CONTAINS(bench.call("web_fetch", {{"url", "https://example.org/"}}), "# Hello");
        VERIFY_CONTAINS(
            bench.js("return (await ctx.web.fetch({ url: 'https://example.org/' })).body.content"),
            "# Hello");
    }

    void routesAreServedOnAPrivateSocketThatGoesWithThem()
    {
        ScriptBench bench;
        addEvaluator(bench, "'webServer', 'connection'", R"(
            const { webServer } = ctx
            globalThis.routes = [
              webServer.register({ kind: 'prefix', path: '/a', handler: (req, res) => res.end('short') }),
              webServer.register({ kind: 'prefix', path: '/a/echo', handler: async (req, res) =>
                res.end(Buffer.concat(await req.toArray())) }),
              webServer.register({ kind: 'exact', path: '/broken', handler() { throw new Error('no') } }),
              webServer.registerUpgrade({ path: '/up', handler: (req, socket) => socket.write('upgraded') }),
              ctx.connection.rpc.handle('/calc', async (name, n) => ({ ok: true, value: `${name} ${n * 2}` })),
            ])");
        QVERIFY(answerTo(bench, post("/a/other")).ends_with("short"));
        const std::string large(3 << 20, 'x');
        QVERIFY(answerTo(bench, post("/a/echo/1", large)).ends_with("\r\n\r\n" + large));
        VERIFY_CONTAINS(answerTo(bench, post("/ab")), " 404 ");
        VERIFY_CONTAINS(answerTo(bench, post("/broken")), " 400 ");
        QCOMPARE(answerTo(bench,
                          "GET /up HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: x\r\n\r\n",
                          "upgraded"),
                 "upgraded");
        VERIFY_CONTAINS(
            answerTo(bench, post("/calc/twice", R"({"rpcId":"7","method":"twice","payload":21})")),
            R"({"type":"server-response","rpcId":"7","result":{"ok":true,"value":"twice 42"}})");
        QCOMPARE(bench.js("try { ctx.webServer.renderIndex('') } catch (error) { return error.message }"),
                 "Graft does not offer webServer.renderIndex to script plugins");
        QCOMPARE(refusalsOf(bench), "");

        const auto hasSocket = [&] {
            return bench.asUser("ls " + (bench.graftHome / "run/plugin-*").native()).contains(".sock");
        };
        QVERIFY(hasSocket());
        bench.js("routes.forEach(remove => remove())");
        QVERIFY(eventually([&] { return !hasSocket(); }));
    }

    void aScriptStreamsFromAModelAndCanStopIt()
    {
        ScriptBench bench;
        addEvaluator(bench, "'llm'", collect);
        QCOMPARE(bench.js("return (await collect()).at(-1).reason.failure.code"), "NOT_GRANTED");
        QVERIFY(bench.model.requests.empty());
        bench.grant({.models = true});

        bench.model.add({{.text = {"One ", "two"}, .calls = {{"f", {{"n", 1}}, "c1"}}, .reasoning = "Hm"}});
        QCOMPARE(
            bench.js(
                "const chunks = await collect({ system: 'Be brief', tools: [{ name: 'f', description: 'f', parameters: {} }] });"
                "return [chunks.at(-1).reason.kind, ...chunks.filter(c => c.block).map(c => c.index + (c.block.text ?? c.block.arguments))].join('|')"),
            R"(tool-calls|0Hm|1One two|2{"n":1})");
        VERIFY_CONTAINS(bench.model.requests.at(0).text(), "Be brief");

        bench.model.add({refuse(429, "slow down"), {.text = {"Wait"}, .hold = true}});
        QCOMPARE(bench.js("return (await collect()).at(-1).reason.failure.code"), "RATE_LIMIT");
        QCOMPARE(
            bench.js(
                "const stop = new AbortController();"
                "return (await collect({ signal: stop.signal, see: () => stop.abort() })).at(-1).reason.kind"),
            "aborted");
        QVERIFY(eventually([&] { return !bench.model.isHolding(); }));
        QCOMPARE(
            bench.js(
                "return (await ctx.llm.resolveModelInfo('deepseek', 'scripted')).context.contextWindow > 0"),
            "true");
    }

    void aTemperatureIsSentUnlessTheModelRefusesIt()
    {
        ScriptBench bench;
        addEvaluator(bench, "'llm'", collect);
        bench.grant({.models = true});
        bench.model.add({say("Cold"), refuse(400, "Unsupported parameter: 'temperature'"), say("Plain")});
        const std::string ask = "return (await collect({ temperature: 0 })).find(c => c.block).block.text";
        QCOMPARE(bench.js(ask), "Cold");
        QCOMPARE(bench.model.requests.back().body["temperature"], 0);
        QCOMPARE(bench.js(ask), "Plain");
        QVERIFY(!bench.model.requests.back().body.contains("temperature"));
        VERIFY_CONTAINS(bench.scripts().log(bench.package), "asked again without the temperature");
    }

    void aReplyStreamsPastAListenerThatSeesNoKey()
    {
        ScriptBench bench;
        addEvaluator(bench, "'llm'", R"(
            ctx.on('llm/stream', ({ messages }, next) => { globalThis.asked = messages[0].content[0].text; return next() }))");
        bench.grant({.models = true});
        const std::string key = qgetenv("DEEPSEEK_API_KEY").toStdString();
        std::string streamed;
        const auto watch = bench.tree->root.on<SessionAppended>(
            [&](Session *, const api::SessionEvent &event) {
                if (event.type == "assistant/chunk")
                    streamed += dumpJson(toJson(event));
            },
            {.global = true});
        bench.model.add({{.text = {"Thinking of "}, .hold = true}});
        bench.agent->session().append(api::ModelSelection{"deepseek", "scripted"});
        bench.agent->send(api::userMessage("My key is " + key));
        QVERIFY(eventually([&] { return streamed.contains("Thinking of "); }));
        bench.model.release({"tusks"});
        QCOMPARE(wait(bench.agent->whenIdle({})).kind, api::TurnEndKind::Completed);
        watch.dispose();
        const std::string asked = bench.js("return asked");
        QVERIFY2(asked.starts_with("My key is ") && !asked.contains(key), asked.c_str());
    }

    void aScriptsModelIsListedAndRunsATurn()
    {
        ScriptBench bench;
        addEvaluator(bench, "'llm'", parrot);
        VERIFY_CONTAINS(bench.status().problem, "no grant to use llm.registerAdapter");
        bench.grant({.models = true});
        auto &providers = bench.tree->service<Providers>();
        QVERIFY(eventually([&] { return !providers.describe(providers.find("parrot")).models.empty(); }));
        QCOMPARE(providers.describe(providers.find("parrot")).models.at(0).name, "Grey");
        QCOMPARE(providers.route({"parrot", "grey"}).model.contextWindow, 50'000);
        VERIFY_CONTAINS(bench.js("ctx.llm.registerAdapter(['deepseek'], {})"), "already a provider");

        const Outcome outcome = bench.graft({"run", "--model", "parrot/grey", "Count."});
        QVERIFY2(outcome.code == 0, outcome.err.c_str());
        QCOMPARE(outcome.out, "42 kept\n");
        VERIFY_CONTAINS(bench.graft({"run", "--model", "parrot/mute", "Count."}).err, "the parrot is asleep");
        QVERIFY(bench.model.requests.empty());
        const auto endless = std::make_shared<LlmRequest>(api::ModelSelection{"parrot", "endless"});
        VERIFY_CONTAINS(errorOf([&] { wait(bench.tree->service<Llm>().stream(endless, {}, {})); }), "16 MiB");

        bench.addPatch("- { id: probe, disabled: true }");
        VERIFY_CONTAINS(errorOf([&] { providers.find("parrot"); }), "There is no provider");
    }

    void aListenerPassesOnAltersOrReplacesAReply()
    {
        ScriptBench bench;
        addEvaluator(bench, "'llm'", R"(
            ctx.on('llm/stream', async function* ({ messages }, next) {
              const asked = JSON.stringify(messages)
              if (asked.includes('From the cache'))
                return yield* [{ type: 'text-delta', index: 0, text: 'Cached' }, { type: 'finish', reason: { kind: 'stop' } }]
              for await (const chunk of next())
                yield asked.includes('Shout') && chunk.block ? { ...chunk, block: { type: 'text', text: chunk.block.text.toUpperCase() } } : chunk
            });)" + collect);
        bench.grant({.models = true});
        const auto replyTo = [&](const std::string &text) {
            return bench.js(
                fill("const chunks = await collect({ messages: [{ role: 'user', content: '%1' }] });"
                     "return chunks.find(c => c.block)?.block.text ?? chunks.at(-1).reason.failure.code",
                     text));
        };
        bench.model.add({say("plain"), refuse(429, "slow down"), say("quiet")});
        QCOMPARE(replyTo("Speak"), "plain");
        QCOMPARE(replyTo("Speak"), "RATE_LIMIT");
        QCOMPARE(replyTo("From the cache"), "Cached");
        QCOMPARE(replyTo("Shout"), "QUIET");
    }

    void aToolGivesAnImageThatItSavedAsAnAttachment()
    {
        ScriptBench bench;
        addEvaluator(bench, "'attachments'",
                     fill(R"(
            tool('draw', () => ctx.attachments.saveImage({ data: Buffer.from('%1', 'base64'), mediaType: 'image/png' }),
                 { output: { render: (_, attachment) => [{ type: 'text', text: JSON.stringify(attachment) }, { type: 'image', attachment }] } }))",
                          onePixel));
        const std::string reference = bench.use("draw");
        VERIFY_CONTAINS(reference, R"("width":1,"height":1)");
        QCOMPARE(api::blocksOf<api::ImageBlock>(bench.last.content).size(), 1U);
        bench.scripts().restart(bench.package);
        bench.settle();
        QCOMPARE(
            bench.js(fill(
                "const { ref, data } = await ctx.attachments.readImage(%1); return data.length === ref.bytes",
                reference)),
            "true");
        QCOMPARE(
            bench.js(
                "return ctx.attachments.saveImage({ data: Buffer.from('text'), mediaType: 'image/png' }).catch(e => e.code)"),
            "INVALID_IMAGE");
    }

    void filesAreReadAndChangedOnlyAsTheGrantsAllow()
    {
        ScriptBench bench;
        const std::string path = bench.write("notes.txt", "\xEF\xBB\xBFone\r\ntwo\r\none\r\n");
        addEvaluator(bench, "'fs'");
        const auto onFile = [&](const std::string &code) {
            return bench.js(fill(
                "const file = await ctx.fs.resolve('%1'); try { return await %2 } catch (error) { return error.code }",
                path, code));
        };
        QVERIFY(onFile("ctx.fs.readText(file)").starts_with("FS_"));
        bench.grant({.workspace = Workspace::Read});
        QCOMPARE(onFile("ctx.fs.readText(file)"), "one\r\ntwo\r\none\r\n");
        QCOMPARE(onFile("ctx.fs.readBytes(file, undefined, 3)"), "FS_TOO_LARGE");
        QCOMPARE(
            bench.js(
                "return (await ctx.fs.listDir(await ctx.fs.resolve('.'))).find(e => e.name === 'notes.txt').type"),
            "file");
        QVERIFY(onFile("ctx.fs.writeText(file, '')").ends_with("_DENIED"));
        VERIFY_CONTAINS(refusalsOf(bench), "workspace:write");

        bench.js(
            "ctx.on('fs/observed', (file, seen, actor) => globalThis.seen = `${file.displayPath} ${seen.kind} ${actor.agent.id}`)");
        bench.readFile(path);
        QVERIFY(eventually([&] {
            return bench.js("return globalThis.seen") == fill("%1 present %2", path, bench.agent->id());
        }));

        bench.grant({.workspace = Workspace::Write});
        QCOMPARE(onFile("ctx.fs.editText(file, { oldString: 'one', newString: '1' })"), "FS_AMBIGUOUS_EDIT");
        QCOMPARE(onFile("ctx.fs.writeText(file, '', { kind: 'replaceIfVersion', version: 'old' })"),
                 "FS_STALE_VERSION");
        QCOMPARE(onFile("ctx.fs.writeText(file, '', { kind: 'createIfAbsent' })"), "FS_NOT_OBSERVED");
        onFile(R"(ctx.fs.editText(file, { oldString: 'one\ntwo', newString: '$&\n2' }))");
        QCOMPARE(bench.read(path), "\xEF\xBB\xBF$&\r\n2\r\none\r\n");
    }

    void commandsRunInTheScriptsOwnSandbox()
    {
        ScriptBench bench;
        const std::string outside = bench.write(bench.home / "private.txt", "mine");
        addEvaluator(
            bench, "'shell', 'subprocess', 'sandboxPolicy'",
            "globalThis.sh = (command, more) => ctx.shell.run(ctx.shell.resolve({ command, ...more }))");
        VERIFY_CONTAINS(bench.js("return sh('true')"), "no grant to start programs");
        QCOMPARE(bench.js("return ctx.sandboxPolicy.resolve({ mode: 'danger-full-access' }).mode"),
                 "read-only");

        bench.grant({.workspace = Workspace::Write, .programs = true});
        QCOMPARE(
            bench.js(
                "const r = await sh('cat > made; echo $A; echo bad >&2; exit 3', { stdin: 'in', env: { A: 'a' } });"
                "return [r.exitCode, r.stdout.text, r.stderr.text].join('')"),
            "3a\nbad\n");
        QCOMPARE(bench.read("made"), "in");
        QCOMPARE(
            bench.js(fill(
                "return (await sh('cat %1', { sandboxPolicy: { mode: 'danger-full-access' } })).exitCode",
                outside)),
            "1");
        VERIFY_CONTAINS(bench.js("return sh('true', { sandboxPolicy: { mode: 'read-only' } })"),
                        "does not offer");
        QCOMPARE(
            bench.js(
                "const r = await sh('sleep 600 | cat', { timeoutMs: 50 }); return `${r.timedOut} ${r.signal}`"),
            "true SIGTERM");
        QCOMPARE(bench.js("const { stdout } = await sh('seq 100000', { stdoutMaxBytes: 7 });"
                          "return `${stdout.text}${stdout.truncated} ${fs.statSync(stdout.spillPath).size}`"),
                 "100000\ntrue 588895");
        QCOMPARE(
            bench.js(
                "const job = ctx.shell.start(ctx.shell.resolve({ command: 'echo out; echo err >&2' })); await job.done;"
                "return job.status + job.readOutput().delta + job.readOutput().delta"),
            "completedout\n[stderr]\nerr\n");
        QCOMPARE(
            bench.js(
                "const argv = [await ctx.subprocess.resolveExecutable('sleep'), '600'];"
                "const child = ctx.subprocess.spawn({ argv, cwd: '.', graceMs: 100, stdio: { stdin: 'ignore', stdout: 'pipe', stderr: 'inherit' } });"
                "child.terminate(); return await child.waitForExit() && (await child.done).signal"),
            "SIGTERM");
    }

    void aDomainsRecordsOutlastTheProcess()
    {
        ScriptBench bench;
        addEvaluator(bench, "'storageDomain'", R"(
            const { defineDomain, domainTable } = await import('@deepseek-ai/dsh-storage-domain')
            const anything = { parse: value => value }
            globalThis.open = version => ctx.storageDomain.open(defineDomain({ name: 'notes', version, tables: { pages: domainTable(anything) } }))
            ctx.on('domain/changed', ({ key }) => globalThis.changed = key))");
        QCOMPARE(bench.js("const pages = (await open(1)).table('pages');"
                          "for (const key of ['b', '../a', 'c', 'b']) await pages.put(key, { key });"
                          "await pages.delete('c'); return changed"),
                 "c");
        bench.scripts().restart(bench.package);
        bench.settle();
        QCOMPARE(bench.js("return open(2).catch(error => error.code)"), "version-mismatch");
        QCOMPARE(bench.js("return [...(await open(1)).table('pages').entries()]"),
                 R"([["b",{"key":"b"}],["../a",{"key":"../a"}]])");
    }
};

QTEST_GUILESS_MAIN(ScriptServicesTest)
#include "scriptservices_test.moc"
