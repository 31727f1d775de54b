// What exploring sees of a page. The functions here are sent to the page as text, so they may import only types.

export interface Control {
  kind: 'link' | 'button' | 'field' | 'select' | 'scroll' | 'back'
  /** Finds it again after the page has changed, or in another visit. */
  id: string
  /** Shared by the controls that one piece of markup repeats, as tabs or the rows of a list. */
  family: string
  name: string
  /** The page's address when it was first seen. A header keeps its own while the screens below it change. */
  bornAt?: string
  /** Where a link leads. */
  href?: string
  /** What can be chosen or typed in it. Absent for a field that takes any text. */
  values?: string[]
  /** The family of the form that it is in, or of the nearest element that holds both a field and a button. */
  form?: string
  isEmpty?: boolean
  /** It is in a menu or a row of tabs. */
  navigates?: boolean
}

export interface Survey {
  address: string
  /** Its place in the tab's history. */
  entry: number
  controls: Control[]
  /** The text of each part of the page, by the part's place in the markup. */
  parts: Record<string, string>
  /** Words from the page's lists, the longest first, which a search there is likely to find. */
  words: string[]
  asksToSignIn: boolean
}

declare global {
  var __frontcpuClickable: WeakSet<EventTarget>
  var __frontcpuBirths: WeakMap<Element, { address: string; name: string }> | undefined
  var __frontcpuControls: Map<string, Element> | undefined
  var __frontcpuPicked: Element | undefined
}

/** Any element can be a control, and only its listener tells. */
export function noteClickListeners(): void {
  globalThis.__frontcpuClickable = new WeakSet()
  const { addEventListener } = EventTarget.prototype
  EventTarget.prototype.addEventListener = function (this: EventTarget | undefined, ...args) {
    if (this && args[0] === 'click') globalThis.__frontcpuClickable.add(this)
    addEventListener.apply(this, args)
  }
}

/** A dialog that is fading out still has its controls. A framework starts that a frame or two after the step. */
export async function endTransitions(): Promise<void> {
  const FRAMES = 3
  for (let frame = 0; frame < FRAMES; frame++) await globalThis.__frontcpuAgent.idle(true)
}

/** Moves the attribute `mark` to a control of the last survey. False if that is no longer in the page. */
export function pick([id, mark]: string[]): boolean {
  globalThis.__frontcpuPicked?.removeAttribute(mark)
  globalThis.__frontcpuPicked = globalThis.__frontcpuControls?.get(id)
  globalThis.__frontcpuPicked?.setAttribute(mark, '')
  return globalThis.__frontcpuPicked?.isConnected ?? false
}

/** Its longest texts, if it has several and is too long for a label. */
export function textsOfRow(row: Element): string[] {
  const MIN_TEXTS = 3
  const MAX_LABEL_LENGTH = 30
  const MAX_LENGTH = 100
  const isOwn = (part: Element): boolean => part.closest('a, button, label, select')?.contains(row) ?? true
  const texts = [...row.querySelectorAll('*')]
    .filter((part) => part.childElementCount === 0 && part.checkVisibility() && isOwn(part))
    .map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim())
    .filter((text) => text && text.length <= MAX_LENGTH)
  if (texts.length < MIN_TEXTS || texts.join('').length <= MAX_LABEL_LENGTH) return []
  return texts.sort((a, b) => b.length - a.length).slice(0, MIN_TEXTS - 1)
}

