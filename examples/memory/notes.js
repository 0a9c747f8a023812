// The notes as files: each is NAME.md, directly in the folder.
import fs from 'node:fs'
import { join } from 'node:path'

const maxNameBytes = 200
const maxNoteBytes = 64 << 10
const maxReadBytes = 1 << 20
const maxSummaryLength = 100
const shownInFull = 5
const shownByName = 50

/** @param {string} name */
function isName(name) {
  return /^[^./\\\p{Cc}][^/\\\p{Cc}]*$/u.test(name) && Buffer.byteLength(name) <= maxNameBytes
}

/**
 * Throws for a name that is not a plain file's.
 * @param {string} name with or without ".md"
 */
export function fileOf(name) {
  const bare = name.trim().replace(/\.md$/, '')
  if (isName(bare)) return `${bare}.md`
  throw new Error(`${JSON.stringify(name)} cannot name a note. A name has no slash, does not begin with a dot, `
    + `and has at most ${maxNameBytes} bytes.`)
}

/**
 * The names, the latest change first. Links are left out, since they could lead anywhere.
 * @param {string} folder
 */
export function namesIn(folder) {
  return fs.readdirSync(folder)
    .filter(file => file.endsWith('.md') && isName(file.slice(0, -3)))
    .flatMap((file) => {
      const status = fs.lstatSync(join(folder, file), { throwIfNoEntry: false })
      return status?.isFile() ? [{ name: file.slice(0, -3), time: status.mtimeMs }] : []
    })
    .sort((a, b) => b.time - a.time || a.name.localeCompare(b.name))
    .map(note => note.name)
}

/**
 * The same text however an editor saved it.
 * @param {string} folder
 * @param {string} name
 */
export function readNote(folder, name) {
  const file = fs.openSync(join(folder, `${name}.md`), fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW)
  try {
    const buffer = Buffer.alloc(Math.min(fs.fstatSync(file).size, maxReadBytes))
    const bytes = buffer.subarray(0, fs.readSync(file, buffer))
    const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)]
    return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n').trim()
  } finally {
    fs.closeSync(file)
  }
}

/**
 * Replaces the file at once or not at all. The caller holds the folder's lock.
 * @param {string} folder
 * @param {string} file
 * @param {string} text
 */
export function writeNote(folder, file, text) {
  if (!text.trim()) throw new Error('The note is empty.')
  if (Buffer.byteLength(text) > maxNoteBytes) throw new Error(`A note has at most ${maxNoteBytes >> 10} KiB.`)
  const draft = join(folder, '.saving')
  fs.rmSync(draft, { force: true })
  fs.writeFileSync(draft, `${text.trimEnd()}\n`, { flag: 'wx' })
  fs.renameSync(draft, join(folder, file))
}

/**
 * Its name and its first line, after any front matter.
 * @param {string} folder
 * @param {string} name
 */
export function lineFor(folder, name) {
  const [line] = readNote(folder, name).replace(/^---\n[^]*?\n---\n/, '').trimStart().split('\n', 1)
  const summary = [...line.replace(/^#+\s*/, '').slice(0, 2 * maxSummaryLength)].slice(0, maxSummaryLength)
  return `- ${name}: ${summary.join('')}`
}

/**
 * The notes that have every word, those with the words in their names first.
 * @param {string} folder
 * @param {string} query
 */
export function search(folder, query) {
  const fold = (/** @type {string} */ text) => text.normalize().toLowerCase()
  const wanted = fold(query).trim()
  const words = wanted.split(/\s+/)
  const hasWords = (/** @type {string} */ text) => words.every(word => text.includes(word))
  const rank = (/** @type {string} */ name) => Number(fold(name) === wanted) + Number(hasWords(fold(name)))
  const found = namesIn(folder)
    .filter(name => hasWords(fold(`${name}\n${readNote(folder, name)}`)))
    .sort((a, b) => rank(b) - rank(a))
  if (found.length === 0) return 'No note has all of these words.'
  const parts = found.slice(0, shownInFull).map((name) => {
    const text = readNote(folder, name)
    return `## ${name}\n${text.slice(0, maxNoteBytes)}${text.length > maxNoteBytes ? '\n[The rest is left out.]' : ''}`
  })
  const others = found.slice(shownInFull)
  if (others.length > 0) parts.push(`${others.length} more, such as: ${others.slice(0, shownByName).join(', ')}`)
  return parts.join('\n\n')
}
