import { Service } from '@deepseek-ai/cordis'
import { proxyOf, register } from '../host.js'
import { link } from '../link.js'

/**
 * @typedef {import('@deepseek-ai/dsh-web').WebSearchProvider} SearchProvider
 * @typedef {import('@deepseek-ai/dsh-web').WebFetchProvider} FetchProvider
 */

/**
 * The host cannot wait to ask whether a provider is available, so it is told. Its checks of health follow any
 * code that has run, which bounds how long a change goes unseen.
 * @param {import('../host.js').Context} ctx
 * @param {string} kind
 * @param {SearchProvider | FetchProvider} provider
 * @param {import('../host.js').Callbacks[string]} run
 */
function offer(ctx, kind, provider, run) {
  return ctx.effect(() => {
    let isAvailable = Boolean(provider.available())
    const announce = () => register(ctx, kind, { id: provider.id, isAvailable }, { run })
    let withdraw = announce()
    const review = () => {
      try {
        if (Boolean(provider.available()) === isAvailable) return
        isAvailable = !isAvailable
        withdraw()
        withdraw = announce()
      } catch (error) {
        console.error(error)
      }
    }
    const afterLoading = setImmediate(review)
    link.addEventListener('request', review)
    return () => {
      clearImmediate(afterLoading)
      link.removeEventListener('request', review)
      withdraw()
    }
  })
}

export default class Web extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'web')
  }

  /** @param {SearchProvider} provider */
  registerSearchProvider(provider) {
    return offer(this.ctx, 'search provider', provider, async (request, { signal }) => {
      const { content, sources } = await provider.search(request, signal)
      return sources.map((source, index) => index === 0 && !source.snippet ? { ...source, snippet: content } : source)
    })
  }

  /** @param {FetchProvider} provider */
  registerFetchProvider(provider) {
    return offer(this.ctx, 'fetch provider', provider, (request, { signal }) => provider.fetch(request, signal))
  }

  /**
   * @param {unknown} request
   * @param {AbortSignal} [signal]
   */
  async search(request, signal) {
    const { sources, truncated } = await proxyOf('web').search(request, signal)
    const withoutBlanks = (/** @type {object} */ source) => Object.entries(source).filter(([, value]) => value)
    return { sources: sources.map(withoutBlanks).map(Object.fromEntries), truncated }
  }
}
