// An HTTP server that listens on nothing: the host passes it the bytes of its clients.
import { Duplex } from 'node:stream'
import { Service } from '@deepseek-ai/cordis'
import { ask, register } from '../host.js'
import { methods } from '../link.js'

/**
 * @typedef {import('node:http').IncomingMessage} Request
 * @typedef {(request: Request, ...rest: any[]) => unknown} Handler
 */

const pieceBytes = 1 << 20

/** @type {Record<string, Map<string, Handler>>} */
const routes = { exact: new Map(), prefix: new Map(), upgrade: new Map(), fallback: new Map() }
/** @type {Set<(html: string) => string>} */
const taps = new Set()
/** @type {Map<number, Client>} */
const clients = new Map()
/** @type {Promise<import('node:http').Server> | undefined} */
let server

class Client extends Duplex {
  // Routes that serve only the local user look at this.
  remoteAddress = '127.0.0.1'
  wantsMore = () => {}

  /** @param {number} id */
  constructor(id) {
    super({ allowHalfOpen: false })
    this.id = id
  }

  _read() {
    this.wantsMore()
  }

  /** @type {Duplex['_write']} */
  _write(bytes, _encoding, done) {
    this.send(bytes).then(() => done(), done)
  }

  /** @type {Duplex['_final']} */
  _final(done) {
    ask('http/write', { client: this.id }).then(() => done(), done)
  }

  /** @type {Duplex['_destroy']} */
  _destroy(error, done) {
    this.wantsMore()
    this._final(() => done(error))
  }

  /** @param {Buffer} bytes */
  async send(bytes) {
    for (let at = 0; at < bytes.length && !this.destroyed; at += pieceBytes) {
      const data = bytes.toString('base64', at, at + pieceBytes)
      if (!await ask('http/write', { client: this.id, data })) this.destroy()
    }
  }

  // These tune TCP, of which there is none.
  setNoDelay = () => this
  setKeepAlive = () => this
  setTimeout = () => this
}

/** @param {Request} request */
function pathOf(request) {
  return new URL(request.url ?? '/', 'http://localhost').pathname
}

/** @param {string} path */
function handlerOf(path) {
  const [longest] = [...routes.prefix.keys()]
    .filter(prefix => `${path}/`.startsWith(`${prefix}/`))
    .sort((one, other) => other.length - one.length)
  return routes.exact.get(path) ?? routes.prefix.get(longest) ?? routes.fallback.get('/')
}

async function makeServer() {
  const { createServer } = await import('node:http')
  return createServer(async (request, response) => {
    try {
      const handler = handlerOf(pathOf(request))
      await (handler ? handler(request, response) : response.writeHead(404).end())
    } catch (error) {
      console.error(error)
      if (response.headersSent) response.destroy()
      else response.writeHead(400).end()
    }
  }).on('upgrade', async (request, socket, head) => {
    socket.on('error', console.error)
    try {
      const handler = routes.upgrade.get(pathOf(request))
      await (handler ? handler(request, socket, head) : socket.destroy())
    } catch (error) {
      socket.destroy(/** @type {Error} */ (error))
    }
  })
}

methods['http/read'] = async ({ client: id, data }) => {
  const http = await (server ??= makeServer())
  if (data === undefined) {
    clients.get(id)?.destroy()
    return clients.delete(id)
  }
  const client = clients.get(id) ?? new Client(id)
  if (!clients.has(id)) http.emit('connection', client)
  clients.set(id, client)
  await new Promise((resolve) => {
    client.wantsMore = () => resolve(null)
    if (client.destroyed || client.push(Buffer.from(data, 'base64'))) resolve(null)
  })
}

/**
 * @param {import('../host.js').Context} ctx
 * @param {string} kind
 * @param {{ path: string, handler: Handler }} route
 */
function addRoute(ctx, kind, { path, handler }) {
  if (routes[kind].has(path)) throw new Error(`there is already a route of the kind ${kind} for ${path}`)
  const dispose = ctx.effect(function* () {
    yield register(ctx, 'route', path, {})
    routes[kind].set(path, handler)
    yield () => void routes[kind].delete(path)
  })
  return () => void dispose()
}

export default class WebServer extends Service {
  host = '127.0.0.1'
  port = 0

  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'webServer')
  }

  /** @param {{ kind: string, path: string, handler: Handler }} route */
  register(route) {
    return addRoute(this.ctx, route.kind === 'exact' ? 'exact' : 'prefix', route)
  }

  /** @param {{ path: string, handler: Handler }} route */
  registerUpgrade(route) {
    return addRoute(this.ctx, 'upgrade', route)
  }

  /** @param {Handler} handler */
  registerFallback(handler) {
    return addRoute(this.ctx, 'fallback', { path: '/', handler })
  }

  /** @param {(html: string) => string} transform */
  tapIndex(transform) {
    if (taps.size === 0) console.warn('Graft has no web page, so tapIndex changes only what a plugin serves itself.')
    taps.add(transform)
    return () => void taps.delete(transform)
  }

  /** @param {string} html */
  applyIndexTaps(html) {
    return [...taps].reduce((page, transform) => transform(page), html)
  }
}
