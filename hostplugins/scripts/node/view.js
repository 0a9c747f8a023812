// One showing of an entry. It renders again only once the host has taken the frame before.
import { setTimeout as sleep } from 'node:timers/promises'
import { ask } from './link.js'
import { plainNode } from './nodes.js'
import { explain } from './place.js'

const frameMs = 33
const renderLimitMs = 10_000
const maxBytes = 1 << 20
const keptFrames = 16

export class View {
  /** @type {unknown} Null once it is closed. */
  props = null
  #entry
  #address
  #isStale = false
  #isBusy = false
  #number = 0
  #sent = ''
  /** @type {Map<number, import('./nodes.js').Handlers>} */
  #handlers = new Map()

  /**
   * @param {{ when?: Function, render?: Function }} entry
   * @param {{ instance: string, view: number }} address
   */
  constructor(entry, address) {
    this.#entry = entry
    this.#address = address
  }

  async redraw() {
    this.#isStale = true
    if (this.#isBusy) return
    this.#isBusy = true
    // What asks for this is often about to change more.
    await new Promise(resolve => setImmediate(resolve))
    while (this.#isStale && this.props) {
      this.#isStale = false
      await Promise.all([sleep(frameMs), this.#draw().catch(error => console.error(error))])
    }
    this.#isBusy = false
  }

  /** @param {{ frame: number, handler: string, value: unknown }} event */
  handle({ frame, handler, value }) {
    const handlers = this.#handlers.get(frame)
    if (!handlers) throw new Error('the view has changed; try again')
    return handlers.get(handler)?.(value)
  }

  /** @param {import('./nodes.js').Handlers} handlers */
  async #render(handlers) {
    const { props } = this
    const isOffered = !this.#entry.when || Boolean(await this.#entry.when(props))
    return { isOffered, node: isOffered ? plainNode(await this.#entry.render?.(props), handlers) : null }
  }

  async #draw() {
    const handlers = new Map()
    let timer, text
    try {
      const late = new Promise((_, reject) => {
        timer = setTimeout(() => reject(new Error(`render took more than ${renderLimitMs / 1000} s`)), renderLimitMs)
      })
      text = JSON.stringify(await Promise.race([this.#render(handlers), late]))
      if (Buffer.byteLength(text) > maxBytes) throw new Error('a view has at most 1 MiB')
    } catch (error) {
      text = JSON.stringify({ isOffered: !this.#entry.when, problem: explain(error) })
    } finally {
      clearTimeout(timer)
    }
    const isNew = text !== this.#sent
    if (isNew) this.#handlers.delete(++this.#number - keptFrames)
    this.#handlers.set(this.#number, handlers)
    this.#sent = text
    if (isNew) await ask('views/frame', { ...this.#address, number: this.#number, ...JSON.parse(text) })
  }
}
