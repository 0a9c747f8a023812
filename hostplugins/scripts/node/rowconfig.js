// A row's `Config` schema as a form, whose saved values go over the config of the patch.
import { ask, register } from './host.js'
import { jsonSchemaOf } from './jsonschema.js'

/**
 * The forms in which nothing is saved, each with the keys that it has.
 * @type {Map<() => void, string[]>}
 */
const untouched = new Map()

/**
 * @param {any} form
 * @param {any} base
 * @param {any} saved
 * @returns {unknown}
 */
function merged(form, base, saved) {
  if (!form?.properties) return saved
  const entries = Object.entries(saved).map(([key, value]) => [key, merged(form.properties[key], base?.[key], value)])
  return { ...base, ...Object.fromEntries(entries) }
}

/**
 * @param {import('./host.js').Context} ctx of the row, so that the form outlasts a plugin that refuses its config
 * @param {string} name the row's id
 * @param {any} schema
 * @param {unknown} config
 * @returns {Promise<{ config: unknown, withdraw?: () => void }>}
 */
export async function withSavedConfig(ctx, name, schema, config) {
  const form = schema?.meta && ctx.root.get('settings') ? jsonSchemaOf(schema, config) : {}
  const keys = Object.keys(form.properties ?? {})
  if (keys.length === 0) return { config }
  const dispose = register(ctx, 'config', { name, schema: form }, {})
  const drop = () => {
    withdraw()
    ask('config/drop', { name }).catch(console.error)
  }
  const withdraw = () => {
    untouched.delete(drop)
    dispose()
  }
  const saved = await ask('config/read', { name, schema: form })
  if (Object.keys(saved).length > 0) return { config: merged(form, config, saved), withdraw }
  untouched.set(drop, keys)
  return { config, withdraw }
}

/**
 * Many plugins offer their config as a settings namespace too, and one form for it is enough.
 * @param {object} properties those of the namespace
 */
export function dropFormsWithin(properties) {
  for (const [drop, keys] of untouched) {
    if (keys.every(key => key in properties)) drop()
  }
}
