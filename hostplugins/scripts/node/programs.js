// Programs that a script starts through `subprocess` or `shell`. They are in its own sandbox.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { appendFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/** @typedef {import('@deepseek-ai/dsh-subprocess').SubprocessSpawnSpec} Spec */

/** The end of a program's output. If that is not all of it, a file may have the whole. */
class Tail {
  /** @type {Buffer[]} */
  pieces = []
  kept = 0
  total = 0
  /** @type {string | undefined} */
  spillPath

  /** @param {import('@deepseek-ai/dsh-subprocess').SubprocessCollect} limits */
  constructor(limits) {
    this.limits = limits
  }

  /** @param {Buffer} bytes */
  add(bytes) {
    const { maxBytes, spill } = this.limits
    const wasWhole = this.total <= maxBytes
    this.pieces.push(bytes)
    this.kept += bytes.length
    this.total += bytes.length
    if (this.total <= maxBytes) return
    if (wasWhole && spill) this.spillPath = join(tmpdir(), `output-${randomUUID()}`)
    if (this.spillPath && this.total <= (spill?.maxBytes ?? 0)) {
      appendFileSync(this.spillPath, wasWhole ? Buffer.concat(this.pieces) : bytes)
    } else if (this.spillPath) {
      rmSync(this.spillPath, { force: true })
      this.spillPath = undefined
    }
    while (this.pieces.length > 1 && this.kept - this.pieces[0].length >= maxBytes) {
      this.kept -= this.pieces.splice(0, 1)[0].length
    }
  }

  /** @param {number} offset */
  readFrom(offset) {
    const start = Math.max(offset, this.total - this.limits.maxBytes)
    const text = Buffer.concat(this.pieces).toString('utf8', start - (this.total - this.kept))
    return { text, nextOffset: this.total, lossy: start > offset, ...this.spillPath && { spillPath: this.spillPath } }
  }
}

/**
 * Credentials reach a program only if they are named for it.
 * @param {NodeJS.ProcessEnv} [own]
 */
export function environmentWith(own) {
  const plain = Object.entries(process.env).filter(([name]) => !/^DSH_|KEY|PASSWORD|SECRET|TOKEN/i.test(name))
  return { ...Object.fromEntries(plain), ...own }
}

/**
 * Starts a program in a process group of its own, which ends when the plugin of `ctx` unloads.
 * @param {import('./host.js').Context} ctx
 * @param {Spec} spec
 */
export function startProgram(ctx, { argv: [program, ...rest], cwd, stdio, graceMs, signal, env }) {
  signal?.throwIfAborted()
  const modes = [stdio.stdin, stdio.stdout, stdio.stderr].map(mode => typeof mode === 'string' ? mode : 'pipe')
  const child = spawn(program, rest, { cwd, env: environmentWith(env), stdio: modes, detached: true })
  if (typeof stdio.stdin === 'object') child.stdin?.on('error', () => {}).end(stdio.stdin.data)
  /** @type {Record<string, Tail>} */
  const collected = {}
  for (const name of /** @type {const} */ (['stdout', 'stderr'])) {
    const mode = stdio[name]
    if (typeof mode === 'string') continue
    collected[name] = new Tail(mode)
    child[name]?.on('data', bytes => collected[name].add(bytes))
  }

  let isGone = !child.pid
  // Once the group is gone, its number may be another's.
  const signalGroup = (/** @type {NodeJS.Signals | 0} */ name) => {
    try {
      if (!isGone) process.kill(-Number(child.pid), name)
    } catch {
      isGone = true
    }
    return !isGone
  }
  const terminate = () => {
    if (signalGroup('SIGTERM')) setTimeout(() => signalGroup('SIGKILL'), graceMs).unref()
  }
  const release = ctx.effect(() => terminate)
  signal?.addEventListener('abort', terminate)

  /** @type {Promise<{ exitCode: number | null, signal: NodeJS.Signals | null }>} */
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (exitCode, signal) => resolve({ exitCode, signal }))
    // What it left running may keep its output open.
    child.on('exit', (exitCode, signal) => setTimeout(resolve, graceMs, { exitCode, signal }).unref())
  })
  done.catch(() => {}).then(() => {
    signal?.removeEventListener('abort', terminate)
    if (!signalGroup(0)) release()
  })
  return {
    pid: child.pid ?? -1,
    stdin: stdio.stdin === 'pipe' ? child.stdin : undefined,
    stdout: stdio.stdout === 'pipe' ? child.stdout : undefined,
    stderr: stdio.stderr === 'pipe' ? child.stderr : undefined,
    collected,
    done,
    terminate,
    /** @param {AbortSignal} [patience] */
    async waitForExit(patience) {
      while (signalGroup(0) && !patience?.aborted) await sleep(20)
      return isGone
    },
  }
}
