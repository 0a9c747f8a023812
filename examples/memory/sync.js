// Merges are made among git's objects, so the notes change only once there is no conflict.
import fs from 'node:fs'
import { homedir } from 'node:os'
import { join, parse } from 'node:path'
import { recordsIn } from './repository.js'

/** @typedef {import('./repository.js').Repository} Repository */
/** @typedef {{ remote: string, user: string, token?: string, sshKey: string }} Access */

const fetched = 'refs/graft-memory/remote'
const attempts = 3

/**
 * The token reaches git through a variable, and only for the remote's own server.
 * @param {string} address
 * @param {Access} access
 */
function loginFor(address, { user, token, sshKey }) {
  /** @type {Record<string, string>} */
  const env = {
    MEMORY_KEY: sshKey,
    MEMORY_HOSTS: join(homedir(), 'known_hosts'),
    GIT_SSH_COMMAND: 'ssh -F /dev/null -o BatchMode=yes -o StrictHostKeyChecking=accept-new'
      + ` -o UserKnownHostsFile="\\"$MEMORY_HOSTS\\""${sshKey && ' -o IdentitiesOnly=yes -i "$MEMORY_KEY"'}`,
  }
  if (!token || !/^https?:/.test(address)) return env
  return {
    ...env,
    MEMORY_USER: user,
    MEMORY_TOKEN: token,
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `credential.${new URL(address).origin}.helper`,
    GIT_CONFIG_VALUE_0: '!printf "username=%s\\npassword=%s\\n" "$MEMORY_USER" "$MEMORY_TOKEN"; :',
  }
}

/**
 * The remote's branch of the same name, or else its default one.
 * @param {string} listing from `ls-remote --symref`
 * @param {string} own
 */
function branchIn(listing, own) {
  const lines = listing.split('\n')
  const has = (/** @type {string} */ ref) => lines.some(line => line.endsWith(`\t${ref}`))
  const branch = has(own) ? own : /^ref: (\S+)\tHEAD$/m.exec(listing)?.[1] ?? own
  return { branch, exists: has(branch) }
}

/** @param {Repository} repository */
async function tryMerge(repository) {
  const options = ['--write-tree', '--allow-unrelated-histories', '--name-only', '--no-messages', '-z']
  const { ok, bytes } = await repository.run(['merge-tree', ...options, 'HEAD', fetched], { mayFail: true })
  const [tree, ...conflicts] = recordsIn(String(bytes))
  return { ok, tree, conflicts }
}

/**
 * Gives this side's versions new names, and takes back its changes under the old ones.
 * @param {Repository} repository
 * @param {string[]} files
 */
async function setAside(repository, files) {
  const base = await repository.git(['merge-base', 'HEAD', fetched], { mayFail: true })
  const copies = []
  for (const file of files.filter(file => /^[^/]+\.md$/.test(file))) {
    if (fs.existsSync(join(repository.folder, file))) {
      const copy = `${parse(file).name}-${(await repository.idOf(`HEAD:${file}`)).slice(0, 7)}.md`
      fs.renameSync(join(repository.folder, file), join(repository.folder, copy))
      copies.push(copy)
    }
    await repository.restore(base, file)
  }
  await repository.commit('Keep both sides of a conflict')
  return copies
}

/**
 * @param {Repository} repository
 * @param {boolean} keepsBoth
 * @returns {Promise<string[]>} the files that now hold this side of a conflict
 */
async function takeIn(repository, keepsBoth) {
  /** @type {(older: string, newer: string) => Promise<boolean>} */
  const leadsTo = async (older, newer) =>
    (await repository.run(['merge-base', '--is-ancestor', older, newer], { mayFail: true })).ok
  if (!await repository.idOf('HEAD') || await leadsTo('HEAD', fetched)) {
    await repository.advanceTo(await repository.idOf(fetched))
    return []
  }
  if (await leadsTo(fetched, 'HEAD')) return []
  let merge = await tryMerge(repository)
  const copies = !merge.ok && keepsBoth ? await setAside(repository, merge.conflicts) : []
  if (!merge.ok && keepsBoth) merge = await tryMerge(repository)
  if (!merge.ok) {
    throw new Error(`Nothing was synced, because both sides changed: ${merge.conflicts.join(', ')}. ${keepsBoth
      ? `Merge these with git in ${repository.folder}.`
      : 'The notes here are as they were. To keep both versions of each: /memory sync keep-both'}`)
  }
  await repository.advanceTo(
    await repository.git(['commit-tree', '-p', 'HEAD', '-p', fetched, '-m', 'Merge notes', merge.tree]))
  return copies
}

/**
 * Takes the remote's changes, and gives it those made here. Returns what happened, in words.
 * @param {Repository} repository
 * @param {Access} access
 * @param {boolean} keepsBoth
 * @param {AbortSignal} signal
 */
export async function sync(repository, access, keepsBoth, signal) {
  const address = access.remote || await repository.git(['config', 'remote.origin.url'], { mayFail: true })
  if (!address) throw new Error('There is no remote. Name one in the settings of graft-memory, on the Plugins page.')
  const own = await repository.git(['symbolic-ref', 'HEAD'])
  const login = { env: loginFor(address, access), signal }
  const grant = address.includes(':') ? 'network' : `write:${address}`
  const list = async () => branchIn(await repository.git(['ls-remote', '--symref', '--', address], login), own)
  const copies = []
  for (let attempt = 1; ; attempt++) {
    const { branch, exists } = await list().catch((/** @type {Error} */ error) => {
      throw new Error(`${error.message}\nSync has only the login in this plugin's settings, and needs the grant `
        + `${grant}${access.sshKey && ` and read:${access.sshKey}`} (graft plugin allow graft-memory GRANT).`)
    })
    if (exists) {
      await repository.git(['fetch', '--quiet', '--no-tags', '--', address, `+${branch}:${fetched}`], login)
      copies.push(...await takeIn(repository, keepsBoth))
    }
    try {
      if (await repository.idOf('HEAD'))
        await repository.git(['push', '--quiet', '--', address, `HEAD:${branch}`], login)
      return `The notes are in sync.${copies.length > 0 ? ` The versions from here are in: ${copies.join(', ')}` : ''}`
    } catch (error) {
      // Someone else may have pushed meanwhile.
      if (attempt === attempts || signal.aborted) throw error
    }
  }
}
