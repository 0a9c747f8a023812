// The folder as a git repository, which one holder at a time may change.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

const defaults = fileURLToPath(new URL('defaults.gitconfig', import.meta.url))
// No hook or signing program would find its tools or keys in the sandbox, and nothing may outlast the lock.
const overrides = [
  'core.hooksPath=/dev/null', 'core.fsmonitor=false', 'commit.gpgSign=false', 'gc.autoDetach=false',
  'maintenance.autoDetach=false',
].flatMap(setting => ['-c', setting])
const timeout = 120_000

/** @typedef {{ signal?: AbortSignal, env?: Record<string, string>, input?: string, mayFail?: boolean }} RunOptions */

/** @param {string} output */
export function recordsIn(output) {
  return output.split('\0').slice(0, -1)
}

export class Repository {
  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder
    this.gitFolder = join(folder, '.git')
    // It is there while git may be at work, and holds the commit that the files are being moved to, if any.
    this.journal = join(this.gitFolder, 'graft-memory')
  }

  /**
   * Throws git's complaint. With `mayFail`, the code 1 is an answer.
   * @param {string[]} args
   * @param {RunOptions} options
   * @returns {Promise<{ ok: boolean, bytes: Buffer }>}
   */
  run(args, { signal, env, input, mayFail } = {}) {
    const variables = {
      ...process.env,
      GIT_CONFIG_GLOBAL: defaults,
      GIT_CEILING_DIRECTORIES: dirname(this.folder),
      GIT_TERMINAL_PROMPT: '0',
      ...env,
    }
    return new Promise((resolve, reject) => {
      const child = execFile('git', [...overrides, ...args],
        { cwd: this.folder, env: variables, encoding: 'buffer', maxBuffer: 64 << 20, signal, timeout },
        (error, bytes, complaint) => {
          if (!error || (mayFail && error.code === 1)) return resolve({ ok: !error, bytes })
          const reason = error.killed ? 'it took too long' : String(complaint).trim() || error.message
          reject(new Error(`git ${args[0]} failed: ${reason}`))
        })
      // If git stops reading, its exit says why.
      child.stdin?.on('error', () => {}).end(input)
    })
  }

  /**
   * @param {string[]} args
   * @param {RunOptions} [options]
   */
  async git(args, options) {
    return String((await this.run(args, options)).bytes).replace(/\n$/, '')
  }

  /**
   * The id of a commit or of "COMMIT:FILE"; empty if there is none.
   * @param {string} name
   */
  idOf(name) {
    return this.git(['rev-parse', '--quiet', '--verify', name], { mayFail: true })
  }

  /**
   * Commits the notes that have changed, and no other file.
   * @param {string} message
   */
  async commit(message) {
    await this.git(['update-index', '--add', '--remove', '-z', '--stdin'], {
      input: await this.git(['ls-files', '-z', '--modified', '--others', '--exclude-standard', ':(glob)*.md']),
    })
    const staged = await this.git(['diff', '--cached', '--name-only', '--no-renames', '-z', '--', ':(glob)*.md'])
    if (!staged) return
    await this.git(['commit', '--quiet', `--message=${message}`, '--pathspec-from-file=-', '--pathspec-file-nul'],
      { input: staged, env: { GIT_LITERAL_PATHSPECS: '1' } })
  }

  /**
   * Makes a file as a commit has it, which may be absent.
   * @param {string} commit empty for none
   * @param {string} file
   */
  async restore(commit, file) {
    if (commit && await this.idOf(`${commit}:${file}`)) await this.git(['checkout', commit, '--', `:(literal)${file}`])
    else fs.rmSync(join(this.folder, file), { force: true })
  }

  /** @param {string} commit a descendant of HEAD */
  async advanceTo(commit) {
    fs.writeFileSync(this.journal, commit)
    await this.git(['merge', '--quiet', '--ff-only', '--no-overwrite-ignore', commit])
    fs.writeFileSync(this.journal, '')
  }

  /** Undoes what a holder that was killed left half done. */
  async recover() {
    const target = fs.readFileSync(this.journal, 'utf8')
    const refs = fs.readdirSync(join(this.gitFolder, 'refs'), { recursive: true }).map(name => `refs/${name}`)
    for (const name of [...fs.readdirSync(this.gitFolder), ...refs]) {
      if (name.endsWith('.lock')) fs.rmSync(join(this.gitFolder, name), { force: true })
    }
    const head = await this.idOf('HEAD')
    if (!target || target === head) return fs.writeFileSync(this.journal, '')
    await this.git(['reset', '--quiet'])
    const listing = head ? ['diff-tree', head] : ['ls-tree']
    for (const file of recordsIn(await this.git([...listing, '-r', '--name-only', '-z', target]))) {
      if (await this.isOnItsWay(file, target)) await this.restore(head, file)
    }
    fs.writeFileSync(this.journal, '')
  }

  /**
   * Git removes a file and then writes it. Any other content is an edit that the user has made since.
   * @param {string} file
   * @param {string} target
   */
  async isOnItsWay(file, target) {
    const path = join(this.folder, file)
    if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) return !fs.existsSync(path)
    if (!await this.idOf(`${target}:${file}`)) return false
    const written = fs.readFileSync(path)
    const { bytes } = await this.run(['cat-file', '--filters', `${target}:${file}`])
    return bytes.subarray(0, written.length).equals(written)
  }

  /** Makes the repository if need be, and commits edits made by hand, so that no later step can lose them. */
  async prepare() {
    if (!fs.existsSync(join(this.gitFolder, 'objects'))) await this.git(['init', '--quiet', '--template='])
    if (['MERGE_HEAD', 'rebase-merge', 'rebase-apply'].some(name => fs.existsSync(join(this.gitFolder, name))))
      throw new Error(`A merge or rebase is in progress in ${this.folder}. Finish or abort it first.`)
    fs.writeFileSync(this.journal, '')
    await this.commit('Edit notes by hand')
  }
}

/**
 * Runs `job` while no other session or Graft uses the folder. The lock ends with this process, however that ends.
 * @template T
 * @param {string} folder
 * @param {AbortSignal} signal stops the wait
 * @param {(repository: Repository) => Promise<T> | T} job
 */
export async function holding(folder, signal, job) {
  // Graft makes a folder when it grants it. One made here might be only in the sandbox's own /tmp.
  if (!fs.existsSync(folder))
    throw new Error(`${folder} is out of reach. To allow it: graft plugin allow graft-memory write:${folder}`)
  const holder = spawn('flock', ['--no-fork', folder, 'cat'], { stdio: ['pipe', 'pipe', 'inherit'] })
  try {
    holder.stdin.on('error', () => {}).write('\n')
    const ended = once(holder, 'exit').then(() => Promise.reject(new Error(`${folder} cannot be locked.`)))
    await Promise.race([once(holder.stdout, 'data', { signal }), ended])
    const repository = new Repository(folder)
    if (fs.existsSync(repository.journal)) await repository.recover()
    try {
      return await job(repository)
    } finally {
      // After a move that failed, the next holder looks for what it left.
      if (fs.statSync(repository.journal, { throwIfNoEntry: false })?.size === 0) fs.rmSync(repository.journal)
    }
  } finally {
    holder.kill()
  }
}
