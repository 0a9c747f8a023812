import { Service } from '@deepseek-ai/cordis'

const members = [
  'searchSessions', 'searchEvents', 'listSessions', 'readSession', 'filterSessions', 'readTitle', 'readTitleSnapshot',
  'readTitleSnapshots', 'listEvents', 'filterEvents', 'readSurface', 'traceSession', 'traceEvent', 'readEvent',
]

/** @type {Promise<any> | undefined} */
let engine

// Every member is asynchronous, so the engine and its imports can wait for the first call.
export default class SessionQuery extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'sessionQuery')
    for (const member of members) {
      Reflect.set(this, member, async (/** @type {unknown[]} */ ...given) => {
        engine ??= import('../queryengine.js').then(({ makeEngine }) => makeEngine(ctx.root))
        return (await engine)[member](...given)
      })
    }
  }
}
