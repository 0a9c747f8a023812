import { randomUUID } from 'node:crypto'
import fs from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Service } from '@deepseek-ai/cordis'
import { agentOf, forwarded, proxyOf } from '../host.js'

/**
 * @typedef {{ targetKey: string, displayPath: string }} Target
 * @typedef {{ mode: string, workspaceRoot: string }} Policy
 */

/** @type {Record<string, string>} */
const codes = {
  ENOENT: 'FS_NOT_FOUND',
  ENOTDIR: 'FS_NOT_DIRECTORY',
  EISDIR: 'FS_NOT_REGULAR_FILE',
  EACCES: 'FS_PERMISSION_DENIED',
  EPERM: 'FS_PERMISSION_DENIED',
  EROFS: 'FS_SANDBOX_DENIED',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'FS_NOT_TEXT',
}
const mostTextBytes = 64 << 20
/** @type {Promise<unknown>} */
let lastChange = Promise.resolve()

/** @type {(code: string, message: string) => Error} */
const failure = (code, message) => Object.assign(new Error(message), { code })

/**
 * Gives what `action` throws the class and code that DSH would.
 * @template T
 * @param {AbortSignal | undefined} signal
 * @param {() => Promise<T>} action
 */
async function attempt(signal, action) {
  try {
    if (signal?.aborted) throw failure('FS_ABORTED', 'it was aborted')
    return await action()
  } catch (/** @type {any} */ cause) {
    const { FsError } = await import('@deepseek-ai/dsh-fs')
    const code = `${cause.code}`.startsWith('FS_') ? cause.code : codes[cause.code] ?? 'FS_IO_ERROR'
    throw new FsError(cause.message, code, { cause })
  }
}

/** @param {any} error */
function unlessAbsent(error) {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error
  return undefined
}

/**
 * Follows links as far as the path exists.
 * @param {string} path
 * @returns {Promise<string>}
 */
async function realPathOf(path) {
  return await fs.realpath(path).catch(unlessAbsent) ?? join(await realPathOf(dirname(path)), basename(path))
}

/** @param {string} path */
async function infoOf(path, look = fs.stat) {
  const found = await look(path, { bigint: true }).catch(unlessAbsent)
  if (!found) return undefined
  const version = `${found.ino}:${found.size}:${found.mtimeNs}:${found.ctimeNs}`
  if (found.isFile()) return { version, type: 'file', size: Number(found.size) }
  return { version, type: found.isDirectory() ? 'directory' : found.isSymbolicLink() ? 'symlink' : 'other' }
}

/** @type {(target: Target, maxBytes: number) => Promise<void>} */
async function checkFile({ targetKey, displayPath }, maxBytes) {
  const found = await fs.stat(targetKey)
  if (!found.isFile()) throw failure('FS_NOT_REGULAR_FILE', `${displayPath} is not a regular file`)
  if (found.size > maxBytes) throw failure('FS_TOO_LARGE', `${displayPath} is larger than ${maxBytes} bytes`)
}

/** @param {Target} target */
async function textOf(target) {
  await checkFile(target, mostTextBytes)
  const bytes = await fs.readFile(target.targetKey)
  if (bytes.includes(0)) throw failure('FS_NOT_TEXT', `${target.displayPath} is not text`)
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)
}

/** @type {(parent: string, child: string) => boolean} */
const isWithin = (parent, child) => join(child, '/').startsWith(join(parent, '/'))
/** @type {(text: string) => string} */
const withNewlines = text => text.replaceAll('\r\n', '\n')

/**
 * Replaces a file whole, one change at a time, with the text that `edit` makes.
 * @param {Target} target
 * @param {{ kind?: string, version?: string } | undefined} expected
 * @param {Policy | undefined} policy
 * @param {(exists: boolean) => Promise<string>} edit
 */
function change({ targetKey: path, displayPath }, expected, policy, edit) {
  const changing = lastChange.then(async () => {
    if (policy?.mode === 'read-only' || (policy?.mode === 'workspace-write' && !isWithin(policy.workspaceRoot, path))) {
      throw failure('FS_SANDBOX_DENIED', `${displayPath} cannot be changed under ${policy.mode}`)
    }
    const before = await infoOf(path)
    if (before && before.type !== 'file') throw failure('FS_NOT_REGULAR_FILE', `${displayPath} is not a regular file`)
    if (before && expected?.kind === 'createIfAbsent') throw failure('FS_NOT_OBSERVED', `${displayPath} exists`)
    if (expected?.version !== undefined && expected.version !== before?.version) {
      throw failure('FS_STALE_VERSION', `${displayPath} has changed since it was read`)
    }
    const text = await edit(Boolean(before))
    const draft = join(dirname(path), `.${randomUUID()}.partial`)
    await fs.mkdir(dirname(path), { recursive: true })
    try {
      await fs.writeFile(draft, text, { flag: 'wx' })
      if (before) await fs.chmod(draft, (await fs.stat(path)).mode)
      await fs.rename(draft, path)
    } catch (error) {
      await fs.unlink(draft).catch(() => {})
      throw error
    }
    return { isNew: !before, version: (await infoOf(path))?.version, after: withNewlines(text) }
  })
  lastChange = changing.catch(() => {})
  return changing
}

