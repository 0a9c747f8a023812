import { Service } from '@deepseek-ai/cordis'
import { resolve } from 'node:path'
import { agentKey, initiator, proxyOf, register, unsupported } from '../host.js'
import { agentOf, contextFor, liveAgents } from '../live.js'
import { selectionFromDsh } from '../sessionevents.js'

/**
 * @typedef {import('../host.js').Context} Context
 * @typedef {{ agentOptions?: any, signal?: AbortSignal, setup?: (ctx: Context) => any }} Options
 */

/**
 * Gives the plugin of `owner` an agent, whose turn ends when the plugin does.
 * @param {Context} owner
 * @param {any} agent
 * @param {Options} options
 */
async function takeOver(owner, agent, { agentOptions: { maxTokens, ...model } = {}, signal, setup }) {
  const ctx = contextFor(agent, owner)
  const dispose = async () => {
    await ctx.fiber.dispose()
    await proxyOf('sessions').forget(agent.id)
  }
  try {
    proxyOf('sessions').revive(agent.id)
    register(ctx.extend({ [agentKey]: undefined }), 'agent handle', agent.id, {})
    if (model.provider || model.model) proxyOf('agents').choose(agent.id, selectionFromDsh(model))
    /** @type {(payload: unknown, next: () => Promise<any>) => Promise<any>} */
    const limit = async (_, next) => ({ maxTokens, ...await next() })
    if (maxTokens) ctx.on('agent/request', limit)
    const prepared = await setup?.(ctx)
    signal?.throwIfAborted()
    prepared?.commit?.()
  } catch (error) {
    await dispose()
    throw error
  }
  /** @type {Promise<void> | undefined} */
  let disposing
  return { agent, dispose: () => disposing ??= dispose() }
}

export default class Agents extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'agents')
    ctx.accessor('agent', { get: () => undefined })
  }

  /** @param {string} id */
  get(id) {
    return liveAgents(String(id))[0]
  }

  list() {
    return liveAgents()
  }

  roots() {
    return liveAgents().filter(agent => !agent.session.header.parentSession)
  }

  /**
   * @param {string} id
   * @param {{ id: string }} owner
   */
  isOwnedBy(id, owner) {
    return this.get(id)?.session.header.parentSession === owner.id
  }

  /** @param {Options & { sessionId: string, seed?: unknown[], meta?: any }} options */
  async create(options) {
    const { sessionId, seed, meta = {}, signal } = options
    if (seed?.length) throw unsupported('the seed of a session')
    if (meta.parentSession) throw unsupported('a parent in agents.create; subagents.start makes a child')
    signal?.throwIfAborted()
    const { ctx } = this
    const agent = agentOf(proxyOf('agents').create(sessionId, resolve(meta.cwd ?? '.')))
    if (meta.agentPreset) await proxyOf('agentPresets').choose(agent.id, meta.agentPreset, signal)
    return takeOver(ctx, agent, options)
  }

  /** @param {Options & { resumeSessionId: string }} options */
  async resume(options) {
    return takeOver(this.ctx, agentOf(await proxyOf('agents').resume(options.resumeSessionId, options.signal)), options)
  }

  currentInitiator() {
    const subject = initiator.getStore()
    return subject && agentOf(subject)
  }

  requireInitiator() {
    const agent = this.currentInitiator()
    if (!agent) throw new Error('no agent has started this work')
    return agent
  }

  /**
   * @param {any} agent
   * @param {() => unknown} operation
   */
  withInitiator(agent, operation) {
    return initiator.run(agent.session.header, operation)
  }

  /** @param {() => unknown} operation */
  withoutInitiator(operation) {
    return initiator.run(undefined, operation)
  }
}
