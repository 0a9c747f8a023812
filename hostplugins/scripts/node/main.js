// The process of one package: a Cordis root whose services are the host's.
import { createHook } from 'node:async_hooks'
import { Client } from './halves.js'
import { forwarded, register } from './host.js'
import { link, listen, methods, notify } from './link.js'
import { reportAttempts } from './attempts.js'
import { evaluateRow } from './expressions.js'
import { offerServices, reportAbsent } from './proxies.js'
import { makeRoot } from './root.js'
import { loadRows } from './rows.js'

// DeepSeek Harness has events that begin like this. Those that no service here forwards would never come.
const unsent = [
  'agent/', 'agent-loop/', 'agent-preset/', 'approval/', 'authorization/', 'commands/change', 'cordis/',
  'fs/', 'goal/', 'llm/', 'session/', 'session-telemetry/', 'skills/change', 'subagent/', 'system-prompt/', 'tools/',
  'webserver/', 'workflow/',
]

// The supplied packages use this, which came with Node 22.
Reflect.set(Promise, 'withResolvers', Reflect.get(Promise, 'withResolvers') ?? (() => {
  const resolvers = {}
  const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }))
  return { promise, ...resolvers }
}))

// Otherwise what a busy script prints piles up in its memory, and is lost if it exits.
for (const stream of [process.stdout, process.stderr]) Reflect.get(stream, '_handle').setBlocking(true)

const root = makeRoot()
root.plugin(Client)

root.on('internal/listener', function (name, listener) {
  const adapt = forwarded[name]
  if (adapt) return register(this, name, {}, { listen: (argument, call) => adapt(listener, argument, call) })
  if (unsent.some(start => String(name).startsWith(start))) {
    notify('lacks', String(name))
    throw new Error(`Graft does not send ${name} to script plugins`)
  }
})

/** @type {Promise<unknown> | undefined} */
let offered
methods.load = async (params) => {
  await (offered ??= offerServices(root, params))
  const outcomes = await loadRows(root, params)
  reportAbsent(outcomes.flatMap(outcome => outcome.missingServices))
  return outcomes
}

methods.evaluate = row => evaluateRow(root, row)

// The host checks only a process that has run since the last check, so that an idle one wakes nobody.
const waking = createHook({
  before() {
    waking.disable()
    notify('asleep', false)
  },
})

let utilization = performance.eventLoopUtilization()
methods.health = () => {
  setImmediate(() => {
    notify('asleep', true)
    waking.enable()
  })
  const before = utilization
  utilization = performance.eventLoopUtilization()
  const busy = performance.eventLoopUtilization(utilization, before).utilization || 0
  return { memoryBytes: process.memoryUsage.rss(), busy }
}

/** @type {Promise<void> | undefined} */
let leaving
function leave() {
  leaving ??= loadRows(root, { package: '', root: '', rows: [] }).then(() => process.exit())
}
link.addEventListener('end', leave)
process.on('SIGTERM', leave)

reportAttempts()
listen()
