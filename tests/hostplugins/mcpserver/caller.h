#pragma once

#include "mcp-packages/packages.h"

namespace graft::test {

inline const std::string servingToken = "the-token-of-this-test";

/// `graft mcp-server --http`, once it listens.
struct HttpServing
{
    explicit HttpServing(const Scratch &user, std::vector<std::string> words = {})
    {
        words.insert(words.begin(), {"mcp-server", "--http"});
        program = user.start(words);
        if (!eventually([&] { return program->canReadLine() || program->state() == QProcess::NotRunning; }))
            throw Error("the server did not start");
        url = program->readLine().trimmed().toStdString();
    }

    std::unique_ptr<Program> program;
    std::string url;
};

/// The official SDK's client in a process of its own, connected to the real `graft mcp-server`.
class Caller
{
public:
    struct Options
    {
        bool isModern = false;
        bool usesHttp = false;
        bool elicits = false;
        std::vector<std::string> words;
    };

    Caller(const Scratch &user, const Options &options)
    {
        Json setup = toJson(options);
        setup["graft"] = Scratch::program("graft").string();
        if (options.usesHttp) {
            qputenv("GRAFT_MCP_TOKEN", servingToken.c_str());
            setup.update({{"url", m_http.emplace(user, options.words).url}, {"token", servingToken}});
        }
        m_node.setWorkingDirectory(qs(user.work.native()));
        m_node.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        m_node.start("node", {qs(writeMcpScript(user, "caller", script)), qs(dumpJson(setup))});
        era = next("era").get<std::string>();
    }
    ~Caller()
    {
        m_node.closeWriteChannel();
        m_node.finish();
    }

    /// Calls a method of the SDK's client, whose outcome is the next "result" or "error".
    void begin(const std::string &method, const Json &params = {})
    {
        tell({{"method", method}, {"params", params}});
    }
    void beginTool(const std::string &name, const Json &arguments)
    {
        begin("callTool", {{"name", name}, {"arguments", arguments}});
    }
    Json request(const std::string &method, const Json &params = {})
    {
        begin(method, params);
        return next("result");
    }
    Json call(const std::string &name, const Json &arguments = Json::object())
    {
        beginTool(name, arguments);
        return next("result");
    }
    void cancel() { tell({{"cancel", true}}); }
    void answer(const std::string &action, const Json &content = Json::object())
    {
        tell({{"answer", {{"action", action}, {"content", content}}}});
    }

    /// The next thing of one kind that the client reports. Throws for an error that comes in its place.
    Json next(const std::string &kind)
    {
        const auto hasCome = [&] {
            while (m_node.canReadLine()) {
                const Json line = parseJson(m_node.readLine().toStdString());
                heard[line.begin().key()].push_back(line.front());
            }
            return !heard[kind].empty() || !heard["error"].empty();
        };
        if (!eventually(hasCome) || heard[kind].empty())
            throw Error("no %1 came, but %2", kind, dumpJson(Json(heard)));
        const Json first = heard[kind].front();
        heard[kind].pop_front();
        return first;
    }

    std::string era;
    std::map<std::string, std::deque<Json>> heard;

private:
    void tell(const Json &command) { m_node.write(QByteArray::fromStdString(dumpJson(command) + "\n")); }

    static constexpr const char *script = R"js(
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createInterface } from 'node:readline';

const setup = JSON.parse(process.argv[2]);
const report = kind => value => console.log(JSON.stringify({ [kind]: value ?? null }));
const client = new Client({ name: 'caller', version: '1' }, {
    capabilities: setup.elicits ? { elicitation: { form: {} } } : {},
    versionNegotiation: { mode: setup.isModern ? 'auto' : 'legacy' },
});
let answer, calling;
if (setup.elicits) {
    client.setRequestHandler('elicitation/create', ({ params }) => new Promise(resolve => {
        answer = resolve;
        report('question')(params);
    }));
}
client.fallbackNotificationHandler = async ({ method }) => report('notification')(method);
await client.connect(setup.usesHttp
    ? new StreamableHTTPClientTransport(new URL(setup.url),
                                        { requestInit: { headers: { Authorization: `Bearer ${setup.token}` } } })
    : new StdioClientTransport({ command: setup.graft, args: ['mcp-server', ...setup.words], env: process.env }));
report('era')(client.getProtocolEra());

for await (const line of createInterface({ input: process.stdin })) {
    const command = JSON.parse(line);
    if (command.cancel) {
        calling.abort();
    } else if (command.answer) {
        answer(command.answer);
    } else {
        calling = new AbortController();
        client[command.method](command.params ?? undefined, { signal: calling.signal, onprogress: report('progress') })
            .then(report('result'), error => report('error')(error.message));
    }
}
await client.close();
)js";

    std::optional<HttpServing> m_http;
    Program m_node;
};

} // namespace graft::test
