// Loads a package's rows as Cordis plugins.
import { existsSync, readFileSync, statSync } from 'node:fs'
import Module from 'node:module'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { reportFailure } from './attempts.js'
import { evaluateRow } from './expressions.js'
import { rowKey } from './host.js'
import { explain } from './place.js'
import { arriving } from './proxies.js'
import { resolve } from './resolve.js'
import { withSavedConfig } from './rowconfig.js'

/**
 * @typedef {import('./host.js').Context} Context
 * @typedef {{ key: number, id: string, isClient: boolean, entry: string, config: unknown, disabledIf: string }} Row
 * @typedef {{ package: string, root: string, rows: Row[] }} Wanted
 */

/** @type {Map<number, import('@deepseek-ai/cordis').Fiber | undefined>} */
const fibers = new Map()
/** @type {Map<number, (() => void) | undefined>} */
const forms = new Map()
let hasHook = false

/**
 * @param {string} entry
 * @param {Wanted} wanted
 */
function specifierOf(entry, { package: name, root }) {
  if (entry.startsWith('/') && !statSync(entry).isDirectory()) return `${pathToFileURL(entry)}#row`
  const folder = entry.startsWith('/') ? entry : root
  const manifestFile = join(folder, 'package.json')
  if (entry === folder || entry === name || entry.startsWith(`${name}/`)) {
    const inner = entry === folder ? '' : entry.slice(name.length)
    const manifest = existsSync(manifestFile) ? JSON.parse(readFileSync(manifestFile, 'utf8').trim()) : {}
    // A package can import itself by name only through its exports.
    if (!manifest.exports) return `${pathToFileURL(Module.createRequire(manifestFile).resolve(`.${inner || '/'}`))}`
    entry = manifest.name + inner
  }
  return `graft-row:${new URLSearchParams({ name: entry, parent: `${pathToFileURL(manifestFile)}` })}`
}

/**
 * @param {Context} root
 * @param {Row} row
 * @param {Wanted} wanted
 */
async function mount(root, row, wanted) {
  const parent = row.isClient ? await (await import('./window.js')).makeWindowRoot() : root
  const ctx = parent.extend({ [rowKey]: row.key, baseUrl: `${pathToFileURL(wanted.root)}/` })
  const { config, disabled } = evaluateRow(ctx, row)
  if (disabled) return
  if (!hasHook) {
    // The first came with Node 22.15, and saves the thread that the second needs.
    if ('registerHooks' in Module) Module.registerHooks({ resolve })
    else /** @type {typeof import('node:module')} */ (Module).register('./resolve.js', import.meta.url)
    hasHook = true
  }
  const exported = await import((row.isClient ? `graft-instance:${row.key}:` : '') + specifierOf(row.entry, wanted))
  const main = exported.default ?? exported
  const plugin = main.__esModule ? main.default ?? main : main
  const { config: whole, withdraw } = await withSavedConfig(ctx, row.id, plugin.Config, config)
  forms.set(row.key, withdraw)
  fibers.set(row.key, ctx.plugin(plugin, whole ?? undefined).ctx.fiber)
}

/** @param {Context} root */
async function settle(root) {
  const roots = new Set([root, ...[...fibers.values()].flatMap(fiber => fiber?.ctx.root ?? [])])
  const all = () => [...roots].flatMap(one => [...one.registry.values()]).flatMap(runtime => [...runtime.fibers])
  // A row's own children get a moment too, since they often register what it brings.
  const patience = sleep(1000, true, { ref: false })
  for (let isLate = false; ;) {
    const busy = [...arriving, ...(isLate ? [...fibers.values()] : all()).flatMap(fiber => fiber?.inertia ?? [])]
    if (busy.length === 0) return
    /** @type {Promise<boolean>} */
    const done = Promise.all(busy).then(() => isLate)
    isLate = await (isLate ? done : Promise.race([done, patience]))
  }
}

/** @param {number} key */
async function unmount(key) {
  const fiber = fibers.get(key)
  fibers.delete(key)
  forms.get(key)?.()
  forms.delete(key)
  await fiber?.dispose()
}

/**
 * Makes these the loaded rows, and says of each why it is not active.
 * @param {Context} root
 * @param {Wanted} wanted
 */
export async function loadRows(root, wanted) {
  for (const key of fibers.keys()) {
    if (!wanted.rows.some(row => row.key === key)) await unmount(key)
  }
  /** @type {Map<number, unknown>} */
  const errors = new Map()
  // A client row may call its host half as it loads.
  for (const isClient of [false, true]) {
    for (const row of wanted.rows.filter(row => row.isClient === isClient && !fibers.has(row.key))) {
      fibers.set(row.key, undefined)
      await mount(root, row, wanted).catch((error) => {
        console.error(error)
        errors.set(row.key, error)
      })
    }
    await settle(root)
  }

  const outcomes = []
  for (const { key } of wanted.rows) {
    const fiber = fibers.get(key)
    await fiber?.await().catch(error => errors.set(key, error))
    reportFailure(errors.get(key))
    const problem = errors.has(key) ? explain(errors.get(key)) || 'it threw' : ''
    const missingServices = Object.keys(fiber?.inject ?? {}).filter(name => fiber?.ctx.root.get(name) === undefined)
    outcomes.push({ key, problem, missingServices })
  }
  return outcomes
}
