import { Service } from '@deepseek-ai/cordis'
import { proxyOf } from '../host.js'
import { latest, logKey } from '../live.js'

/**
 * How many titles a provider has given each session.
 * @type {WeakMap<object, number>}
 */
const given = new WeakMap()
/** @type {any} */
let provider

/** @param {any} session */
function promptsOf(session) {
  return session.events
    .filter((/** @type {any} */ { type, data }) => type === 'user/message' && data.source.kind === 'user')
}

// The first title is Graft's own, and any that the provider did not give after that is the user's.
/** @param {any} session */
function isRenamed(session) {
  const titles = session.events.filter((/** @type {any} */ { type }) => type === 'session/title')
  return titles.length > 1 + (given.get(session) ?? 0)
}

export default class SessionTitle extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'sessionTitle')
  }

  /** @param {any} session */
  get(session) {
    const stored = latest(session, 'session/title')
    if (!stored) return
    const { data, seq, time } = session[logKey].place(stored)
    return { ...data, eventSeq: seq, updatedAt: time }
  }

  /**
   * @param {any} session
   * @param {string} title
   */
  rename(session, title) {
    proxyOf('sessionTitle').rename(session.id, title)
    session[logKey].outdate()
    return this.get(session)
  }

  /**
   * @param {any} session
   * @param {AbortSignal} signal
   */
  async refresh(session, signal = new AbortController().signal) {
    const messages = promptsOf(session).map((/** @type {any} */ { seq, data }) =>
      ({ seq, text: data.content.flatMap((/** @type {any} */ block) => block.text ?? []).join('\n') }))
    if (!provider || messages.length === 0) return this.get(session)
    const before = this.get(session)?.eventSeq
    const { title } = await provider.generate({ session, messages, route: session.requestContext(), signal })
    signal.throwIfAborted()
    if (this.get(session)?.eventSeq !== before) return this.get(session)
    given.set(session, (given.get(session) ?? 0) + 1)
    return this.rename(session, title)
  }

  /** @param {any} offered */
  register(offered) {
    if (provider) throw new Error(`the title provider ${provider.id} is already registered`)
    const leaving = new AbortController()
    const unsubscribe = this.ctx.on('session/event', async (session, event) => {
      if (event.type !== 'user/message' || event.data.source.kind !== 'user' || isRenamed(session)) return
      if (offered.automatic === 'all-prompts' || promptsOf(session)[0].seq === event.seq) {
        await this.refresh(session, leaving.signal)
      }
    })
    provider = offered
    return this.ctx.effect(() => () => {
      provider = undefined
      leaving.abort()
      unsubscribe()
    })
  }
}
