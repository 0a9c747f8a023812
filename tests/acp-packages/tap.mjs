// usage: node tap.mjs LOG COMMAND [ARGUMENT...]
// Runs an ACP agent, and passes every line on unchanged in both directions. Each is first appended to LOG as
// {from: "agent" | "client", message, fault?}, where a fault says how it breaks the official schema of the
// version in use. Methods that only the unstable schema has are checked against that.
import { spawn } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { Ajv2020 } from 'ajv/dist/2020.js'

const [log, command, ...args] = process.argv.slice(2)
const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false, code: { optimize: false } })
const definitions = new Map()
const asked = { agent: new Map(), client: new Map() }
let version = 1

/** @param {string} file */
function definitionsOf(file) {
  if (!definitions.has(file)) {
    const url = new URL(`node_modules/@agentclientprotocol/sdk/schema/${file}`, import.meta.url)
    const { $defs } = JSON.parse(readFileSync(url, 'utf8'))
    ajv.addSchema({ $defs }, file)
    definitions.set(file, Object.entries($defs))
  }
  return definitions.get(file)
}

/**
 * @param {string} what
 * @param {(name: string, definition: any) => boolean} isWanted
 * @param {unknown} value
 */
function validate(what, isWanted, value) {
  for (const file of [`v${version}/schema.json`, `v${version}/schema.unstable.json`]) {
    for (const [name, definition] of definitionsOf(file)) {
      if (isWanted(name, definition)) {
        return ajv.validate(`${file}#/$defs/${name}`, value) ? undefined : `${name}: ${ajv.errorsText()}`
      }
    }
  }
  return `v${version} has no such ${what}`
}

/**
 * @param {"agent" | "client"} from
 * @param {any} message
 */
function faultOf(from, message) {
  if (message?.jsonrpc !== '2.0') return 'not JSON-RPC'
  const to = from === 'agent' ? 'client' : 'agent'
  const isReply = !('method' in message)
  const method = isReply ? asked[to].get(message.id) : message.method
  if (!isReply && 'id' in message) asked[from].set(message.id, method)
  if (isReply) asked[to].delete(message.id)
  if (message.error) return validate('error', name => name === 'Error', message.error)
  if (!method) return 'a reply to nothing'
  if (method.startsWith('_')) return undefined

  const value = isReply ? message.result : message.params
  if (method === 'initialize') version = value?.protocolVersion >= 2 ? 2 : 1
  const suffix = isReply ? 'Response' : 'id' in message ? 'Request' : 'Notification'
  const sides = [isReply ? from : to, 'protocol', 'both']
  return validate(
    `${suffix} as ${method}`,
    (name, { 'x-method': its, 'x-side': side }) => its === method && name.endsWith(suffix) && sides.includes(side),
    value,
  )
}

/**
 * @param {"agent" | "client"} from
 * @param {NodeJS.ReadableStream} input
 * @param {NodeJS.WritableStream} output
 */
function pass(from, input, output) {
  // An end may leave at any time.
  output.on('error', () => {})
  return createInterface({ input }).on('line', (line) => {
    let message = line
    try {
      message = JSON.parse(line)
    } catch {
      // It stays text, which is a fault.
    }
    appendFileSync(log, `${JSON.stringify({ from, message, fault: faultOf(from, message) })}\n`)
    output.write(`${line}\n`)
  })
}

const agent = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] })
pass('client', process.stdin, agent.stdin).on('close', () => agent.stdin.end())
pass('agent', agent.stdout, process.stdout)
process.on('SIGTERM', () => agent.kill())
agent.on('close', code => process.stdout.write('', () => process.exit(code ?? 1)))
