import { Service } from '@deepseek-ai/cordis'
import { ask } from '../host.js'

/** @type {(ctx: import('../host.js').Context, name: string, value: string) => Promise<void>} */
async function write(ctx, name, value) {
  await ask('credentials/write', { name, value })
  // DSH renamed it in 0.1.1.
  for (const event of ['credentials/updated', 'credentials/reference-updated']) {
    await ctx.events.parallel(event, name).catch(console.error)
  }
}

export default class Credentials extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'credentials')
  }

  /** @param {string} name */
  async resolve(name) {
    const { value, source } = await ask('credentials/read', name)
    return value ? { value, source } : undefined
  }

  /** @param {string} name */
  async describe(name) {
    const { value, source, writable } = await ask('credentials/read', name)
    return value ? { configured: true, source, writable } : { configured: false, writable }
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  async set(name, value) {
    if (!value) throw new TypeError(`the credential ${name} cannot be empty`)
    await write(this.ctx, name, value)
  }

  /** @param {string} name */
  async unset(name) {
    await write(this.ctx, name, '')
  }
}
