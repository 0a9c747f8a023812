// Where in a script something happened.
import { runInNewContext } from 'node:vm'
import { messageOf } from './link.js'

const adapter = new URL('.', import.meta.url).href

/**
 * @param {Error} error
 * @returns the file and line, or '' if the stack has none of a script's
 */
export function placeOf(error) {
  for (const [, url, line] of `${error.stack}`.matchAll(/(file:\/\/[^\s?]+?)(?:\?instance=\d+)?:(\d+)/g)) {
    if (!url.startsWith(adapter)) return `${decodeURIComponent(url.slice(url.lastIndexOf('/') + 1))}:${line}`
  }
  return ''
}

/**
 * The message, with the place if it is known.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Error)) return messageOf(error)
  if (error instanceof SyntaxError) {
    try {
      runInNewContext('throw error', { error })
    } catch {
      // Passing through vm is what adds the line of a module that does not parse to the stack.
    }
  }
  const place = placeOf(error)
  return place ? `${messageOf(error)} (${place})` : messageOf(error)
}
