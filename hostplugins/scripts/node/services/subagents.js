import { Service } from '@deepseek-ai/cordis'
import { proxyOf, unsupported } from '../host.js'
import { liveAgents } from '../live.js'
import { stopReasons } from '../notices.js'
import { selectionFromDsh } from '../sessionevents.js'

const capabilities = Object.freeze({ outputSchema: false, depthLimit: false, toolFilter: false, persona: false })
const providers = ['spawn', 'fork']

/** @param {any[]} blocks */
function textOf(blocks) {
  if (blocks.some(block => block.type !== 'text')) throw unsupported('anything but text in a message to a sub-agent')
  return blocks.map(block => block.text).join('\n')
}

/**
 * @param {string} provider
 * @param {any} request
 */
function taskOf(provider, { label, prompt, parent, agentOptions = {}, ...rest }) {
  if (!providers.includes(provider)) {
    throw Object.assign(new Error(`there is no provider of sub-agents named ${provider}`), { code: 'NO_PROVIDER' })
  }
  const options = { ...rest, ...agentOptions }
  const refused = ['outputSchema', 'maxDepth', 'toolFilter', 'persona', 'maxTokens']
    .find(name => options[name] !== undefined)
  if (refused) throw unsupported(`the option ${refused} of a sub-agent`)
  const selection = { provider: parent.options.provider, ...agentOptions }
  const model = agentOptions.model ? selectionFromDsh(selection) : undefined
  return { parent: parent.id, label, prompt: textOf(prompt), isFork: provider === 'fork', model }
}

export default class Subagents extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'subagents')
  }

  list() {
    return [...providers]
  }

  /** @param {string} name */
  getProvider(name) {
    if (!providers.includes(name)) return
    const start = (/** @type {any} */ request) => this.start(name, request)
    return { name, capabilities, inheritsParentContext: name === 'fork', start }
  }

  /**
   * @param {string} provider
   * @param {any} request
   */
  async start(provider, request) {
    request.signal?.throwIfAborted()
    const stopping = new AbortController()
    const stop = () => stopping.abort()
    const progress = proxyOf('subagents').run(taskOf(provider, request), stopping.signal)
    request.signal?.addEventListener('abort', stop)
    const { value: id } = await progress.next()
    const result = (async () => {
      try {
        const { value: { info, text } } = await progress.next()
        const diagnostic = info.state === 'failed' ? { diagnostic: info.detail } : {}
        return { output: text ? [{ type: 'text', text }] : [], stopReason: stopReasons[info.state], ...diagnostic }
      } catch (error) {
        if (stopping.signal.aborted) return { output: [], stopReason: 'aborted' }
        return { output: [], stopReason: 'error', diagnostic: String(error) }
      } finally {
        request.signal?.removeEventListener('abort', stop)
        await progress.return()
      }
    })()
    const dispose = async () => {
      stop()
      await result
    }
    return { id, localAgent: liveAgents(id)[0], result, dispose }
  }

  /** @param {any} spec */
  async startContinuable({ provider, label, request, signal }) {
    return proxyOf('subagents').begin(taskOf(provider, { ...request, label }), signal)
  }

  /**
   * @param {{ id: string }} parent
   * @param {string} childId
   * @param {any[]} content
   * @param {{ signal?: AbortSignal }} [options]
   */
  followup(parent, childId, content, { signal } = {}) {
    return proxyOf('subagents').followup(parent.id, childId, textOf(content), signal)
  }

  /**
   * @param {string} childId
   * @param {any} authority
   */
  interrupt(childId, authority) {
    proxyOf('subagents').interrupt(authority.agent?.id ?? authority.parentSessionId, childId).catch(console.error)
  }

  /**
   * @param {string} parentId
   * @param {AbortSignal} [signal]
   */
  async listChildren(parentId, signal) {
    return (await this.listDescendants(parentId, signal)).filter(({ depth }) => depth === 1)
  }

  /**
   * @param {string} parentId
   * @param {AbortSignal} [signal]
   * @returns {Promise<any[]>}
   */
  async listDescendants(parentId, signal) {
    const entries = []
    for (const { id, description: label, state } of await proxyOf('subagents').children(parentId, signal)) {
      const below = await this.listDescendants(id, signal)
      const activity = state in stopReasons ? 'inactive' : 'running'
      const child = { kind: 'child', id, label, mode: 'continuable', activity, hasChildren: below.length > 0 }
      entries.push({ ...child, parentId, depth: 1 }, ...below.map(entry => ({ ...entry, depth: entry.depth + 1 })))
    }
    return entries
  }
}
