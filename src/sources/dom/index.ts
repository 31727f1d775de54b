import { Allowance } from '../../capture/allowance'
import { CallStack } from '../../capture/call-stack'
import { runningCall } from '../../capture/causes/context'
import { siteOf } from '../../capture/causes/sites'
import { log } from '../../capture/page-log'
import type { Source } from '../../capture/source'
import { takeAssignment } from '../../capture/writes/assignment'
import { originNow, Place, type WriteOrigin } from '../../capture/writes/place'
import { pageTime } from '../../model/clock'
import { elementName, isFrameworks } from '../screen/contents'
import { screenWatch } from '../screen/watch'

interface Content {
  place: Place
  /** This is the content as it was last written, since reading a large element back would cost more than the write. */
  value: string
}

type Setter = (this: Element, value: unknown) => void

const MAX_READ_BACK = 50
const contents = /* @__PURE__ */ new WeakMap<Element, Content>()
const stacks = /* @__PURE__ */ new Allowance(50, 20)

function nameOf(element: Element, written: string | undefined): string {
  const variable = written?.replace(/\.?(?:inner(?:HTML|Text)|textContent)$/, '')
  return (!element.id && variable) || elementName(element)
}

function startOf(element: Element): string {
  const texts: string[] = []
  for (let child = element.firstChild; child && texts.length < MAX_READ_BACK; child = child.nextSibling)
    if (child.childNodes.length <= MAX_READ_BACK) texts.push(child.textContent ?? '')
  return texts.join(' ').trim()
}

function noteWrite(element: Element, key: string, value: unknown, setter: Setter): void {
  const assignment = takeAssignment(value, key)
  // An element that is still being built is on nobody's screen.
  if (!element.isConnected || !log() || /^(?:style|script|title)$/.test(element.localName)) return
  if (!assignment && isFrameworks(element)) return
  // Through a library such as jQuery, or from a script that was served as it is.
  const site = assignment ?? siteOf(runningCall())
  const callSource = site?.source ?? (stacks.take(pageTime()) ? new CallStack(setter).read() : undefined)
  if (!callSource) return

  let content = contents.get(element)
  if (!content)
    contents.set(
      element,
      (content = { place: new Place('dom', nameOf(element, assignment?.name)), value: startOf(element) }),
    )
  const { place, value: before } = content
  const after = (content.value =
    typeof value === 'object' && value !== null ? '[object]' : String(value ?? ''))
  const origin = originNow({ source: callSource, basis: assignment?.basis })
  screenWatch()?.noteLine(element, site, place)
  if (after === '') void writeOnceFilled(element, content, before, origin)
  else place.write(before, after, origin)
}

/** Code that empties an element usually goes on to append its new children, and those are what it wrote. */
async function writeOnceFilled(
  element: Element,
  content: Content,
  before: string,
  origin: WriteOrigin,
): Promise<void> {
  await undefined
  // A framework empties the element that it mounts on.
  if (content.value === '' && !isFrameworks(element))
    content.place.write(
      before,
      (content.value = startOf(element)),
      content.value ? { ...origin, basis: undefined } : origin,
    )
}

function watch(prototype: object, key: string): void {
  const { set } = Object.getOwnPropertyDescriptor(prototype, key) ?? {}
  if (!set) return
  const setter: Setter = function (value) {
    try {
      if (this instanceof Element) noteWrite(this, key, value, setter)
    } catch {
      // The write is lost, and the app goes on.
    }
    set.call(this, value)
  }
  Object.defineProperty(prototype, key, { set: setter })
}

export const dom: Source = {
  name: 'dom',
  needsTransform: true,
  start() {
    watch(Element.prototype, 'innerHTML')
    watch(HTMLElement.prototype, 'innerText')
    watch(Node.prototype, 'textContent')
    return true
  },
}
