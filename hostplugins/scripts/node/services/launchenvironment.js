import { Service } from '@deepseek-ai/cordis'

/** Its one layer is the process's variables, which are those that the plugin is granted. */
export default class LaunchEnvironment extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'launchEnvironment')
  }

  /** @param {string} name */
  get(name) {
    const value = process.env[name]
    return value === undefined ? undefined : { value, source: 'process' }
  }

  /** @type {(name: string, sources: string[]) => unknown} */
  getFrom(name, sources) {
    return sources.includes('process') ? this.get(name) : undefined
  }
}
