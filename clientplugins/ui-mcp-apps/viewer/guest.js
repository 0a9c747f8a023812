// Runs in the app's frame, to make it a good neighbour. The app can undo all of it, so no guard is here.

// The holder would refuse the new document, but by then the app would be gone.
window.navigation?.addEventListener('navigate', (event) => {
  if (!event.destination.sameDocument)
    event.preventDefault()
})

// The window must know, before the wheel turns, whether it is the app's or the transcript's.
/** @type {Element | undefined} */
let hovered
let told = ''

/** @param {Element} element */
function canScroll(element) {
  const { overflowY } = getComputedStyle(element)
  return element === document.scrollingElement
    ? overflowY !== 'hidden' && getComputedStyle(document.body).overflowY !== 'hidden'
    : overflowY === 'auto' || overflowY === 'scroll'
}

/** @param {Element} element */
function outerOf(element) {
  return element.parentNode instanceof ShadowRoot ? element.parentNode.host : element.parentElement ?? undefined
}

function tellRoom() {
  const room = { up: false, down: false }
  for (let element = hovered; element; element = outerOf(element)) {
    if (element.scrollHeight > element.clientHeight + 1 && canScroll(element)) {
      room.up ||= element.scrollTop > 0
      room.down ||= element.scrollTop + element.clientHeight < element.scrollHeight - 1
    }
  }
  if (told !== JSON.stringify(room))
    parent.postMessage({ jsonrpc: '2.0', method: 'graft/scroll-room', params: room }, '*')
  told = JSON.stringify(room)
}

addEventListener('scroll', tellRoom, true)
addEventListener('pointermove', (event) => {
  hovered = event.composedPath().find(node => node instanceof Element)
  tellRoom()
}, true)
