/** A control as the user sees it just before a step. */
export interface Look {
  obstacle?: 'absent' | 'hidden' | 'disabled' | 'covered'
  name: string
  /** What to call it if it has no name: `field`, `link to /`. */
  sort: string
  /** Other controls have the same words, so it takes its row to say which is meant. */
  hasNamesakes: boolean
  /** What tells its row from the others, if it is in a list. For Back and Forward, where they lead. */
  row: string
  /** The heading that it stands under. */
  heading: string
  path: string
  /** The tags around it, which the controls of one list share. */
  place: string
  isChecked: boolean
  /** A field's type and names, which say whether what is typed there is a secret. */
  field: string[]
}

/** Looks at the elements that a selector matched, or without any list at the one that has the focus. */
export function lookAt(matches?: Element[]): Look {
  const MAX_TEXT = 80
  const [element, second] = matches ?? [document.activeElement]
  const look: Look = {
    name: '',
    sort: 'page',
    hasNamesakes: false,
    row: '',
    heading: '',
    path: location.pathname,
    place: '',
    isChecked: false,
    field: [],
  }
  if (!element || second) return { ...look, obstacle: 'absent' }
  if (element === document.body || element === document.documentElement) return look
  const short = (text?: string | null): string =>
    (text ?? '')
      .replace(/\p{Bidi_Control}/gu, '')
      .replace(/\s+/g, ' ')
      .trim()
      .slice(0, MAX_TEXT)
  const ancestors: Element[] = []
  for (let next: Element | null = element; next; next = next.parentElement) ancestors.push(next)

  function textsIn(root: Element): string[] {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
    const texts: string[] = []
    while (texts.length < 20 && walker.nextNode())
      if (!walker.currentNode.parentElement?.closest('select, textarea, script, style'))
        texts.push(...[short(walker.currentNode.nodeValue)].filter(Boolean))
    return texts
  }

  const isLike = (one: Element, other: Element | null): boolean =>
    other?.tagName === one.tagName && other.classList[0] === one.classList[0]

  /** The panes of a layout are alike too, but only rows repeat their controls. */
  const isRowOf = (one: Element, control: Element): boolean =>
    [one.nextElementSibling, one.previousElementSibling]
      .filter((twin) => one.className && isLike(one, twin))
      .some((twin) =>
        [...(twin?.getElementsByTagName(control.tagName) ?? [])].some((its) => isLike(control, its)),
      )

  function rowName(control: Element): string {
    const row =
      control.closest('li, tr, article, [role=row], [role=listitem], [role=option]') ??
      ancestors.slice(1).find((one) => isRowOf(one, control))
    if (!row) return ''
    // The first words that are not a control's own, since a count or a state beside them may be out of date.
    const controls = [...row.querySelectorAll('button, [role=button]')].flatMap(textsIn)
    const texts = textsIn(row).filter((text) => !controls.includes(text))
    const first = texts.findIndex((text) => /\p{L}/u.test(text))
    return texts.slice(0, first < 0 ? 1 : first + 1).join(' ')
  }

  function obstacleOf(control: Element): Look['obstacle'] {
    if (control.getClientRects().length === 0 || getComputedStyle(control).visibility !== 'visible')
      return 'hidden'
    if (control.closest(':disabled, [aria-disabled=true], [inert], [readonly]')) return 'disabled'
    if (!matches) return undefined
    control.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })
    const { x, y, width, height } = control.getClientRects()[0]
    const top = (control.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2)
    const whole = control.closest('button, a, label') ?? control
    return whole.contains(top) || top?.closest('label')?.control === control ? undefined : 'covered'
  }

  const input = element as Partial<HTMLInputElement>
  const isField = element.matches('input, textarea, select, [contenteditable]')
  const attributes = (...names: string[]): string[] => names.map((name) => short(element.getAttribute(name)))
  const names = [
    ...attributes('aria-label'),
    ...[...(input.labels ?? [])].map((label) => textsIn(label).join(' ')),
    isField ? '' : short(textsIn(element).join(' ')),
    element.matches('[type=submit], [type=button]') ? short(input.value) : '',
    ...attributes('placeholder', 'title', 'alt', 'name'),
  ]
  const HEADINGS = 'h1, h2, h3, h4, [role=heading], legend'
  const row = rowName(element)
  const heading = ancestors.find((one) => one.querySelector(HEADINGS))?.querySelector(HEADINGS)
  // A heading that comes after a list belongs to the pane beside it, and says nothing of the list's rows.
  const isBeside =
    row && heading && element.compareDocumentPosition(heading) & Node.DOCUMENT_POSITION_FOLLOWING
  return {
    ...look,
    obstacle: obstacleOf(element),
    name: names.find(Boolean) ?? '',
    sort: isField
      ? 'field'
      : element.matches('a')
        ? `link to ${element.getAttribute('href')}`
        : element.localName,
    hasNamesakes:
      !isField &&
      [...document.getElementsByTagName(element.tagName)].some(
        (other) =>
          other !== element &&
          other.textContent === element.textContent &&
          other.ariaLabel === element.ariaLabel,
      ),
    row,
    place: ancestors.map(({ localName }) => localName).join(' '),
    heading: isBeside ? '' : short(heading?.textContent),
    isChecked: input.checked === true || element.matches('[aria-checked=true], [aria-pressed=true]'),
    field: isField ? [...attributes('type', 'autocomplete', 'id'), ...names].filter(Boolean) : [],
  }
}

