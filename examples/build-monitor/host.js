// The host half owns the builds, so every window shows the same ones.
export const inject = ['tools', 'client']

/**
 * @typedef {{ target: string, state: string, progress?: number, detail?: string }} Report
 * @typedef {Report & { id: number, startedAt: number, seconds: number }} Build
 */

/** @param {any} ctx */
export function apply(ctx) {
  /** @type {Build[]} The newest is first. */
  let builds = []
  let lastId = 0

  ctx.tools.register({
    name: 'report_build',
    description: 'Show the user how a build is going. Call it when one starts, advances or ends.',
    parameters: {
      type: 'object',
      properties: {
        target: { type: 'string' },
        state: { type: 'string', enum: ['running', 'passed', 'failed'] },
        progress: { type: 'number', description: 'From 0 to 1.' },
        detail: { type: 'string', description: 'The present step, or the first error.' },
      },
      required: ['target', 'state'],
    },
    /** @param {Report} report */
    async execute(report) {
      const running = builds.find(build => build.target === report.target && build.state === 'running')
      const { id, startedAt } = running ?? { id: ++lastId, startedAt: Date.now() }
      const build = { ...report, id, startedAt, seconds: Math.round((Date.now() - startedAt) / 1000) }
      builds = [build, ...builds.filter(other => other !== running)].slice(0, 50)
      ctx.client.emit('changed')
      return `${report.target} is shown as ${report.state}.`
    },
  })

  ctx.client.handle('builds', () => builds)
  ctx.client.handle('clear', () => {
    builds = builds.filter(build => build.state === 'running')
    ctx.client.emit('changed')
  })
}
