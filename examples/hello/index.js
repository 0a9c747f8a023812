export const inject = ['tools']

/** @param {import('@deepseek-ai/cordis').Context} ctx */
export function apply(ctx) {
  ctx.tools.register({
    name: 'hello',
    description: 'Check that script plugins work.',
    parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (args, value) => [{ type: 'text', text: `${value}` }] },
    execute: async () => `Hello from Node ${process.versions.node}.`,
  })
}
