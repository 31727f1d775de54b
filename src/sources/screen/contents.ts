// Turns an observer's records into the texts that went from each element and the texts that came.
import { Allowance } from '../../capture/allowance'
import type { Cause } from '../../capture/causes/cause'
import { Place, type WriteOrigin } from '../../capture/writes/place'
import { countSkipped } from '../../capture/writes/skipped'
import { type Milliseconds, pageTime } from '../../model/clock'
import { entryOf, groupBy } from '../../model/collections'

export const LIVE_REGION = '[role=alert],[role=status],[aria-live]:not([aria-live=off])'
/** What is in these is code, or is what the user typed. */
const NO_CONTENT = 'head,script,style,textarea,[contenteditable]:not([contenteditable=false])'
const MAX_RECORDS = 1_000
const MAX_NODES = 2_000
const MAX_TEXTS = 100
/** When more elements change at once, as the rows of a list do, the one that holds them all is the place. */
const MAX_AT_ONCE = 8
const MAX_REGIONS = 200
const MAX_OF_AN_ELEMENT = 3
/** Of the chunks of one stream, the first few tell all that there is to tell. */
const MAX_IN_A_ROW = 5

const NO_LINE: Partial<WriteOrigin> = {}

const allowance = /* @__PURE__ */ new Allowance(300, 100)

export function elementName(element: Element): string {
  if (element.id) return `#${element.id}`
  return element.localName + (element.classList[0] ? `.${element.classList[0]}` : '')
}

export function isFrameworks(element: Element): boolean {
  return '__vnode' in element || Object.keys(element).some((key) => /^__(?:react|vue_app|svelte)/.test(key))
}

class Delta {
  went: string[] = []
  came: string[] = []
  line: WriteOrigin | undefined
  /** The app's line replaced the element's children, and no other source records that. */
  isRedrawn = false

  /** A text that went and came again has only been drawn anew. */
  net(): Pick<Delta, 'went' | 'came'> {
    const came = [...this.came]
    const went = this.went.filter((text) => !came.includes(text) || !came.splice(came.indexOf(text), 1))
    return { went: went.slice(0, MAX_TEXTS), came: came.slice(0, MAX_TEXTS) }
  }
}

/** An element that has changed during the overlap, or what has since taken its place. */
class Region {
  private cause: Cause | undefined
  private inARow = 0
  /** When it was last what a change was made to, and not only around one. */
  changedAt = pageTime()

  constructor(
    private readonly place: Place,
    public element: Element | undefined,
  ) {}

  write(delta: Delta, origin: WriteOrigin): void {
    const { went, came } = delta.net()
    const { root, reply } = origin.cause
    // A user's redraw that changes nothing may be a reset of what has yet to come.
    if (went.length + came.length === 0 && (reply || !delta.isRedrawn)) return
    this.inARow = this.cause?.root === root && this.cause.reply === reply ? this.inARow + 1 : 1
    this.cause = origin.cause
    if (this.inARow > MAX_IN_A_ROW && !origin.cause.afterTimer) return
    if (!allowance.take(origin.at)) return countSkipped('screen', 'writes')
    const kept = (this.element?.textContent?.replace(/\s/g, '').length ?? 0) - lengthOf(came)
    const traits = this.element
      ? ({ drawn: true, partial: kept > lengthOf(went) || undefined } as const)
      : ({ drawn: true, announced: true } as const)
    // The line that ran last in a framework's render is not the one that changed its state.
    const isRendered = this.element !== undefined && isFrameworks(this.element)
    const { callSource, frames, within } = delta.line ?? (isRendered ? NO_LINE : origin)
    this.place.record(went, came, { ...origin, callSource, frames, within, traits })
  }
}

const lengthOf = (texts: string[]): number => texts.join('').replace(/\s/g, '').length

export class Contents {
  /** The app's lines that have changed elements since the last records were taken. */
  readonly lines = new Map<Element, WriteOrigin>()
  readonly redrawn = new Set<Element>()
  private regions: Region[] = []
  private readonly notices = new Region(new Place('screen', 'notices'), undefined)

  /** No root that is still at work began to wait before `since`. */
  note(all: readonly MutationRecord[], origin: WriteOrigin, since: Milliseconds): void {
    this.regions = this.regions.filter(({ changedAt }) => changedAt >= since)
    const records = all.slice(0, MAX_RECORDS).filter(({ type }) => type !== 'attributes')
    this.followRemovals(records)
    if (!origin.cause.muted) this.write(new Reading(records, this.lines), origin)
    this.lines.clear()
    this.redrawn.clear()
  }

