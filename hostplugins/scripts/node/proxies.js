// Makes the services that the host declares. The other half is core/host/scriptservice.h.
import { Service } from '@deepseek-ai/cordis'
import { forwarded, proxyOf, rowKey, streamOf, unsupported } from './host.js'
import { ask, askNow, notify } from './link.js'
import { rowFibers } from './live.js'

/**
 * @typedef {'async' | 'blocking' | 'getter' | 'stream' | 'unsupported'} Kind
 * @typedef {{ name: string, hasModule: boolean, members: Record<string, Kind>, events: string[] }} Declaration
 */

/**
 * Takes the abort signal out of a call's arguments.
 * @param {any[]} given
 * @returns {[{ arguments: unknown[] }, AbortSignal | undefined]}
 */
function invocationOf(given) {
  const signal = given.map(value => value?.signal ?? value).find(value => value instanceof AbortSignal)
  const plain = given.map((value) => {
    if (value instanceof AbortSignal) return null
    return value?.signal instanceof AbortSignal ? { ...value, signal: undefined } : value
  })
  return [{ arguments: plain }, signal]
}

/** @type {Record<Kind, (method: string, params: object, signal?: AbortSignal) => unknown>} */
const callers = {
  async: async (method, params, signal) => await ask(method, params, signal) ?? undefined,
  blocking: (method, params) => askNow(method, params) ?? undefined,
  getter: (method, params) => askNow(method, params) ?? undefined,
  stream: streamOf,
  unsupported: (method) => {
    throw unsupported(method)
  },
}

/** @param {string} name */
function plainService(name) {
  return class extends Service {
    /** @param {import('./host.js').Context} ctx */
    constructor(ctx) {
      super(ctx, name)
    }
  }
}

/** @param {Declaration} declaration */
function declare({ name, members, events }) {
  for (const [member, kind] of Object.entries(members)) {
    proxyOf(name)[member] = (...given) => callers[kind](`${name}.${member}`, ...invocationOf(given))
  }
  for (const event of events) forwarded[event] ??= (listener, given, { next }) => listener(...given ?? [], next)
}

/** @param {Declaration} declaration */
async function serviceOf({ name, hasModule, members }) {
  const service = hasModule ? (await import(`./services/${name.toLowerCase()}.js`)).default : plainService(name)
  for (const [member, kind] of Object.entries(members)) {
    if (member in service.prototype) continue
    const call = proxyOf(name)[member]
    Object.defineProperty(service.prototype, member, kind === 'getter' ? { get: call } : { value: call })
  }
  return service
}

/**
 * @param {import('./host.js').Context} root
 * @param {Declaration[]} services
 */
async function mount(root, services) {
  await Promise.all((await Promise.all(services.map(serviceOf))).map(service => root.plugin(service)))
}

/**
 * The services whose grants the package lacks. They only refuse, so they are loaded once a plugin injects one.
 * @type {Declaration[]}
 */
let deferred = []
/**
 * Holds their loading while it lasts.
 * @type {Set<Promise<unknown>>}
 */
export const arriving = new Set()

/** @param {string} name */
function isDeferred(name) {
  return deferred.some(service => service.name === name)
}

/**
 * The services that plugins have asked for since the last report, each with the root in which they did.
 * @type {Map<string, import('./host.js').Context>}
 */
const unreported = new Map()
let hasLoaded = false

/**
 * Tells the host which of the services that plugins can do without are not there.
 * @param {string[]} required those that a row has failed for, which the host knows
 */
export function reportAbsent(required = []) {
  hasLoaded = true
  for (const [name, root] of unreported) {
    if (!required.includes(name) && !isDeferred(name) && root.get(name, false) === undefined) notify('lacks', name)
  }
  unreported.clear()
}

/**
 * @param {import('./host.js').Context} ctx
 * @param {string} name
 */
function noteUse(ctx, name) {
  notify('uses', name)
  unreported.set(name, ctx.root)
  if (hasLoaded) setImmediate(() => reportAbsent())
}

/**
 * Tells the host which services the plugins use, so that an install can ask for their grants. A plugin that only
 * looks for one that is not granted finds none, as it would in a DSH without it.
 * @param {import('./host.js').Context} root
 */
function watchUse(root) {
  /** @type {Promise<unknown> | undefined} */
  let loading
  const injected = new Set()
  const sought = new Set()
  root.on('internal/plugin', (fiber) => {
    if (!Reflect.get(fiber.parent, rowKey)) return
    if (!fiber.uid) rowFibers.delete(fiber)
    else if (Object.hasOwn(fiber.parent, rowKey)) rowFibers.add(fiber)
    if (!loading && Object.keys(fiber.inject).some(isDeferred)) {
      arriving.add(loading = mount(root, deferred).finally(() => arriving.clear()))
    }
    for (const name of Object.keys(fiber.inject).filter(name => !injected.has(name))) {
      injected.add(name)
      noteUse(fiber.parent, name)
    }
  }, { global: true })

  const reflection = Object.getPrototypeOf(root.reflect)
  const { get } = reflection
  reflection.get = function (/** @type {string} */ name, /** @type {boolean} */ strict) {
    if (!this.ctx[rowKey] || injected.has(name)) return get.call(this, name, strict)
    if (!sought.has(name)) noteUse(this.ctx, name)
    sought.add(name)
    return isDeferred(name) ? undefined : get.call(this, name, strict)
  }
}

/**
 * @param {import('./host.js').Context} root
 * @param {{ services: Declaration[], withheld: string[] }} offer
 */
export async function offerServices(root, { services, withheld }) {
  services.forEach(declare)
  deferred = services.filter(({ name }) => withheld.includes(name))
  watchUse(root)
  await mount(root, services.filter(({ name }) => !isDeferred(name)))
}
