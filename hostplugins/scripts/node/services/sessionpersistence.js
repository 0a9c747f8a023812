import { Service } from '@deepseek-ai/cordis'
import { proxyOf } from '../host.js'
import { Log } from '../sessionlog.js'

export default class SessionPersistence extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'sessionPersistence')
    this.supportsRawArtifacts = false
  }

  /** A session has no file of its own. */
  locate() {}

  /** @param {AbortSignal} [signal] */
  async list(signal) {
    /** @type {any[]} */
    const snapshots = await proxyOf('sessionPersistence').listSnapshots(signal)
    return snapshots.map(({ header }) => header)
  }

  /**
   * @param {string} id
   * @param {number} fromSeq
   * @param {AbortSignal} [signal]
   */
  async readFrom(id, fromSeq, signal) {
    if (!Number.isSafeInteger(fromSeq) || fromSeq < 0) throw new TypeError(`${fromSeq} is not the seq of an event`)
    return { meta: await proxyOf('sessionPersistence').header(id, signal), events: await Log.read(id, fromSeq, signal) }
  }

  /**
   * @param {string} id
   * @param {AbortSignal} [signal]
   */
  inspect(id, signal) {
    return this.readFrom(id, 0, signal)
  }

  /** @param {string} id */
  load(id) {
    return this.inspect(id)
  }
}
