import { ownTimeout } from '../model/own-timeout'
import { MIN_SECRET, withoutGaps, wordsOf } from './names'
import { type Draft, noteDraft, noteSecret } from './page-secrets'

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(?:number|csc)/
const SECRET_LABEL =
  /pass(?:word|wd|phrase|code)|pwd|\b(?:t?otp|cv[vc]|(?:card|cc) ?(?:number|num|no)|credit card)\b|\b(?:pin|token|secret|api ?key|(?:verification|security|one time|recovery|backup|auth\w*|sms|m?fa|digit|pin) ?code)$|密[码碼]|验证码|卡号/
const TEXT_TYPES = /^(?:text|tel|number)$/
/** A code has a box for each sign, and a card's number one for each four. */
const BOXES = { fewest: 4, most: 8, longest: 4 }
const MIN_ATTEMPT = 6

/** Makes a known secret of whatever is in a password, card or code field, before the app's own handlers read it. */
export function watchSecretFields(page: Window): void {
  /** Those that are or have been one: a "Show" button turns a password field into a text field. */
  const fields = new WeakSet<EventTarget>()
  const roots = new WeakSet<EventTarget>()
  const entries = new WeakMap<EventTarget, { draft: Draft; hasGrown: boolean }>()

  /** `incoming` is a key or a pasted text, which the app may take before it reaches the field. */
  function look(element: EventTarget | undefined, incoming?: string): void {
    const field = element as HTMLInputElement | undefined
    if (field?.localName !== 'input') return
    const boxes = boxesAround(field)
    if (!boxes && !fields.has(field) && !isSecretField(field)) return
    fields.add(field)
    const value = incoming ?? field.value
    const isPasted = value.length > BOXES.longest
    if (incoming && isPasted) return noteSecret(incoming, 'held')
    if (!boxes) return enter(field, field.value)
    enter(boxes[0], isPasted ? value : boxes.map((box) => (box === field ? value : box.value)).join(''))
    // One digit is secret only while the app handles it.
    const part = noteDraft(value, undefined)
    ownTimeout(() => noteDraft('', part), 0)
  }

  function enter(field: HTMLInputElement, value: string): void {
    const last = entries.get(field)
    const before = last?.draft.value ?? ''
    if (value === before) return
    const hasGrown = withoutGaps(value).startsWith(withoutGaps(before))
    // An attempt that is corrected or cleared may be all but right.
    const isCorrected = last?.hasGrown && !hasGrown && before.length >= MIN_ATTEMPT
    if (isCorrected || (value === '' && before.length >= MIN_SECRET)) noteSecret(before, 'held')
    entries.set(field, { draft: noteDraft(value, last?.draft), hasGrown })
  }

  function onEvent(event: Event): void {
    const [target] = event.composedPath()
    const { type, key, ctrlKey, metaKey, clipboardData } = event as Event &
      Partial<KeyboardEvent & ClipboardEvent>
    if (type === 'input' || type === 'change') return look(target)
    if (type === 'paste') return look(target, clipboardData?.getData('text').trim())
    if (type === 'keydown') return key?.length === 1 && !ctrlKey && !metaKey ? look(target, key) : undefined
    // A field may be filled without an event, or shown as text before anything is typed in it.
    const root = (target as Node).getRootNode?.() as Document | ShadowRoot | undefined
    if (root) watch(root)
    if (type === 'submit') for (const field of (target as HTMLFormElement).elements ?? []) look(field)
    // The app moves the focus on from a box before it has shown that box's digit.
    else if (!isBox(target as HTMLInputElement)) look(target)
  }

  const shown = new MutationObserver((changes) => {
    for (const { target, oldValue } of changes)
      if (oldValue === 'password') look((fields.add(target), target))
  })

  function watch(root: Document | ShadowRoot): void {
    if (roots.has(root)) return
    roots.add(root)
    shown.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true })
    // `change` and `submit` do not leave a shadow root, and the page cannot see into a closed one.
    const listener = root === page.document ? page : root
    for (const type of ['input', 'change', 'paste', 'keydown', 'submit', 'focusin', 'pointerdown'])
      listener.addEventListener(type, onEvent, { capture: true, passive: true })
  }

  watch(page.document)
  const { prototype } = Element
  prototype.attachShadow = new Proxy(prototype.attachShadow, {
    apply(attach, host: Element, options: [ShadowRootInit]) {
      const root = attach.apply(host, options)
      if (root.mode === 'closed') watch(root)
      return root
    },
  })
}

const autocompleteOf = (field: Element): string => field.getAttribute?.('autocomplete') ?? ''

function isSecretField(field: HTMLInputElement): boolean {
  if (field.type === 'password' || SECRET_AUTOCOMPLETE.test(autocompleteOf(field))) return true
  if (!TEXT_TYPES.test(field.type)) return false
  const label = field.getAttribute('aria-label') ?? field.labels?.[0]?.textContent ?? field.placeholder
  return [field.name, field.id, label.slice(0, 100)].some((text) => SECRET_LABEL.test(wordsOf(text)))
}

function isBox(field: HTMLInputElement): boolean {
  return (
    (field.maxLength > 0 && field.maxLength <= BOXES.longest) || autocompleteOf(field) === 'one-time-code'
  )
}

/** The row of boxes that `field` is one of, if together they take one secret. Often only the first is marked. */
function boxesAround(field: HTMLInputElement): HTMLInputElement[] | undefined {
  if (!isBox(field)) return undefined
  let row = field.parentElement
  for (let level = 0; row && level < 4; level++, row = row.parentElement) {
    const boxes = [...row.querySelectorAll('input')].filter(isBox)
    if (boxes.length < BOXES.fewest) continue
    const [first, ...rest] = boxes
    const isRow = boxes.length <= BOXES.most && rest.every((box) => box.maxLength === rest[0].maxLength)
    const takesDigits = rest[0].maxLength === 1 && boxes.every((box) => /^\d?$/.test(box.value))
    return isRow && (takesDigits || isSecretField(first)) ? boxes : undefined
  }
  return undefined
}
