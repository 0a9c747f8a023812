// JSON-RPC with the host, a message to a line, as core/remote/peer.h describes it.
import { readSync, writeSync } from 'node:fs'
import { Socket } from 'node:net'

/**
 * @typedef {{ message: string, data?: object }} Failure
 * @typedef {{ id?: number | null, method?: string, params?: any, result?: any, error?: Failure }} Message
 * @typedef {{ signal: AbortSignal, sendItem: (item: unknown) => void, isNotice: boolean }} Request
 */

const input = 3
const output = 4
const maxMessageBytes = 16 << 20

/** @type {Record<string, (params: any, request: Request) => unknown>} */
export const methods = {}
/** `request` precedes each request of the host; `end` follows the last. */
export const link = new EventTarget()

const buffer = Buffer.allocUnsafe(64 << 10)
const pause = new Int32Array(new SharedArrayBuffer(4))
/** @type {Buffer[]} */
let unfinished = []
/** @type {Message[]} */
const inbox = []
/** @type {Map<number, (reply: Message) => void>} */
const outgoing = new Map()
/** @type {Map<number, AbortController>} */
const incoming = new Map()
let lastId = 0

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message || error.name : String(error)
}

/** @param {Message} message */
function send(message) {
  // The host reads UTF-8, which has no lone surrogates. They are all that stringify escapes in this way.
  const text = JSON.stringify({ jsonrpc: '2.0', ...message })
    .replace(/\\\\|\\ud[89a-f]../g, found => found.length > 2 ? '\ufffd' : found)
  const bytes = Buffer.from(`${text}\n`)
  if (bytes.length > maxMessageBytes) throw new Error(`a message is larger than ${maxMessageBytes >> 20} MiB`)
  try {
    for (let sent = 0; sent < bytes.length;) sent += writeSync(output, bytes, sent)
  } catch (error) {
    // The host has gone, and the end of the input follows.
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EPIPE') throw error
  }
}

/** @param {number} size */
function collect(size) {
  let rest = buffer.subarray(0, size)
  for (let end; (end = rest.indexOf('\n')) >= 0; rest = rest.subarray(end + 1)) {
    inbox.push(JSON.parse(Buffer.concat([...unfinished, rest.subarray(0, end)]).toString()))
    unfinished = []
  }
  if (rest.length > 0) unfinished.push(Buffer.from(rest))
}

/** @param {Message} message */
async function serve({ id, method = '', params }) {
  const controller = new AbortController()
  const sendItem = (/** @type {unknown} */ item) => notify('$/item', { requestId: id, item })
  if (id) incoming.set(id, controller)
  link.dispatchEvent(new Event('request'))
  try {
    const result = await methods[method](params, { signal: controller.signal, sendItem, isNotice: !id })
    if (id) send({ id, result: result ?? null })
  } catch (error) {
    if (!controller.signal.aborted) console.error(error)
    if (id) send({ id, error: { message: messageOf(error) } })
  } finally {
    if (id) incoming.delete(id)
  }
}

function dispatch() {
  for (let message; (message = inbox.shift());) {
    if (message.method === '$/cancel_request') incoming.get(message.params.requestId)?.abort()
    else if (message.method) serve(message)
    else if (message.id) outgoing.get(message.id)?.(message)
    else throw new Error(`Graft could not read a message: ${message.error?.message}`)
  }
}

/** @param {Message} reply */
function resultOf(reply) {
  if (reply.error) throw Object.assign(new Error(reply.error.message), reply.error.data)
  return reply.result
}

/**
 * @param {string} method
 * @param {unknown} params
 */
export function notify(method, params) {
  send({ method, params })
}

/**
 * @param {string} method
 * @param {unknown} [params]
 * @param {AbortSignal} [signal] stops the host's work, and rejects at once
 */
export async function ask(method, params, signal) {
  signal?.throwIfAborted()
  const id = ++lastId
  send({ id, method, params })
  const cancel = () => {
    notify('$/cancel_request', { requestId: id })
    outgoing.get(id)?.({})
  }
  signal?.addEventListener('abort', cancel)
  const reply = await new Promise(resolve => outgoing.set(id, resolve))
  signal?.removeEventListener('abort', cancel)
  outgoing.delete(id)
  if (!reply.id) throw signal?.reason
  return resultOf(reply)
}

/**
 * Blocks until the host answers, for what is synchronous in a plugin's API. Other messages wait their turn.
 * @param {string} method
 * @param {unknown} [params]
 */
export function askNow(method, params) {
  const id = ++lastId
  send({ id, method, params })
  for (let milliseconds = 0.05; ; milliseconds = Math.min(milliseconds * 1.5, 10)) {
    const place = inbox.findIndex(message => message.id === id && !message.method)
    if (place >= 0) {
      setImmediate(dispatch)
      return resultOf(inbox.splice(place, 1)[0])
    }
    try {
      const size = readSync(input, buffer)
      if (size === 0) throw new Error('Graft has gone')
      collect(size)
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') throw error
      Atomics.wait(pause, 0, 0, milliseconds)
    }
  }
}

export function listen() {
  // With onread the socket keeps nothing back, so askNow can take over at any byte.
  const callback = (/** @type {number} */ size) => {
    collect(size)
    dispatch()
    return true
  }
  new Socket({ fd: input, readable: true, writable: false, onread: { buffer, callback } })
    .on('close', () => link.dispatchEvent(new Event('end')))
    .resume()
}
