import { Service } from '@deepseek-ai/cordis'
import { agentOf, ask, askNow, register, unsupported } from '../host.js'
import { schemaToDsh } from '../messages.js'

/** @type {Map<string, (context: any) => string | undefined>} */
const variables = new Map([['cwd', context => context.agent.session.header.cwd]])

const orderOfContexts = 10_000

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
   * Graft asks for every section anew at each turn, so a context is one that comes after the others.
   * @param {import('@deepseek-ai/dsh-system-prompt').PromptContext} context
   */
  context({ name, order = 0, text }) {
    return this.section({ name, order: orderOfContexts + order, text })
  }

  /**
   * The whole prompt is one section, whose text is a variable so that rendering leaves it as it is.
   * @param {{ agent?: any, scope?: any, signal?: AbortSignal }} [context]
   */
  async assemble({ agent, scope = agent, signal } = {}) {
    if (!scope?.id) throw unsupported('systemPrompt.assemble without an agent')
    const prompt = await ask('prompt/assemble', scope.id, signal)
    const tools = askNow('tools/schemas').map(schemaToDsh)
    return { sections: [{ name: 'graft', text: '{{prompt}}' }], contexts: [], tools, variables: { prompt } }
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
