#pragma once

#include "mcp-packages/packages.h"
#include "testeditor.h"

namespace graft::test {

inline const Reply askForColour = callTool("ask_user_question", parseJson(R"({"questions": [
    {"id": "a", "question": "Which?", "options": [{"label": "Red"}, {"label": "Blue"}]}]})"));

// `count` answers with the process id, the greeting and how often it was called. `ask` elicits a name.
inline Json counter(const Scratch &user)
{
    const std::string script = writeMcpScript(user, "counter", R"js(
import { createInterface } from 'node:readline';
const send = message => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const say = (id, text) => send({ id, result: { content: [{ type: 'text', text }] } });
const tools = ['count', 'ask'].map(name => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }));
let count = 0, asking;
for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params, result } = JSON.parse(line);
    if (method === 'initialize') send({ id, result: { protocolVersion: '2025-11-25', capabilities: { tools: {} } } });
    else if (method === 'tools/list') send({ id, result: { tools } });
    else if (params?.name === 'count') say(id, `${process.pid} ${process.env.GREETING} ${++count}`);
    else if (params?.name === 'ask') {
        asking = id;
        const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
        send({ id: 'q', method: 'elicitation/create', params: { message: 'Who?', requestedSchema } });
    } else if (result) say(asking, JSON.stringify(result));
    else if (id !== undefined) send({ id, error: { code: -32601, message: 'no' } });
}
)js");
    return {{{"name", "counter"},
             {"command", "node"},
             {"args", {script}},
             {"env", {{{"name", "GREETING"}, {"value", "hello"}}}}}};
}

inline const Json mixedPrompt = parseJson(R"([{"type": "text", "text": "Compare "},
    {"type": "resource_link", "name": "a", "uri": "file:///p/a%20b.txt"}, {"type": "text", "text": " with "},
    {"type": "resource", "resource": {"uri": "file:///p/c.txt#L2", "text": "unsaved words"}},
    {"type": "image", "mimeType": "image/png", "data":
     "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="}])");

inline constexpr const char *v2Client = R"js(
import * as acp from '@agentclientprotocol/sdk/experimental/v2';
import { spawn } from 'node:child_process';
import { Readable, Writable } from 'node:stream';
const graft = spawn('graft', ['acp'], { stdio: ['pipe', 'pipe', 'inherit'] });
const stream = acp.ndJsonStream(Writable.toWeb(graft.stdin), Readable.toWeb(graft.stdout));
await acp.client({ name: 'test' }).connectWith(stream, async agent => {
    await agent.request('initialize', { protocolVersion: 2, info: { name: 'test', version: '1' } });
    const session = await agent.buildSession(process.cwd()).start();
    await session.prompt('Go');
    console.log(await session.readTextUntilIdle());
});
graft.stdin.end();
)js";

inline const Json withForms{{"elicitation", {{"form", Json::object()}}}};

inline std::string statesOf(const LineClient &editor)
{
    std::vector<std::string> states;
    for (const Json &update : editor.updates("state_update"))
        states.push_back(update.value("stopReason", update["state"].get<std::string>()));
    return join(states, " ");
}

inline Outcome node(const Scratch &user, const QStringList &arguments, const char *input = "")
{
    Program program;
    program.setWorkingDirectory(qs(user.work.native()));
    program.start("node", arguments);
    program.write(input);
    program.closeWriteChannel();
    return program.finish();
}

inline void putGraftOnPath()
{
    qputenv("PATH",
            fill("%1:%2", Scratch::program("graft").parent_path(), qgetenv("PATH").toStdString()).c_str());
}

} // namespace graft::test