export function surveyPage(): Survey {
  const MAX_ELEMENTS = 20_000
  const MAX_OF_A_FAMILY = 12
  const MAX_BUTTONS_OF_A_FORM = 3
  const MAX_NAME_LENGTH = 60
  const MAX_LABEL_LENGTH = 30
  const BUTTON = `a[href], button, summary, input, [role=button], [role=link], [role=tab], [role=option], [role^=menuitem],
    [role=checkbox], [role=radio], [role=switch], [role=treeitem], [role=combobox]`
  const FIELD = `textarea, [contenteditable=""], [contenteditable=true],
    input:not([type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio], [readonly])`
  const OFF_LIMITS = `:disabled, [aria-disabled=true], [aria-hidden=true], [inert], [download], a[target=_blank], textarea[readonly],
    [type=file], [type=color], [type=password], form:has([type=password])`
  const TOOLS = /devtools|dev-toolbar|error-overlay|nextjs-portal|frontcpu|^tsqd-/i
  const SIGNS_OUT = /^(?:log|sign)[- ]?(?:out|off)\b/i
  const TYPED_VALUES: Record<string, string[]> = {
    number: ['2', '3', '50'],
    date: ['2024-01-15', '2030-06-15'],
    month: ['2024-01', '2030-06'],
    time: ['09:00', '15:30'],
    'datetime-local': ['2024-01-15T09:00', '2030-06-15T15:30'],
    email: ['ada@example.com', 'grace@example.com'],
    // A server may fetch an address that it is given, and these lead nowhere.
    url: ['https://a.invalid/', 'https://b.invalid/'],
    tel: ['5550100', '5550199'],
  }

  // A class often tells a state, such as `active`, so an element's place is made of tags and ids without numbers.
  const places = new Map<Element, string>()
  function walk(parent: Element | ShadowRoot, above: string): void {
    for (const element of parent.children) {
      const id = element.getAttribute('id') ?? ''
      const marks = [element.localName, id, element.getAttribute('class') ?? '']
      if (places.size >= MAX_ELEMENTS || marks.some((mark) => TOOLS.test(mark))) continue
      if (element.matches('script, style, option, svg *')) continue
      const place = `${above}>${element.localName}${/^[a-z-]+$/i.test(id) && !element.matches('li, tr, a, button') ? `#${id}` : ''}`
      places.set(element, place)
      if (element.shadowRoot) walk(element.shadowRoot, place)
      walk(element, place)
    }
  }
  if (document.body) walk(document.body, '')

  const isShown = (element: Element): boolean => element.checkVisibility({ visibilityProperty: true })
  const short = (text?: string | null): string =>
    (text ?? '')
      .replace(/\p{Bidi_Control}/gu, '')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_NAME_LENGTH)
  const listens = (element: Element | null): boolean =>
    element !== null &&
    (globalThis.__frontcpuClickable.has(element) || Boolean((element as HTMLElement).onclick))
  const hasPointer = (element: Element | null): boolean =>
    element !== null && getComputedStyle(element).cursor === 'pointer'

  const scrolls = (element: Element): boolean =>
    element.clientHeight > innerHeight / 3 &&
    element.scrollHeight > 1.2 * element.clientHeight &&
    /auto|scroll/.test(getComputedStyle(element).overflowY)

  // Not every dialog says that it is one, but its backdrop is fixed over the whole window.
  const isBackdrop = (one: Element): boolean =>
    getComputedStyle(one).position === 'fixed' &&
    one.clientWidth > 0.95 * innerWidth &&
    one.clientHeight > 0.95 * innerHeight
  const topmost = document.elementFromPoint(1, innerHeight - 2)
  const dialogs = [...places.keys()].filter((one) =>
    one.matches(':modal, [aria-modal=true]')
      ? isShown(one)
      : one === topmost?.parentElement && isBackdrop(topmost),
  )

  function isWithinReach(element: Element): boolean {
    const [box] = element.getClientRects()
    if (!box || box.width < 2 || box.height < 2 || box.right + scrollX <= 0 || box.bottom + scrollY <= 0)
      return false
    const root = element.getRootNode() as Document
    const top = root.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)
    // What is scrolled out of sight can be reached, unless a dialog is in the way.
    if (top) return element.contains(top) || top.contains(element)
    return dialogs.every((one) => one.contains(element))
  }

  function kindOf(element: Element): Control['kind'] | undefined {
    if (element.matches('select')) return 'select'
    if (element.matches(FIELD)) return 'field'
    if (element.matches('a[href]:not([href="#"], [href=""], [href^="javascript:"])')) return 'link'
    if (element.matches(BUTTON))
      return element.parentElement?.closest('a[href], button') ? undefined : 'button'
    if (element.parentElement?.closest(`${BUTTON}, label`)) return undefined
    if (element instanceof HTMLLabelElement)
      return element.control?.matches('[type=checkbox], [type=radio]') && !isWithinReach(element.control)
        ? 'button'
        : undefined
    if (
      element.matches('li, tr, th') &&
      listens(element.closest('ul, ol, tbody, thead') ?? element.closest('table'))
    )
      return 'button'
    const isClickable = listens(element) || (hasPointer(element) && !hasPointer(element.parentElement))
    if (!isClickable) return scrolls(element) ? 'scroll' : undefined
    // A framework listens on the app's root for all that is in it, and a widget on the box around its control.
    const inner = [...element.querySelectorAll(BUTTON)]
    const isWrapper = inner.length > 3 || inner.some(({ textContent }) => textContent === element.textContent)
    return isWrapper ? undefined : 'button'
  }

  function valuesOf(element: Element): string[] | undefined {
    if (element instanceof HTMLSelectElement)
      return [...element.options]
        .filter(({ disabled }) => !disabled)
        .sort((a, b) => Number(a.selected) - Number(b.selected))
        .map(({ label }) => label)
    const { type, min, max } = element as HTMLInputElement
    return type === 'range' ? [max || '100', min || '0'] : TYPED_VALUES[type]
  }

  const textOf = (node: Node): string =>
    node instanceof Text ? node.data : [...node.childNodes].map(textOf).join(' ')

  function nameOf(element: Element, kind: Control['kind']): string {
    const { labels } = element as Partial<HTMLInputElement>
    const takesInput = kind === 'field' || kind === 'select'
    const names = [
      element.getAttribute('aria-label'),
      takesInput ? undefined : textOf(element),
      ...['placeholder', 'title'].map((name) => element.getAttribute(name)),
      labels?.[0]?.innerText.split('\n')[0],
      element.getAttribute(element.matches('[type=submit], [type=button]') ? 'value' : 'name'),
    ]
    return names.map(short).find(Boolean) ?? ''
  }

  function formOf(element: Element): string | undefined {
    const SUBMIT = 'button, [type=submit], [type=button]'
    if (
      !element.matches(`${FIELD}, select, ${SUBMIT}`) ||
      element.matches('form :is([type=button], [type=reset])')
    )
      return undefined
    // Many apps have no form element, and only put a field beside its button.
    const parent = element.parentElement
    const form =
      element.closest('form') ??
      [parent, parent?.parentElement, parent?.parentElement?.parentElement].find(
        (one) => one?.querySelector(FIELD) && one.querySelector(SUBMIT),
      )
    const isForm =
      form && (form.matches('form') || form.querySelectorAll(SUBMIT).length <= MAX_BUTTONS_OF_A_FORM)
    return isForm ? (places.get(form) ?? 'body') : undefined
  }

  const controls: Control[] = []
  const parts: Survey['parts'] = {}
  const words: { word: string; place: string }[] = []
  const counts = new Map<string, number>()
  const timesAt = (key: string): number => counts.get(key) ?? 0
  function count(key: string): number {
    counts.set(key, timesAt(key) + 1)
    return timesAt(key)
  }
  const births = (globalThis.__frontcpuBirths ??= new WeakMap())
  globalThis.__frontcpuControls = new Map()

  for (const [element, place] of places) {
    if (!isShown(element)) continue
    const texts = [...element.childNodes].filter((node) => node instanceof Text).map(({ data }) => data)
    const value = element.matches(`${FIELD}, select`) ? (element as HTMLInputElement).value : undefined
    const text = (value ?? texts.join('')).trim() || element.getAttribute('src')
    if (text) parts[place] = `${parts[place] ?? ''}${text}\n`
    const isListed = count(place) > 1 && !element.closest('nav, header, footer, button, label, th')
    const word = isListed && /\p{L}{3,}|\p{Script=Han}+/u.exec(texts.join(' '))?.[0]
    if (word) words.push({ word, place })

    const kind = element.closest(OFF_LIMITS) ? undefined : kindOf(element)
    const href = kind === 'link' ? (element as HTMLAnchorElement).href : undefined
    if (!kind || (href !== undefined && !String(href).startsWith(`${location.origin}/`))) continue
    const family = `${kind} ${place}`
    if (!isWithinReach(element) || count(family) > MAX_OF_A_FAMILY) continue
    const name = kind === 'scroll' ? 'the end of a list' : nameOf(element, kind)
    if (SIGNS_OUT.test(name)) continue
    const birth = births.get(element) ?? { address: location.href, name }
    births.set(element, birth)
    // A field stays the same when its placeholder changes, where a row's element may be given to another record.
    // A link with a long text is a row, and stays the same as its date or its counts change.
    const label = `${family} ${kind === 'field' ? birth.name : (name.length > MAX_LABEL_LENGTH && href) || name}`
    const id = `${label} ${count(label)}`
    const isEmpty = kind === 'field' && !(value ?? element.textContent)
    controls.push({
      kind,
      id,
      family,
      name,
      bornAt: birth.address,
      href,
      values: valuesOf(element),
      form: formOf(element),
      isEmpty,
      navigates: element.closest('nav, aside, [role=navigation], [role=tab], a[role=menuitem]') !== null,
    })
    globalThis.__frontcpuControls.set(id, element)
  }
  if (document.documentElement.scrollHeight > innerHeight)
    controls.push({
      kind: 'scroll',
      id: 'scroll',
      family: 'scroll',
      name: 'the end of the page',
      bornAt: location.href,
    })

  const passwords = [...places.keys()].filter((one) => one.matches('[type=password]') && isShown(one))
  const SIGN_IN = /\b(?:log|sign)[-_ ]?(?:in|on)\b/i
  return {
    address: location.href,
    entry: Reflect.get(globalThis, 'navigation')?.currentEntry?.index ?? 0,
    controls,
    parts,
    words: [...new Set(words.sort((a, b) => timesAt(b.place) - timesAt(a.place)).map(({ word }) => word))],
    asksToSignIn:
      (passwords.length === 1 && !passwords[0].matches('[autocomplete=new-password]')) ||
      SIGN_IN.test(`${location.pathname} ${document.querySelector('h1')?.textContent}`) ||
      (controls.length <= 2 && controls.some(({ name }) => SIGN_IN.test(name))),
  }
}
