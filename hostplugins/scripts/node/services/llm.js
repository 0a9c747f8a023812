import { Service } from '@deepseek-ai/cordis'
import { chunksOf, failureChunk, replyOf, requestFromDsh, requestToDsh } from '../chunks.js'
import { forwarded, proxyOf, register, unsupported } from '../host.js'
import { providerFromDsh, providerToDsh } from '../messages.js'

/**
 * @typedef {import('../chunks.js').Options} Options
 * @typedef {import('../host.js').Context} Context
 */

const host = proxyOf('llm')
/** This package's own, by provider. */
const adapters = new Map()
/** @type {Set<{ entries: any[] }>} */
const directories = new Set()
const discoveries = new Map()

/** @type {(code: string, message: string) => Error} */
const failure = (code, message) => Object.assign(new Error(message), { name: 'LlmError', code })

/** @type {(provider: string, model: any) => any} */
function infoToDsh(provider, { id, name, contextWindow, maxTokens, efforts, takesImages }) {
  return {
    provider,
    id,
    name,
    inputModalities: takesImages ? ['text', 'image'] : ['text'],
    context: { contextWindow },
    defaultMaxTokens: maxTokens,
    ...efforts.length > 0 && { reasoning: { efforts: efforts.map((/** @type {string} */ id) => ({ id, name: id })) } },
  }
}

/** @param {any} info */
function infoFromDsh({ id, name, context, defaultMaxTokens: maxTokens, reasoning, inputModalities }) {
  const efforts = reasoning?.efforts.map((/** @type {{ id: string }} */ effort) => effort.id)
  const takesImages = inputModalities?.includes('image')
  return { id, name, contextWindow: context?.contextWindow, maxTokens, efforts, takesImages }
}

/** @type {(adapter: any, provider: string, id: string, signal?: AbortSignal) => Promise<any>} */
async function resolveWith(adapter, provider, id, signal) {
  return await adapter.resolveModel?.(provider, id, signal) ?? { provider, id, name: id }
}

/** @type {(config: any, info: any) => any} */
function withDefaults(config, { defaultMaxTokens, reasoning }) {
  const { maxTokens = defaultMaxTokens, reasoningEffort = reasoning?.defaultEffort } = config
  if (reasoningEffort && !reasoning?.efforts.some((/** @type {any} */ { id }) => id === reasoningEffort)) {
    throw failure('UNSUPPORTED_REASONING_EFFORT', `${config.model} has no effort "${reasoningEffort}"`)
  }
  return { ...config, ...maxTokens && { maxTokens }, ...reasoningEffort && { reasoningEffort } }
}

/** @type {(blocks: any[]) => any[]} */
const withoutImages = blocks => blocks.map((block) => {
  if (block.type === 'image') return { type: 'text', text: '[An image was here, which this model could not take.]' }
  return block.type === 'tool-result' ? { ...block, content: withoutImages(block.content) } : block
})

/** @type {(adapter: any, options: Options) => AsyncGenerator<any>} */
async function* streamWith(adapter, options) {
  const { provider, model, signal } = options
  try {
    const prepared = await adapter.prepareCall?.(provider, model, signal)
    const info = prepared?.model ?? await resolveWith(adapter, provider, model, signal)
    const messages = info.inputModalities?.includes('image') === false
      ? options.messages.map(message => ({ ...message, content: withoutImages(message.content) }))
      : options.messages
    yield* (prepared ?? adapter).stream({ ...withDefaults(options, info), messages })
  } catch (error) {
    yield failureChunk(error, signal)
  }
}

/** @type {(ctx: Context, provider: string, adapter: any) => any} */
function offerAdapter(ctx, provider, adapter) {
  return ctx.effect(function* () {
    const name = adapter.providerInfo?.(provider).name ?? provider
    yield register(ctx, 'adapter', { id: providerFromDsh(provider), name }, {
      async models() {
        /** @type {any[]} */
        const listed = await adapter.listModels?.(provider) ?? []
        const resolved = listed.map(model => resolveWith(adapter, provider, model.id).catch(() => ({})))
        return (await Promise.all(resolved)).map((info, place) => infoFromDsh({ ...info, ...listed[place] }))
      },
      async stream(request, { signal, sendItem }) {
        const reply = await replyOf(streamWith(adapter, requestToDsh(request, signal)), ({ type, text }) => {
          // Any chunk shows that the model is still at work.
          sendItem({ kind: type === 'reasoning-delta' ? 'reasoning' : 'text', text })
        })
        sendItem({ reply })
      },
    })
    adapters.set(provider, adapter)
    yield () => void adapters.delete(provider)
  })
}

export default class Llm extends Service {
  /** @param {Context} ctx */
  constructor(ctx) {
    super(ctx, 'llm')
  }

  /** @type {(providers: string[], adapter: unknown) => unknown} */
  registerAdapter(providers, adapter) {
    const { ctx } = this
    /** @type {Map<string, () => void>} */
    const held = new Map()
    const keepOnly = (/** @type {string[]} */ kept) => {
      for (const [provider, dispose] of held) {
        if (!kept.includes(provider) && held.delete(provider)) dispose()
      }
    }
    const replace = (/** @type {string[]} */ wanted) => {
      const before = [...held.keys()]
      try {
        for (const id of wanted.filter(id => !held.has(id))) held.set(id, offerAdapter(ctx, id, adapter))
      } catch (error) {
        keepOnly(before)
        throw error
      }
      keepOnly(wanted)
    }
    replace(providers)
    return Object.assign(() => keepOnly([]), { replace })
  }

