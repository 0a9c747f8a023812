// DSH's hub of storage, with one backend, "json", in the plugin's home. A record is a file, so that a write costs
// no more than the record, and two Grafts that run the plugin do not undo each other's.
import { createHash, randomUUID } from 'node:crypto'
import fs from 'node:fs/promises'
import { join } from 'node:path'
import { Storage, StorageError, UNIT_NAME_RE } from '@deepseek-ai/dsh-storage'

/** @typedef {{ table: string, key: string, value: unknown, place: number }} Entry */

/** @type {(file: string, value: unknown) => Promise<void>} */
async function save(file, value) {
  const draft = `${file}.${randomUUID()}.partial`
  await fs.writeFile(draft, JSON.stringify(value), { flush: true })
  await fs.rename(draft, file)
}

/** @param {string} file */
async function load(file) {
  try {
    return JSON.parse(await fs.readFile(file, 'utf8'))
  } catch (cause) {
    throw new StorageError('malformed-medium', `${file} cannot be read`, { cause })
  }
}

/** @param {import('@deepseek-ai/dsh-storage').KvUnitDescriptor} descriptor */
async function open({ name, version, tables }) {
  if (!UNIT_NAME_RE.test(name)) throw new StorageError('malformed-medium', `${name} cannot name a unit of storage`)
  const folder = join(`${process.env.DSH_HOME}`, 'storages', name)
  await fs.mkdir(folder, { recursive: true })
  if (!(await fs.readdir(folder)).includes('version')) await save(join(folder, 'version'), version)
  const stored = await load(join(folder, 'version'))
  if (stored !== version) throw new StorageError('version-mismatch', `${name} is stored in version ${stored}`)

  /** @type {(table: string, key: string) => string} */
  const fileOf = (table, key) => join(folder, `${createHash('sha256').update(`${table}/${key}`).digest('hex')}.json`)
  // Records come back in the order in which they were first put.
  /** @type {Map<string, number>} */
  const places = new Map()
  let lastPlace = 0
  /** @type {(table: string, key: string, value: unknown) => Promise<void>} */
  const putRecord = (table, key, value) => {
    const file = fileOf(table, key)
    if (!places.has(file)) places.set(file, ++lastPlace)
    return save(file, { table, key, value, place: places.get(file) })
  }
  return {
    async loadAll() {
      /** @type {Entry[]} */
      const entries = []
      for (const file of await fs.readdir(folder)) {
        if (file.endsWith('.json')) entries.push(await load(join(folder, file)))
      }
      for (const { table, key, place } of entries.sort((one, other) => one.place - other.place)) {
        places.set(fileOf(table, key), lastPlace = place)
      }
      const recordsOf = (/** @type {string} */ wanted) =>
        Object.fromEntries(entries.filter(({ table }) => table === wanted).map(({ key, value }) => [key, value]))
      return { tables: Object.fromEntries(tables.map(one => [one, recordsOf(one)])), global: recordsOf('')[''] ?? null }
    },
    putRecord,
    /** @type {(table: string, key: string) => Promise<void>} */
    deleteRecord(table, key) {
      places.delete(fileOf(table, key))
      return fs.rm(fileOf(table, key), { force: true })
    },
    setGlobal: (/** @type {unknown} */ value) => putRecord('', '', value),
    close: async () => {},
  }
}

export default class OwnStorage extends Storage {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx)
    this.backend.register('json', { kv: { open }, close: async () => {} })
  }
}
