import { Service } from '@deepseek-ai/cordis'
import { initiator, proxyOf, register } from '../host.js'
import { agentOf } from '../live.js'

/**
 * @param {string} code
 * @param {string} message
 */
function failure(code, message) {
  return Object.assign(new Error(message), { name: 'UserQuestionError', code })
}

export default class UserQuestions extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'userQuestions')
  }

  /** @param {{ questions: unknown[], agent?: { id: string }, signal?: AbortSignal }} request */
  async ask({ questions, agent = initiator.getStore(), signal }) {
    if (!agent) throw failure('ASK_MISSING_AGENT', 'Graft asks a question in a session, so it needs an agent')
    const answers = await proxyOf('userQuestions').ask(agent.id, questions, signal)
    if (!answers) throw failure('NO_PROVIDER', 'nobody is there to answer')
    return { answers }
  }

  /** @param {{ ask: (request: unknown) => Promise<{ answers: unknown[] }> }} provider */
  registerProvider(provider) {
    return register(this.ctx, 'user-questions/request', {}, {
      listen: async ({ agent, asked: { questions } }, { signal }) =>
        (await provider.ask({ questions, agent: agentOf(agent), signal })).answers,
    })
  }
}
