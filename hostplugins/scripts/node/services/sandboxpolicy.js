import { Service } from '@deepseek-ai/cordis'
import { proxyOf } from '../host.js'

/** A script's policy is its grants, whatever a session's is. */
export default class SandboxPolicy extends Service {
  workspaceRoot = process.cwd()

  /** @param {import('../host.js').Context} ctx */
  constructor(ctx) {
    super(ctx, 'sandboxPolicy')
  }

  /** @param {{ session?: { id: string, header: { cwd?: string } }, mode?: string }} request */
  resolve({ session, mode } = {}) {
    return {
      mode: mode === 'read-only' ? mode : proxyOf('sandboxPolicy').defaultMode(),
      workspaceRoot: session?.header.cwd ?? this.workspaceRoot,
      ...session && { sessionId: session.id },
    }
  }

  overrideOf() {
    return undefined
  }
}
