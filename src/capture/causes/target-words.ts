import { fieldOf, textField } from '../host-values'

const CONTROL = 'button,a,input,select,textarea,summary,label,form,[role],[contenteditable]'
const LONGEST_LABEL = 40

/** What a user would call the target of an event: `button Save`. What was typed into a field is never read. */
export function targetInWords(target: EventTarget | null): string {
  if (typeof Element !== 'function' || !(target instanceof Element))
    return target ? textField(Object(fieldOf(target, 'constructor')), 'name').toLowerCase() : ''
  const element = target.closest(CONTROL) ?? target
  const label = labelOf(element).replace(/\s+/g, ' ').trim()
  const short = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label
  return `${roleOf(element)} ${short}`.trim()
}

function roleOf(element: Element): string {
  const tag = element.localName
  const type = element.getAttribute('type') ?? ''
  if (tag === 'input' && /^(?:submit|button|reset)$/.test(type)) return 'button'
  if (tag === 'input' && /^(?:checkbox|radio)$/.test(type)) return type
  const plain = element.hasAttribute('contenteditable') ? 'textbox' : tag
  return element.getAttribute('role') ?? (tag === 'a' ? 'link' : plain)
}

function labelOf(element: Element): string {
  const first = (...names: string[]): string | undefined =>
    names.map((name) => element.getAttribute(name)).find(Boolean) ?? undefined
  const given = first('aria-label')
  if (given) return given
  if (element.matches('input[type=submit],input[type=button]')) return first('value') ?? ''
  if (element.matches('input,textarea,select,form,[contenteditable]')) {
    const label = (element as HTMLInputElement).labels?.[0]
    return (label && firstText(label, element)) || (first('placeholder', 'name', 'id') ?? '')
  }
  return firstText(element) || (first('title', 'id') ?? '')
}

/** Inside these a word may go on, as where a search marks what it matched. Any other element parts words. */
const WITHIN_WORDS = 'b,em,i,mark,strong,sub,sup,u'

function blockOf({ parentElement }: Node): Element | null {
  return parentElement?.matches(WITHIN_WORDS) ? blockOf(parentElement) : parentElement
}

/** `textContent` would join every row of a long list, and the texts of neighbours into one word. */
function firstText(element: Element, except?: Element): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
  let text = ''
  let last: Element | null = null
  for (let seen = 0; seen < 12 && text.length <= LONGEST_LABEL && walker.nextNode(); seen++) {
    const node = walker.currentNode as Text
    if (except?.contains(node)) continue
    const block = blockOf(node)
    text = `${text}${block === last ? '' : ' '}${node.data.slice(0, 200)}`.trimStart()
    last = block
  }
  return text.trim()
}
