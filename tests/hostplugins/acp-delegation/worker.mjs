// An ACP agent that does as the lines of its prompt say which begin with "> ", and answers with what came of each.
// It notes what happens to it in its home.
import { spawn } from 'node:child_process'
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk'

const home = process.env.HOME
const values = { model: 'small', effort: 'low', fast: false }
let session
let isCancelled = false
let isRefusing = false

const note = line => appendFileSync(`${home}/notes`, `${line}\n`)
const select = (id, category, ...choices) => ({
  id,
  name: id,
  category,
  type: 'select',
  currentValue: values[id],
  options: choices.map(value => ({ value, name: `Model ${value}` })),
})
const options = () => ({
  configOptions: [
    select('model', 'model', 'small', 'large'),
    select('effort', 'thought_level', 'low', 'high'),
    { id: 'fast', name: 'Fast', type: 'boolean', currentValue: values.fast },
  ],
})

function open({ params }) {
  if (existsSync(`${home}/signed-out`)) throw new RequestError(-32603, 'Internal error', { why: 'the proxy said 407' })
  session = params
  if (params.mcpServers?.length) writeFileSync(`${home}/bridge.json`, JSON.stringify(params.mcpServers[0]))
  return { sessionId: params.sessionId ?? `session-${Date.now()}`, ...options() }
}

const greeting = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'worker', version: '1' } }

// The server is left running, as agents leave it.
async function overStdio({ command, args, env }, method, params) {
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, value]))
  const server = spawn(command, args, { env: variables, stdio: ['pipe', 'pipe', 'inherit'] })
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]()
  const send = body => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...body })}\n`)
  if (!params._meta) {
    send({ id: 0, method: 'initialize', params: greeting })
    await lines.next()
    send({ method: 'notifications/initialized' })
  }
  send({ id: 'call', method, params })
  const { result, error } = JSON.parse((await lines.next()).value)
  return result ?? { content: [{ text: `error ${error.code}` }] }
}

async function bridge(method, params) {
  const [{ url, headers }] = session.mcpServers
  if (!url) return overStdio(session.mcpServers[0], method, params)
  const sent = { 'content-type': 'application/json', 'accept': 'application/json, text/event-stream' }
  for (const { name, value } of headers) sent[name] = value
  const post = body =>
    fetch(url, { method: 'POST', headers: sent, body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...body }) })
  const hello = await post({ method: 'initialize', params: greeting })
  sent['mcp-session-id'] = hello.headers.get('mcp-session-id')
  return JSON.parse(/\{.*\}/.exec(await (await post({ method, params })).text())[0]).result
}

const steps = {
  say: text => text,
  refuse: () => (isRefusing = true),
  quit: () => (isCancelled = true),
  settings: () => `${values.model} ${values.effort} ${values.fast}`,
  fail: text => Promise.reject(new RequestError(-32603, text)),
  async wait(name) {
    while (!isCancelled && !existsSync(`${home}/${name}.go`)) await sleep(20)
    return `waited for ${name}`
  },
  write: (name, { client, params: { sessionId } }) =>
    client.request('fs/write_text_file', { sessionId, path: `${session.cwd}/${name}`, content: 'x' }).then(
      () => 'written',
      () => 'not written',
    ),
  async ask(command, { client, params: { sessionId } }) {
    const { outcome } = await client.request('session/request_permission', {
      sessionId,
      toolCall: { toolCallId: 'asked', title: command, kind: 'other', rawInput: { command } },
      options: ['allow_once', 'reject_once'].map(kind => ({ optionId: kind, name: kind, kind })),
    })
    return outcome.optionId
  },
  later(name) {
    void steps
      .wait(name)
      .then(() => bridge('tools/call', { name: 'list_agents' }))
      .then(({ content }) => note(content[0].text))
  },
  tools: async () => (await bridge('tools/list', {})).tools.map(({ name }) => name).join(' '),
  async modern(name) {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': {},
    }
    return (await bridge('tools/call', { name, _meta })).content[0].text
  },
  tokenless: async name =>
    (await overStdio({ ...session.mcpServers[0], env: [] }, 'tools/call', { name })).content[0].text,
  async call(text, { client, params: { sessionId } }) {
    const [name, json] = text.split(/ (.*)/)
    const report = update => client.notify('session/update', { sessionId, update: { toolCallId: text, ...update } })
    await report({ sessionUpdate: 'tool_call', title: name, status: 'in_progress', rawInput: JSON.parse(json) })
    const result = await bridge('tools/call', { name, arguments: JSON.parse(json) })
    await report({ sessionUpdate: 'tool_call_update', status: 'completed' })
    return result.content[0].text
  },
}

async function prompt(context) {
  const { sessionId, prompt: blocks } = context.params
  const said = []
  isCancelled = false
  const [fresh, earlier = ''] = blocks.map(({ text }) => text).join('\n').split('</conversation>').reverse()
  for (const [line] of earlier.matchAll(/^> .*/gm)) note(`earlier ${line}`)
  for (const [line, step, rest] of fresh.matchAll(/^> (\w+) ?(.*)/gm)) {
    note(line)
    said.push(await steps[step](rest, context))
    if (isCancelled) return { stopReason: 'cancelled' }
    if (isRefusing) return { stopReason: 'refusal' }
  }
  const content = { type: 'text', text: said.join('; ') || 'Nothing to do' }
  const update = { sessionUpdate: 'agent_message_chunk', content }
  await context.client.notify('session/update', { sessionId, update })
  return { stopReason: 'end_turn' }
}

note('started')
agent({ name: 'worker' })
  .onRequest('initialize', () => ({
    protocolVersion: 1,
    agentCapabilities: {
      mcpCapabilities: { http: !existsSync(`${home}/stdio-only`) },
      sessionCapabilities: { resume: {} },
    },
  }))
  .onRequest('session/new', open)
  .onRequest('session/resume', open)
  .onRequest('session/set_config_option', ({ params }) => {
    values[params.configId] = params.value
    return options()
  })
  .onRequest('session/prompt', prompt)
  .onNotification('session/cancel', () => void (isCancelled = true))
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
