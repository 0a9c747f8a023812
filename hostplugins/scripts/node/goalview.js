import { latest } from './live.js'

/**
 * A session's goal as DSH shows it, as of a `goal/change` of the host's.
 * @param {{ id: string }} agent
 * @param {any} change
 */
export function goalViewOf(agent, change = latest(agent, 'goal/change')) {
  if (!change?.data?.goal) return
  const { objective, phase, budget, reason } = change.data.goal
  const isBlocked = phase === 'blocked' || phase === 'exhausted'
  return {
    id: `goal-${agent.id}`,
    revision: change.seq,
    objective,
    phase: isBlocked ? 'blocked' : phase,
    ...isBlocked ? { blockedReason: { code: phase, message: reason } } : {},
    maxGoalRounds: budget.rounds,
    roundsStarted: latest(agent, 'goal/progress')?.data.rounds ?? 0,
    createdAt: change.time,
    updatedAt: change.time,
    activation: phase === 'active' ? 'armed' : 'disarmed',
  }
}