  /** @returns {{ id: string }[]} */
  listProviders() {
    return host.listProviders().map((/** @type {{ id: string }} */ one) => ({ ...one, id: providerToDsh(one.id) }))
  }

  /** @param {string} provider */
  async listModels(provider) {
    if (adapters.has(provider)) return await adapters.get(provider).listModels?.(provider) ?? []
    const models = await host.listModels(providerFromDsh(provider))
    return models.map((/** @type {unknown} */ model) => infoToDsh(provider, model))
  }

  /** @type {(provider: string, model: string, signal?: AbortSignal) => Promise<any>} */
  async resolveModelInfo(provider, model, signal) {
    if (adapters.has(provider)) return resolveWith(adapters.get(provider), provider, model, signal)
    return infoToDsh(provider, await host.resolveModelInfo(providerFromDsh(provider), model, signal))
  }

  /** @type {(config: any, signal?: AbortSignal) => Promise<unknown>} */
  async resolveCallConfig(config, signal) {
    return withDefaults(config, await this.resolveModelInfo(config.provider, config.model, signal))
  }

  /** @type {(config: any, signal?: AbortSignal) => Promise<unknown>} */
  async prepareCall(given, signal) {
    const info = await this.resolveModelInfo(given.provider, given.model, signal)
    const config = withDefaults(given, info)
    const adapterDefaults = Object.fromEntries(
      ['reasoningEffort', 'maxTokens'].filter(key => given[key] !== config[key]).map(key => [key, true]))
    const { context, inputModalities } = info
    const retryPolicy = this.providerRetryPolicy(config.provider)
    return { config, adapterDefaults, context, inputModalities, retryPolicy, stream: this.stream }
  }

  /**
   * As in DSH, a failure is the last chunk.
   * @param {Options} options
   * @returns {AsyncGenerator<any>}
   */
  async* stream(options) {
    if (options.stop?.length) throw unsupported('the option stop of llm.stream')
    try {
      for await (const chunk of chunksOf(host.stream(requestFromDsh(options), options.signal))) {
        const { status, message } = chunk.reason?.failure ?? {}
        // Many models that reason take none, and a plugin cannot know which the user has chosen.
        if (options.temperature !== undefined && status === 400 && /temperature/i.test(message)) {
          console.warn(`${options.model} is asked again without the temperature: ${message}`)
          return yield* this.stream({ ...options, temperature: undefined })
        }
        yield chunk
      }
    } catch (error) {
      yield failureChunk(error, options.signal)
    }
  }

  /** @param {string} provider */
  providerRetryPolicy(provider) {
    return adapters.get(provider)?.providerRetryPolicy?.(provider)
  }

  /**
   * Plugins that wrap a provider call its adapter, so every provider has one.
   * @param {string} id
   */
  registration(id) {
    const provider = this.listProviders().find(one => one.id === providerToDsh(id))
    if (!provider) throw failure('NO_ADAPTER', `there is no provider "${id}" that is set up`)
    const adapter = adapters.get(id) ?? {
      providerInfo: () => provider,
      providerRetryPolicy: this.providerRetryPolicy,
      listModels: this.listModels,
      resolveModel: this.resolveModelInfo,
      stream: this.stream,
    }
    return { provider, adapter, retryPolicy: this.providerRetryPolicy(id) }
  }

  /** @param {any[]} entries */
  registerConfigurableProviders(entries) {
    const directory = { entries }
    const dispose = this.ctx.effect(() => {
      directories.add(directory)
      return () => void directories.delete(directory)
    })
    const replace = (/** @type {any[]} */ next) => void (directory.entries = next)
    return Object.assign(() => void dispose(), { replace })
  }

  listConfigurableProviders() {
    return structuredClone([...directories].flatMap(directory => directory.entries))
  }

  /** @type {(namespace: string, discover: unknown) => unknown} */
  registerModelDiscovery(namespace, discover) {
    if (discoveries.has(namespace)) throw failure('DUPLICATE_DISCOVERY', `${namespace} already discovers models`)
    return this.ctx.effect(() => {
      discoveries.set(namespace, discover)
      return () => void discoveries.delete(namespace)
    })
  }

  /** @type {(namespace: string, request: unknown) => Promise<unknown>} */
  async discoverModels(namespace, request) {
    if (!discoveries.has(namespace)) throw failure('NO_DISCOVERY', `${namespace} does not discover models`)
    return discoveries.get(namespace)(request)
  }
}

forwarded['llm/stream'] = async (listener, request, { signal, next }) => {
  /** @type {string[]} */
  const given = []
  /** @type {string[]} */
  const returned = []
  async function* rest() {
    for await (const chunk of chunksOf([{ reply: await next() }])) {
      given.push(JSON.stringify(chunk))
      yield chunk
    }
  }
  const chunks = await listener(Object.freeze(requestToDsh(request, signal)), rest)
  const reply = await replyOf(chunks, chunk => returned.push(JSON.stringify(chunk)))
  return given.length > 0 && given.join() === returned.join() ? null : reply
}
