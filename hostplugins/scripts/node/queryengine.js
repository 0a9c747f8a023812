// DSH's queries over the services `sessions` and `sessionPersistence`, with Graft's index for searches.
import { Context } from '@deepseek-ai/cordis'
import { compileSessionTextFilter, SessionQueryEngine, SessionQueryError } from '@deepseek-ai/dsh-session-query'
import { proxyOf } from './host.js'

const snippetLength = 200

/**
 * @param {any[]} items
 * @param {{ limit?: number, cursor?: string }} request
 * @returns {any}
 */
function pageOf(items, { limit = 20, cursor = '0' }) {
  const start = Number(cursor)
  if (!Number.isInteger(limit) || limit < 1) {
    throw new SessionQueryError(`${limit} is not a limit`, 'SESSION_QUERY_INVALID_LIMIT')
  }
  if (!Number.isInteger(start) || start < 0) {
    throw new SessionQueryError(`${cursor} is not a cursor`, 'SESSION_QUERY_INVALID_CURSOR')
  }
  const end = start + limit
  return { items: items.slice(start, end), ...end < items.length ? { nextCursor: String(end) } : {} }
}

class Engine extends SessionQueryEngine {
  /**
   * Newest first.
   * @param {any} sessionId
   * @param {string} query
   * @param {any[]} filters
   */
  async hitsIn(sessionId, query, filters = []) {
    const words = query.trim().split(/\s+/)
    const found = await this.filterEvents(sessionId, [...filters, ...words.map(text => ({ kind: 'text', text }))])
    return found.reverse().map(({ text, ...record }) => {
      const start = Math.max(text.search(compileSessionTextFilter(words[0])) - snippetLength / 4, 0)
      return { ...record, snippet: text.slice(start, start + snippetLength) }
    })
  }

  /** @param {any} request */
  async searchEvents(request) {
    const hits = await this.hitsIn(request.sessionId, request.query, request.filters)
    return { ...pageOf(hits, request), session: (await this.readTitleSnapshot(request.sessionId)).session }
  }

  /**
   * @param {any} request
   * @param {{ signal?: AbortSignal }} [exec]
   */
  async searchSessions(request, { signal } = {}) {
    compileSessionTextFilter(request.query)
    const records = await this.filterSessions(request.sessionFilters ?? [], signal)
    const byId = new Map(records.map(record => [record.header.id, record]))
    const hits = []
    for (const id of new Set(await proxyOf('sessionQuery').sessionsWith(request.query, signal))) {
      const [bestMatch] = byId.has(id) ? await this.hitsIn(id, request.query, request.eventFilters) : []
      if (bestMatch) hits.push({ ...byId.get(id), bestMatch })
      if (pageOf(hits, request).nextCursor) break
    }
    return pageOf(hits, request)
  }
}

/** @param {Context} services */
export async function makeEngine(services) {
  const root = new Context()
  for (const name of ['sessions', 'sessionPersistence']) root.provide(name, services.get(name))
  await root.plugin(Engine)
  // It finds the store through a child of its own.
  await root.inject(['sessionPersistence'], () => {})
  return root.get('sessionQuery')
}
