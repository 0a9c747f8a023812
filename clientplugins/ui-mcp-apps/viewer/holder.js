// Runs in the outermost page, in a world of its own, and carries messages both ways.

/* global QWebChannel, qt */

let isShown = false

/** Called again whenever the theme changes. */
window.showApp = (url, theme, background) => {
  document.documentElement.style.background = background
  if (isShown || document.readyState !== 'complete')
    return
  isShown = true
  const frame = document.createElement('iframe')
  frame.setAttribute('sandbox', 'allow-scripts allow-same-origin allow-forms')
  frame.name = theme
  frame.src = url
  const { origin } = new URL(url)

  new QWebChannel(qt.webChannelTransport, ({ objects: { mailbox } }) => {
    addEventListener('message', (event) => {
      if (event.source === frame.contentWindow && event.origin === origin && event.data?.jsonrpc === '2.0')
        mailbox.post(JSON.stringify(event.data))
    })
    mailbox.delivered.connect(text => frame.contentWindow?.postMessage(JSON.parse(text), origin))
    frame.onload = () => {
      frame.onload = () => mailbox.lose()
    }
    document.body.append(frame)
  })
}
