// Merging, validating and watching are the published provider's; the host stores the values and draws the form.
import { SettingsProvider } from '@deepseek-ai/dsh-settings'
import { ask, askNow, register } from '../host.js'
import { jsonSchemaOf } from '../jsonschema.js'
import { dropFormsWithin } from '../rowconfig.js'

/** @type {Record<string, unknown>} */
const stored = {}
/** @type {Map<string, object>} */
const schemas = new Map()

export default class Settings extends SettingsProvider {
  writable = true

  async load() {
    return {}
  }

  /**
   * @param {string} name
   * @param {Record<string, unknown>} values
   */
  async persist(name, values) {
    await ask('settings/write', { name, schema: schemas.get(name), values })
    stored[name] = values
  }

  /** @type {SettingsProvider['register']} */
  register(name, schema, options) {
    const form = { title: name, ...jsonSchemaOf(schema, options?.base) }
    const take = (/** @type {unknown} */ values) => this.publish({ ...Object.assign(stored, { [name]: values ?? {} }) })
    const withdraw = register(this.ctx, 'settings', { name, schema: form }, {
      changed: async () => take(await ask('settings/read', { name })),
      check(values) {
        const resolved = schema({ ...options?.base, ...values })
        options?.validate?.(resolved)
      },
    })
    try {
      schemas.set(name, form)
      dropFormsWithin(form.properties ?? {})
      take(askNow('settings/read', { name }))
      return super.register(name, schema, options)
    } catch (error) {
      withdraw()
      throw error
    }
  }
}
