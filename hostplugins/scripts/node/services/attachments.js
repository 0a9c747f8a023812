import { AttachmentError, AttachmentStore } from '@deepseek-ai/dsh-attachment'
import { messageOf } from '../link.js'
import { proxyOf } from '../host.js'
import { bytesOf, keepImage } from '../images.js'

/** @typedef {import('@deepseek-ai/dsh-attachment').SaveImageAttachment} Input */

const limits = Object.freeze({
  // In base64, it must fit in one message to the host.
  maxImageBytes: 10 << 20,
  maxImagesPerMessage: 20,
  maxMessageImageBytes: 100 << 20,
  maxImagePixels: 40_000_000,
  maxImageDimension: 16_384,
  mediaTypes: /** @type {const} */ (['image/png', 'image/jpeg', 'image/webp', 'image/gif']),
})

/** @param {Input} input */
async function decode({ data, mediaType }) {
  if (!limits.mediaTypes.includes(mediaType)) {
    throw new AttachmentError(`${mediaType} is not a type of image that Graft takes`, 'UNSUPPORTED_IMAGE_TYPE')
  }
  if (data.byteLength > limits.maxImageBytes) {
    throw new AttachmentError(`the image is larger than ${limits.maxImageBytes >> 20} MiB`, 'IMAGE_TOO_LARGE')
  }
  try {
    return await proxyOf('attachments').decode(Buffer.from(data).toString('base64'))
  } catch (cause) {
    throw new AttachmentError(`the image cannot be used: ${messageOf(cause)}`, 'INVALID_IMAGE', { cause })
  }
}

export default class Attachments extends AttachmentStore {
  imageLimits = limits

  /** @param {Input} input */
  async validateImage(input) {
    await decode(input)
  }

  /** @param {Input} input */
  async saveImage(input) {
    const picture = await decode(input)
    const { width, height, fullWidth, fullHeight } = picture
    return {
      ...keepImage(picture, true),
      width,
      height,
      ...input.name ? { name: input.name } : {},
      ...fullWidth === width ? {} : { originalDimensions: { width: fullWidth, height: fullHeight } },
    }
  }

  /**
   * @param {import('../images.js').Reference} ref
   * @param {AbortSignal} [signal]
   */
  async readImage(ref, signal) {
    signal?.throwIfAborted()
    return { ref, data: bytesOf(ref) }
  }

  /**
   * An image is shrunk for a model when it is saved.
   * @param {import('../images.js').Reference} ref
   * @param {unknown} _policy
   * @param {AbortSignal} [signal]
   */
  async readImageRequest(ref, _policy, signal) {
    const { data } = await this.readImage(ref, signal)
    const { attachmentId: variantId, mediaType, width, height } = ref
    const colors = { depth: 'uchar', space: 'srgb', hasAlpha: mediaType === 'image/png' }
    return { variantId, attachment: ref, data, mediaType, bytes: data.length, width, height, ...colors }
  }
}
