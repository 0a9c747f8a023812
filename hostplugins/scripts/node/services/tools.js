import { Service } from '@deepseek-ai/cordis'
import { askNow, forwarded, register } from '../host.js'
import { contentFromDsh, contentToDsh, schemaFromDsh, schemaToDsh } from '../messages.js'
import { contextsOf, execute, executionOf, isContent, shown, textOf } from '../toolcalls.js'

/** @typedef {import('@deepseek-ai/dsh-tools').ToolDefinition} ToolDefinition */

/** @type {Map<string, ToolDefinition>} */
const definitions = new Map()

/**
 * Few tools have a value apart from the content, so a listener gets the text as the value.
 * @param {any} result
 */
function resultOf(result) {
  const text = textOf(result.content)
  const outcome = result.isError ? { error: { message: text } } : { value: text }
  return Object.freeze({ ...result, content: contentToDsh(result.content), ...outcome })
}

export default class Tools extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'tools')
  }

  /** @param {ToolDefinition} tool */
  register(tool) {
    if (typeof tool?.execute !== 'function') throw new TypeError(`the tool ${tool?.name} has no execute function`)
    const { name, timeoutMs } = tool
    const schema = schemaFromDsh(tool)
    const { ctx } = this
    return ctx.effect(function* () {
      const limit = timeoutMs && Math.min(Math.ceil(timeoutMs), 2 ** 31 - 1)
      yield register(ctx, 'tool', { schema, timeoutMs: limit, canBeConcurrent: Boolean(tool.isConcurrencySafe) }, {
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

  /** @param {import('@deepseek-ai/dsh-tools').ToolRestriction} restriction */
  restrict({ allow, deny }) {
    return register(this.ctx, 'restriction', { allow, deny }, {})
  }

  /** @returns {{ name: string }[]} */
  schemas() {
    return askNow('tools/schemas').map(schemaToDsh)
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
  return { content: contentFromDsh(content), isError: Boolean(isError), meta, contexts: contextsOf(additionalContexts) }
}

forwarded['tools/post-execute'] = async (listener, { call, result }, { signal }) => {
  const decision = await listener(executionOf(call, signal), resultOf(result), async () => ({ kind: 'accept' }))
  if (!['accept', 'block'].includes(decision?.kind)) throw unanswered('tools/post-execute')
  const contexts = contextsOf(decision.additionalContexts)
  if (decision.kind === 'block') return { content: contentFromDsh(decision.feedback ?? []), isError: true, contexts }
  const content = 'value' in decision ? shown(decision.value) : decision.content
  return { content: content && contentFromDsh(content), contexts }
}

forwarded['tools/result'] = (listener, { call, result }, { signal }) =>
  listener(executionOf(call, signal), resultOf(result))
forwarded['tools/change'] = listener => listener()
