import { format } from 'node:util'
import { Context, Logger } from '@deepseek-ai/cordis'
import Timer from '@deepseek-ai/cordis-plugin-timer'

/** @type {import('@deepseek-ai/cordis').Exporter} */
const exporter = {
  levels: { default: 2 },
  formatters: { o: value => format('%O', value) },
  export: message => console.error('%s %s: %s', message.type, message.name, Logger.format(exporter, message)),
}

/** A Cordis tree with the services that every script has. */
export function makeRoot() {
  const root = new Context()
  root.plugin(Timer)
  root.logger.exporter(exporter)
  return root
}
