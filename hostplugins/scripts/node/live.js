// The agents and sessions that plugins hold. They keep nothing of the host's open: each member asks it anew.
import { agentKey, proxyOf, unsupported } from './host.js'
import { messageFromDsh } from './messages.js'
import { rememberSource, selectionToDsh, userMessageOf } from './sessionevents.js'
import { Log } from './sessionlog.js'

/** @typedef {import('./host.js').Context} Context */

/** On a session: its Log. */
export const logKey = Symbol('log')

/**
 * The fibers of the package's rows.
 * @type {Set<import('@deepseek-ai/cordis').Fiber>}
 */
export const rowFibers = new Set()

// In DSH an agent's context has these without asking.
const servicesAtHand = ['agents', 'commands', 'llm', 'sessions', 'skills', 'systemPrompt', 'tools']

/** @param {any} event */
function messageIn({ surfaceOp, type, data }) {
  if (!surfaceOp) return null
  const message = type === 'user/message' ? data : data.message
  return message.content.length > 0 ? message : null
}

class Session {
  /** @param {any} header */
  constructor(header) {
    this.id = header.id
    this.header = Object.freeze(header)
    this[logKey] = new Log(header.id)
  }

  get events() {
    return this[logKey].events
  }

  get seq() {
    return this[logKey].length
  }

  /** Nothing is replayed into a session of Graft's. */
  get firstLiveSeq() {
    return 0
  }

  get surface() {
    const replaceGeneration = this.events.filter(event => event.type === 'compaction/summary').length
    return { nodes: [...this.#conversation().keys()], replaceGeneration }
  }

  /**
   * @param {string} type
   * @param {unknown} data
   */
  append(type, data) {
    const stored = proxyOf('sessions').append(this.id, type, data)
    this[logKey].outdate()
    return this[logKey].place(stored)
  }

  requestHeader() {
    return this.events.filter(event => event.type === 'request/header').at(-1)?.data.header
  }

  requestContext() {
    return this.events.filter(event => event.type === 'request/context').at(-1)?.data
  }

  deriveMessages() {
    return [...this.#conversation().values()].filter(Boolean)
  }

  /** @param {any} event */
  deriveEventMessage(event) {
    return messageIn(event)
  }

  // By seq. A summary takes the place of the first message that it replaces.
  #conversation() {
    const messages = new Map()
    for (const event of this.events) {
      if (event.surfaceOp) messages.set(event.seq, messageIn(event))
      if (event.type !== 'compaction/summary') continue
      const { compactionId: id, summary: content, shadowedSeqs: [first, ...rest] } = event.data
      messages.set(first, { id, role: 'user', content, source: { kind: 'plugin', plugin: 'compaction' } })
      for (const seq of rest) messages.delete(seq)
    }
    return messages
  }
}

/**
 * The newest event of one of the host's types, in the host's form.
 * @param {{ id: string }} owner a session or its agent
 * @param {string} type
 */
export function latest({ id }, type) {
  return proxyOf('sessions').latest(id, type)
}

/**
 * A context whose registrations are that agent's alone. It goes with `owner`, or when its fiber is disposed.
 * @param {{ id: string }} agent
 * @param {Context} owner
 * @returns {Context}
 */
export function contextFor(agent, owner) {
  const members = { [agentKey]: agent.id, agent }
  for (const name of servicesAtHand) {
    Object.defineProperty(members, name, {
      get() {
        return this.get(name)
      },
    })
  }
  return owner.plugin(function agent() {}).ctx.extend(members)
}

/** @param {Agent} agent */
function inboxOf(agent) {
  /** @returns {any[]} */
  const queued = () => latest(agent, 'agent/inbox')?.data.messages ?? []
  const waitingFor = (/** @type {string} */ target) =>
    queued().filter(({ delivery }) => delivery === target).map(({ message }) => userMessageOf(message))
  const refused = ['claim', 'prepend', 'replace', 'splice'].map(name => [name, () => {
    throw unsupported(`agent.inbox.${name}`)
  }])
  return {
    ...Object.fromEntries(refused),
    get nextTurn() { return waitingFor('next-turn') },
    get nextStep() { return waitingFor('next-step') },
    get hasPending() { return queued().length > 0 },
    append: (/** @type {string} */ target, /** @type {any} */ message) => agent.send(message, target, false),
    remove: (/** @type {string} */ id) => proxyOf('agents').unqueue(agent.id, id),
    clear: () => void proxyOf('agents').unqueue(agent.id),
  }
}

class Agent {
  /** @type {Context | undefined} */
  #ctx

  /** @param {any} header */
  constructor(header) {
    this.id = header.id
    this.session = new Session(header)
  }

  get status() {
    return proxyOf('sessions').isRunning(this.id) ? 'running' : 'idle'
  }

  get options() {
    const chosen = latest(this, 'model/selection')
    return chosen ? selectionToDsh(chosen.data) : {}
  }

  get inbox() {
    return inboxOf(this)
  }

  get ctx() {
    if (this.#ctx?.fiber.uid) return this.#ctx
    const [row] = rowFibers
    if (!row) throw new Error('the plugin is being unloaded')
    const ctx = contextFor(this, row.ctx)
    ctx.on('agent/disposed', () => queueMicrotask(() => ctx.fiber.dispose()))
    return this.#ctx = ctx
  }

  /**
   * @param {any} message
   * @param {string} target
   * @param {boolean} wakeup
   */
  send(message, target, wakeup) {
    if (!wakeup && target === 'next-turn') throw unsupported('a message for the next turn that does not start it')
    const sent = messageFromDsh(message)
    rememberSource({ id: sent.id, source: message.source })
    proxyOf('agents').send(this.id, sent, wakeup ? target : null)
    this.session[logKey].outdate()
  }

  /** @param {unknown} message */
  followup(message) {
    this.send(message, 'next-turn', true)
  }

  /** @param {unknown} message */
  steer(message) {
    this.send(message, 'next-step', true)
  }

  /** @param {unknown} message */
  inject(message) {
    this.send(message, 'next-step', false)
  }

  /**
   * @param {unknown} [_cause]
   * @param {{ keepInbox?: boolean }} [options]
   */
  cancel(_cause, { keepInbox } = {}) {
    proxyOf('agents').cancel(this.id)
    if (!keepInbox) this.inbox.clear()
  }

  async whenIdle() {
    await proxyOf('sessions').whenIdle(this.id)
  }

  runMaintenance() {
    throw unsupported('agent.runMaintenance')
  }
}

/** @type {Map<string, WeakRef<Agent>>} */
const agents = new Map()
const collected = new FinalizationRegistry(id => agents.get(id)?.deref() || agents.delete(id))
/**
 * The latest are kept alive, since plugins key their weak maps by them.
 * @type {Set<Agent>}
 */
const kept = new Set()

/**
 * One object for each session.
 * @param {{ id: string }} header from describeForScript
 * @returns {any}
 */
export function agentOf(header) {
  let agent = agents.get(header.id)?.deref()
  if (!agent) {
    agent = new Agent(header)
    agents.set(header.id, new WeakRef(agent))
    collected.register(agent, header.id)
  }
  kept.delete(agent)
  kept.add(agent)
  if (kept.size > 256) kept.delete(/** @type {Agent} */ (kept.values().next().value))
  return agent
}

/**
 * Those that the host counts as live, or the one with this id.
 * @param {string} [id]
 * @returns {any[]}
 */
export function liveAgents(id) {
  return proxyOf('sessions').live(id).map(agentOf)
}
