import { access, constants, stat } from 'node:fs/promises'
import { isAbsolute, resolve } from 'node:path'
import { Service } from '@deepseek-ai/cordis'
import { environmentWith, startProgram } from '../programs.js'

export default class Subprocess extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'subprocess')
  }

  /** @type {(command: string, env?: Record<string, string>, signal?: AbortSignal) => Promise<string>} */
  async resolveExecutable(command, env, signal) {
    if (command.includes('/') && !isAbsolute(command)) throw new Error(`${command} must be a name or an absolute path`)
    for (const folder of `${environmentWith(env).PATH}`.split(':')) {
      signal?.throwIfAborted()
      const path = resolve(folder, command)
      if (await access(path, constants.X_OK).then(async () => (await stat(path)).isFile(), () => false)) return path
    }
    throw new Error(`there is no program ${command} in the plugin's sandbox`)
  }

  /** @param {import('../programs.js').Spec} spec */
  spawn(spec) {
    return startProgram(this.ctx, spec)
  }
}
