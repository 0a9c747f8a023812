#pragma once

#include "acp-packages/packages.h"
#include "api/acpsettings.h"
#include "clientplugins/settingspage.h"

namespace graft::test {

/// An agent that speaks the version of its first argument. It makes a session if its home has an `account`,
/// or PILOT_KEY is right, and notes in its home what it is asked.
inline std::string pilotScript(const Scratch &user)
{
    return writeAcpScript(user, "pilot", R"js(
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline/promises'
import { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
const [version, mode] = process.argv.slice(2), isV1 = version === '1', { env } = process
const at = name => `${env.HOME}/${name}`
const note = line => appendFileSync(at('notes'), `${line}\n`)
const admit = who => writeFileSync(at('account'), who)
if (env.PILOT_REACH) {
  const can = deed => { try { return deed(), true } catch { return false } }
  const reach = [can(() => writeFileSync(env.PILOT_REACH, 'x')), can(() => readFileSync(at('../../acp-agents.json')))]
  writeFileSync(at(`reach${mode ?? ''}`), reach.join())
}
writeFileSync(at('given.json'), JSON.stringify(env))
if (mode === '--login') {
  const word = await createInterface({ input: process.stdin, output: process.stdout }).question(`${env.PROMPT}: `)
  if (word === 'sesame') admit('terminal')
  process.exit(word === 'wrong' ? 3 : 0)
}
const { agent, ndJsonStream, RequestError } = await import(`@agentclientprotocol/sdk${isV1 ? '' : '/experimental/v2'}`)
const method = (id, type, more) => ({ [isV1 ? 'id' : 'methodId']: id, name: id, type, ...more })
const authMethods = [
  ...['Printed page', 'Opened page', 'Asked page', 'Form', 'Nothing'].map(id => method(id, isV1 ? undefined : 'agent')),
  method('Terminal', 'terminal', { description: 'Runs its own login.', args: ['--login', at('../../acp-agents.json')],
                                   env: isV1 ? { PROMPT: 'Word' } : [{ name: 'PROMPT', value: 'Word' }] }),
  ...isV1 ? [] : [method('Key', 'env_var', { link: 'https://pilot.example/keys',
      vars: [{ name: 'PILOT_KEY', label: 'API key' }, { name: 'PILOT_TEAM', secret: false, optional: true }] })],
]
const values = { model: 'small', effort: '' }
const select = (id, category, choices) => ({ [isV1 ? 'id' : 'configId']: id, name: id, category, type: 'select',
  currentValue: values[id], options: choices.map(value => ({ value, name: value })) })
const options = () => ({ configOptions: [select('model', 'model', ['small', 'large']),
  ...values.model === 'large' ? [select('effort', 'thought_level', ['', 'high'])] : []] })
const browser = async () => { while (!existsSync(at('visited'))) await sleep(20); admit('browser') }
const ways = {
  async 'Printed page'() { console.error('Visit https://login.example/device?code=42.'); await browser() },
  async 'Opened page'() { spawn(env.BROWSER, ['https://login.example/opened'], { stdio: 'ignore' }); await browser() },
  async 'Asked page'(ask, client) {
    const { action } = await ask({ mode: 'url', elicitationId: 'page', url: 'https://login.example/asked' })
    if (action === 'accept') browser().then(() => client.notify('elicitation/complete', { elicitationId: 'page' }))
  },
  async Form(ask) {
    const requestedSchema = { type: 'object', properties: { team: { type: 'string', title: 'Team' } } }
    admit((await ask({ mode: 'form', requestedSchema })).content.team)
  },
  Nothing() {},
  Key() { throw new RequestError(-32603, `the key ${env.PILOT_KEY} is refused`) },
}
const info = { name: 'pilot', version: '7.1' }
agent({ name: 'pilot' })
  .onRequest('initialize', () => isV1
    ? { protocolVersion: 1, agentInfo: info, agentCapabilities: { auth: { logout: {} } }, authMethods }
    : { protocolVersion: 2, info, capabilities: { session: {} }, authMethods })
  .onRequest('session/new', () => {
    if (existsSync(at('offline'))) throw new RequestError(-32603, 'Internal error', `proxy refused ${env.PILOT_KEY}`)
    if (!existsSync(at('account')) && env.PILOT_KEY !== 'right-key') throw RequestError.authRequired()
    return { sessionId: 's', ...options() }
  })
  .onRequest('session/set_config_option', ({ params }) => (values[params.configId] = params.value, options()))
  .onRequest('session/close', () => ({}))
  .onRequest(isV1 ? 'authenticate' : 'auth/login', async ({ params, client, requestId }) => {
    note(`authenticate ${params.methodId}`)
    const ask = more => client.request('elicitation/create', { requestId, message: 'Who is it?', ...more })
    await ways[params.methodId](ask, client)
    return {}
  })
  .onRequest(isV1 ? 'logout' : 'auth/logout', () => (rmSync(at('account'), { force: true }), {}))
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
)js");
}

inline Json pilot(const Scratch &user, int version = 1)
{
    return {{"name", "Pilot"}, {"command", "node"}, {"args", {pilotScript(user), std::to_string(version)}}};
}

inline void writeAgents(const Scratch &user, const Json &agents)
{
    user.write(user.graftHome / "acp-agents.json", dumpJson({{"agents", agents}}));
}

inline Path profileOf(const Scratch &user, const std::string &id = "pilot")
{
    return user.graftHome / "acp-profiles" / id;
}

inline bool isPilotRunning(const Scratch &user)
{
    return std::ranges::any_of(std::filesystem::directory_iterator("/proc"), [&](const auto &process) {
        std::string line;
        return std::getline(std::ifstream(process.path() / "cmdline"), line)
               && line.contains((user.root / "acp-scripts/pilot.mjs").string());
    });
}

/// The Registry's address always leads to this machine.
inline void configurePage(const Scratch &user, Json config = Json::object())
{
    config.emplace("registryUrl", user.model.url() + "/no-registry");
    user.write(user.profilePatch, dumpJson(Json::array({{{"id", "acp-settings"}, {"config", config}}})));
}

} // namespace graft::test
