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
}

export interface Survey {
  address: string
  controls: Control[]
  /** The text of each part of the page, by the part's place in the markup. */
  parts: Record<string, string>
  /** Words from the page's lists, which a search there is likely to find. */
  words: string[]
  asksToSignIn: boolean
}

declare global {
  var __frontcpuClickable: WeakSet<EventTarget>
  var __frontcpuBirths: WeakMap<Element, string> | undefined
  var __frontcpuControls: Map<string, Element>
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

export function surveyPage(): Survey {
  const MAX_ELEMENTS = 20_000
  const MAX_OF_A_FAMILY = 12
  const MAX_BUTTONS_OF_A_FORM = 3
  const MAX_NAME_LENGTH = 60
  const BUTTON = `a[href], button, summary, input, [role=button], [role=link], [role=tab], [role=option], [role^=menuitem],
    [role=checkbox], [role=radio], [role=switch], [role=treeitem], [role=combobox]`
  const FIELD = `textarea, [contenteditable=""], [contenteditable=true],
    input:not([type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio], [readonly])`
  const OFF_LIMITS = `:disabled, [aria-disabled=true], [aria-hidden=true], [inert], [download], a[target=_blank], textarea[readonly],
    [type=file], [type=color], [type=password], form:has([type=password])`
  const TOOLS = /devtools|dev-toolbar|error-overlay|nextjs-portal|frontcpu|^tsqd-/i
  const TYPED_VALUES: Record<string, string[]> = {
    number: ['2', '3', '50'],
    date: ['2024-01-15', '2030-06-15'],
    month: ['2024-01', '2030-06'],
    time: ['09:00', '15:30'],
    'datetime-local': ['2024-01-15T09:00', '2030-06-15T15:30'],
    email: ['ada@example.com', 'grace@example.com'],
    url: ['https://example.com/a', 'https://example.com/b'],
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
    (text ?? '').replace(/\s+/g, ' ').trim().slice(0, MAX_NAME_LENGTH)
  const listens = (element: Element | null): boolean =>
    element !== null &&
    (globalThis.__frontcpuClickable.has(element) || Boolean((element as HTMLElement).onclick))
  const hasPointer = (element: Element | null): boolean =>
    element !== null && getComputedStyle(element).cursor === 'pointer'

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
    if (!isClickable) return undefined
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

  function nameOf(element: Element, kind: Control['kind']): string {
    const { labels } = element as Partial<HTMLInputElement>
    const takesInput = kind === 'field' || kind === 'select'
    const names = [
      element.getAttribute('aria-label'),
      takesInput ? undefined : element.textContent,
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
  const words = new Set<string>()
  const counts = new Map<string, number>()
  const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) ?? 0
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
    if (word) words.add(word)

    const kind = element.closest(OFF_LIMITS) ? undefined : kindOf(element)
    const href = kind === 'link' ? (element as HTMLAnchorElement).href : undefined
    if (!kind || (href !== undefined && !String(href).startsWith(`${location.origin}/`))) continue
    const family = `${kind} ${place}`
    if (!isWithinReach(element) || count(family) > MAX_OF_A_FAMILY) continue
    const name = nameOf(element, kind)
    const id = `${family} ${name} ${count(`${family} ${name}`)}`
    const isEmpty = kind === 'field' && !(value ?? element.textContent)
    const bornAt = births.get(element) ?? location.href
    births.set(element, bornAt)
    controls.push({
      kind,
      id,
      family,
      name,
      bornAt,
      href,
      values: valuesOf(element),
      form: formOf(element),
      isEmpty,
    })
    globalThis.__frontcpuControls.set(id, element)
  }
  if (document.documentElement.scrollHeight > innerHeight)
    controls.push({ kind: 'scroll', id: 'scroll', family: 'scroll', name: 'the end of the page' })

  const passwords = [...places.keys()].filter((one) => one.matches('[type=password]') && isShown(one))
  const SIGN_IN = /\b(?:log|sign)[-_ ]?(?:in|on)\b/i
  return {
    address: location.href,
    controls,
    parts,
    words: [...words],
    asksToSignIn:
      (passwords.length === 1 && !passwords[0].matches('[autocomplete=new-password]')) ||
      SIGN_IN.test(`${location.pathname} ${document.querySelector('h1')?.textContent}`) ||
      (controls.length <= 2 && controls.some(({ name }) => SIGN_IN.test(name))),
  }
}
