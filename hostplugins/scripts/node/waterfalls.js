// Calls the listeners of DSH's waterfalls. The other half is hostplugins/script-service-sessions/waterfalls.cpp.
import { isDeepStrictEqual } from 'node:util'
import { forwarded, unsupported } from './host.js'
import { agentOf } from './live.js'
import { failureToDsh, messageFromDsh } from './messages.js'
import { outcomeToDsh, rememberSource, selectionFromDsh, selectionToDsh, userMessageOf } from './sessionevents.js'

/** @param {string} event */
function unanswered(event) {
  return new TypeError(`a listener of ${event} must return its answer, or that of next()`)
}

forwarded['agent/pre-step'] = async (listener, { agent, messages, turn, step }, { signal, next }) => {
  /** @type {Map<string, any>} */
  const logged = new Map()
  const known = (/** @type {any[]} */ all) => all.map((message) => {
    if (!logged.has(message.id)) logged.set(message.id, userMessageOf(message))
    return logged.get(message.id)
  })
  const payload = { agent: agentOf(agent), messages: known(messages), turn, step, signal }
  const decision = await listener(payload, async () => {
    const inner = await next()
    return inner.kind === 'reject' ? { kind: 'reject' } : { kind: 'enter', messages: known(inner.messages) }
  })
  if (decision?.kind === 'reject') return { kind: 'reject' }
  if (decision?.kind !== 'enter') throw unanswered('agent/pre-step')
  /** @type {any[]} */
  const entering = decision.messages
  const isKept = (/** @type {any} */ message) =>
    entering.some(one => one.id === message.id && isDeepStrictEqual(one.content, message.content))
  if (![...logged.values()].every(isKept)) throw unsupported('changing or removing a message in agent/pre-step')
  const added = entering.filter(message => !logged.has(message.id))
  added.forEach(rememberSource)
  return { kind: 'enter', messages: added.map(messageFromDsh) }
}

forwarded['agent/request'] = async (listener, { agent, turn, step }, { signal, next }) => {
  const config = await listener({ agent: agentOf(agent), turn, step, signal }, async () => {
    const { model, maxTokens } = await next()
    return { ...selectionToDsh(model), ...maxTokens ? { maxTokens } : {} }
  })
  if (!config?.provider || !config.model) throw unanswered('agent/request')
  for (const option of ['temperature', 'stop']) {
    if (config[option] !== undefined) throw unsupported(`the option ${option} of a request`)
  }
  return { model: selectionFromDsh(config), maxTokens: config.maxTokens }
}

forwarded['agent/request-error'] = async (listener, { agent, failure, ...rest }, { signal, next }) => {
  const payload = { ...rest, agent: agentOf(agent), failure: failureToDsh(failure), retryPolicy: undefined, signal }
  const action = await listener(payload, async () => await next() === 'retry' ? { kind: 'retry' } : undefined)
  return action?.kind === 'retry' ? 'retry' : 'fail'
}

forwarded['agent/turn-stopping'] = async (listener, { agent, turn }, { signal }) => {
  await listener({ agent: agentOf(agent), turn, signal })
}

forwarded['approval/request'] = async (listener, { agent, asked }, { signal, next }) => {
  const { toolName, callId, subject, note } = asked
  // A plugin shows only the reason, and whoever answers must see what they allow.
  const reason = [asked.reason, subject, note].filter(Boolean).join('\n')
  const request = { agent: agentOf(agent), toolName, callId, reason, signal }
  const outcome = await listener(request, async () => outcomeToDsh((await next()).outcome))
  if (!['allowed-once', 'rejected', 'cancelled', 'unavailable'].includes(outcome)) throw unanswered('approval/request')
  return { outcome }
}

// DSH's installModelSelection listens to this on an agent's context, to learn that a step begins.
forwarded['system-prompt/assemble'] = async (listener, { agent: header }, { signal }) => {
  const agent = agentOf(header)
  const assembly = { sections: [], contexts: [], tools: [], variables: {} }
  const { sections, contexts, tools } = await listener(assembly, { agent, scope: agent, signal }, async () => assembly)
  if ([...sections, ...contexts, ...tools].length > 0) throw unsupported('adding to system-prompt/assemble')
}
