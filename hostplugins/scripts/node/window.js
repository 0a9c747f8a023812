// The services of a client row. The other half is hostplugins/script-views.
import { Service } from '@deepseek-ai/cordis'
import { callHostHalf, hearers } from './halves.js'
import { register } from './host.js'
import { explain, placeOf } from './place.js'
import { makeRoot } from './root.js'
import { View } from './view.js'

/** @typedef {import('./host.js').Context} Context */

/** @type {Set<Map<number, View>>} */
const viewsOfEntries = new Set()

// The windows of a package show one state, and a view that renders as before sends nothing.
function redraw() {
  for (const views of viewsOfEntries) views.forEach(view => view.redraw())
}
hearers.add(redraw)

/** @param {() => unknown} handler */
async function handling(handler) {
  try {
    redraw()
    await handler()
  } catch (error) {
    throw new Error(explain(error), { cause: error })
  } finally {
    redraw()
  }
}

/**
 * @param {Context} ctx
 * @param {string} slot
 * @param {any} entry
 * @param {() => void} [closed] runs when the user closes it
 */
function fill(ctx, slot, entry, closed) {
  if (typeof entry !== 'object' || entry === null) throw new TypeError(`the entry for ${slot} must be an object`)
  const { key, order, ...rest } = entry
  const fields = Object.fromEntries(Object.entries(rest).map(([name, value]) => {
    const isFunction = typeof value === 'function'
    if (value !== undefined && isFunction !== ['render', 'when', 'run', 'complete', 'onClose'].includes(name)) {
      throw new TypeError(`"${name}" of the entry for ${slot} must ${isFunction ? 'not ' : ''}be a function`)
    }
    return [name, isFunction || value]
  }))
  /** @type {Map<number, View>} */
  const views = new Map()
  return ctx.effect(function* () {
    yield register(ctx, 'slot', { slot, key, order, fields, place: placeOf(new Error()) }, {
      show({ instance, view: id, props }) {
        const view = views.get(id) ?? new View(entry, { instance, view: id })
        view.props = props
        if (props) views.set(id, view)
        else views.delete(id)
        view.redraw()
      },
      event: event => handling(() => views.get(event.view)?.handle(event)),
      run: props => handling(() => entry.run(props)),
      log: line => console.error(line),
      close: () => handling(() => {
        closed?.()
        return entry.onClose?.()
      }),
      async complete(props) {
        const found = await entry.complete(props) ?? []
        return found.slice(0, 100).map((/** @type {unknown} */ one) => typeof one === 'string' ? { text: one } : one)
      },
    })
    viewsOfEntries.add(views)
    yield () => {
      viewsOfEntries.delete(views)
      views.forEach(view => view.props = null)
    }
  }, 'slot entry')
}

class Slots extends Service {
  static provide = 'slots'

  /**
   * @param {string} slot
   * @param {unknown} entry
   */
  fill(slot, entry) {
    return fill(this.ctx, slot, entry)
  }

  refresh() {
    redraw()
  }
}

class Commands extends Service {
  static provide = 'commands'

  /** @param {unknown} command */
  register(command) {
    return fill(this.ctx, 'shell.action', command)
  }
}

class Themes extends Service {
  static provide = 'themes'

  /** @param {unknown} theme */
  register(theme) {
    return fill(this.ctx, 'shell.theme', theme)
  }
}

let overlayCount = 0

class Overlays extends Service {
  static provide = 'overlays'

  /** @param {object} overlay */
  open(overlay) {
    /** @type {() => void} */
    const close = fill(this.ctx, 'shell.overlay', { ...overlay, key: `${++overlayCount}` }, () => close())
    return close
  }
}

class Host extends Service {
  static provide = 'host'

  /**
   * @param {string} name
   * @param {unknown} [argument]
   */
  call(name, argument) {
    return callHostHalf(name, argument)
  }

  /**
   * @param {string} name
   * @param {(value: any) => unknown} listener
   */
  on(name, listener) {
    /** @type {(name?: string, value?: unknown) => void} */
    const hear = (heard, value) => {
      if (heard === name) handling(() => listener(value)).catch(error => console.error(error.cause))
    }
    return this.ctx.effect(() => {
      hearers.add(hear)
      return () => void hearers.delete(hear)
    }, 'host listener')
  }
}

/** Each client row has a tree of its own, so it sees neither the host's services nor another window's. */
export async function makeWindowRoot() {
  const root = makeRoot()
  await Promise.all([Slots, Commands, Themes, Overlays, Host].map(
    Kind => root.plugin(ctx => void new Kind(ctx, Kind.provide))))
  return root
}
