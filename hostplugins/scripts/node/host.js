// What the modules in services/ are written with. The other half is core/host/scriptbridge.h.
import { askNow, messageOf, methods, notify } from './link.js'

export { ask, askNow } from './link.js'

/**
 * @typedef {import('@deepseek-ai/cordis').Context} Context
 * @typedef {{ signal: AbortSignal, next: () => Promise<any> }} Call
 * @typedef {Record<string, (argument: any, call: Call) => unknown>} Callbacks
 */

/** On the context of a row and of all within it: the host's number for that row. */
export const rowKey = Symbol('row')

/**
 * The events that a service passes on from the host, each with the way to call a plugin's listener.
 * @type {Record<string, (listener: Function, argument: any, call: Call) => unknown>}
 */
export const forwarded = Object.create(null)

/** @type {Map<number, Callbacks>} */
const objects = new Map()
let lastHandle = 0

/**
 * Hands the host an object to call, for as long as the plugin of `ctx` is loaded. Throws if the host refuses.
 * @param {Context} ctx
 * @param {string} kind
 * @param {unknown} params
 * @param {Callbacks} callbacks
 * @returns the disposer
 */
export function register(ctx, kind, params, callbacks) {
  return ctx.effect(() => {
    const handle = ++lastHandle
    askNow('register', { kind, key: Reflect.get(ctx, rowKey), handle, params })
    objects.set(handle, callbacks)
    return () => {
      objects.delete(handle)
      notify('withdraw', handle)
    }
  }, kind)
}

/** @param {import('./link.js').Request} request */
async function awaitRest({ signal, sendItem }) {
  const handle = ++lastHandle
  try {
    return await new Promise((resolve, reject) => {
      objects.set(handle, { resolve, reject: message => reject(new Error(messageOf(message))) })
      signal.addEventListener('abort', () => reject(signal.reason))
      signal.throwIfAborted()
      sendItem(handle)
    })
  } finally {
    objects.delete(handle)
  }
}

methods.call = ({ handle, method, argument }, request) => {
  const object = objects.get(handle)
  if (!object) throw new Error('the plugin has withdrawn this')
  /** @type {Promise<any> | undefined} */
  let rest
  return object[method](argument, { signal: request.signal, next: () => rest ??= awaitRest(request) })
}

/**
 * The last few hundred values that `make` has made, so that one key gives one object.
 * @template T
 * @returns {(key: string, make: () => T) => T}
 */
export function recent() {
  /** @type {Map<string, T>} */
  const values = new Map()
  return (key, make) => {
    const value = values.get(key) ?? make()
    values.delete(key)
    values.set(key, value)
    if (values.size > 256) values.delete(/** @type {string} */ (values.keys().next().value))
    return value
  }
}

const agents = recent()

/**
 * @param {{ id: string, cwd: string, createdAt: number }} header from describeForScript
 * @returns {any} the part of an Agent that scripts have
 */
export function agentOf(header) {
  const { id } = header
  return agents(id, () => Object.freeze({ id, session: Object.freeze({ id, header: Object.freeze(header) }) }))
}
