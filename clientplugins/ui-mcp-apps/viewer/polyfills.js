// What apps use that Chromium 102, in Qt 6.4, lacks.

/**
 * @template {object} Owner
 * @param {Owner} owner
 * @param {{ [Name in string & keyof Owner]?: Owner[Name] } & ThisType<Owner>} methods
 */
function supply(owner, methods) {
  for (const [name, value] of Object.entries(methods)) {
    if (!(name in owner))
      Object.defineProperty(owner, name, { value, writable: true, configurable: true })
  }
}

supply(AbortSignal, {
  timeout(milliseconds) {
    const controller = new AbortController()
    setTimeout(() => controller.abort(new DOMException('The time is up.', 'TimeoutError')), milliseconds)
    return controller.signal
  },
  any(signals) {
    const controller = new AbortController()
    for (const signal of signals) {
      if (signal.aborted)
        controller.abort(signal.reason)
      signal.addEventListener('abort', () => controller.abort(signal.reason), { signal: controller.signal })
    }
    return controller.signal
  },
})

/** @type {typeof URL.parse} */
function parseUrl(url, base) {
  try {
    return new URL(url, base)
  } catch {
    return null
  }
}
supply(URL, { parse: parseUrl, canParse: (url, base) => parseUrl(url, base) !== null })

supply(Promise, {
  /** @template Value */
  withResolvers() {
    const resolvers = /** @type {PromiseWithResolvers<Value>} */ ({})
    resolvers.promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }))
    return resolvers
  },
  /** @param {Function} action */
  try: (action, ...values) => new Promise(resolve => resolve(action(...values))),
})

supply(Array.prototype, {
  toSorted(compare) {
    return Array.from(this).sort(compare)
  },
  toReversed() {
    return Array.from(this).reverse()
  },
  /** @param {unknown[]} change */
  toSpliced(...change) {
    const copy = Array.from(this)
    Reflect.apply(copy.splice, copy, change)
    return copy
  },
  with(index, value) {
    if (index >= this.length || index < -this.length)
      throw new RangeError(`Invalid index: ${index}`)
    return this.toSpliced(index, 1, value)
  },
})

/** @type {typeof Map.groupBy} */
function groupBy(items, keyOf) {
  const groups = new Map()
  Array.from(items).forEach((item, index) => {
    const key = keyOf(item, index)
    if (!groups.has(key))
      groups.set(key, [])
    groups.get(key).push(item)
  })
  return groups
}
supply(Map, { groupBy })
supply(Object, {
  groupBy: (items, keyOf) => Object.assign(Object.create(null), Object.fromEntries(groupBy(items, keyOf))),
})
