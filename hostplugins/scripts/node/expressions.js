// The `!!js` expressions of a row.
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import { readingOnPurpose } from './attempts.js'

const run = new Function('ctx', 'dshHomePath', 'expression', 'with (ctx) return eval(expression)')

/**
 * @param {import('./host.js').Context} ctx
 * @param {{ config: unknown, disabledIf: string }} row
 */
export function evaluateRow(ctx, { config, disabledIf }) {
  /** @param {string} expression */
  function evaluate(expression) {
    try {
      return readingOnPurpose(() => run(ctx, dshHomePath, expression))
    } catch (error) {
      throw new Error(`!!js ${expression}: ${error}`, { cause: error })
    }
  }
  /** @type {(value: any) => unknown} */
  const fill = (value) => {
    if (value === null || typeof value !== 'object') return value
    if (Array.isArray(value)) return value.map(fill)
    if ('__jsExpr' in value) return evaluate(value.__jsExpr)
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner)]))
  }
  const disabled = Boolean(disabledIf && evaluate(disabledIf))
  return { disabled, config: disabled ? undefined : fill(config) }
}
