// usage: node externalagent.mjs 1|2 [load] [images] [model-command]
// An ACP agent on the official library. The last line of a prompt that names one of its acts makes it do that.
// Its sessions are files in its HOME, and it adds a line to HOME/starts each time that it starts.
import { randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { Readable, Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'

const isV2 = process.argv[2] === '2'
const { agent, ndJsonStream, RequestError } = await import(`@agentclientprotocol/sdk${isV2 ? '/experimental/v2' : ''}`)
const has = word => process.argv.includes(word)
const home = process.env.HOME
const values = { model: 'small', effort: '', tone: 'plain', fast: false, mode: 'ask' }
const commands = [{ ...(isV2 && { type: 'command' }), name: 'review', description: 'Review the change' }]
if (has('model-command')) commands.push({ ...commands[0], name: 'model' })
let client, sessionId, cwd, cancel
let message = 0
appendFileSync(`${home}/starts`, 'started\n')

function configOptions() {
  const common = (id, name) => ({ [isV2 ? 'configId' : 'id']: id, name, currentValue: values[id] })
  const select = (id, name, category, choices) => ({
    ...common(id, name),
    category,
    type: 'select',
    options: choices.map(value => ({ value, name: value.replace(/^./, first => first.toUpperCase()) })),
  })
  return [
    select('mode', 'Mode', 'mode', ['ask', 'bypass']),
    select('model', 'Model', 'model', ['small', 'large']),
    ...(values.model === 'large' ? [select('effort', 'Effort', 'thought_level', ['', 'low', 'high'])] : []),
    select('tone', 'Tone', 'model_config', ['plain', 'terse']),
    { ...common('fast', 'Fast mode'), type: 'boolean' },
  ]
}

const update = (sessionUpdate, fields) =>
  client.notify('session/update', { sessionId, update: { sessionUpdate, ...fields } })
const text = words => ({ type: 'text', text: words })
const say = words => update('agent_message_chunk', { messageId: `m${message}`, content: text(words) })
const ask = (method, params) => client.request(method, { sessionId, ...params })
const attempt = action =>
  action().catch(error => `failed: ${['EROFS', -32002].includes(error.code) ? error.code : error.message}`)

function begin(toolCallId, fields) {
  message += 1
  return update(isV2 ? 'tool_call_update' : 'tool_call', { toolCallId, status: 'pending', ...fields })
}
const end = (toolCallId, content, status = 'completed') => update('tool_call_update', { toolCallId, status, content })
const output = words => [{ type: 'content', content: text(words) }]

async function permit(toolCall, options = [['always', 'allow_always'], ['yes', 'allow_once'], ['no', 'reject_once']]) {
  const about = isV2 ? { title: toolCall.title, subject: { type: 'tool_call', toolCall } } : { toolCall }
  const { outcome } = await ask('session/request_permission', {
    ...about,
    options: options.map(([name, kind]) => ({ optionId: `id-${name}`, name, kind })),
  })
  return outcome.optionId ?? outcome.outcome
}

const acts = {
  'settings': () => say(Object.entries(values).map(([id, value]) => `${id}=${value}`).join(' ')),
  'environment': () => say(JSON.stringify(process.env)),
  async work() {
    const path = `${cwd}/notes.txt`
    const entries = [{ content: 'Write the notes', status: 'in_progress', priority: 'high' }]
    const plan = { type: 'items', planId: 'p', entries }
    await update('agent_thought_chunk', { messageId: 'thought', content: text('private musing') })
    await say('I will look first.')
    await update(isV2 ? 'plan_update' : 'plan', isV2 ? { plan } : { entries })
    await begin('slow', { title: 'Test', kind: 'execute', status: 'in_progress', rawInput: { command: 'make test' } })
    await begin('edit', { title: 'Edit', kind: 'edit', rawInput: {} })
    await update('tool_call_update', { toolCallId: 'edit', locations: [{ path }], rawInput: { file_path: path } })
    writeFileSync(path, 'new\n')
    const header = `diff --git ${path} ${path}\n--- ${path}\n+++ ${path}\n`
    const patch = { format: 'git_patch', text: `${header}@@ -1 +1 @@\n-old\n+new\n` }
    const changes = [{ operation: 'modify', path }]
    const diff = isV2 ? { changes, patch } : { path, oldText: 'old\n', newText: 'new\n' }
    await end('edit', [{ type: 'diff', ...diff }])
    await end('slow', output('12 tests passed'))
    await update('usage_update', { used: 5000, size: 20_000 })
    await say('The notes are written.')
  },
  async command() {
    const call = { toolCallId: randomUUID(), title: 'Fetch', kind: 'execute', rawInput: { command: 'git fetch' } }
    await begin(call.toolCallId, call)
    const answer = await permit(call)
    await end(call.toolCallId, output(answer), answer === 'id-yes' ? 'completed' : 'failed')
    await say(`answer ${answer}`)
  },
  async edit(path) {
    await say(`answer ${await permit({ toolCallId: 'e', title: 'Edit', kind: 'edit', locations: [{ path }] })}`)
  },
  async choose() {
    const options = [['Red', 'allow_once'], ['Blue', 'allow_once']]
    await say(`answer ${await permit({ toolCallId: 'q', title: 'Which colour?' }, options)}`)
  },
  async form() {
    const requestedSchema = { type: 'object', properties: { city: { type: 'string', title: 'City' } } }
    const { action, content } = await ask('elicitation/create', { mode: 'form', message: 'Where to?', requestedSchema })
    await say(`${action} ${content?.city}`)
  },
  'write': async path => say(await attempt(async () => writeFileSync(path, 'direct') ?? 'written')),
  'read': async path => say(await attempt(async () => readFileSync(path, 'utf8'))),
  'fs-write': async path =>
    say(await attempt(async () => (await ask('fs/write_text_file', { path, content: 'served' }), 'written'))),
  'fs-read': async path =>
    say(await attempt(async () => (await ask('fs/read_text_file', { path, line: 2, limit: 1 })).content)),
  async terminal(command) {
    const { terminalId } = await ask('terminal/create', { command: 'sh', args: ['-c', command], outputByteLimit: 200 })
    await begin('t', { title: command, kind: 'execute', content: [{ type: 'terminal', terminalId }] })
    const { exitCode } = await ask('terminal/wait_for_exit', { terminalId })
    const printed = await ask('terminal/output', { terminalId })
    await ask('terminal/release', { terminalId })
    await end('t')
    await say(`exit ${exitCode}: ${printed.output}`)
  },
  async switch() {
    Object.assign(values, { model: 'large', effort: 'high', fast: true })
    await update('config_option_update', { configOptions: configOptions() })
    await say('Switched.')
  },
  async hang() {
    const cancelled = new Promise(resolve => (cancel = resolve))
    await say('Waiting.')
    await cancelled
    await say(' Wound up.')
    return 'cancelled'
  },
  async later() {
    await say('Started.')
    setTimeout(async () => {
      while (!existsSync(`${home}/go`)) await sleep(20)
      await run(() => say('The background job is done.'))
    })
  },
  'refuse': () => 'refusal',
  fail() {
    throw new RequestError(-32603, 'Internal error', { details: 'the proxy refused the token' })
  },
  async crash() {
    console.error('out of memory')
    process.exit(3)
  },
}

async function run(act) {
  message += 1
  if (!isV2) return { stopReason: (await act()) ?? 'end_turn' }
  await update('state_update', { state: 'running' })
  try {
    await update('state_update', { state: 'idle', stopReason: (await act()) ?? 'end_turn' })
  } catch ({ code, message, data }) {
    await update('state_update', { state: 'idle', stopReason: 'error', error: { code, message, data } })
  }
}

function prompt({ params }) {
  writeFileSync(`${home}/${sessionId}`, '')
  const lines = params.prompt.flatMap(block => block.text?.split('\n') ?? [])
  const [name, ...words] = lines.findLast(line => line && !line.startsWith('[')).split(' ')
  const act = () => (acts[name] ?? (() => say(`Heard ${name}.`)))(words.join(' '))
  if (!isV2) return run(act)
  setTimeout(run, 0, act)
  return { messageId: randomUUID() }
}

async function open(context, replays) {
  if (existsSync(`${home}/signed-out`)) throw RequestError.authRequired();
  ({ client } = context);
  ({ cwd, sessionId = randomUUID() } = context.params)
  if (context.params.sessionId && !existsSync(`${home}/${sessionId}`)) {
    throw new RequestError(-32002, 'The transcript is gone')
  }
  if (replays) await say('REPLAYED')
  if (!isV2) await update('available_commands_update', { availableCommands: commands })
  return { sessionId, configOptions: configOptions(), ...(isV2 && { availableCommands: commands }) }
}

const session = { prompt: has('images') ? { image: {} } : {} }
const hello = isV2
  ? { protocolVersion: 2, info: { name: 'scripted', version: '1' }, capabilities: { session } }
  : {
      protocolVersion: 1,
      agentCapabilities: {
        loadSession: has('load'),
        promptCapabilities: { image: has('images') },
        sessionCapabilities: has('load') ? {} : { resume: {} },
      },
    }
const app = agent({ name: 'scripted' })
  .onRequest('initialize', () => hello)
  .onRequest('session/new', context => open(context))
  .onRequest('session/resume', context => open(context))
  .onRequest('session/prompt', prompt)
  .onRequest('session/set_config_option', ({ params }) => {
    values[params.configId] = params.value
    return { configOptions: configOptions() }
  })
  .onNotification('session/cancel', () => cancel?.())
if (isV2) app.onRequest('session/close', () => ({}))
else app.onRequest('session/load', context => open(context, true))
app.connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
// Like a careless agent, it does not leave when its input ends.
setInterval(() => {}, 60_000)