  private write({ deltas, announced }: Reading, origin: WriteOrigin): void {
    this.notices.write(announced, origin)
    for (const element of this.redrawn)
      if (element.isConnected && !element.closest(LIVE_REGION))
        Object.assign(
          entryOf(deltas, element, () => new Delta()),
          { isRedrawn: true, line: this.lines.get(element) },
        )
    const changed = [...deltas.keys()]
    for (const element of changed.length > MAX_AT_ONCE ? holderOf(changed) : changed) {
      const known = this.regions.findLast((region) => region.element === element)
      if (known) known.changedAt = pageTime()
      else this.regions.push(new Region(new Place('screen', elementName(element)), element))
    }
    this.regions = this.regions.slice(-MAX_REGIONS)
    const isStream = origin.cause.reply !== undefined && origin.cause.reply.body === undefined
    for (const region of this.regions) {
      const sum = new Delta()
      for (const [element, delta] of deltas) {
        if (!region.element?.contains(element)) continue
        // What only fills an empty spot somewhere within a region takes nothing from it.
        if (element !== region.element && delta.went.length === 0 && !isStream && deltas.size <= MAX_AT_ONCE)
          continue
        if (sum.went.length + sum.came.length > 4 * MAX_TEXTS) break
        sum.went.push(...delta.went)
        sum.came.push(...delta.came)
        sum.isRedrawn ||= element === region.element && delta.isRedrawn
        sum.line ??=
          element === region.element ? delta.line : delta.line && { ...delta.line, within: undefined }
      }
      region.write(sum, origin)
    }
  }

  private followRemovals(records: readonly MutationRecord[]): void {
    for (const region of this.regions) {
      const { element } = region
      if (!element || element.isConnected) continue
      const removal = records.find(({ removedNodes }) =>
        [...removedNodes].some((node) => node.contains(element)),
      )
      if (removal?.target instanceof Element) region.element = removal.target
    }
    // Regions that have come to stand for one element all tell the same from now on.
    const byElement = groupBy(this.regions, ({ element }) => element)
    this.regions = [...byElement].flatMap(([element, same]) =>
      element?.isConnected ? same.slice(-MAX_OF_AN_ELEMENT) : [],
    )
  }
}

function holderOf(elements: Element[]): Element[] {
  let holder: Element | null = elements[0]
  for (const element of elements) while (holder && !holder.contains(element)) holder = holder.parentElement
  return holder ? [holder] : elements.slice(0, MAX_AT_ONCE)
}

/** One batch of records, read in bounded time. */
class Reading {
  readonly deltas = new Map<Element, Delta>()
  readonly announced = new Delta()
  private nodesLeft = { went: MAX_NODES, came: MAX_NODES }

  constructor(records: readonly MutationRecord[], lines: ReadonlyMap<Element, WriteOrigin>) {
    const added = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]))
    const edited = new Set<Node>()
    for (const { type, target, oldValue, removedNodes, addedNodes } of records) {
      const parent = type === 'childList' ? target : target.parentNode
      const element = parent instanceof ShadowRoot ? parent.host : parent
      if (!(element instanceof Element) || !element.isConnected || element.closest(NO_CONTENT)) continue
      // What was added is read as it stands now, with all that has been done to it since.
      if (isWithinAny(target, added) || edited.has(target)) continue
      const delta = element.closest(LIVE_REGION)
        ? this.announced
        : entryOf(this.deltas, element, () => new Delta())
      delta.line ??= lines.get(element)
      for (const node of removedNodes) this.read(node, delta, 'went')
      for (const node of addedNodes) this.read(node, delta, 'came')
      if (!(target instanceof Text)) continue
      edited.add(target)
      if (oldValue?.trim()) delta.went.push(oldValue.trim())
      this.read(target, delta, 'came')
    }
  }

  private read(node: Node, delta: Delta, side: 'went' | 'came'): void {
    if (--this.nodesLeft[side] < 0) return
    const text =
      node instanceof Text
        ? node.data.trim()
        : node instanceof HTMLImageElement
          ? node.alt || node.src.slice(-200)
          : ''
    if (text) delta[side].push(text)
    if (!(node instanceof Element) || node.matches(NO_CONTENT)) return
    const inner = node.matches(LIVE_REGION) ? this.announced : delta
    for (let child = node.firstChild; child && this.nodesLeft[side] > 0; child = child.nextSibling)
      this.read(child, inner, side)
  }
}

function isWithinAny(node: Node | null, holders: ReadonlySet<Node>): boolean {
  while (node && !holders.has(node)) node = node.parentNode
  return node !== null
}
