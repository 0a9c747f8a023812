// The process of one run of code mode or of a workflow. The code gets a realm with none of Node's API, which
// keeps honest code from trying; the sandbox around the process is what holds any other.
import { readFileSync } from 'node:fs'
import { formatWithOptions, types } from 'node:util'
import { Script, createContext, runInContext } from 'node:vm'
import { commonGlobals, globals } from './codeglobals.js'
import { ask, listen, messageOf, methods, notify } from './link.js'

/** @typedef {{ value?: string, error?: string, unawaited: number }} Answer */

const filename = '<code>'
const layout = { customInspect: false, depth: 8, maxArrayLength: null, maxStringLength: null, breakLength: 120 }
const realm = createContext(Object.create(null), { codeGeneration: { strings: false, wasm: false } })

// The data limit leaves room for what any version of V8 reserves. What this one left of it is taken up here, by
// pages that are never touched and so cost nothing, or the code's buffers could fill it.
export const ballast = /** @type {SharedArrayBuffer[]} */ ([])
const dataKiB = Number(readFileSync('/proc/self/status', 'utf8').match(/VmData:\s*(\d+)/)?.[1])
const pieceKiB = 128 << 10
for (let left = Number(process.argv[2]) * 1024 - dataKiB; left > 0; left -= pieceKiB)
  ballast.push(new SharedArrayBuffer(Math.min(left, pieceKiB) * 1024))

/** @type {string[]} */
let lines = []
/** @type {(answer: Answer) => void} */
let answer
/** @type {(() => void)[]} */
const queue = []
let sent = 0
let room = 0
let open = 0
/** @type {Map<number, NodeJS.Timeout>} */
const timers = new Map()
/** @type {Map<Promise<unknown>, unknown>} */
const unhandled = new Map()

/** @param {any} error */
function describe(error) {
  if (!types.isNativeError(error)) return `Uncaught ${formatWithOptions(layout, error)}`
  const isImport = /DYNAMIC_IMPORT/.test(Reflect.get(error, 'code'))
  const text = `${error.name}: ${isImport ? 'there are no modules to import' : error.message}`
  const line = Math.min(Number(String(error.stack).match(/<code>:(\d+)/)?.[1]), lines.length)
  return line > 0 ? `${text}\n    at line ${line}: ${lines[line - 1].trim().slice(0, 200)}` : text
}

/** @param {unknown} value */
function textOf(value) {
  if (typeof value === 'string') return value
  try {
    return JSON.stringify(value, (_, part) => {
      if (types.isMap(part) || types.isSet(part)) return [...part]
      return types.isNativeError(part) || typeof part === 'bigint' ? String(part) : part
    })
  } catch {
    return formatWithOptions(layout, value)
  }
}

/** @param {unknown} error */
function fail(error) {
  answer({ error: describe(error), unawaited: open })
}

/** @param {unknown} value */
function succeed(value) {
  // Node reports a rejection that nothing handles only after the promise jobs.
  setImmediate(() => {
    if (unhandled.size > 0) fail(unhandled.values().next().value)
    else answer({ value: textOf(value), unawaited: open })
  })
}

let hasReturned = false
function noticeDeadlock() {
  setImmediate(() => {
    if (hasReturned || open > 0 || timers.size > 0) return
    fail(new Error('the code awaits a promise that nothing can settle'))
  })
}

/** @type {import('./codeglobals.js').Outside} */
const outside = {
  print(values) {
    const shown = Array.from(values, value => types.isNativeError(value) ? describe(value) : value)
    notify('print', formatWithOptions(layout, ...shown))
  },
  // The host is sent a few at a time, so that the rest wait in this process's memory.
  async call(request, resolve, reject) {
    ++open
    if (sent < room) ++sent
    else await new Promise(go => queue.push(() => go(undefined)))
    try {
      resolve(JSON.stringify(await ask('call', JSON.parse(request))))
    } catch (error) {
      reject(messageOf(error))
    }
    if (queue.length > 0) queue.shift()?.()
    else --sent
    if (--open === 0) noticeDeadlock()
  },
  setTimer(id, milliseconds, fire) {
    timers.set(id, setTimeout(() => {
      outside.clearTimer(id)
      fire()
    }, milliseconds))
  },
  clearTimer(id) {
    clearTimeout(timers.get(id))
    timers.delete(id)
    noticeDeadlock()
  },
}

/** @param {Function} source */
function inRealm(source) {
  return runInContext(`'use strict'; (${source})`, realm)
}

const call = inRealm(commonGlobals)(outside)

methods.run = job => new Promise((resolve) => {
  answer = resolve
  room = job.room
  lines = job.code.split(/\r\n?|[\n\u2028\u2029]/)
  process.on('uncaughtException', fail)
  process.on('unhandledRejection', (error, promise) => unhandled.set(promise, error))
  process.on('rejectionHandled', promise => unhandled.delete(promise))
  const run = async () => {
    inRealm(globals[job.globals])(call, JSON.stringify(job.data))
    const body = new Script(`(async () => {\n${job.code}\n})`, { filename, lineOffset: -1 }).runInContext(realm)
    noticeDeadlock()
    const value = await body()
    hasReturned = true
    succeed(value)
  }
  run().catch(fail)
})

listen()