/** A search that a later one replaced leaves no entry, so Back may rightly take a hurried user further. */
export function historyEntryAt(distance: number): string {
  const navigation = Reflect.get(globalThis, 'navigation')
  return navigation?.entries()[Number(navigation.currentEntry?.index) + distance]?.url ?? ''
}

/**
 * Reads what an ARIA snapshot leaves out, and hides the live regions and `overlays` from the next one. The regions' text is given
 * apart, since notices may come in any order.
 */
export function hideNotices(overlays: string): { notices: string[]; busyMarks: number; hidden: number } {
  const shown = (selector: string): HTMLElement[] =>
    [...document.querySelectorAll<HTMLElement>(selector)].filter((one) => one.getClientRects().length > 0)
  const regions = shown(':is([role=alert], [role=status], [aria-live]):not([aria-live=off], [aria-hidden])')
  const hidden = [...regions, ...document.querySelectorAll(overlays)]
  for (const region of hidden) {
    region.setAttribute('aria-hidden', 'true')
    region.setAttribute('data-frontcpu-notice', '')
  }
  return {
    notices: regions.flatMap(({ innerText = '' }) => innerText.split('\n')).filter((line) => line.trim()),
    busyMarks: shown('[aria-busy=true]').length,
    hidden: hidden.length,
  }
}

export function showNotices(): void {
  for (const region of document.querySelectorAll('[data-frontcpu-notice]'))
    for (const name of ['aria-hidden', 'data-frontcpu-notice']) region.removeAttribute(name)
}

/** All that a snapshot or a look depends on. The visible text stands for the style sheets. */
export function describeDocument(): string {
  const { body, documentElement, styleSheets } = document
  const facts: unknown[] = [location.href, innerWidth, innerHeight, scrollX, scrollY, styleSheets.length]
  facts.push((documentElement.cloneNode() as Element).outerHTML, body.outerHTML, body.innerText)
  function describe(root: Element | ShadowRoot): void {
    const touched = new Set(root.querySelectorAll(':hover, :focus, :checked, :indeterminate, :popover-open'))
    for (const [index, element] of root.querySelectorAll('*').entries()) {
      const { value, scrollTop, scrollLeft, shadowRoot } = element as Partial<HTMLInputElement>
      if (typeof value === 'string' || scrollTop || scrollLeft)
        facts.push(index, value, scrollTop, scrollLeft)
      if (touched.has(element))
        facts.push(index, ...[':hover', ':focus', ':checked'].map((state) => element.matches(state)))
      if (!shadowRoot) continue
      facts.push(index, shadowRoot.innerHTML)
      describe(shadowRoot)
    }
  }
  describe(body)
  return facts.join('\n')
}
