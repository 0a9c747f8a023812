// DSH's channels of calls from a browser half, each a route of webServer.
import { Service } from '@deepseek-ai/cordis'

/** @typedef {(endpoint: string, payload: unknown, signal: AbortSignal) => Promise<unknown>} Handler */

/**
 * @param {import('../host.js').Context} ctx
 * @param {string} channel
 * @param {(endpoint: string) => boolean} matches
 * @param {Handler} handler
 */
function serve(ctx, channel, matches, handler) {
  /** @type {import('node:http').RequestListener} */
  const answer = async (request, response) => {
    const endpoint = new URL(request.url ?? '/', 'http://localhost').pathname.slice(channel.length + 1)
    if (request.method !== 'POST' || !endpoint || !matches(endpoint)) return void response.writeHead(404).end()
    const leaving = new AbortController()
    response.on('close', () => response.writableEnded || leaving.abort())
    const { rpcId, method, payload } = JSON.parse(Buffer.concat(await request.toArray()).toString())
    const error = { code: 'bad-request', message: `the method is not ${endpoint}`, details: { issues: [] } }
    try {
      const result = method === endpoint ? await handler(endpoint, payload, leaving.signal) : { ok: false, error }
      const body = JSON.stringify({ type: 'server-response', rpcId, result })
      response.writeHead(200, { 'content-type': 'application/json' }).end(body)
    } catch (failure) {
      response.writeHead(500).end(String(failure))
    }
  }
  const remove = ctx.get('webServer').register({ kind: 'prefix', path: channel, handler: answer })
  return async () => remove()
}

export default class Connection extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'connection')
  }

  get rpc() {
    const { ctx } = this
    return {
      /** @type {(channel: string, handler: Handler) => unknown} */
      handle(channel, handler) {
        if (!/^\/[\w.~-]+$/.test(channel) || channel === '/api') throw new Error(`${channel} cannot name a channel`)
        return serve(ctx, channel, () => true, handler)
      },
      /** @type {(channel: string, matches: (endpoint: string) => boolean, handler: Handler) => unknown} */
      intercept(channel, matches, handler) {
        if (channel !== '/api') throw new Error('only /api can be intercepted')
        return serve(ctx, channel, matches, handler)
      },
    }
  }
}
