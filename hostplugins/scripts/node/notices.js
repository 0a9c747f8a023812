// Turns the batches of hostplugins/script-service-sessions/feed.h into DSH's events.
import { goalViewOf } from './goalview.js'
import { agentKey, register } from './host.js'
import { methods } from './link.js'
import { agentOf, latest, logKey } from './live.js'
import { contentToDsh, failureToDsh } from './messages.js'
import { userMessageOf } from './sessionevents.js'

/**
 * @typedef {import('./host.js').Context} Context
 * @typedef {(notice: any, agent: any, batch: any[]) => unknown[][]} Translation the arguments of each call to make
 */

/**
 * By agent: the messages that wait in its inbox.
 * @type {WeakMap<object, Map<string, unknown>>}
 */
const inboxes = new WeakMap()

/**
 * The host logs the whole inbox, and a message that is taken at once may never be in it.
 * @param {any} notice
 * @param {any} agent
 * @param {any[]} batch
 */
function inboxChange({ event }, agent, batch) {
  const before = inboxes.get(agent) ?? new Map()
  if (event.type === 'user/message') {
    const message = before.get(event.data.id) ?? userMessageOf(event.data)
    return { inserted: before.delete(event.data.id) ? [] : [message], claimed: [message], discarded: [] }
  }
  const isClaimed = (/** @type {string} */ id) =>
    batch.some(({ event: later }) => later?.type === 'user/message' && later.data.id === id && later.seq > event.seq)
  const now = new Map([...before].filter(([id]) => isClaimed(id)))
  for (const { message } of event.data.messages) now.set(message.id, before.get(message.id) ?? userMessageOf(message))
  inboxes.set(agent, now)
  /** @type {(all: Map<string, unknown>, others: Map<string, unknown>) => unknown[]} */
  const only = (all, others) => [...all].filter(([id]) => !others.has(id)).map(([, message]) => message)
  return { inserted: only(now, before), claimed: [], discarded: only(before, now) }
}

/**
 * @param {'inserted' | 'claimed' | 'discarded'} kind
 * @returns {Translation}
 */
function inbox(kind) {
  return (notice, agent, batch) => (notice.change ??= inboxChange(notice, agent, batch))[kind].map(
    (/** @type {unknown} */ message) => [{ agent, message, ...kind === 'claimed' ? { turn: notice.turn } : {} }])
}

/** @type {Translation} */
function sessionEvents({ event, turn, step }, { session }) {
  if (event.type !== 'assistant/chunk') return [[session, session[logKey].place(event)]]
  // Streamed text is not stored, so it borrows the number of the event before it.
  const { type, time, data } = event
  const seq = session[logKey].seqOf(event.seq)
  return ['reasoning', 'text'].flatMap((kind, index) => data[kind]
    ? [[session, { type, seq, time, data: { turn, step, chunk: { type: `${kind}-delta`, index, text: data[kind] } } }]]
    : [])
}

/** @type {Record<string, string>} */
export const stopReasons = { finished: 'completed', failed: 'error', stopped: 'aborted', interrupted: 'aborted' }

/** @type {Record<string, string>} */
const goalOperations = { active: 'create', paused: 'pause', blocked: 'block', complete: 'complete' }

/** @param {any} subagent */
function runOf({ id, startedAt, delegate }) {
  return { runId: `${id}-${startedAt}`, provider: delegate ? 'acp' : 'spawn', id, local: !delegate }
}

/** @type {Record<string, Translation>} */
const translations = {
  'session/created': (_, agent) => [[agent.session]],
  'agent/created': (_, agent) => [[{ agent }]],
  'agent/session-start': ({ turn }, agent) => [[{ agent, source: turn > 0 ? 'resume' : 'startup' }]],
  'session/event': sessionEvents,
  'agent/status': ({ status }, agent) => [[{ agent, status }]],
  'agent/inbox/inserted': inbox('inserted'),
  'agent/inbox/claimed': inbox('claimed'),
  'agent/inbox/discarded': inbox('discarded'),
  'agent/error': ({ event: { data: { reason } }, turn, step }, agent) => reason.kind === 'error'
    ? [[{ agent, turn, step, error: Object.assign(new Error(), failureToDsh(reason.error ?? {})) }]]
    : [],
  'agent-preset/selected': ({ event }, agent) => [[agent.id, event.data.agentPreset]],
  'goal/changed': ({ event }, agent) => {
    const goal = goalViewOf(agent, event)
    const operation = goal ? goalOperations[goal.phase] : 'clear'
    return [[{ agent, change: { operation, ref: { id: `goal-${agent.id}`, revision: event.seq }, goal } }]]
  },
  'subagent/start': ({ event: { data: { subagent } } }) => subagent.state === 'running' ? [[runOf(subagent)]] : [],
  'subagent/end': ({ event: { data: { subagent } } }) => {
    const stopReason = stopReasons[subagent.state]
    const run = {
      ...runOf(subagent),
      stopReason,
      get lastAssistantMessage() {
        const reply = latest(subagent, 'assistant/message')
        return reply && contentToDsh(reply.data.message.content)
      },
    }
    return stopReason && subagent.startedAt ? [[run]] : []
  },
  'jobs/change': ({ job }, agent) => [[job, agent]],
  'agent/disposed': (_, agent) => [[{ agent }]],
  'session/disposed': (_, agent) => [[agent.session]],
}

/**
 * Has the host send a notice to a listener of `ctx`. Undefined if it is some other event.
 * @param {Context} ctx
 * @param {string} name
 * @param {Function} listener
 */
export function subscribe(ctx, name, listener) {
  if (!Object.hasOwn(translations, name)) return
  // The feed picks out an agent's notices itself, since some come while the agent is not open.
  return register(ctx.extend({ [agentKey]: undefined }), name, { agent: Reflect.get(ctx, agentKey) }, {
    listen: async given => listener(...given),
  })
}

methods.notices = (batch, request) => {
  for (const notice of batch) {
    const agent = agentOf(notice.agent)
    for (const name of Object.keys(translations).filter(name => name in notice.to)) {
      for (const argument of translations[name](notice, agent, batch)) {
        for (const handle of notice.to[name]) {
          (async () => methods.call({ handle, method: 'listen', argument }, request))().catch(console.error)
        }
      }
    }
  }
}
