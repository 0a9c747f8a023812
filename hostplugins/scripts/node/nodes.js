// Turns what `render` returns into the plain form of core/api/nodes.h. The host checks the result.

/** @typedef {Map<string, (value: any) => unknown>} Handlers */

const deepest = 16

/** @param {unknown} value */
const isShown = value => value !== null && value !== undefined && typeof value !== 'boolean'
/** @param {unknown} value */
const isWords = value => ['string', 'number', 'bigint'].includes(typeof value)
/** @param {unknown} value */
const wordsOf = value => isWords(value) ? `${value}` : value

/**
 * What is not an array is left for the host to name.
 * @param {any} list
 * @param {(item: any) => unknown} convert
 */
const each = (list, convert) => Array.isArray(list) ? list.map(convert) : list

/** @param {number} depth */
function checkDepth(depth) {
  if (depth > deepest) throw new Error(`a view has at most ${deepest} levels`)
}

/**
 * @param {any} value an object, or the words of one
 * @param {string[]} fields those that hold words
 */
function withWords(value, ...fields) {
  if (isWords(value)) return { text: `${value}` }
  if (typeof value !== 'object' || value === null) return value
  const copy = { ...value }
  for (const field of fields) copy[field] = wordsOf(copy[field])
  return copy
}

/**
 * @param {any} items
 * @param {number} depth
 * @returns {unknown}
 */
function plainItems(items, depth) {
  checkDepth(depth)
  return each(items, (item) => {
    const plain = withWords(item, 'key', 'text', 'detail', 'hint')
    if (plain?.children) plain.children = plainItems(plain.children, depth + 1)
    return plain
  })
}

/**
 * JSON gives an object's keys no order.
 * @param {any} schema
 * @param {number} depth
 * @returns {unknown}
 */
function ordered(schema, depth) {
  checkDepth(depth)
  if (!schema?.properties) return schema
  const properties = Object.entries(schema.properties).map(([key, inner]) => [key, ordered(inner, depth + 1)])
  return { propertyOrder: Object.keys(schema.properties), ...schema, properties: Object.fromEntries(properties) }
}

/**
 * @param {any} node
 * @param {number[]} path
 */
function selected(node, [first, ...inner]) {
  return inner.reduce((item, index) => item.children[index], (node.items ?? node.rows)[first])
}

/**
 * @param {any} given
 * @param {Handlers} handlers gets the node's functions, by the tokens that take their places
 * @returns {unknown}
 */
export function plainNode(given, handlers, path = '', depth = 1) {
  checkDepth(depth)
  if (!isShown(given)) return null
  if (isWords(given)) return { type: 'text', text: `${given}` }
  if (Array.isArray(given)) return plainNode({ type: 'column', children: given }, handlers, path, depth)
  if (typeof given === 'function' || given instanceof Promise) {
    throw new Error(`${path || 'the view'} is a function or a promise, not a node`)
  }

  const node = withWords(given, 'key', 'text', 'title')
  if (node.children !== undefined) {
    node.children = [node.children].flat(deepest).filter(isShown)
      .map((child, index) => plainNode(child, handlers, `${path && `${path}.`}children[${index}]`, depth + 1))
  }
  node.items &&= plainItems(node.items, depth)
  node.columns &&= each(node.columns, column => withWords(column))
  node.rows &&= each(node.rows, row => each(row, cell => typeof cell === 'object' ? cell ?? '' : `${cell ?? ''}`))
  node.labels &&= each(node.labels, wordsOf)
  node.schema &&= ordered(node.schema, depth)
  if (node.data instanceof Uint8Array) node.data = Buffer.from(node.data).toString('base64')

  for (const [field, value] of Object.entries(node)) {
    const token = path ? `${path}.${field}` : field
    if (/^on[A-Z]/.test(field) !== (typeof value === 'function') && value !== undefined && value !== null) {
      throw new Error(`${token} must ${typeof value === 'function' ? 'not ' : ''}be a function`)
    }
    if (typeof value !== 'function') continue
    // The script may change its list before the user picks from what they see.
    const shown = field === 'onSelect' && { items: given.items?.slice?.(), rows: given.rows?.slice?.() }
    handlers.set(token, argument => value(shown ? selected(shown, argument) : argument ?? undefined))
    node[field] = token
  }
  return node
}
