// Runs one call of a plugin's tool, with all that its definition may say about it.
import { agentOf, recent } from './host.js'
import { messageOf } from './link.js'
import { contentFromDsh } from './messages.js'

/** @typedef {import('@deepseek-ai/dsh-tools').ToolDefinition} ToolDefinition */

const tokens = recent()
/** @type {(agent: string, make: () => Lane) => Lane} */
const lanes = recent()
/** @typedef {{ exclusive?: Promise<unknown>, running: Set<Promise<unknown>> }} Lane */

/**
 * @param {any} call
 * @param {AbortSignal} signal
 * @returns {any}
 */
export function executionOf({ callId, rootCallId, name, arguments: args, agent }, signal) {
  const token = tokens(callId, () => Symbol(callId))
  return { callId, rootCallId, token, name, arguments: args, agent: agentOf(agent), signal }
}

/** @param {any} blocks */
export function isContent(blocks) {
  return Array.isArray(blocks)
    && blocks.every(block => typeof (block?.type === 'text' ? block.text : block?.type) === 'string')
}

/** @param {unknown} value */
export function shown(value) {
  const text = typeof value === 'string' ? value : JSON.stringify(value) ?? ''
  return [{ type: /** @type {const} */ ('text'), text }]
}

/** @param {any[]} blocks */
export function textOf(blocks) {
  return blocks.filter(block => block.type === 'text').map(block => block.text).join('\n')
}

/** @param {any[]} [messages] */
export function contextsOf(messages = []) {
  return messages.map(message => textOf(message.content)).filter(Boolean)
}

/**
 * For what only shapes a result, whose failure must not lose it.
 * @template T
 * @param {() => T} action
 */
function attempt(action) {
  try {
    return action()
  } catch (error) {
    console.error(error)
  }
}

/**
 * The call has run, so its result stands whatever this finds.
 * @param {ToolDefinition} tool
 * @param {unknown} value
 */
async function checkOutput({ output }, value) {
  if (!output?.schema) return
  const { validateJsonSchemaValue } = await import('@deepseek-ai/dsh-tools')
  const faults = validateJsonSchemaValue(output.schema, JSON.parse(JSON.stringify(value) ?? 'null'), 'value')
  if (faults.length > 0) throw new Error(`its value does not fit output.schema: ${faults.join('; ')}`)
}

/**
 * The host may start an agent's calls together if their tools can be safe. Here the arguments decide.
 * @param {ToolDefinition} tool
 * @param {any} execution
 */
async function runInTurn(tool, execution) {
  const { arguments: args, agent, signal } = execution
  if (!tool.isConcurrencySafe) return tool.execute(args, execution)
  const lane = lanes(agent.id, () => ({ running: new Set() }))
  const isShared = attempt(() => tool.isConcurrencySafe?.(args)) === true
  const result = Promise.all(isShared ? [lane.exclusive] : lane.running).then(() => {
    signal.throwIfAborted()
    return tool.execute(args, execution)
  })
  /** @type {Promise<unknown>} */
  const over = new Promise((resolve) => {
    result.then(resolve, resolve)
    signal.addEventListener('abort', resolve)
  }).then(() => lane.running.delete(over))
  lane.running.add(over)
  if (!isShared) lane.exclusive = over
  return result
}

/**
 * As api::Presented.
 * @param {ToolDefinition} tool
 * @param {unknown} args
 * @param {any} result
 */
function presentationOf(tool, args, result) {
  /** @type {any} */
  const view = attempt(() => tool.presentResult?.(args, result))
  const title = view?.title ?? attempt(() => tool.presentCall?.(args))?.title
  const text = isContent(view?.content) ? textOf(view.content) : view?.output
  if (!title && !text) return undefined
  return { title: String(title ?? ''), text: text ? String(text) : undefined }
}

/**
 * @param {ToolDefinition} tool
 * @param {any} execution
 * @returns {Promise<any>}
 */
async function outcomeOf(tool, execution) {
  try {
    const value = /** @type {any} */ (await runInTurn(tool, execution))
    setImmediate(() => checkOutput(tool, value).catch(error => console.warn(`${tool.name}: ${messageOf(error)}`)))
    const rendered = attempt(() => tool.output?.render?.(execution.arguments, value))
    const content = isContent(rendered) && rendered?.length ? rendered : shown(value)
    return { isError: false, value, content, meta: tool.output?.presentationMeta?.(execution.arguments, value) }
  } catch (cause) {
    const message = messageOf(cause)
    return { isError: true, error: { message }, content: shown(message), cause }
  }
}

/**
 * @param {ToolDefinition} tool
 * @param {any} call
 * @param {AbortSignal} signal
 */
export async function execute(tool, call, signal) {
  /** @type {unknown[]} */
  const deferred = []
  /** @type {true | undefined} */
  let concludesTurn
  const execution = {
    ...executionOf(call, signal),
    deferContext: (/** @type {unknown} */ message) => void deferred.push(message),
    concludeTurn: () => void (concludesTurn = true),
  }
  const { cause, ...outcome } = await outcomeOf(tool, execution)
  const finalized = tool.finalizeContent?.(execution, outcome)
  // The host adds the grant that may have been lacking to what is thrown.
  if (outcome.isError) throw finalized ? new Error(textOf(finalized), { cause }) : cause

  const content = finalized ?? outcome.content
  const presented = presentationOf(tool, call.arguments, { content, isError: false, meta: outcome.meta })
  const hasRoom = outcome.meta === undefined || outcome.meta?.constructor === Object
  return {
    content: contentFromDsh(content),
    meta: hasRoom && (presented || concludesTurn) ? { ...outcome.meta, presented, concludesTurn } : outcome.meta,
    value: call.rootCallId !== call.callId && !tool.finalizeContent ? outcome.value : undefined,
    contexts: contextsOf(deferred),
  }
}