export default class Files extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'fs')
  }

  get sandboxMode() {
    return proxyOf('sandboxPolicy').defaultMode()
  }

  /** @type {(path: string, options?: { cwd?: string, signal?: AbortSignal }) => Promise<Target>} */
  resolve(path, { cwd = '.', signal } = {}) {
    const displayPath = resolve(cwd, path)
    return attempt(signal, async () => ({ targetKey: await realPathOf(displayPath), displayPath }))
  }

  /** @param {Target} target */
  processPath(target) {
    return target.targetKey
  }

  /** @param {Target} target */
  fileUrl(target) {
    return pathToFileURL(target.targetKey).href
  }

  /** @type {(parent: Target, child: Target) => boolean} */
  contains(parent, child) {
    return isWithin(parent.targetKey, child.targetKey)
  }

  /** @type {(target: Target, signal?: AbortSignal) => Promise<unknown>} */
  stat(target, signal) {
    return attempt(signal, () => infoOf(target.targetKey))
  }

  /** @type {(path: string, options?: { cwd?: string }, signal?: AbortSignal) => Promise<unknown>} */
  lstat(path, { cwd = '.' } = {}, signal) {
    return attempt(signal, () => infoOf(resolve(cwd, path), fs.lstat))
  }

  /** @type {(target: Target, signal?: AbortSignal) => Promise<string>} */
  readText(target, signal) {
    return attempt(signal, async () => (await textOf(target)).replace(/^\ufeff/, ''))
  }

  /** @type {(target: Target, signal?: AbortSignal) => Promise<AsyncIterable<string>>} */
  async streamText(target, signal) {
    await attempt(signal, () => checkFile(target, Infinity))
    return (async function* () {
      const decoder = new TextDecoder('utf-8', { fatal: true })
      const file = await attempt(signal, () => fs.open(target.targetKey))
      for await (const bytes of file.createReadStream()) {
        yield await attempt(signal, async () => decoder.decode(bytes, { stream: true }))
      }
      await attempt(signal, async () => decoder.decode())
    })()
  }

  /** @type {(target: Target, signal: AbortSignal | undefined, maxBytes: number) => Promise<Uint8Array>} */
  readBytes(target, signal, maxBytes) {
    return attempt(signal, () => checkFile(target, maxBytes).then(() => fs.readFile(target.targetKey)))
  }

  /** @type {(target: Target, signal?: AbortSignal) => Promise<unknown[]>} */
  listDir({ targetKey, displayPath }, signal) {
    return attempt(signal, async () => Promise.all((await fs.readdir(targetKey)).sort().map(async (name) => {
      const path = join(targetKey, name)
      const target = { targetKey: await realPathOf(path).catch(() => path), displayPath: join(displayPath, name) }
      return { name, type: 'other', target, ...await infoOf(path).catch(() => {}) }
    })))
  }

  /** @type {(target: Target, text: string, expected?: object, signal?: AbortSignal, policy?: Policy) => unknown} */
  writeText(target, text, expected, signal, policy) {
    return attempt(signal, async () => {
      /** @type {string | null} */
      let before = null
      const { isNew, ...outcome } = await change(target, expected, policy, async (exists) => {
        if (exists) before = await textOf(target).then(withNewlines, () => null)
        return text
      })
      return { operation: isNew ? 'create' : 'update', before, ...outcome }
    })
  }

  /** @type {(target: Target, edit: any, expected?: object, signal?: AbortSignal, policy?: Policy) => unknown} */
  editText(target, { oldString, newString, replaceAll }, expected, signal, policy) {
    return attempt(signal, async () => {
      let before = ''
      const { version, after } = await change(target, expected, policy, async () => {
        const text = await textOf(target)
        before = withNewlines(text)
        const pattern = withNewlines(oldString).replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll('\n', '\\r?\\n')
        const parts = oldString ? text.split(new RegExp(pattern)) : []
        if (parts.length < 2) throw failure('FS_EDIT_NOT_FOUND', `the text is not in ${target.displayPath}`)
        if (parts.length > 2 && !replaceAll) {
          throw failure('FS_AMBIGUOUS_EDIT', `the text is in ${target.displayPath} ${parts.length - 1} times`)
        }
        return parts.join(withNewlines(newString).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n'))
      })
      return { version, before, after }
    })
  }
}

forwarded['fs/observed'] = async (listener, { path, agent }) => {
  const info = await infoOf(path).catch(() => {})
  const observation = info ? { kind: 'present', version: info.version } : { kind: 'absent' }
  listener({ targetKey: path, displayPath: path }, observation, { agent: agentOf(agent) })
}
