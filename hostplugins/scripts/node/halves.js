// How the two halves of a package talk. They share this process, and nothing but JSON.
import { Service } from '@deepseek-ai/cordis'

/** @type {Map<string, (argument: unknown) => unknown>} */
const handlers = new Map()

/**
 * They hear each emit, and with no name, each new handler.
 * @type {Set<(name?: string, value?: unknown) => void>}
 */
export const hearers = new Set()

/** @param {unknown} value */
const copyOf = value => value === undefined ? undefined : JSON.parse(JSON.stringify(value))

/**
 * @param {string} name
 * @param {unknown} argument
 */
export async function callHostHalf(name, argument) {
  const handler = handlers.get(name)
  if (!handler) {
    const names = [...handlers.keys()].join(', ') || 'nothing'
    throw new Error(`the host half does not handle "${name}"; it handles ${names}`)
  }
  return copyOf(await handler(copyOf(argument)))
}

export class Client extends Service {
  /** @param {import('./host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'client')
  }

  /**
   * @param {string} name
   * @param {(argument: any) => unknown} handler
   */
  handle(name, handler) {
    if (typeof handler !== 'function') throw new TypeError(`the handler of "${name}" is not a function`)
    if (handlers.has(name)) throw new Error(`"${name}" already has a handler`)
    return this.ctx.effect(() => {
      handlers.set(name, handler)
      for (const hear of hearers) hear()
      return () => void handlers.delete(name)
    }, 'client handler')
  }

  /**
   * @param {string} name
   * @param {unknown} [value]
   */
  emit(name, value) {
    for (const hear of hearers) hear(name, copyOf(value))
  }
}
