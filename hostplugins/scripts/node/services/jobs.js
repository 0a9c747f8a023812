import { Service } from '@deepseek-ai/cordis'
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { proxyOf, register } from '../host.js'

/**
 * @typedef {{ id: string }} Owner
 * @typedef {{ snapshot: any, hooks: any, output?: string }} Job
 */

const mostEnded = 100

/**
 * The package's own. The host has the commands that agents run in the background.
 * @type {Map<string, Job>}
 */
const jobs = new Map()
/** @type {Set<(snapshot: any, owner?: Owner) => unknown>} */
const watchers = new Set()

const isOver = (/** @type {any} */ { status }) => status !== 'running' && status !== 'stopping'

/**
 * @param {any} job
 * @param {Owner} owner
 */
function snapshotOf({ id, command, state, exitCode, startedAt, endedAt }, owner) {
  const status = state === 'exited' ? 'completed' : state
  const detail = exitCode === undefined ? undefined : `exit code: ${exitCode}`
  const ending = endedAt ? { finishedAt: endedAt, detail } : {}
  const kind = id.slice(0, id.lastIndexOf('-'))
  return { id, kind, label: command, ownerSession: owner.id, status, startedAt, ...ending, reported: false }
}

/**
 * @param {Job} job
 * @param {Owner | undefined} owner
 * @param {object} change
 */
function update(job, owner, change) {
  job.snapshot = { ...job.snapshot, ...change }
  for (const watch of watchers) (async () => watch(job.snapshot, owner))().catch(console.error)
}

/** @param {Job} job */
function take(job) {
  const text = job.output ?? job.hooks.readOutput?.() ?? ''
  if (isOver(job.snapshot)) job.snapshot = { ...job.snapshot, reported: true }
  return text
}

/**
 * @param {Job} job
 * @param {Owner | undefined} owner
 * @param {string} [reason]
 */
function cancel(job, owner, reason) {
  if (job.snapshot.status !== 'running') return
  job.hooks.cancel(reason)
  update(job, owner, { status: 'stopping' })
}

/**
 * @param {import('../host.js').Context} ctx
 * @param {(snapshot: any, owner?: Owner) => unknown} listener
 */
function watch(ctx, listener) {
  return ctx.effect(function* () {
    yield ctx.on(/** @type {any} */ ('jobs/change'), (/** @type {any} */ job, /** @type {Owner} */ owner) =>
      jobs.has(job.id) || listener(snapshotOf(job, owner), owner))
    watchers.add(listener)
    yield () => void watchers.delete(listener)
  })
}

export default class Jobs extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'jobs')
  }

  /** @param {{ kind: string, label: string, outputLimitBytes?: number, owner?: Owner, run: () => any }} spec */
  start(spec) {
    const { kind, label, outputLimitBytes, owner } = spec
    if (!kind || !label) throw new TypeError('a job needs a kind and a label')
    const id = `${kind}-${randomUUID().slice(0, 6)}`
    const snapshot = { id, kind, label, outputLimitBytes, ownerSession: owner?.id, reported: false }
    const hooks = spec.run()
    const outcome = Promise.resolve(hooks.done).catch(error => ({ status: 'failed', detail: String(error) }))
    let release = () => {}
    /** @type {Job} */
    const job = { snapshot, hooks }
    outcome.then(async ({ status, detail, output }) => {
      job.output = (hooks.readOutput ? hooks.readOutput() : output) ?? ''
      update(job, owner, { status, detail, finishedAt: Date.now() })
      if (!owner) return
      const rest = [job.output, detail].filter(Boolean).join('\n')
      const exitCode = status === 'killed' ? undefined : Number(status !== 'completed')
      await proxyOf('jobs').settle(id, { exitCode, output: rest.slice(-(outputLimitBytes ?? 1 << 20)) })
    }).catch(console.error).finally(() => release())
    const ended = [...jobs.values()].filter(other => isOver(other.snapshot))
    if (ended.length >= mostEnded) jobs.delete(ended[0].snapshot.id)
    jobs.set(id, job)
    update(job, owner, { status: 'running', startedAt: Date.now() })
    const { ctx } = this
    release = ctx.effect(function* () {
      yield () => cancel(job, owner, 'its plugin was unloaded')
      if (!owner) return
      yield register(ctx, 'job', { id, label, owner: owner.id }, {
        take: () => hooks.readOutput?.() ?? '',
        cancel: () => cancel(job, owner),
      })
    })
    return id
  }

  /** @param {Owner} [caller] */
  list(caller) {
    const own = [...jobs.values()].map(job => job.snapshot)
      .filter(({ ownerSession }) => !ownerSession || ownerSession === caller?.id)
    /** @type {any[]} */
    const hosts = caller ? proxyOf('jobs').list(caller.id) : []
    return [...own, ...hosts.flatMap(job => caller && !jobs.has(job.id) ? [snapshotOf(job, caller)] : [])]
  }

  /**
   * @param {string} id
   * @param {Owner} [caller]
   */
  get(id, caller) {
    const snapshot = this.list(caller).find(job => job.id === id)
    if (!snapshot) throw new Error(`there is no job ${id}`)
    return snapshot
  }

  /**
   * Of a command there is the latest output, which leaves the model's own reading as it is.
   * @param {string} id
   * @param {Owner} [caller]
   */
  read(id, caller) {
    const { ownerSession } = this.get(id, caller)
    const job = jobs.get(id)
    const text = job
      ? take(job)
      : proxyOf('jobs').list(ownerSession).find((/** @type {Owner} */ one) => one.id === id).output
    return { text, snapshot: this.get(id, caller) }
  }

  /**
   * @param {string} id
   * @param {Owner} [caller]
   * @param {string} [reason]
   */
  kill(id, caller, reason) {
    if (isOver(this.get(id, caller))) return 'already-finished'
    const job = jobs.get(id)
    if (job) cancel(job, caller, reason)
    else proxyOf('jobs').kill(caller?.id, id)
    return 'requested'
  }

  /**
   * @param {string} id
   * @param {number} timeoutMs
   * @param {Owner} [caller]
   * @param {AbortSignal} [signal]
   */
  async wait(id, timeoutMs, caller, signal) {
    if (!(timeoutMs > 0)) throw new TypeError(`${timeoutMs} is not a time to wait`)
    if (isOver(this.get(id, caller))) return this.get(id, caller)
    const waiting = new AbortController()
    const leave = () => waiting.abort(signal?.reason)
    signal?.throwIfAborted()
    signal?.addEventListener('abort', leave)
    const unwatch = watch(this.ctx, job => job.id === id && isOver(job) && leave())
    await sleep(Math.min(timeoutMs, 2 ** 31 - 1), null, { signal: waiting.signal }).catch(() => {})
    unwatch()
    signal?.removeEventListener('abort', leave)
    signal?.throwIfAborted()
    return this.get(id, caller)
  }

  /** @param {(snapshot: unknown, owner?: Owner) => unknown} listener */
  onJobDone(listener) {
    return watch(this.ctx, (job, owner) => isOver(job) && listener(job, owner))
  }

  /** @param {(owner?: Owner) => void} listener */
  onJobsChanged(listener) {
    return watch(this.ctx, (_, owner) => listener(owner))
  }
}
