import { keepOnTop } from '../../capture/top-layer'
import type { RunningLogger } from '../../logging/client/running-logger'
import { ownTimeout } from '../../model/own-timeout'
import type { DevServerOptions } from './options'
import { STYLES } from './styles'
import { wordsFor } from './words'

const ASK_EVERY_MS = 3_000
const SVG = 'http://www.w3.org/2000/svg'
const LOGO = [
  { x: 1, y: 2, width: 8, fill: '#e69f00' },
  { x: 4, y: 6.5, width: 9, fill: '#3574d4' },
  { x: 8, y: 11, width: 7, fill: '#009e73' },
]
/** The app must not take these for clicks outside its menus and dialogs. */
const POINTER_EVENTS = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'touchstart', 'touchend', 'click']

// No markup is parsed and no style is inline, so that it works under any Content Security Policy.
function build<Built extends Element>(
  element: Built,
  attributes: object,
  ...children: (Node | string)[]
): Built {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value))
  element.append(...children)
  return element
}

const html = <Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: object,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] => build(document.createElement(tag), attributes, ...children)

function logo(): Element {
  const bars = LOGO.map((bar) => build(document.createElementNS(SVG, 'rect'), { ...bar, height: 3, rx: 1 }))
  return build(document.createElementNS(SVG, 'svg'), { viewBox: '0 0 16 16', width: 16, height: 16 }, ...bars)
}

/** A small button with the count of findings, which opens the dashboard over the lower part of the page. */
export function showDock(running: RunningLogger, { dashboard, relay }: DevServerOptions): void {
  const words = wordsFor(navigator.language)
  const unfocused = { tabindex: -1 }
  const count = html('span', { class: 'count' })
  const pill = html('button', { class: 'pill', ...unfocused }, logo(), count)
  const hide = html('button', unfocused, words.hide)
  const newTab = html('a', { target: '_blank', ...unfocused }, words.newTab)
  const close = html('button', unfocused, words.close)
  const panel = html(
    'div',
    { class: 'panel', hidden: '' },
    html('div', { class: 'bar' }, hide, newTab, close),
  )
  const host = document.createElement('frontcpu-dock')
  const root = host.attachShadow({ mode: 'open' })
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(STYLES)
  root.adoptedStyleSheets = [sheet]
  const layer = html('div', { class: 'layer' }, pill, panel)
  root.append(layer)

  let findings: number | null = null
  const showCount = (latest: number | null): void => {
    findings = latest
    count.replaceChildren(latest === null ? '–' : latest > 0 ? words.count(latest) : '0')
    pill.classList.toggle('found', Boolean(latest))
    pill.title = pill.ariaLabel = `${latest === null ? words.unknown : words.count(latest)} · ${words.open}`
  }
  const setOpen = (isOpen: boolean): void => {
    pill.hidden = isOpen
    panel.hidden = !isOpen
    // The dashboard says itself that provoking is on, and the badge would lie across it.
    document.querySelector('frontcpu-provoking')?.toggleAttribute('hidden', isOpen)
    // A closed dashboard is unloaded, since it would share the app's thread.
    panel.querySelector('iframe')?.remove()
    if (!isOpen) return
    newTab.href = `${dashboard}#/${findings ? 'findings' : ''}?recording=${running.recorder.page.recording}`
    panel.append(html('iframe', { src: newTab.href, title: 'FrontCPU DevTools', allow: 'clipboard-write' }))
  }
  pill.onclick = () => setOpen(true)
  close.onclick = newTab.onclick = () => setOpen(false)
  hide.onclick = () => {
    setOpen(false)
    host.remove()
  }
  root.addEventListener('mousedown', (event) => event.preventDefault())
  for (const type of POINTER_EVENTS)
    root.addEventListener(type, (event) => event.stopPropagation(), { passive: true })

  showCount(running.recorder.findings)
  if (relay) running.recorder.onFindings = showCount
  else askForCounts(running, host, showCount)
  // The dock goes beside the body, which apps replace and style as their own.
  document.documentElement.append(host)
  keepOnTop(layer)
}

/** With no server to do the checks, the page's worker does. */
function askForCounts({ client }: RunningLogger, host: Element, show: (count: number | null) => void): void {
  const ask = async (): Promise<void> => {
    if (!document.hidden)
      show(
        await client.ask('findings', { examples: 0 }).then(
          ({ lines }) => lines.error + lines.warning,
          () => null,
        ),
      )
    if (host.isConnected) ownTimeout(() => void ask(), ASK_EVERY_MS)
  }
  ownTimeout(() => void ask(), 0)
}
