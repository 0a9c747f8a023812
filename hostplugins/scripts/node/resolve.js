// A hook on the resolution of imports.
import { existsSync } from 'node:fs'

/**
 * @template Result
 * @param {string} specifier
 * @param {{ parentURL?: string }} context
 * @param {(specifier: string, context: any) => Result} next
 * @returns {any}
 */
export function resolve(specifier, context, next) {
  // Each window has its own copy of a client row's variables.
  const [, instance, inner] = /^graft-instance:(\d+):(.*)/.exec(specifier) ?? []
  if (instance) {
    const mark = (/** @type {{ url: string }} */ found) => ({ ...found, url: `${found.url}?instance=${instance}` })
    const found = resolve(inner, context, next)
    return found.then?.(mark) ?? mark(found)
  }
  if (specifier.startsWith('graft-row:')) {
    const row = new URLSearchParams(specifier.slice('graft-row:'.length))
    return next(`${row.get('name')}`, { ...context, parentURL: row.get('parent') })
  }
  // A script that is named by its path may have no package.json to say what it is.
  const plain = specifier.replace(/#row$/, '')
  if (specifier.endsWith('.js#row')) return { url: plain, format: 'module', shortCircuit: true }
  // Cordis tells its classes apart by identity, so a package's own copy must never be loaded.
  const [name] = /^@deepseek-ai\/[^/]+/.exec(specifier) ?? []
  const isSupplied = name && existsSync(new URL(`node_modules/${name}`, import.meta.url))
  return next(plain, isSupplied ? { ...context, parentURL: import.meta.url } : context)
}
