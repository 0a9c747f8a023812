// Tells the host what a plugin tries that its sandbox may refuse, so that the user can be offered the grant.
// This only watches: the kernel does the refusing, and the host judges which reports are refusals.
import childProcess from 'node:child_process'
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import net from 'node:net'
import { homedir } from 'node:os'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { link, notify } from './link.js'

const readers = ['access', 'lstat', 'opendir', 'readFile', 'readdir', 'readlink', 'stat']
const writers = [
  'appendFile', 'copyFile', 'cp', 'mkdir', 'mkdtemp', 'rename', 'rm', 'rmdir', 'symlink', 'truncate', 'unlink',
  'writeFile',
]
const refusing = new Set(['EACCES', 'ENOENT', 'EPERM', 'EROFS'])
const home = `${homedir()}/`

const reported = new Set()
let isOnPurpose = false

/**
 * @param {'network' | 'program' | 'read' | 'write' | 'credential'} kind
 * @param {string} subject
 */
function report(kind, subject, isExplicit = false) {
  const key = `${kind} ${subject} ${isExplicit}`
  if (reported.has(key) || reported.size > 1000) return
  reported.add(key)
  notify('attempt', { kind, subject, isExplicit })
}

/**
 * @param {'read' | 'write'} kind
 * @param {unknown} path
 */
function reportPath(kind, path, isFolder = false) {
  if (typeof path !== 'string' && !(path instanceof URL && path.protocol === 'file:')) return
  const whole = resolve(path instanceof URL ? fileURLToPath(path) : path)
  if (!whole.startsWith(home) && !whole.includes('\0')) report(kind, whole, isFolder)
}

/**
 * For an error that kept a row from loading.
 * @param {any} error
 */
export function reportFailure(error) {
  if (error?.code === 'ERR_MODULE_NOT_FOUND') reportPath('read', /'(\/[^']+)'/.exec(error.message)?.[1])
  else if (error?.code === 'EACCES' && error.syscall === 'open') reportPath('read', error.path)
}

/**
 * Reports each variable that `action` finds unset, and not only those named like secrets.
 * @template T
 * @param {() => T} action
 */
export function readingOnPurpose(action) {
  isOnPurpose = true
  try {
    return action()
  } finally {
    isOnPurpose = false
  }
}

/**
 * @param {any} holder
 * @param {string} name
 * @param {(args: any[], proceed: () => any) => unknown} around
 */
function wrap(holder, name, around) {
  holder[name] = new Proxy(holder[name], {
    apply: (original, self, args) => around(args, () => Reflect.apply(original, self, args)),
  })
}

/** @param {unknown} flags */
function isForWriting(flags) {
  const { O_WRONLY, O_RDWR } = fs.constants
  if (typeof flags === 'number') return (flags & (O_WRONLY | O_RDWR)) !== 0
  return typeof flags === 'string' && /[wa+]/.test(flags)
}

/** @param {string} name */
function watchFileCall(name) {
  /** @type {(args: any[], error: any) => void} */
  const failed = ([path, second], error) => {
    if (!refusing.has(error?.code)) return
    if (!(name === 'open' ? isForWriting(second) : writers.includes(name))) return reportPath('read', path)
    if (error.dest) reportPath(name === 'rename' ? 'write' : 'read', path)
    reportPath('write', error.dest ?? path, name === 'mkdir')
  }
  wrap(fs, `${name}Sync`, (args, proceed) => {
    try {
      return proceed()
    } catch (error) {
      failed(args, error)
      throw error
    }
  })
  wrap(fs.promises, name, (args, proceed) => proceed().catch((/** @type {unknown} */ error) => {
    failed(args, error)
    throw error
  }))
  wrap(fs, name, (args, proceed) => {
    if (typeof args.at(-1) === 'function') {
      wrap(args, `${args.length - 1}`, ([error], answer) => {
        failed(args, error)
        return answer()
      })
    }
    return proceed()
  })
}

function watchFiles() {
  for (const name of ['open', ...readers, ...writers]) watchFileCall(name)
  wrap(fs, 'existsSync', ([path], proceed) => proceed() || (reportPath('read', path), false))
}

function watchNetwork() {
  wrap(net.Socket.prototype, 'connect', (args, proceed) => {
    const [first, second] = args.flat()
    const { host, port } = typeof first === 'object'
      ? first ?? {}
      : { port: first, host: typeof second === 'string' && second }
    if (Number(port) > 0) report('network', `${host || 'localhost'}:${port}`)
    return proceed()
  })
  wrap(net.Server.prototype, 'listen', ([first], proceed) => {
    report('network', `listen ${first?.port ?? (typeof first === 'number' ? first : '')}`.trim())
    return proceed()
  })
}

function watchPrograms() {
  wrap(childProcess.ChildProcess.prototype, 'spawn', ([{ args }], proceed) => {
    report('program', args.join(' ').slice(0, 200))
    return proceed()
  })
  for (const name of ['execFileSync', 'execSync', 'spawnSync']) {
    wrap(childProcess, name, ([command], proceed) => {
      report('program', String(command).slice(0, 200))
      notify('waiting', true)
      try {
        return proceed()
      } finally {
        notify('waiting', false)
      }
    })
  }
}

function watchVariables() {
  process.env = new Proxy(process.env, {
    get(variables, name) {
      const value = Reflect.get(variables, name)
      const isUnset = value === undefined && typeof name === 'string' && /^[A-Za-z_]\w*$/.test(name)
      if (isUnset) report('credential', name, isOnPurpose)
      return value
    },
    set: (variables, name, value) => Reflect.set(variables, name, value),
  })
}

export function reportAttempts() {
  link.addEventListener('request', () => reported.clear())
  watchFiles()
  watchNetwork()
  watchPrograms()
  watchVariables()
  syncBuiltinESMExports()
}
