// Graft supplies these packages, so a plugin does not install them.
import { settingsNamespace } from '@deepseek-ai/dsh-settings'
import { defineTool } from '@deepseek-ai/dsh-tools'
import Schema from '@deepseek-ai/schemastery'

export const inject = ['tools', 'commands', 'skills', 'systemPrompt', 'settings']

export const Config = Schema.object({
  greeting: Schema.string().default('Hello').description('The words before the name.'),
  loud: Schema.boolean().default(false).description('Greet in capitals.'),
})

/**
 * @param {import('@deepseek-ai/cordis').Context} ctx
 * @param {ReturnType<typeof Config>} config from the row, checked against Config
 */
export function apply(ctx, config) {
  // The user gets a form for these, with the row's config as its defaults.
  const settings = ctx.settings.register(settingsNamespace('greet'), Config, { base: config })

  /** @param {string} name */
  function greet(name) {
    const { greeting, loud } = settings.get()
    const text = `${greeting}, ${name}!`
    return loud ? text.toUpperCase() : text
  }

  ctx.tools.register(defineTool({
    name: 'greet',
    description: 'Greet someone in the words that the user prefers.',
    parameters: { name: { type: 'string', required: true, description: 'Whom to greet.' } },
    output: { schema: { type: 'string' }, render: (args, text) => [{ type: 'text', text }] },
    execute: async ({ name }) => greet(name),
  }))

  ctx.commands.register({
    name: 'greet',
    description: 'Show a greeting',
    input: { hint: 'NAME' },
    handler: ({ rawInput }) => rawInput.trim()
      ? { kind: 'success', text: greet(rawInput.trim()) }
      : { kind: 'error', text: 'Say whom to greet: /greet NAME' },
  })

  ctx.skills.register({
    name: 'welcome-note',
    description: 'Write a note that welcomes someone to the project.',
    source: 'bundled',
    content: 'Open with the result of the greet tool. Then name the three files that they should read first.',
  })

  ctx.systemPrompt.section({ name: 'greet', order: 150, text: 'To greet someone, use the greet tool.' })
}
