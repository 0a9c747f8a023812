// What these scripts use that TypeScript's DOM does not declare.

interface Window {
  /** Page::showLook calls it. */
  showApp(url: string, theme: string, background: string): void
  navigation?: {
    addEventListener(type: 'navigate', listener: (event: Event & { destination: { sameDocument: boolean } }) => void): void
  }
}

/** As in page.h. */
interface Mailbox {
  post(text: string): void
  lose(): void
  delivered: { connect(listener: (text: string) => void): void }
}

declare const qt: { webChannelTransport: unknown }
declare class QWebChannel {
  constructor(transport: unknown, ready: (channel: { objects: { mailbox: Mailbox } }) => void)
}
