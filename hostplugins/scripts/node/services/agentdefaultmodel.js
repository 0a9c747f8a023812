import { Service } from '@deepseek-ai/cordis'
import { proxyOf } from '../host.js'
import { selectionFromDsh, selectionToDsh } from '../sessionevents.js'

export default class AgentDefaultModel extends Service {
  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'agentDefaultModel')
  }

  currentSelection() {
    return selectionToDsh(proxyOf('agentDefaultModel').currentSelection())
  }

  /** @param {any} selection */
  saveSelection(selection) {
    return proxyOf('agentDefaultModel').saveSelection(selectionFromDsh(selection))
  }
}
