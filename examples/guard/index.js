import Schema from '@deepseek-ai/schemastery'

export const inject = ['tools']

export const Config = Schema.object({
  deny: Schema.array(Schema.string()).default(['git push --force']),
  ask: Schema.array(Schema.string()).default(['git reset --hard']),
})

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {ReturnType<typeof Config>} config
 */
export function apply(ctx, config) {
  ctx.on('tools/pre-execute', async (call, next) => {
    if (call.name !== 'bash') return next()
    const { command } = /** @type {{ command: string }} */ (call.arguments)
    const denied = config.deny.find(words => command.includes(words))
    if (denied) return { kind: 'deny', reason: `"${denied}" is not allowed here. Ask the user to run it.` }
    const risky = config.ask.find(words => command.includes(words))
    return risky ? { kind: 'ask', reason: `"${risky}" can lose work.` } : next()
  })
}
