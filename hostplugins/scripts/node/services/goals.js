import { Service } from '@deepseek-ai/cordis'
import { goalViewOf } from '../goalview.js'
import { proxyOf } from '../host.js'

/**
 * @param {string} code
 * @param {string} message
 */
function failure(code, message) {
  return Object.assign(new Error(message), { name: 'GoalError', code })
}

/**
 * @param {any} agent
 * @param {{ revision: number } | undefined} ref the state that the caller saw
 * @param {string} words what follows "/goal"
 */
function change(agent, ref, words) {
  const goal = goalViewOf(agent)
  if (ref && !goal) throw failure('GOAL_NOT_FOUND', 'the session has no goal')
  if (ref && ref.revision !== goal?.revision) throw failure('GOAL_STALE_REVISION', 'the goal has changed')
  const round = proxyOf('goals').command(agent.id, words)
  // The plugin may be about to send the instructions that go with it.
  if (round) setImmediate(() => Promise.resolve().then(() => agent.steer({ content: round })).catch(console.error))
  return goalViewOf(agent)
}

export default class Goals extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'goals')
  }

  /** @param {any} agent */
  get(agent) {
    return goalViewOf(agent)
  }

  /**
   * @param {any} agent
   * @param {{ objective: string, maxGoalRounds?: number }} request
   */
  create(agent, { objective, maxGoalRounds = 20 }) {
    if (!/^(?!--)\S/.test(objective.trim())) {
      throw failure('GOAL_INVALID_OBJECTIVE', 'an objective is not empty, and does not begin with --')
    }
    if (!Number.isInteger(maxGoalRounds)) {
      throw failure('GOAL_INVALID_MAX_ROUNDS', `${maxGoalRounds} is not a number of rounds`)
    }
    if ((this.get(agent)?.phase ?? 'complete') !== 'complete') {
      throw failure('GOAL_ALREADY_EXISTS', 'the session already has a goal')
    }
    return change(agent, undefined, `--rounds ${maxGoalRounds} ${objective.trim()}`)
  }

  /**
   * @param {any} agent
   * @param {any} ref
   */
  pause(agent, ref) {
    return change(agent, ref, 'pause')
  }

  /** @param {any} agent */
  disarm(agent) {
    return change(agent, undefined, 'pause')
  }

  /**
   * @param {any} agent
   * @param {any} ref
   */
  resume(agent, ref) {
    return change(agent, ref, 'resume')
  }

  /**
   * @param {any} agent
   * @param {any} ref
   */
  clear(agent, ref) {
    change(agent, ref, 'clear')
    return { id: ref.id, revision: ref.revision + 1 }
  }
}
