// Gives Graft one task in this folder, and asks you before it goes beyond its permissions.
//   npm install && npm run build && node dist/client.js "Fix the failing test"
import * as acp from '@agentclientprotocol/sdk'
import { spawn } from 'node:child_process'
import { createInterface } from 'node:readline'
import { Readable, Writable } from 'node:stream'

const keyboard = createInterface({ input: process.stdin })
const answers = keyboard[Symbol.asyncIterator]()

function show({ update }: acp.SessionNotification) {
  if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
    process.stdout.write(update.content.text)
  else if (update.sessionUpdate === 'tool_call')
    console.log(`› ${update.title}`)
}

async function ask({ toolCall, options }: acp.RequestPermissionRequest): Promise<acp.RequestPermissionResponse> {
  console.log(`${toolCall.title} [y/N]`)
  const kind = (await answers.next()).value === 'y' ? 'allow_once' : 'reject_once'
  const option = options.find(one => one.kind === kind)
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } }
}

const graft = spawn('graft', ['acp'], { stdio: ['pipe', 'pipe', 'inherit'] })
const stream = acp.ndJsonStream(Writable.toWeb(graft.stdin), Readable.toWeb(graft.stdout) as ReadableStream<Uint8Array>)
const { agent, client } = acp.methods
try {
  await acp.client({ name: 'example' })
    .onNotification(client.session.update, ({ params }) => show(params))
    .onRequest(client.session.requestPermission, ({ params }) => ask(params))
    .connectWith(stream, async (connection) => {
      await connection.request(agent.initialize, { protocolVersion: acp.PROTOCOL_VERSION })
      const { sessionId } = await connection.request(agent.session.new, { cwd: process.cwd(), mcpServers: [] })
      const text = process.argv.slice(2).join(' ')
      const { stopReason } = await connection.request(agent.session.prompt, {
        sessionId,
        prompt: [{ type: 'text', text }],
      })
      console.log(`\n[${stopReason}]`)
    })
} finally {
  graft.stdin.end()
  keyboard.close()
}
