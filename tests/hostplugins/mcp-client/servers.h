#pragma once

// Servers for the tests. Those that listen do so on a free port of loopback, and print it.
namespace graft::test {

/// A hand-written stdio server, for what no SDK would do. A script after it may change `tools`,
/// `capabilities` and `handlers`. A method without a handler gets no answer at all.
inline constexpr const char *plainServer = R"js(
import { createInterface } from 'node:readline'
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const say = (text) => ({ content: [{ type: 'text', text }] })
const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, annotations: { readOnlyHint: true }, ...more })
const never = () => new Promise(() => {})
let tools = [tool('pid')]
let version = '2025-06-18'
let instructions
const capabilities = { tools: { listChanged: true } }
const handlers = {
  initialize: () => ({ protocolVersion: version, capabilities, instructions, serverInfo: { name: 'plain', version: '1' } }),
  'server/discover': () => { throw { code: -32601, message: 'Method not found' } },
  'tools/list': () => ({ tools }),
  'tools/call': ({ name }) => say(name === 'pid' ? `${process.pid}` : `ran ${name}`),
}
createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line)
  console.error(`got ${method ?? line}`)
  if (!handlers[method]) return
  try { send({ id, result: await handlers[method](params, id) }) } catch (error) { send({ id, error }) }
})
)js";

/// The official SDK, speaking 2026-07-28 alone: over stdio, or with the argument `http`.
inline constexpr const char *modernServer = R"js(
import { createServer } from 'node:http'
import { McpServer, acceptedContent, createMcpHandler, inputRequired } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { toNodeHandler } from '@modelcontextprotocol/node'
import { z } from 'zod'
const say = (text) => ({ content: [{ type: 'text', text }] })
const annotations = { readOnlyHint: true }
let handler
let hasGrown = false
let waits = 'none'
function build() {
  const server = new McpServer({ name: 'modern', version: '1' }, { instructions: 'Be modern.' })
  const add = (name, shape, run) => server.registerTool(name, { annotations, inputSchema: z.object(shape) }, run)
  add('région', { city: z.string().meta({ 'x-mcp-header': 'City' }) }, ({ city }) => say(`in ${city}`))
  add('greet', {}, (_, { mcpReq }) => {
    const form = z.object({ name: z.string() })
    const given = acceptedContent(mcpReq.inputResponses, 'who', form)
    if (mcpReq.inputResponses) return say(`Hello ${given?.name} in ${mcpReq.inputResponses.where.roots[0].name}`)
    const who = inputRequired.elicit({ message: 'Who?', requestedSchema: form })
    return inputRequired({ inputRequests: { who, where: inputRequired.listRoots() } })
  })
  add('wait', {}, async (_, { mcpReq }) => {
    waits = 'waiting'
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 4, message: 'Warming up' }
    await mcpReq.notify({ method: 'notifications/progress', params })
    await new Promise((resolve) => mcpReq.signal.addEventListener('abort', resolve))
    waits = 'cancelled'
    return say('')
  })
  add('waits', {}, () => say(waits))
  add('grow', {}, () => {
    hasGrown = true
    if (handler) handler.notify.toolsChanged()
    else add('grown', {}, () => say(''))
    return say('')
  })
  if (hasGrown) add('grown', {}, () => say(''))
  return server
}
if (process.argv[2] === 'http') {
  handler = createMcpHandler(build, { legacy: 'reject' })
  const listener = createServer(toNodeHandler(handler)).listen(0, '127.0.0.1', () => console.log(listener.address().port))
} else {
  serveStdio(build, { legacy: 'reject' })
}
)js";

/// The official everything server over HTTP, with sessions. Its own launcher would listen on every interface.
/// A line on its input makes it forget the sessions.
inline constexpr const char *everythingOverHttp = R"js(
import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { createServer as everything } from '@modelcontextprotocol/server-everything/dist/server/index.js'
const sessions = new Map()
process.stdin.on('data', () => { sessions.clear(); console.log('forgotten') })
const listener = createServer(async (request, response) => {
  const id = request.headers['mcp-session-id']
  if (request.method === 'DELETE') console.log('closed')
  if (id) return sessions.get(id)?.handleRequest(request, response) ?? response.writeHead(404).end()
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (name) => sessions.set(name, transport),
  })
  await everything().server.connect(transport)
  await transport.handleRequest(request, response)
}).listen(0, '127.0.0.1', () => console.log(listener.address().port))
)js";

/// A hand-written HTTP server, whose behaviour goes by the path. At /mcp a call's stream breaks off.
inline constexpr const char *awkwardOverHttp = R"js(
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
let pending
const listener = createServer(async (request, response) => {
  const { id, method } = JSON.parse((await text(request)) || '{}')
  const head = (status, headers) => response.writeHead(status, headers)
  const stream = (events) => head(200, { 'content-type': 'text/event-stream' }).end(events)
  const answer = (result) => request.url === '/batches'
    ? stream(`data: ${JSON.stringify([{ jsonrpc: '2.0', id, result }])}\n\n`)
    : head(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }))
  if (request.url === '/moved') return head(307, { location: '/mcp' }).end()
  if (request.url === '/away') return head(307, { location: `http://localhost:${listener.address().port}/mcp` }).end()
  if (request.url === '/page') return head(200, { 'content-type': 'text/html' }).end('<html>Welcome</html>')
  if (request.url === '/locked' && request.headers.authorization !== 'Bearer good')
    return head(401, { 'www-authenticate': 'Bearer realm="tests"' }).end()
  if (request.headers['last-event-id'] === 'first')
    return stream(`: hello\r\nid: second\r\ndata: {"jsonrpc":"2.0","id":${pending},\r\ndata: "result":{"content":[{"type":"text","text":"resumed"}]}}\r\n\r\n`)
  if (request.method !== 'POST') return head(405).end()
  if (method === 'initialize') return answer({ protocolVersion: '2025-11-25', capabilities: { tools: {} } })
  if (request.headers['mcp-protocol-version'] !== '2025-11-25') return head(400).end('Bad Request')
  if (method === 'tools/list') return answer({ tools: [{ name: 'slow', annotations: { readOnlyHint: true } }] })
  if (method !== 'tools/call') return head(202).end()
  pending = id
  stream('\ufeffid: first\nretry: 60\nretry: soon\ndata:\n\n')
}).listen(0, '127.0.0.1', () => console.log(listener.address().port))
)js";

} // namespace graft::test
