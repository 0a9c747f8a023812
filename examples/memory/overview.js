// The index in the prompt. A provider caches a request by its beginning, so a session keeps the first that it got.
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { lineFor, namesIn } from './notes.js'

const maxListed = 40
const keptMs = 90 * 24 * 3600_000
const store = join(homedir(), 'indexes')

/** @param {string} folder */
export function overviewOf(folder) {
  const names = fs.existsSync(folder) ? namesIn(folder) : []
  const lines = names.slice(0, maxListed).map(name => lineFor(folder, name))
  if (names.length > maxListed) lines.push(`And ${names.length - maxListed} older ones.`)
  return lines.join('\n') || 'There are no notes.'
}

function forgetUnused() {
  for (const name of fs.readdirSync(store)) {
    const status = fs.statSync(join(store, name), { throwIfNoEntry: false })
    if (status && Date.now() - status.mtimeMs > keptMs) fs.rmSync(join(store, name), { force: true })
  }
}

/**
 * @param {string} sessionId
 * @param {string} folder
 */
export function overviewFor(sessionId, folder) {
  const file = join(store, createHash('sha256').update(sessionId).digest('hex'))
  if (!fs.existsSync(file)) {
    fs.mkdirSync(store, { recursive: true })
    forgetUnused()
    fs.writeFileSync(`${file}.new`, overviewOf(folder))
    fs.renameSync(`${file}.new`, file)
  }
  fs.utimesSync(file, new Date(), new Date())
  return fs.readFileSync(file, 'utf8')
}
