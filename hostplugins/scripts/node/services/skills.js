import { Service } from '@deepseek-ai/cordis'
import { ask, register } from '../host.js'

/** @import { SkillProvider, SkillProviderControl, SkillRegistration } from '@deepseek-ai/dsh-skill' */

/** @param {SkillRegistration} skill */
function forHost({ name, description, whenToUse, invocation, content, resourceBase }) {
  if (typeof content !== 'string') throw new TypeError(`the skill ${name} has no content`)
  const info = { name, description: [description, whenToUse].filter(Boolean).join(' '), ...invocation }
  return { info, body: content, folder: resourceBase?.kind === 'directory' ? resourceBase.path : undefined }
}

export default class Skills extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'skills')
  }

  /** @param {SkillRegistration} skill */
  register(skill) {
    const listed = [forHost(skill)]
    return register(this.ctx, 'skill', listed[0].info, { list: () => listed })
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
      yield register(ctx, 'skill provider', { name: provider.name }, {
        async list(cwd, { signal }) {
          const found = await provider.list({ cwd, signal })
          const candidates = [...'candidates' in found ? found.candidates : found].sort((a, b) => a.rank - b.rank)
          const skills = await Promise.all(candidates.map(candidate => provider.get(candidate, { cwd, signal })))
          return skills.flatMap(skill => skill ? forHost(skill) : [])
        },
      })
    })
  }

  async list() {
    /** @type {any[]} */
    const skills = await ask('skills/list')
    return skills.map(({ name, description, modelInvocable, userInvocable }) => (
      { name, description, invocation: { modelInvocable, userInvocable }, source: 'custom', provider: 'graft' }))
  }

  async snapshot() {
    return { skills: await this.list(), complete: true }
  }
}
