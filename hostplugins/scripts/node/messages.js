// Converts between the messages of core/api/messages.h and DSH's. The host checks the images that a script sends with
// core/host/scriptcontent.h.
import { randomUUID } from 'node:crypto'
import { bytesOf, keepImage } from './images.js'

/**
 * Plugins know DeepSeek's provider by the id that it has in DSH, and derive other ids from it.
 * @param {any} id
 */
export const providerToDsh = id => id === 'deepseek' ? 'deepseek-official' : id
/** @param {any} id */
export const providerFromDsh = id => id === 'deepseek-official' ? 'deepseek' : id

/**
 * @param {any[]} blocks
 * @returns {any[]}
 */
export function contentToDsh(blocks) {
  return blocks.map(({ ...block }) => {
    delete block.replay
    if (block.type === 'image') return { type: 'image', attachment: keepImage(block) }
    return block.type === 'tool-result' ? { ...block, content: contentToDsh(block.content) } : block
  })
}

/**
 * @param {readonly any[] | string} blocks
 * @returns {any[]}
 */
export function contentFromDsh(blocks) {
  if (typeof blocks === 'string') return [{ type: 'text', text: blocks }]
  return blocks.map((block) => {
    if (block.type === 'image' && block.attachment) {
      const data = bytesOf(block.attachment).toString('base64')
      return { type: 'image', mediaType: block.attachment.mediaType, data }
    }
    return block.type === 'tool-result' ? { ...block, content: contentFromDsh(block.content) } : block
  })
}

/** @param {any} message */
export function messageToDsh({ id, role, content, source }) {
  const call = source.kind === 'tool' ? { callId: content[0]?.toolCallId } : {}
  const route = source.provider && { provider: providerToDsh(source.provider) }
  return Object.freeze({ id, role, content: contentToDsh(content), source: { ...source, ...call, ...route } })
}

/**
 * Graft has no system role in a conversation, so such a message becomes a user's.
 * @param {any} message
 */
export function messageFromDsh({ id = randomUUID(), role, content, source = {} }) {
  const { kind, provider, model, plugin } = source
  return {
    id,
    role: role === 'assistant' ? role : 'user',
    content: contentFromDsh(content),
    source: { kind, provider: providerFromDsh(provider), model, plugin },
  }
}

/** @param {{ parameters: string }} schema */
export function schemaToDsh(schema) {
  return { ...schema, parameters: JSON.parse(schema.parameters) }
}

/** @param {any} schema */
export function schemaFromDsh({ name, description, parameters }) {
  return { name, description, parameters: JSON.stringify({ type: 'object', ...parameters }) }
}

/** Graft's code for a failure, and DSH's. The first that fits is taken. */
export const failureCodes = [
  ['unknown', 'UNKNOWN'], ['no-model', 'NO_ADAPTER'], ['auth', 'AUTH'], ['auth', 'MISSING_CREDENTIAL'],
  ['auth', 'INVALID_CREDENTIAL'], ['quota', 'QUOTA'], ['rate-limit', 'RATE_LIMIT'], ['server', 'SERVER'],
  ['network', 'TRANSPORT'], ['network', 'TIMEOUT'], ['context-overflow', 'CONTEXT_WINDOW_EXCEEDED'],
  ['invalid-request', 'INVALID_REQUEST'], ['empty-reply', 'EMPTY_RESPONSE'],
]

/** @param {{ code?: string }} failure */
export function failureToDsh(failure) {
  return { ...failure, code: failureCodes.find(([own]) => own === failure.code)?.[1] ?? 'INVALID_REQUEST' }
}
