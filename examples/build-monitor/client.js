// The client half only describes. It renders again whenever the host half emits.
export const inject = ['slots', 'commands', 'host']

/** @typedef {import('./host.js').Build} Build */

/** @param {Build} build */
const runningCard = ({ id, target, progress, detail }) => ({
  type: 'card',
  key: id,
  children: [
    { type: 'progress', text: target.slice(0, 60), value: progress ?? 0 },
    detail && { type: 'text', style: 'small', text: detail.slice(0, 300) },
  ],
})

/** @param {Build} build */
const finishedItem = ({ id, target, state, detail, seconds }) => ({
  key: id,
  text: target,
  detail: detail ?? state,
  hint: `${seconds} s`,
  tone: state === 'passed' ? 'success' : 'error',
})

/** @param {any} ctx */
export function apply(ctx) {
  const clear = () => ctx.host.call('clear')
  ctx.commands.register({ title: 'Clear finished builds', run: clear })

  ctx.slots.fill('details', {
    title: 'Builds',
    async render() {
      /** @type {Build[]} */
      const builds = await ctx.host.call('builds')
      const finished = builds.filter(build => build.state !== 'running')
      return [
        builds.filter(build => build.state === 'running').map(runningCard),
        { type: 'row', children: [
          { type: 'text', style: 'strong', text: 'Finished' },
          { type: 'spacer' },
          { type: 'button', style: 'flat', text: 'Clear', disabled: finished.length === 0, onClick: clear },
        ] },
        { type: 'list', label: 'Finished builds', items: finished.map(finishedItem), empty: 'No builds yet.' },
        finished.length > 1 && {
          type: 'chart',
          kind: 'bar',
          series: [{ name: 'Seconds', values: finished.map(build => build.seconds).reverse() }],
        },
        { type: 'slot', name: 'build-monitor/footer' },
      ]
    },
  })
}
