// An MCP server on stdio whose tool `show` has an app: appserver.mjs FOLDER.
// FOLDER/ui.json is the app's `_meta.ui`. While FOLDER/hold exists, the server does not start. What it hears
// is added to FOLDER/heard. The app that was shown with {name} runs the code in FOLDER/NAME.order, and its
// value comes back in FOLDER/NAME.answer.

import fs from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

process.chdir(process.argv[2])

const page = `<!doctype html><body style="margin: 0; background: rgb(1, 2, 3)"><script>
const heard = [], waiting = new Map()
const post = message => parent.postMessage({ jsonrpc: '2.0', ...message }, '*')
const tell = (method, params) => post({ method, params })
const ask = (method, params) => new Promise((resolve) => {
  const id = crypto.randomUUID()
  waiting.set(id, resolve)
  post({ id, method, params })
})
const call = (name, values) => ask('tools/call', { name, arguments: values })
const last = method => heard.findLast(one => one.method === method)?.params
const sleep = time => new Promise(resolve => setTimeout(resolve, time))
const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields))
let greeting, beforeTeardown
addEventListener('message', async ({ data }) => {
  if (!data.method) return waiting.get(data.id)?.(data.result ?? data)
  heard.push(data)
  if (data.method === 'ui/resource-teardown') post({ id: data.id, result: await beforeTeardown?.() ?? {} })
  if (data.method === 'ui/notifications/tool-result') obey(last('ui/notifications/tool-input').arguments)
})
async function obey({ name, height }) {
  tell('ui/notifications/size-changed', { height })
  for (; name; await sleep(50)) {
    const order = (await call('take', { name })).structuredContent?.order
    if (!order) continue
    add('script', { text: 'window.order = async () => {' + order + '}' }).remove()
    const value = await window.order().catch(error => 'threw ' + error.name)
    await call('give', { name, value: value ?? null })
  }
}
ask('ui/initialize', { appCapabilities: { availableDisplayModes: ['inline', 'fullscreen'] } }).then((result) => {
  greeting = result
  tell('ui/notifications/initialized')
})
</script>`

const uri = 'ui://test/page'
const text = words => ({ content: [{ type: 'text', text: words }] })
const harmless = { annotations: { readOnlyHint: true } }
const forApps = { _meta: { ui: { visibility: ['app'] } } }
const tools = {
  show: {
    ...harmless,
    _meta: { ui: { resourceUri: uri } },
    run: () => ({ ...text('The plain result.'), structuredContent: { figure: 7 }, _meta: { aside: 8 } }),
  },
  change: { run: () => ({ ...text('Changed.'), _meta: { aside: 9 } }) },
  private: { ...harmless, _meta: { ui: { visibility: ['model'] } }, run: () => text('For the model.') },
  take: {
    ...harmless,
    ...forApps,
    run({ name }) {
      const order = fs.existsSync(`${name}.order`) ? fs.readFileSync(`${name}.order`, 'utf8') : ''
      if (order) fs.rmSync(`${name}.order`)
      return { content: [], structuredContent: { order } }
    },
  },
  give: {
    ...harmless,
    ...forApps,
    run({ name, value }) {
      fs.writeFileSync(`${name}.answer`, JSON.stringify(value))
      return { content: [] }
    },
  },
}

const methods = {
  'initialize': async ({ protocolVersion }) => {
    while (fs.existsSync('hold')) await sleep(20)
    return { protocolVersion, capabilities: { tools: {}, resources: {} }, serverInfo: { name: 'apps', version: '1' } }
  },
  'tools/list': () => ({
    tools: Object.entries(tools).map(([name, tool]) => ({ name, inputSchema: { type: 'object' }, ...tool })),
  }),
  'tools/call': ({ name, arguments: values }) => tools[name].run(values),
  'resources/list': () => {
    const ui = fs.existsSync('ui.json') ? JSON.parse(fs.readFileSync('ui.json')) : {}
    return { resources: [{ uri, name: 'page', _meta: { ui } }] }
  },
  'resources/read': ({ uri: asked }) => {
    const content = asked === uri ? { mimeType: 'text/html;profile=mcp-app', blob: btoa(page) } : { text: 'A note.' }
    return { contents: [{ uri: asked, ...content }] }
  },
}

createInterface({ input: process.stdin }).on('close', () => process.exit()).on('line', async (line) => {
  fs.appendFileSync('heard', `${line}\n`)
  const { id, method, params } = JSON.parse(line)
  if (id === undefined) return
  const result = await methods[method]?.(params)
  const reply = result ? { result } : { error: { code: -32601, message: method } }
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
})
