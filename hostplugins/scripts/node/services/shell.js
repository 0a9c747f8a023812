import { Service } from '@deepseek-ai/cordis'
import { proxyOf, unsupported } from '../host.js'
import { messageOf } from '../link.js'
import { startProgram } from '../programs.js'

/** @typedef {import('@deepseek-ai/dsh-shell').ShellExecRequest} Request */

const usualTimeMs = 120_000
const longestTimeMs = 600_000
const usualOutputBytes = 64_000
const spill = { maxBytes: 64 << 20 }

/** @returns {string} */
const grantedMode = () => proxyOf('sandboxPolicy').defaultMode()

/**
 * @param {import('../host.js').Context} ctx
 * @param {Request} spec
 */
function startCommand(ctx, { command, workdir = '.', stdoutMaxBytes = usualOutputBytes, stdin, signal, ...spec }) {
  // A wider policy than the sandbox's gets the sandbox's, but a narrower one would be a promise that nothing keeps.
  if (spec.sandboxPolicy?.mode === 'read-only' && grantedMode() !== 'read-only') {
    throw unsupported('a command that is more confined than its plugin')
  }
  return startProgram(ctx, {
    argv: ['bash', '-c', command],
    cwd: workdir,
    env: { NO_COLOR: '1', TERM: 'dumb', PAGER: 'cat', GIT_PAGER: 'cat', ...spec.env, ...spec.dshEnv },
    stdio: {
      stdin: stdin === undefined ? 'ignore' : { data: stdin },
      stdout: { maxBytes: stdoutMaxBytes, spill },
      stderr: { maxBytes: usualOutputBytes, spill },
    },
    graceMs: 2000,
    signal,
  })
}

export default class Shell extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'shell')
  }

  get sandboxMode() {
    return grantedMode()
  }

  /** @param {Request} request */
  resolve(request) {
    const { workdir = process.cwd(), timeoutMs = usualTimeMs, stdoutMaxBytes = usualOutputBytes } = request
    if (!(timeoutMs > 0 && stdoutMaxBytes > 0)) throw new RangeError('timeoutMs and stdoutMaxBytes must be above 0')
    return { ...request, workdir, timeoutMs: Math.min(timeoutMs, longestTimeMs), stdoutMaxBytes }
  }

  /** @param {Request} spec */
  async run(spec) {
    const { timeoutMs } = this.resolve(spec)
    const program = startCommand(this.ctx, spec)
    let timedOut = false
    const timer = setTimeout(() => {
      timedOut = !spec.signal?.aborted
      program.terminate()
    }, timeoutMs)
    const outcome = await program.done.finally(() => clearTimeout(timer))
    const [stdout, stderr] = [program.collected.stdout, program.collected.stderr].map((tail) => {
      const { text, lossy, spillPath } = tail.readFrom(0)
      return { text, truncated: lossy, ...spillPath && { spillPath } }
    })
    const denied = outcome.exitCode !== 0 && /Read-only file system|Permission denied/.test(stderr.text)
    const aborted = !timedOut && Boolean(spec.signal?.aborted)
    return { ...outcome, timedOut, aborted, timeoutMs, stdout, stderr, sandbox: { mode: grantedMode(), denied } }
  }

  /** @param {Request} spec */
  start(spec) {
    const { collected: { stdout, stderr }, done, terminate } = startCommand(this.ctx, spec)
    let [outputRead, errorsRead] = [0, 0]
    /** @type {import('@deepseek-ai/dsh-shell').ShellProcess} */
    const running = {
      status: 'running',
      exitCode: null,
      signal: null,
      done: done.then((outcome) => {
        Object.assign(running, outcome)
        if (running.status === 'running') running.status = outcome.signal ? 'killed' : 'completed'
      }, (error) => {
        stderr.add(Buffer.from(messageOf(error)))
        running.status = 'killed'
      }),
      readOutput() {
        const [output, errors] = [stdout.readFrom(outputRead), stderr.readFrom(errorsRead)]
        outputRead = output.nextOffset
        errorsRead = errors.nextOffset
        const gap = /[^\n]$/.test(output.text) ? '\n' : ''
        return {
          delta: errors.text ? `${output.text}${gap}[stderr]\n${errors.text}` : output.text,
          lossy: output.lossy || errors.lossy,
          stdoutSpillPath: output.spillPath,
          stderrSpillPath: errors.spillPath,
        }
      },
      kill() {
        if (running.status !== 'running') return false
        running.status = 'killed'
        terminate()
        return true
      },
    }
    return running
  }
}
