import { Service } from '@deepseek-ai/cordis'
import { resolve } from 'node:path'
import { agentKey, proxyOf, unsupported } from '../host.js'
import { agentOf, liveAgents, logKey } from '../live.js'
import { subscribe } from '../notices.js'
import '../waterfalls.js'

export default class Sessions extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'sessions')
    ctx.on('internal/listener', function (name, listener) {
      if (name === 'system-prompt/assemble' && !Reflect.get(this, agentKey)) throw unsupported(name)
      return subscribe(this, name, listener)
    }, { prepend: true, global: true })
  }

  /** @param {string} id */
  get(id) {
    return liveAgents(String(id))[0]?.session
  }

  list() {
    return liveAgents().map(agent => agent.session)
  }

  /** @param {{ id: string }} session */
  async flush(session) {
    await proxyOf('sessions').flush(session.id)
    return true
  }

  /**
   * @param {string} [id]
   * @param {{ seed?: unknown[], meta?: { cwd?: string } }} [options]
   */
  create(id, { seed, meta } = {}) {
    if (seed?.length) throw unsupported('the seed of a session')
    return agentOf(proxyOf('agents').create(id, resolve(meta?.cwd ?? '.'))).session
  }

  /**
   * @param {any} source a session, or its id
   * @param {number} [boundary]
   * @param {string} [childId]
   */
  fork(source, boundary, childId) {
    if (childId !== undefined) throw unsupported('choosing the id of a fork')
    const session = typeof source === 'string' ? this.get(source) : source
    if (!session) throw Object.assign(new Error(`there is no live session ${source}`), { code: 'SESSION_NOT_FOUND' })
    const through = boundary === undefined ? null : session[logKey].hostSeqOf(boundary)
    if (through === undefined) {
      throw Object.assign(new Error(`there is no event ${boundary}`), { code: 'INVALID_BOUNDARY' })
    }
    return agentOf(proxyOf('agents').fork(session.id, through)).session
  }
}
