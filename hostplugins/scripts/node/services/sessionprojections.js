import { Service } from '@deepseek-ai/cordis'

/**
 * @typedef {{ seq: number, state: unknown }} Fold
 * @type {Map<string, { definition: any, folds: WeakMap<object, Fold> }>}
 */
const units = new Map()

/**
 * Folds what the session has logged since the last call.
 * @param {string} key
 * @param {any} session
 */
function stateOf(key, session) {
  const unit = units.get(key)
  if (!unit) return
  const fold = unit.folds.get(session) ?? { seq: 0, state: unit.definition.init() }
  unit.folds.set(session, fold)
  for (const events = fold.seq < session.seq ? session.events : []; fold.seq < events.length; ++fold.seq) {
    fold.state = unit.definition.apply(fold.state, events[fold.seq])
  }
  return fold.state
}

/**
 * Of the units that have a view, which DSH 0.1.1 moved into `wire`.
 * @param {any} session
 */
function viewsOf(session) {
  return [...units].flatMap(([key, { definition }]) => {
    const { view, viewSchema = definition.schema } = definition.wire ?? definition
    const state = stateOf(key, session)
    return view ? [{ key, state, read: () => viewSchema.parse(view(state)) }] : []
  })
}

export default class SessionProjections extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'sessionProjections')
  }

  /** @param {any} definition */
  register(definition) {
    const { key } = definition
    if (units.has(key)) throw new Error(`the projection ${key} is already registered`)
    return this.ctx.effect(() => {
      units.set(key, { definition, folds: new WeakMap() })
      return () => void units.delete(key)
    })
  }

  /** @param {Function} listener */
  onChanged(listener) {
    /** @type {WeakMap<object, Map<string, unknown>>} */
    const told = new WeakMap()
    return this.ctx.on('session/event', (session, event) => {
      if (event.type === 'assistant/chunk') return
      const states = told.get(session) ?? new Map()
      told.set(session, states)
      for (const { key, state, read } of viewsOf(session)) {
        if (!states.has(key) || !Object.is(states.get(key), state)) listener(session, key, read(), session.seq - 1)
        states.set(key, state)
      }
    })
  }

  /** @param {any} session */
  snapshot(session) {
    const values = Object.fromEntries(viewsOf(session).map(({ key, read }) => [key, read()]))
    return { asOfSeq: session.seq - 1, values }
  }

  /**
   * @param {any} session
   * @param {string} key
   */
  stateOf(session, key) {
    return stateOf(key, session)
  }
}
