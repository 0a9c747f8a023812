// Schemastery's schemas as the JSON Schema that Graft's forms are drawn from.

/** @typedef {import('@deepseek-ai/schemastery').default<any>} Schema */

/** @param {unknown} words a string, or one for each language */
function textOf(words) {
  return words && typeof words === 'object' ? Object.values(words)[0] : words
}

/**
 * @param {Schema} schema
 * @param {any} base
 * @param {(schema: Schema, base?: unknown) => any} convert
 */
function shapeOf({ type, meta, dict = {}, list = [], inner, value }, base, convert) {
  switch (type) {
    case 'const':
      return { const: value }
    case 'boolean':
      return { type }
    case 'string':
      return { type, minLength: meta.min, maxLength: meta.max, ...meta.role === 'textarea' && { format: 'textarea' } }
    case 'number':
      return { type: meta.step === 1 ? 'integer' : type, minimum: meta.min, maximum: meta.max }
    case 'array':
      return { type, items: inner && convert(inner), minItems: meta.min, maxItems: meta.max }
    case 'dict':
      return { type: 'object', additionalProperties: inner && convert(inner) }
    case 'object': {
      const properties = Object.entries(dict).map(([key, property]) => [key, convert(property, base?.[key])])
      return { type, properties: Object.fromEntries(properties), propertyOrder: Object.keys(dict) }
    }
    case 'intersect': {
      const properties = Object.assign({}, ...list.map(part => convert(part, base).properties))
      return { type: 'object', properties, propertyOrder: Object.keys(properties) }
    }
    case 'union':
      return { anyOf: list.map(branch => ({ ...convert(branch), title: textOf(branch.meta.description) })) }
    case 'transform':
      return inner && convert(inner, base)
    default:
      // The plugin's own schema still judges each value.
      return {}
  }
}

/**
 * @param {Schema} root
 * @param {unknown} rootBase the values that take the place of the schema's defaults
 */
export function jsonSchemaOf(root, rootBase) {
  const entered = new Set()
  /** @type {(schema: Schema, base?: unknown) => any} */
  const convert = (schema, base) => {
    // A plain function may stand for a schema.
    if (!schema.meta || entered.has(schema)) return {}
    entered.add(schema)
    const shape = { ...shapeOf(schema, base, convert), description: textOf(schema.meta.description) }
    entered.delete(schema)
    if (schema.meta.role === 'secret') return { ...shape, writeOnly: true }
    // A default goes to every window, so none is given for what holds a secret.
    const hasNoDefault = shape.properties || JSON.stringify(shape).includes('"writeOnly":true')
    return hasNoDefault ? shape : { ...shape, default: base ?? schema.meta.default }
  }
  return convert(root, rootBase)
}
