// A session's log as DSH has it: numbered from 0, without the gaps that Graft's drafts leave.
import { ask, askNow } from './link.js'
import { eventToDsh } from './sessionevents.js'

/** @typedef {import('./sessionevents.js').Stored} Stored */

const eventsInAPage = 200
const mostLoaded = 8

/**
 * Those that hold their events, the latest read last.
 * @type {Set<Log>}
 */
const loaded = new Set()

export class Log {
  /**
   * The host's number for each event.
   * @type {number[]}
   */
  #seqs = []
  /**
   * The first event of each type.
   * @type {Map<string, number>}
   */
  #firsts = new Map()
  /**
   * The start of the log, as far as it has been read.
   * @type {any[]}
   */
  #events = []
  /** @type {readonly any[] | undefined} */
  #snapshot
  #isCurrent = false

  /** @param {string} id */
  constructor(id) {
    this.id = id
  }

  /**
   * A log that nothing else holds, read without blocking.
   * @param {string} id
   * @param {number} from
   * @param {AbortSignal} [signal]
   */
  static async read(id, from, signal) {
    const log = new Log(id)
    log.#learn(await ask('sessions.outline', { arguments: [id, 0] }, signal))
    const events = []
    for (const page of log.#pages(from)) events.push(...log.#convert(await ask('sessions.read', page, signal)))
    return events
  }

  get length() {
    if (!this.#isCurrent) this.#catchUp()
    return this.#seqs.length
  }

  get events() {
    if (this.#events.length < this.length) {
      const more = this.#pages(this.#events.length).flatMap(page => this.#convert(askNow('sessions.read', page)))
      this.#events = this.#events.concat(more)
    }
    loaded.delete(this)
    loaded.add(this)
    if (loaded.size > mostLoaded) loaded.values().next().value?.unload()
    if (this.#snapshot?.length !== this.#events.length) this.#snapshot = Object.freeze([...this.#events])
    return this.#snapshot
  }

  unload() {
    loaded.delete(this)
    this.#events = []
    this.#snapshot = undefined
  }

  /** The script has changed the session, so the next read must ask again. */
  outdate() {
    this.#isCurrent = false
  }

  /**
   * Takes in an event that the host has sent.
   * @param {Stored} stored
   */
  place(stored) {
    const last = this.#seqs.at(-1) ?? 0
    if (stored.seq === last + 1) this.#learn([stored])
    else if (stored.seq > last) this.#catchUp()
    const [event] = this.#convert([stored])
    if (this.#events.length > 0 && event.seq === this.#events.length) this.#events.push(event)
    return this.#events[event.seq] ?? event
  }

  /**
   * The number of the last event at or before one of the host's; -1 if there is none.
   * @param {number} hostSeq
   */
  seqOf(hostSeq) {
    let low = 0
    for (let high = this.#seqs.length; low < high;) {
      const middle = (low + high) >> 1
      if (this.#seqs[middle] <= hostSeq) low = middle + 1
      else high = middle
    }
    return low - 1
  }

  /** @param {number} seq */
  hostSeqOf(seq) {
    return seq < this.length ? this.#seqs[seq] : undefined
  }

  // One answer serves until the plugin next yields, so that a loop over the events sees one log.
  #catchUp() {
    this.#learn(askNow('sessions.outline', { arguments: [this.id, this.#seqs.at(-1) ?? 0] }))
    this.#isCurrent = true
    queueMicrotask(() => this.outdate())
  }

  /** @param {{ seq: number, type: string }[]} outline */
  #learn(outline) {
    for (const { seq, type } of outline) {
      this.#seqs.push(seq)
      if (!this.#firsts.has(type)) this.#firsts.set(type, seq)
      if (type === 'session/rewound') this.unload()
    }
  }

  /** @param {number} from */
  #pages(from) {
    const pages = []
    for (let first = from; first < this.#seqs.length; first += eventsInAPage) {
      const last = Math.min(first + eventsInAPage, this.#seqs.length) - 1
      pages.push({ arguments: [this.id, this.#seqs[first], this.#seqs[last]] })
    }
    return pages
  }

  /** @param {Stored[]} events */
  #convert(events) {
    const seqOf = this.seqOf.bind(this)
    return events.map(event =>
      eventToDsh(event, { seq: seqOf(event.seq), isFirst: this.#firsts.get(event.type) === event.seq, seqOf }))
  }
}
