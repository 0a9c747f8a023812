import { Service } from '@deepseek-ai/cordis'
import { agentKey, proxyOf } from '../host.js'

/** @typedef {import('../host.js').Context} Context */

/** @param {Context} agentCtx */
function idOf(agentCtx) {
  const id = Reflect.get(agentCtx, agentKey)
  if (!id) throw new TypeError('this is not the context of an agent')
  return id
}

export default class AgentPresets extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'agentPresets')
  }

  /** @param {string} [id] */
  async resolve(id = proxyOf('agentPresets').defaultId()) {
    /** @type {{ id: string }[]} */
    const presets = await proxyOf('agentPresets').list()
    const preset = presets.find(one => one.id === id)
    if (preset) return preset
    const available = presets.map(one => one.id)
    const error = new Error(`there is no agent preset ${id}; there are ${available.join(', ')}`)
    throw Object.assign(error, { name: 'UnknownPresetError', presetId: id, available })
  }

  /**
   * @param {Context} agentCtx
   * @param {string} [id]
   */
  async mount(agentCtx, id = this.composedPreset(agentCtx)) {
    const preset = await this.resolve(id)
    await proxyOf('agentPresets').choose(idOf(agentCtx), preset.id)
    return preset
  }

  /**
   * @param {Context} agentCtx
   * @param {string} id
   */
  recompose(agentCtx, id) {
    return this.mount(agentCtx, id)
  }

  /** @param {Context} agentCtx */
  composedPreset(agentCtx) {
    return proxyOf('agentPresets').composedPreset(idOf(agentCtx))
  }

  /** @param {string} [id] */
  standingKeyFor(id) {
    return this.resolve(id)
  }
}
