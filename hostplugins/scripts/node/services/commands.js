import { Service } from '@deepseek-ai/cordis'
import { agentOf, register } from '../host.js'

export default class Commands extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'commands')
  }

  /** @param {import('@deepseek-ai/dsh-commands').CommandDefinition} command */
  register(command) {
    const { name, description, input, recordInput } = command
    if (typeof command.handler !== 'function') throw new TypeError(`the command ${name} has no handler`)
    if (recordInput === false) this.ctx.logger.warn('/%s: Graft records input, whatever recordInput says', name)
    return register(this.ctx, 'command', { name, description, argumentHint: input?.hint }, {
      async run({ agent, commandId, args }, { signal }) {
        const rawInput = args && ` ${args}`
        const result = await command.handler({ commandId, agent: agentOf(agent), rawInput, attachments: [], signal })
        if (result?.kind === 'error') throw new Error(result.text)
        return result?.text ?? ''
      },
    })
  }
}
