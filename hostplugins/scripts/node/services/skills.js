import { Service } from '@deepseek-ai/cordis'
import { ask, register, unsupported } from '../host.js'

/** @import { SkillProvider, SkillProviderControl, SkillRegistration } from '@deepseek-ai/dsh-skill' */

/** @param {SkillRegistration} skill */
function forHost({ name, description, whenToUse, invocation, content, resourceBase }) {
  if (typeof content !== 'string') throw new TypeError(`the skill ${name} has no content`)
  const info = { name, description: [description, whenToUse].filter(Boolean).join(' '), ...invocation }
  return { info, body: content, folder: resourceBase?.kind === 'directory' ? resourceBase.path : undefined }
}

/**
 * The ways to list the package's own skills.
 * @type {Set<(options: import('@deepseek-ai/dsh-skill').SkillLookupOptions) => Promise<SkillRegistration[]>>}
 */
const sources = new Set()

/**
 * @param {import('../host.js').Context} ctx
 * @param {string} kind
 * @param {unknown} params
 * @param {Parameters<typeof sources.add>[0]} source
 */
function offer(ctx, kind, params, source) {
  return ctx.effect(function* () {
    yield register(ctx, kind, params, { list: async (cwd, { signal }) => (await source({ cwd, signal })).map(forHost) })
    sources.add(source)
    yield () => void sources.delete(source)
  })
}

export default class Skills extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'skills')
  }

  /** @param {SkillRegistration} skill */
  register(skill) {
    return offer(this.ctx, 'skill', forHost(skill).info, async () => [skill])
  }

  /**
   * The provider is asked at each turn, so there is nothing to invalidate.
   * @param {(control: SkillProviderControl) => SkillProvider} create
   */
  registerProvider(create) {
    const { ctx } = this
    return ctx.effect(function* () {
      const lifetime = new AbortController()
      yield () => lifetime.abort()
      const provider = create({ signal: lifetime.signal, invalidate() {} })
      yield offer(ctx, 'skill provider', { name: provider.name }, async (options) => {
        const found = await provider.list(options)
        const candidates = [...'candidates' in found ? found.candidates : found].sort((a, b) => a.rank - b.rank)
        const skills = await Promise.all(candidates.map(candidate => provider.get(candidate, options)))
        return skills.flatMap(skill => skill ?? [])
      })
    })
  }

  async list() {
    /** @type {any[]} */
    const skills = await ask('skills/list')
    return skills.map(({ name, description, modelInvocable, userInvocable }) => (
      { name, description, invocation: { modelInvocable, userInvocable }, source: 'custom', provider: 'graft' }))
  }

  /**
   * The text of another's skill is the user's file.
   * @param {string} name
   */
  async get(name, options = {}) {
    const own = (await Promise.all([...sources].map(source => source(options)))).flat()
    const skill = own.find(one => one.name === name)
    if (skill) return { invocation: { modelInvocable: true, userInvocable: true }, provider: 'runtime', ...skill }
    if ((await this.list()).some(one => one.name === name)) throw unsupported('skills.get of another plugin\'s skill')
  }

  async snapshot() {
    return { skills: await this.list(), complete: true }
  }
}
