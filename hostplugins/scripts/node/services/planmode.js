import { Service } from '@deepseek-ai/cordis'
import { proxyOf } from '../host.js'

export default class PlanMode extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'planMode')
  }

  /** @param {{ id: string }} agent */
  get(agent) {
    return { active: proxyOf('planMode').isActive(agent.id) }
  }

  /**
   * @param {{ id: string }} agent
   * @param {boolean} active
   */
  set(agent, active) {
    if (this.get(agent).active === active) return 'noop'
    proxyOf('planMode').set(agent.id, active)
    return 'committed'
  }
}
