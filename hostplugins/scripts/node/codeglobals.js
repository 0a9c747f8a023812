// What code finds in its realm. Each function is compiled there from its source, so it can use nothing else of
// this module, and data reaches it as JSON, so that the code gets no object of Node's realm.

/**
 * @typedef {object} Outside
 * @property {(values: unknown[]) => void} print
 * @property {(request: string, resolve: (result: string) => void, reject: (message: string) => void) => void} call
 * @property {(id: number, milliseconds: number, fire: () => void) => void} setTimer
 * @property {(id: number) => void} clearTimer
 * @typedef {(request: object) => Promise<any>} Call
 */

/**
 * @param {Outside} outside
 * @returns {Call}
 */
export function commonGlobals({ print, call, setTimer, clearTimer }) {
  const log = (/** @type {unknown[]} */ ...values) => void print(values)
  let lastTimer = 0
  Object.assign(globalThis, {
    console: { log, info: log, warn: log, error: log, debug: log, dir: log, table: log },
    setTimeout(/** @type {Function} */ run, milliseconds = 0, /** @type {unknown[]} */ ...values) {
      setTimer(++lastTimer, Number(milliseconds), () => run(...values))
      return lastTimer
    },
    clearTimeout: (/** @type {unknown} */ id) => void clearTimer(Number(id)),
  })
  return (request) => {
    // Made now, while the stack holds the line of the call.
    const failure = new Error()
    return new Promise((resolve, reject) => {
      call(JSON.stringify(request), result => resolve(JSON.parse(result)),
        message => reject(Object.assign(failure, { message })))
    })
  }
}

/**
 * @param {Call} call
 * @param {string} data
 */
function toolGlobals(call, data) {
  const names = /** @type {string[]} */ (JSON.parse(data))
  const tools = Object.fromEntries(names.map(name => [name, (args = {}) => call({ name, args })]))
  Object.assign(globalThis, { tools })
}

/**
 * @param {Call} call
 * @param {string} data
 */
function workflowGlobals(call, data) {
  const { log } = console
  // A misuse or a limit ends the script. Any other error costs only its item.
  const fatal = new WeakSet()
  /**
   * @param {any} error
   * @returns {never}
   */
  const raise = (error) => {
    fatal.add(error)
    throw error
  }
  /**
   * @param {unknown} list
   * @param {string} misuse
   * @returns {Function[]}
   */
  const functionsIn = (list, misuse) =>
    Array.isArray(list) && list.every(one => typeof one === 'function') ? list : raise(new TypeError(misuse))
  /**
   * @param {Function} run
   * @param {number} index
   */
  const orNull = async (run, index) => {
    try {
      return await run()
    } catch (error) {
      if (fatal.has(/** @type {object} */ (error))) throw error
      log(`Item ${index} failed:`, error)
      return null
    }
  }

  /** @type {string | undefined} */
  let phase
  Object.assign(globalThis, {
    args: JSON.parse(data) ?? {},
    log,
    phase(/** @type {unknown} */ title) {
      log('▸ %s', phase = String(title))
    },
    async agent(/** @type {unknown} */ prompt, options = {}) {
      const { value, remark } = await call({ phase, ...options, prompt }).catch(raise)
      if (remark) log(remark)
      return value
    },
    parallel: async (/** @type {unknown} */ thunks) =>
      Promise.all(functionsIn(thunks, 'parallel takes an array of functions, such as () => agent(…)').map(orNull)),
    async pipeline(/** @type {unknown[]} */ items, /** @type {unknown[]} */ ...stages) {
      const misuse = 'pipeline takes an array, and then a function for each stage'
      const steps = functionsIn(Array.isArray(items) && stages, misuse)
      return Promise.all(items.map((item, index) => orNull(async () => {
        let value = item
        for (const step of steps) value = await step(value, item, index)
        return value
      }, index)))
    },
  })
}

/** @type {Record<string, (call: Call, data: string) => void>} */
export const globals = { tools: toolGlobals, workflow: workflowGlobals }
