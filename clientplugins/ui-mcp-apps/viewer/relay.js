// Runs between the holder and the app. Apps count on a parent of their own origin, which Vue, for one, looks
// into. The app can therefore change all of this, and this page may do no more than the app's.

addEventListener('DOMContentLoaded', () => {
  const frame = document.createElement('iframe')
  frame.name = frame.style.colorScheme = window.name
  frame.src = '/'
  frame.onload = () => {
    frame.onload = () => location.replace('about:blank')
  }
  addEventListener('message', ({ source, origin, data }) => {
    if (source === parent)
      frame.contentWindow?.postMessage(data, location.origin)
    else if (source === frame.contentWindow && origin === location.origin)
      parent.postMessage(data, '*')
  })
  document.body.append(frame)
})
