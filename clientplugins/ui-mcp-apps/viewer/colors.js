// Has prefers-color-scheme follow Graft's theme, and supplies light-dark() and color-mix() where Chromium
// lacks them. The style elements are rewritten, and a sheet of variables gives the answers.

let theme = window.name
const schemeQuery = /\(\s*prefers-color-scheme\s*:\s*(light|dark)\s*\)/g
const always = '(grid: 0)'
const never = '(grid: 1)'
const lacking = [['light-dark', 'red, red'], ['color-mix', 'in srgb, red, red']]
  .filter(([name, sample]) => !CSS.supports('color', `${name}(${sample})`))
  .map(([name]) => name)
/** @type {Map<string, string[]>} Each variable's name, with the arguments of the color-mix() that it stands for. */
const mixes = new Map()
/** @type {WeakMap<CSSMediaRule, string>} Each rule that asks for a scheme, with its query as it was written. */
const queries = new WeakMap()
const answers = new CSSStyleSheet()
const themeChanges = new EventTarget()

/** @param {string} query */
function answered(query) {
  return query.replace(schemeQuery, (_, scheme) => (scheme === theme ? always : never))
}

/**
 * The arguments of the function whose bracket opens before `start`, and where it ends.
 * @param {string} text
 * @param {number} start
 */
function argumentsAt(text, start) {
  const values = ['']
  let end = start
  for (let depth = 0; end < text.length && (depth > 0 || text[end] !== ')'); ++end) {
    depth += Number(text[end] === '(') - Number(text[end] === ')')
    if (depth === 0 && text[end] === ',')
      values.push('')
    else
      values[values.length - 1] += text[end]
  }
  return { values, end: end + 1 }
}

/**
 * @param {string} text
 * @returns {string}
 */
function rewritten(text) {
  const call = new RegExp(`(${lacking.join('|')})\\(`, 'g')
  let result = ''
  let done = 0
  for (let found; (found = call.exec(text)); done = call.lastIndex) {
    const { values, end } = argumentsAt(text, call.lastIndex)
    const [first, second, third] = values.map(rewritten)
    result += text.slice(done, found.index)
    if (found[1] === 'light-dark') {
      // One variable is blank and the other is unset, so only one fallback shows.
      result += `var(--graft-unless-light, ${first})var(--graft-unless-dark, ${second})`
    } else {
      const name = `--graft-mix-${mixes.size}`
      mixes.set(name, [second, third ?? ''])
      result += `var(${name})`
    }
    call.lastIndex = end
  }
  return result + text.slice(done)
}

/**
 * Mixes in sRGB, with variables as they are at the root.
 * @param {string[]} parts
 */
function mixed(parts) {
  const probe = document.documentElement.appendChild(document.createElement('graft-probe'))
  const [one, other] = parts.map((part) => {
    const [, before, color, after] = /^\s*(?:([\d.]+)%)?(.*?)(?:([\d.]+)%)?\s*$/s.exec(part) ?? []
    probe.style.color = color
    const [red, green, blue, alpha = 1] = getComputedStyle(probe).color.match(/[\d.]+/g)?.map(Number) ?? []
    return { channels: [red, green, blue], alpha, share: Number(before ?? after) / 100 }
  })
  probe.remove()
  const share = [one.share, 1 - other.share].find(Number.isFinite) ?? 0.5
  const alpha = one.alpha * share + other.alpha * (1 - share)
  const weight = alpha && one.alpha * share / alpha
  const channels = one.channels.map((value, index) => value * weight + other.channels[index] * (1 - weight))
  return `rgba(${channels.join()},${alpha})`
}

/** @param {Iterable<CSSRule & { cssRules?: CSSRuleList }>} rules */
function answerQueries(rules) {
  for (const rule of rules) {
    if (rule instanceof CSSMediaRule) {
      const query = queries.get(rule) ?? rule.conditionText
      if (query.match(schemeQuery)) {
        queries.set(rule, query)
        rule.media.mediaText = answered(query)
      }
    }
    answerQueries(rule.cssRules ?? [])
  }
}

function answer() {
  for (const style of document.querySelectorAll('style'))
    answerQueries(style.sheet?.cssRules ?? [])
  const scheme = `--graft-unless-${theme === 'dark' ? 'light' : 'dark'}: ;`
  answers.replaceSync(`:root { ${scheme} }`)
  // An app that leaves the choice to the system names both schemes.
  const meta = document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? ''
  const own = getComputedStyle(document.documentElement).colorScheme
  const follows = /light dark|dark light/.test(own === 'normal' ? meta : own)
  const colors = Array.from(mixes, ([name, parts]) => `${name}: ${mixed(parts)};`).join('')
  answers.replaceSync(`:root { ${scheme} ${colors} ${follows ? `color-scheme: ${theme} !important;` : ''} }`)
}

/** @param {MutationRecord[]} records */
function adapt(records) {
  const styles = records.flatMap(({ target, addedNodes }) => [target, target.parentNode, ...addedNodes])
    .filter(node => node instanceof HTMLStyleElement)
  for (const style of new Set(styles)) {
    // The parser adds to a long sheet piece by piece, so the last rule may not be whole yet.
    const whole = style.textContent.lastIndexOf('}') + 1
    const text = style.textContent.slice(0, whole)
    if (lacking.some(name => text.includes(`${name}(`)))
      style.textContent = rewritten(text) + style.textContent.slice(whole)
  }
  if (styles.length > 0)
    answer()
}

document.adoptedStyleSheets = [answers]
new MutationObserver(adapt).observe(document, { childList: true, subtree: true, characterData: true })
addEventListener('DOMContentLoaded', () => {
  new MutationObserver(answer).observe(document.documentElement, { attributes: true })
  answer()
})

const realMatchMedia = window.matchMedia.bind(window)
window.matchMedia = (query) => {
  const list = realMatchMedia(query)
  if (String(query).match(schemeQuery)) {
    Object.defineProperty(list, 'matches', { get: () => realMatchMedia(answered(query)).matches })
    themeChanges.addEventListener('change', () => {
      list.dispatchEvent(new MediaQueryListEvent('change', { media: query, matches: list.matches }))
    })
  }
  return list
}

addEventListener('message', ({ source, data }) => {
  const context = data?.method === 'ui/notifications/host-context-changed' ? data.params : data?.result?.hostContext
  const next = context?.theme
  if (source === parent && next && next !== theme) {
    // A page whose scheme differs from its frame's gets an opaque background.
    theme = /** @type {HTMLElement} */ (frameElement).style.colorScheme = next
    // Chromium 102 paints that only once the page's own scheme has changed, if only for a moment.
    answers.insertRule(`:root { color-scheme: ${theme} !important }`)
    getComputedStyle(document.documentElement).getPropertyValue('color-scheme')
    answer()
    themeChanges.dispatchEvent(new Event('change'))
  }
})
