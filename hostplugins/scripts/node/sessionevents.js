// Gives the events of core/api the shapes that they have in DSH. The rest keep Graft's, and are marked ignorable.
import { contentToDsh, failureToDsh, messageToDsh, providerFromDsh, providerToDsh, schemaToDsh } from './messages.js'

/**
 * @typedef {{ seq: number, time: number, type: string, data: any }} Stored
 * @typedef {object} Place what an event's shape takes from its log
 * @property {number} seq its number there
 * @property {boolean} isFirst of its type
 * @property {(hostSeq: number) => number} seqOf
 */

/**
 * The host marks whatever a script sends as that plugin's. The script gets back the source that it gave.
 * @type {Map<string, unknown>}
 */
const ownSources = new Map()

/** @param {{ id: string, source?: unknown }} message */
export function rememberSource({ id, source }) {
  if (source) ownSources.set(id, source)
  if (ownSources.size > 1000) ownSources.delete(/** @type {string} */ (ownSources.keys().next().value))
}

/** @param {any} message */
export function userMessageOf(message) {
  const converted = messageToDsh(message)
  return Object.freeze({ ...converted, source: ownSources.get(message.id) ?? converted.source })
}

/** @param {{ provider: string, model: string, effort?: string }} selection */
export function selectionToDsh({ provider, model, effort }) {
  return { provider: providerToDsh(provider), model, ...effort ? { reasoningEffort: effort } : {} }
}

/** @param {{ provider?: string, model?: string, reasoningEffort?: string }} selection */
export function selectionFromDsh({ provider, model, reasoningEffort }) {
  return { provider: providerFromDsh(provider), model, effort: reasoningEffort }
}

/** @param {string} outcome */
export function outcomeToDsh(outcome) {
  return outcome.startsWith('allowed') ? 'allowed-once' : outcome
}

/** @param {any} reason */
function endingOf({ kind, error }) {
  if (kind === 'error') return { kind, error: failureToDsh(error ?? {}) }
  return kind === 'aborted' ? { kind, reason: { kind: error ? 'disposed' : 'user' } } : { kind }
}

/**
 * @param {number[]} hostSeqs
 * @param {Place} place
 */
function shadowsOf(hostSeqs, { seqOf }) {
  const shadowedSeqs = hostSeqs.map(seqOf)
  return { shadowedSeqs, shadowedRange: { start: shadowedSeqs[0], end: shadowedSeqs.at(-1) } }
}

const same = (/** @type {unknown} */ data) => data

/** @type {Record<string, (data: any, place: Place) => unknown>} */
const shapes = {
  'turn/start': same,
  'turn/end': ({ turn, reason }) => ({ turn, reason: endingOf(reason) }),
  'step/start': same,
  'step/end': same,
  'user/message': userMessageOf,
  'assistant/message': ({ turn, step, message, usage, interrupted }) => ({
    turn,
    step,
    // A reply that was cut short names no model.
    message: messageToDsh({ ...message, source: { provider: 'unknown', model: 'unknown', ...message.source } }),
    ...usage ? { usage } : {},
    ...interrupted ? { interrupted } : {},
  }),
  'tool/call': same,
  'tool/result': data => ({ ...data, message: messageToDsh(data.message) }),
  'tool/code-dispatch-start': data => ({ ...data, rootCallId: data.parentCallId }),
  'tool/code-dispatch': data => ({ ...data, rootCallId: data.parentCallId, content: contentToDsh(data.content) }),
  'request/header': ({ config, prefix }, { isFirst }) => ({
    header: { config: selectionToDsh(config), system: prefix.system, tools: prefix.tools.map(schemaToDsh) },
    reason: isFirst ? 'initial' : 'change',
  }),
  'model/selection': ({ provider, model }) => ({ provider: providerToDsh(provider), model }),
  'llm/retry': ({ attempt, maxAttempts, delayMs, failure }, { seq }) => ({
    retryId: `retry-${seq}`,
    mode: 'normal',
    retry: attempt,
    maxRetries: maxAttempts,
    delayMs,
    failure: failureToDsh(failure),
  }),
  'session/title': ({ title }, { isFirst }) =>
    ({ title, messageSeqs: [], source: { kind: isFirst ? 'fallback' : 'user' } }),
  'approval/asked': ({ id, toolName, callId, reason }) => ({ id, toolName, callId, reason }),
  'approval/decided': ({ id, outcome }) => ({ id, outcome: outcomeToDsh(outcome) }),
  'approval/policy': same,
  'sandbox/mode': same,
  'permission/preset': same,
  'plan/mode': same,
  'agent-preset/selected': same,
  'todo/write': same,
  'command/run': data => ({ ...data, source: { kind: 'user' } }),
  'command/done': same,
  'compaction/start': same,
  'compaction/summary': ({ compactionId, summary, shadowedSeqs, config }, place) =>
    ({ compactionId, summary: contentToDsh(summary), ...shadowsOf(shadowedSeqs, place), ...config }),
  'compaction/prune': ({ shadowedSeqs }, place) => shadowsOf(shadowedSeqs, place),
  'compaction/end': ({ compactionId, error }) => ({ compactionId, ...error ? { error } : {} }),
}

/** @type {Record<string, string>} */
const renamed = { 'model/selection': 'request/context', 'goal/change': 'graft/goal' }
const messageTypes = ['user/message', 'assistant/message', 'tool/result']

/**
 * @param {Stored} stored
 * @param {Place} place
 * @returns {any}
 */
export function eventToDsh({ type, time, data = {} }, place) {
  const { seq } = place
  if (type === 'plugin/event') {
    return Object.freeze({ type: data.type, seq, time, data: data.data ?? null, ignorable: true })
  }
  const event = { type: renamed[type] ?? type, seq, time }
  try {
    if (!(type in shapes)) return Object.freeze({ ...event, data, ignorable: true })
    const surface = messageTypes.includes(type) ? { surfaceOp: 'append' } : {}
    return Object.freeze({ ...event, data: shapes[type](data, place), ...surface })
  } catch {
    return Object.freeze({ ...event, type: 'session/damaged', data, ignorable: true })
  }
}
