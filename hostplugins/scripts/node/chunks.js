// Converts between DSH's requests and streams of chunks, and the forms of script-service-llm/exchange.h.
import { messageOf } from './link.js'
import {
  contentFromDsh, contentToDsh, failureCodes, failureToDsh, messageFromDsh, messageToDsh, providerFromDsh,
  providerToDsh, schemaFromDsh, schemaToDsh,
} from './messages.js'

/** @typedef {import('@deepseek-ai/dsh-llm').GenerateOptions} Options */

/** @param {Options} options */
export function requestFromDsh({ provider, model, reasoningEffort: effort, messages, system, tools = [], ...rest }) {
  const fromSystem = contentFromDsh(messages.filter(({ role }) => role === 'system').flatMap(one => one.content))
  const parts = [system, ...fromSystem.map(block => block.text)]
  return {
    model: { provider: providerFromDsh(provider), model, effort },
    prefix: { system: parts.filter(Boolean).join('\n\n'), tools: tools.map(schemaFromDsh) },
    messages: messages.filter(({ role }) => role !== 'system').map(messageFromDsh),
    maxTokens: rest.maxTokens,
    sessionId: rest.sessionId,
    temperature: rest.temperature,
  }
}

/**
 * An adapter gets back what it gave with a reply, unless the reply has lost a block since.
 * @param {any} message
 * @param {string} provider
 */
function withReplayState(message, provider) {
  const converted = messageToDsh(message)
  const kept = message.content.find((/** @type {any} */ block) => block.replay?.replayState)?.replay
  if (message.source.provider !== provider || kept?.blocks !== message.content.length) return converted
  return { ...converted, source: { ...converted.source, replayState: kept.replayState } }
}

/**
 * @param {any} request
 * @param {AbortSignal} signal
 * @returns {Options}
 */
export function requestToDsh(request, signal) {
  const { model: { provider, model, effort }, prefix, messages, maxTokens, sessionId, temperature } = request
  return {
    provider: providerToDsh(provider),
    model,
    messages: messages.map((/** @type {unknown} */ message) => withReplayState(message, provider)),
    signal,
    ...effort && { reasoningEffort: effort },
    ...prefix.system && { system: prefix.system },
    ...prefix.tools.length > 0 && { tools: prefix.tools.map(schemaToDsh) },
    ...maxTokens && { maxTokens },
    ...sessionId && { sessionId },
    ...typeof temperature === 'number' && { temperature },
  }
}

/**
 * @param {any} error
 * @param {AbortSignal} [signal]
 */
export function failureChunk(error, signal) {
  const code = signal?.aborted ? 'ABORTED' : typeof error?.code === 'string' ? error.code : 'UNKNOWN'
  const failure = error?.failure ?? { message: messageOf(error), code }
  return { type: 'finish', reason: { kind: signal?.aborted ? 'aborted' : 'error', failure } }
}

/**
 * @param {AsyncIterable<any> | any[]} items text as it comes, if any does, and then the reply
 * @returns {AsyncGenerator<any>}
 */
export async function* chunksOf(items) {
  /** @type {string[]} */
  const kinds = []
  for await (const { kind, text, reply } of items) {
    if (reply) return yield* endOf(reply, kinds)
    if (!kinds.includes(kind)) yield { type: 'block-start', index: kinds.push(kind) - 1, blockType: kind }
    yield { type: `${kind}-delta`, index: kinds.indexOf(kind), text }
  }
}

/**
 * A listener may have altered the reply since its text was streamed, so the blocks end as the reply has them.
 * @param {any} reply
 * @param {string[]} streamed the types of the open blocks
 */
function* endOf({ content, usage, finish, failure }, streamed) {
  const blocks = contentToDsh(content)
  for (const [index, type] of failure ? [] : streamed.entries()) {
    const text = blocks.filter(block => block.type === type).map(block => block.text).join('')
    yield { type: 'block-end', index, block: { type, text } }
  }
  for (const [place, block] of blocks.filter(({ type }) => !streamed.includes(type)).entries()) {
    const index = streamed.length + place
    yield { type: 'block-start', index, blockType: block.type }
    yield block.type === 'tool-call'
      ? { type: 'tool-call-delta', index, id: block.id, name: block.name, argumentsDelta: block.arguments }
      : { type: `${block.type}-delta`, index, text: block.text }
    yield { type: 'block-end', index, block }
  }
  if (usage) yield { type: 'usage', usage }
  yield { type: 'finish', reason: failure ? { kind: 'error', failure: failureToDsh(failure) } : { kind: finish } }
}

/**
 * @param {AsyncIterable<any>} chunks
 * @param {(chunk: any) => void} see
 */
export async function replyOf(chunks, see) {
  const assembler = new (await import('@deepseek-ai/dsh-llm')).BlockAssembler()
  let last
  for await (last of chunks) {
    see(last)
    assembler.push(last)
    if (last.type === 'finish') break
  }
  if (last?.type !== 'finish') return {}
  const { reason: { kind, failure }, replayState } = last
  if (failure) {
    const code = failureCodes.find(([, theirs]) => theirs === failure.code)?.[0]
    const providerRetryAfterMs = failure.providerRetryAfterMs && Math.ceil(failure.providerRetryAfterMs)
    return { failure: { ...failure, code, providerRetryAfterMs } }
  }
  const content = contentFromDsh(assembler.blocks())
  const bearer = replayState ? content.findIndex(({ type }) => type === 'reasoning' || type === 'tool-call') : -1
  if (bearer >= 0) content[bearer] = { ...content[bearer], replay: { replayState, blocks: content.length } }
  return { content, usage: assembler.usage, finish: kind === 'max-tokens' ? kind : 'stop' }
}
