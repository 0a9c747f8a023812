import { Service } from '@deepseek-ai/cordis'
import { basename } from 'node:path'
import { proxyOf, unsupported } from '../host.js'

/**
 * Those that this process has named, which may have no session yet.
 * @type {Map<string, Workspace>}
 */
const workspaces = new Map()

/** @returns {any[]} */
const storedSessions = () => proxyOf('workspaceRegistry').sessions()

/** Graft keeps no list of workspaces: each is a folder that sessions work in. */
class Workspace {
  /** @param {string} path */
  constructor(path, title = basename(path), createdAt = Date.now()) {
    this.id = this.path = path
    this.title = title
    this.createdAt = this.updatedAt = new Date(createdAt).toISOString()
    workspaces.set(path, this)
  }

  get sessionIds() {
    return storedSessions().filter(({ cwd, parent }) => cwd === this.path && !parent).map(({ id }) => id)
  }

  /** @param {string} id */
  async attachSession(id) {
    const { cwd } = await proxyOf('sessionPersistence').header(id)
    if (cwd !== this.path) throw new Error(`the session ${id} works in ${cwd}, not in ${this.path}`)
  }

  status() {
    return proxyOf('workspaceRegistry').resolve(this.path).then(() => 'ok', () => 'missing-dir')
  }
}
for (const member of ['setTitle', 'insertSessionBefore', 'detachSession']) {
  Reflect.set(Workspace.prototype, member, () => Promise.reject(unsupported(`workspace.${member}`)))
}

export default class WorkspaceRegistry extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'workspaceRegistry')
  }

  list() {
    for (const { cwd, createdAt } of storedSessions()) {
      if (!workspaces.has(cwd)) new Workspace(cwd, undefined, createdAt)
    }
    return [...workspaces.values()]
  }

  /** @param {string} id */
  get(id) {
    return this.list().find(workspace => workspace.id === id)
  }

  /** @param {string} path */
  async resolveByPath(path) {
    return this.get(await proxyOf('workspaceRegistry').resolve(path))
  }

  /**
   * @param {string} path
   * @param {string} [title]
   */
  async create(path, title) {
    const folder = await proxyOf('workspaceRegistry').resolve(path)
    return this.get(folder) ?? new Workspace(folder, title)
  }

  get archivedSessionIds() {
    return storedSessions().filter(({ archived }) => archived).map(({ id }) => id)
  }
}
