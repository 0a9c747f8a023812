// The images behind DSH's attachment references, each in a file that is named by its digest.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'

/** @typedef {import('@deepseek-ai/dsh-attachment').ImageAttachmentRef} Reference */

// What a plugin saves lasts. What it is only shown goes with the process.
const saved = join(homedir(), '.graft-attachments')
const shown = join(tmpdir(), 'attachments')

/**
 * The host makes every image one of these two.
 * @param {Buffer} bytes
 */
function sizeOf(bytes) {
  if (bytes.length >= 24 && bytes.toString('latin1', 1, 4) === 'PNG') {
    return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) }
  }
  for (let at = 2; at + 9 <= bytes.length && bytes[at] === 0xff; at += 2 + bytes.readUInt16BE(at + 2)) {
    const isFrame = bytes[at + 1] >= 0xc0 && bytes[at + 1] <= 0xc2
    if (isFrame) return { width: bytes.readUInt16BE(at + 7), height: bytes.readUInt16BE(at + 5) }
  }
  return { width: 0, height: 0 }
}

/**
 * @param {{ mediaType: string, data: string }} image in base64
 * @returns {Reference}
 */
export function keepImage({ mediaType, data }, isLasting = false) {
  const bytes = Buffer.from(data, 'base64')
  const digest = createHash('sha256').update(bytes).digest('hex')
  const folder = isLasting ? saved : shown
  if (!existsSync(join(folder, digest))) {
    mkdirSync(folder, { recursive: true })
    const partial = join(tmpdir(), `${digest}.partial`)
    writeFileSync(partial, bytes)
    renameSync(partial, join(folder, digest))
  }
  return /** @type {any} */ ({ attachmentId: `sha256:${digest}`, mediaType, bytes: bytes.length, ...sizeOf(bytes) })
}

/** @param {Reference} reference */
export function bytesOf(reference) {
  const [, digest] = /^sha256:([0-9a-f]{64})$/.exec(reference?.attachmentId) ?? []
  const file = digest && [saved, shown].map(folder => join(folder, digest)).find(path => existsSync(path))
  if (file) return readFileSync(file)
  const code = digest ? 'ATTACHMENT_NOT_FOUND' : 'INVALID_ATTACHMENT_REF'
  throw Object.assign(new Error(`there is no attachment ${reference?.attachmentId}`), { name: 'AttachmentError', code })
}
