import { Service } from '@deepseek-ai/cordis'
import { proxyOf } from '../host.js'

/** @type {Record<string, { sandbox: string, approval: string }>} */
const presets = {
  'read-only': { sandbox: 'read-only', approval: 'ask' },
  'workspace-write': { sandbox: 'workspace-write', approval: 'ask' },
  'danger-full-access': { sandbox: 'danger-full-access', approval: 'never' },
}

export default class PermissionPresets extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'permissionPresets')
    this.names = Object.keys(presets)
  }

  /** @param {string} name */
  resolve(name) {
    if (!Object.hasOwn(presets, name)) throw new Error(`there is no permission preset ${name}`)
    return { ...presets[name] }
  }

  /** @param {string} name */
  optionOf(name) {
    if (name !== 'custom') this.resolve(name)
    return { value: name, name }
  }

  /** @param {any[]} events */
  current(events) {
    let now = this.resolve(proxyOf('permissionPresets').defaultPreset())
    for (const { type, data } of events) {
      if (type === 'permission/preset') now = this.resolve(data.preset)
      if (type === 'sandbox/mode') now.sandbox = data.mode
      if (type === 'approval/policy') now.approval = data.policy
    }
    return presets[now.sandbox].approval === now.approval ? now.sandbox : 'custom'
  }

  /**
   * @param {{ id: string }} session
   * @param {string} name
   */
  set(session, name) {
    proxyOf('permissionPresets').set(session.id, name)
  }
}
