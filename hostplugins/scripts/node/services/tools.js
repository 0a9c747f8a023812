import { Service } from '@deepseek-ai/cordis'
import { agentOf, askNow, forwarded, recent, register } from '../host.js'

/** @typedef {import('@deepseek-ai/dsh-tools').ToolDefinition} ToolDefinition */

/** @type {Map<string, ToolDefinition>} */
const definitions = new Map()
const tokens = recent()

/**
 * @param {any} call
 * @param {AbortSignal} signal
 * @returns {any}
 */
function executionOf({ callId, rootCallId, name, arguments: args, agent }, signal) {
  const token = tokens(callId, () => Symbol(callId))
  return { callId, rootCallId, token, name, arguments: args, agent: agentOf(agent), signal }
}

/** @param {any} blocks */
function isContent(blocks) {
  return Array.isArray(blocks)
    && blocks.every(block => typeof (block?.type === 'text' ? block.text : block?.type) === 'string')
}

/** @param {unknown} value */
function shown(value) {
  const text = typeof value === 'string' ? value : JSON.stringify(value) ?? ''
  return [{ type: /** @type {const} */ ('text'), text }]
}

/** @param {any[]} blocks */
function textOf(blocks) {
  return blocks.filter(block => block.type === 'text').map(block => block.text).join('\n')
}

/** @param {any[]} [messages] */
function contextsOf(messages = []) {
  return messages.map(message => textOf(message.content)).filter(Boolean)
}

/**
 * Few tools have a value apart from the content, so a listener gets the text as the value.
 * @param {any} result
 */
function resultOf(result) {
  const text = textOf(result.content)
  return Object.freeze({ ...result, ...result.isError ? { error: { message: text } } : { value: text } })
}

/**
 * @param {ToolDefinition} tool
 * @param {any} call
 * @param {AbortSignal} signal
 */
async function execute(tool, call, signal) {
  /** @type {unknown[]} */
  const deferred = []
  const deferContext = (/** @type {unknown} */ message) => void deferred.push(message)
  const execution = { ...executionOf(call, signal), deferContext }
  const value = /** @type {any} */ (await tool.execute(call.arguments, execution))
  let content
  try {
    content = tool.output?.render?.(call.arguments, value)
  } catch (error) {
    console.error(error)
  }
  content = content && isContent(content) && content.length > 0 ? content : shown(value)
  const meta = tool.output?.presentationMeta?.(call.arguments, value)
  content = tool.finalizeContent?.(execution, { isError: false, value, content, meta }) ?? content
  const isForCode = call.rootCallId !== call.callId && !tool.finalizeContent
  return { content, meta, value: isForCode ? value : undefined, contexts: contextsOf(deferred) }
}

export default class Tools extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'tools')
  }

  /** @param {ToolDefinition} tool */
  register(tool) {
    if (typeof tool?.execute !== 'function') throw new TypeError(`the tool ${tool?.name} has no execute function`)
    const { name, description, parameters = {}, timeoutMs } = tool
    const schema = { name, description, parameters: JSON.stringify({ type: 'object', ...parameters }) }
    const { ctx } = this
    return ctx.effect(function* () {
      const limit = timeoutMs && Math.min(Math.ceil(timeoutMs), 2 ** 31 - 1)
      yield register(ctx, 'tool', { schema, timeoutMs: limit }, {
        execute: (call, { signal }) => execute(tool, call, signal),
      })
      definitions.set(name, tool)
      yield () => void definitions.delete(name)
    })
  }

  /** @param {(execution: unknown) => string | undefined} guard */
  guard(guard) {
    return register(this.ctx, 'tools/pre-execute', {}, {
      async listen({ call }, { signal }) {
        const reason = await guard(executionOf(call, signal))
        return reason === undefined ? { kind: 'allow' } : { kind: 'deny', reason: String(reason) }
      },
    })
  }

  /** @returns {{ name: string }[]} */
  schemas() {
    /** @type {any[]} */
    const schemas = askNow('tools/schemas')
    return schemas.map(schema => ({ ...schema, parameters: JSON.parse(schema.parameters) }))
  }

  /**
   * Of another package's tool there is only the schema.
   * @param {string} name
   */
  get(name) {
    return definitions.get(name) ?? this.schemas().find(schema => schema.name === name)
  }
}

/** @param {string} event */
function unanswered(event) {
  return new TypeError(`a listener of ${event} must return its answer, or that of next()`)
}

forwarded['tools/pre-execute'] = async (listener, { call }, { signal, next }) => {
  const decision = await listener(executionOf(call, signal), next)
  if (!['allow', 'ask', 'deny'].includes(decision?.kind)) throw unanswered('tools/pre-execute')
  return { kind: decision.kind, reason: decision.reason }
}

forwarded['tools/execute'] = async (listener, { call }, { signal, next }) => {
  /** @type {unknown} */
  let inner
  const result = await listener(executionOf(call, signal), async () => inner = resultOf(await next()))
  if (inner && result === inner) return {}
  if (!isContent(result?.content)) throw unanswered('tools/execute')
  const { content, isError, meta, additionalContexts } = result
  return { content, isError: Boolean(isError), meta, contexts: contextsOf(additionalContexts) }
}

forwarded['tools/post-execute'] = async (listener, { call, result }, { signal }) => {
  const decision = await listener(executionOf(call, signal), resultOf(result), async () => ({ kind: 'accept' }))
  if (!['accept', 'block'].includes(decision?.kind)) throw unanswered('tools/post-execute')
  const contexts = contextsOf(decision.additionalContexts)
  if (decision.kind === 'block') return { content: decision.feedback ?? [], isError: true, contexts }
  return { content: 'value' in decision ? shown(decision.value) : decision.content, contexts }
}

forwarded['tools/result'] = (listener, { call, result }, { signal }) =>
  listener(executionOf(call, signal), resultOf(result))
forwarded['tools/change'] = listener => listener()
