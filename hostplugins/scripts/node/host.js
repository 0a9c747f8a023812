// What the modules in services/ are written with. The other half is core/host/scriptbridge.h.
import { AsyncLocalStorage } from 'node:async_hooks'
import { ask, askNow, messageOf, methods, notify } from './link.js'

export { agentOf } from './live.js'
export { ask, askNow }

/**
 * @typedef {import('@deepseek-ai/cordis').Context} Context
 * @typedef {{ signal: AbortSignal, next: () => Promise<any>, sendItem: (item: unknown) => void }} Call
 * @typedef {Record<string, (argument: any, call: Call) => unknown>} Callbacks
 */

/** On the context of a row and of all within it: the host's number for that row. */
export const rowKey = Symbol('row')
/** On the context of an agent: its id. What is registered there is that agent's alone. */
export const agentKey = Symbol('agent')
/**
 * The header of the agent on whose behalf the host has called.
 * @type {AsyncLocalStorage<{ id: string } | undefined>}
 */
export const initiator = new AsyncLocalStorage()

/**
 * The events that a service passes on from the host, each with the way to call a plugin's listener.
 * @type {Record<string, (listener: Function, argument: any, call: Call) => unknown>}
 */
export const forwarded = Object.create(null)

/** @type {Map<number, Callbacks>} */
const objects = new Map()
let lastHandle = 0
/** @type {Record<string, Record<string, (...given: any[]) => any>>} */
const proxies = {}
const mostItemsAhead = 64

/**
 * The members that the host declares for a service, once it is mounted.
 * @param {string} service
 */
export function proxyOf(service) {
  return proxies[service] ??= {}
}

/** @param {string} what a member or an option that DSH has */
export function unsupported(what) {
  notify('lacks', what)
  return Object.assign(new Error(`Graft does not offer ${what} to script plugins`), { code: 'UNSUPPORTED' })
}

/**
 * The items that the host yields while it answers.
 * @param {string} method
 * @param {object} params
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<any>}
 */
export async function* streamOf(method, params, signal) {
  signal?.throwIfAborted()
  const sink = ++lastHandle
  const leaving = new AbortController()
  const leave = () => leaving.abort(signal?.reason)
  /** @type {unknown[]} */
  const items = []
  let wakeReader = () => {}
  let wakeHost = () => {}
  let hasEnded = false
  objects.set(sink, {
    push(item) {
      items.push(item)
      wakeReader()
      if (items.length >= mostItemsAhead) return new Promise(resolve => wakeHost = () => resolve(null))
    },
  })
  signal?.addEventListener('abort', leave)
  const answer = ask(method, { ...params, sink }, leaving.signal)
  answer.catch(() => {}).then(() => {
    hasEnded = true
    wakeReader()
  })
  try {
    while (items.length > 0 || !hasEnded) {
      if (items.length === 0) await new Promise(resolve => wakeReader = () => resolve(null))
      else yield items.shift()
      wakeHost()
    }
    await answer
  } finally {
    signal?.removeEventListener('abort', leave)
    leaving.abort()
    wakeHost()
    objects.delete(sink)
  }
}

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
    askNow('register', { kind, key: Reflect.get(ctx, rowKey), agent: Reflect.get(ctx, agentKey), handle, params })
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
  // Notices, and a stream's items, may have been on their way when it was withdrawn.
  if (!object && (request.isNotice || method === 'push')) return
  if (!object) throw new Error('the plugin has withdrawn this')
  /** @type {Promise<any> | undefined} */
  let rest
  const call = { ...request, next: () => rest ??= awaitRest(request) }
  return initiator.run((argument?.call ?? argument)?.agent, () => object[method](argument, call))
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
