// The process of one package: a Cordis root whose services are the host's.
import { format } from 'node:util'
import { Context, Logger } from '@deepseek-ai/cordis'
import Timer from '@deepseek-ai/cordis-plugin-timer'
import { forwarded, register } from './host.js'
import { link, listen, methods } from './link.js'
import { reportAttempts } from './attempts.js'
import { evaluateRow } from './expressions.js'
import { loadRows } from './rows.js'

// The families of events that DeepSeek Harness sends from services that scripts do not have here.
const unsent = /^(agent|agent-loop|agent-preset|approval|authorization|cordis|domain|fs|goal|llm|session|session-telemetry|subagent|system-prompt|tools|webserver|workflow)\/|^(commands|skills)\/change$/

const root = new Context()
root.plugin(Timer)

/** @type {import('@deepseek-ai/cordis').Exporter} */
const exporter = {
  levels: { default: 2 },
  formatters: { o: value => format('%O', value) },
  export: message => console.error('%s %s: %s', message.type, message.name, Logger.format(exporter, message)),
}
root.logger.exporter(exporter)

root.on('internal/listener', function (name, listener) {
  const adapt = forwarded[name]
  if (adapt) return register(this, name, {}, { listen: (argument, call) => adapt(listener, argument, call) })
  if (typeof name === 'string' && unsent.test(name)) throw new Error(`Graft does not send ${name} to script plugins`)
})

/** @type {Promise<unknown> | undefined} */
let offered
methods.load = async (params) => {
  offered ??= Promise.all(params.services.map(
    async (/** @type {string} */ name) => root.plugin((await import(`./services/${name}.js`)).default)))
  await offered
  return loadRows(root, params)
}

methods.evaluate = row => evaluateRow(root, row)

let utilization = performance.eventLoopUtilization()
methods.health = () => {
  const before = utilization
  utilization = performance.eventLoopUtilization()
  return { memoryBytes: process.memoryUsage.rss(), busy: performance.eventLoopUtilization(utilization, before).utilization || 0 }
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
