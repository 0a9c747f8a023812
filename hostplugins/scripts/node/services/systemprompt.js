import { Service } from '@deepseek-ai/cordis'
import { agentOf, register } from '../host.js'

/** @type {Map<string, (context: any) => string | undefined>} */
const variables = new Map([['cwd', context => context.agent.session.header.cwd]])

export default class SystemPrompt extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'systemPrompt')
  }

  /** @param {import('@deepseek-ai/dsh-system-prompt').PromptSection} section */
  section({ name, order = 0, text, complete }) {
    if (complete) throw new Error('Graft does not let a script plugin replace the whole system prompt')
    if (!Number.isFinite(order)) throw new TypeError(`the order of the prompt section ${name} is not a number`)
    return register(this.ctx, 'prompt section', { name, order: Math.round(order) }, {
      async text(header, { signal }) {
        const agent = agentOf(header)
        const context = { agent, scope: agent, signal }
        const pattern = String(await (typeof text === 'function' ? text(context) : text) ?? '')
        return pattern.replace(/\{\{([a-z][a-z0-9_]*)\}\}/g, (_, variable) => {
          const value = variables.get(variable)?.(context)
          if (value === undefined) throw new Error(`the variable ${variable} has no value`)
          return value
        })
      },
    })
  }

  /**
   * For this package's own sections.
   * @param {string} name
   * @param {(context: any) => string | undefined} provider
   */
  variable(name, provider) {
    if (variables.has(name)) throw new Error(`the prompt variable ${name} is already registered`)
    return this.ctx.effect(() => {
      variables.set(name, provider)
      return () => void variables.delete(name)
    })
  }
}
