import { Service } from '@deepseek-ai/cordis'

/** @type {import('@deepseek-ai/dsh-storage-domain').DomainFacility | undefined} */
let domains

/** DSH's own domains, which are slow to import, from the first that is opened. */
export default class StorageDomain extends Service {
  static inject = ['storage']

  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'storageDomain')
    ctx.effect(() => ctx.storage.mount('domain', /** @type {any} */ (this)))
    ctx.effect(() => () => this.closeAll())
  }

  /** @param {import('@deepseek-ai/dsh-storage-domain').DomainSpec} spec */
  async open(spec) {
    const { DomainFacility } = await import('@deepseek-ai/dsh-storage-domain')
    domains ??= new DomainFacility(this.ctx.root, { backend: 'json' })
    return domains.open(spec)
  }

  /** @param {string} name */
  get(name) {
    return domains?.get(name)
  }

  async closeAll() {
    await domains?.closeAll()
  }
}
