import {
  describeOpaque,
  GETTER,
  ownValue,
  textField,
  withoutGetters,
  withoutReactivity,
} from '../host-values'

/** A key, an index, or an entity in a list, such as `[id=3]`. */
export type Step = string | number | { entity: string }

/** The last step to a list whose items have only changed places. */
export const ORDER: Step = { entity: '[order]' }

/** How the items of two lists are paired. `content` is for recorded values only, as it reads each item whole. */
type Pairing = 'id' | 'index' | 'content'

export interface Difference {
  steps: Step[]
  before: unknown
  after: unknown
}

export interface Comparison {
  found: Difference[]
  /** Nothing was left out, and nothing was left unseen. */
  complete: boolean
}

/** The page compares on the app's own thread. A recorded value has been cut already, and needs no limit. */
const PAGE_LIMITS = { visited: 1_000, found: 20 }
export const WHOLE = { visited: Infinity, found: Infinity }
const DEEPEST = 12
const ID_KEYS = ['id', '_id', 'uuid', 'slug', 'key']

export const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null
export const rawOf = (value: unknown): unknown => (isObject(value) ? withoutReactivity(value) : value)

/** What a reset leaves in a place. */
export const isBlank = (value: unknown): boolean => !value || (Array.isArray(value) && value.length === 0)

/** A member of an object or a map that is no proxy, or `GETTER`. */
export function memberOf(holder: object, key: unknown): unknown {
  return rawOf(holder instanceof Map ? Map.prototype.get.call(holder, key) : ownValue(holder, key as string))
}

export function entityOf(value: unknown): string | undefined {
  const raw = rawOf(value)
  if (!isObject(raw)) return undefined
  for (const key of ID_KEYS) {
    const id = memberOf(raw, key)
    if (typeof id === 'string' || typeof id === 'number') return `[${key}=${id}]`
  }
  return undefined
}

/** A list's items, each under the step that leads to it. */
export const itemsByName = (list: readonly unknown[], nameOf = entityOf): Map<string, unknown> =>
  new Map(list.map((item, index) => [nameOf(item) ?? `[${index}]`, item]))

const contentOf = (item: unknown): string =>
  `[${JSON.stringify(item, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value))}]`

/** Writes a step as it follows a name: `.done`, `[2]` or `[id=3]`. */
export function stepText(step: Step): string {
  if (typeof step === 'object') return step.entity
  return typeof step === 'string' && /^[\p{L}_$][\p{L}\d_$]*$/u.test(step) ? `.${step}` : `[${step}]`
}

/** Finds the smallest parts in which two values differ, in bounded time. Parts that they share cost nothing. */
export function compare(before: unknown, after: unknown, listsBy: Pairing, limits = PAGE_LIMITS): Comparison {
  const comparison = new Comparing(listsBy, limits)
  comparison.values(before, after, [])
  return comparison
}

class Comparing implements Comparison {
  readonly found: Difference[] = []
  complete = true
  private visitsLeft: number

  constructor(
    private readonly listsBy: Pairing,
    private readonly limits: typeof PAGE_LIMITS,
  ) {
    this.visitsLeft = limits.visited
  }

  values(beforeValue: unknown, afterValue: unknown, steps: Step[]): void {
    const [before, after] = [rawOf(beforeValue), rawOf(afterValue)]
    if (before === GETTER || after === GETTER) this.complete = false
    if (Object.is(before, after)) return
    const kind = kindOf(before)
    if (kind === 'leaf' || kind !== kindOf(after)) {
      if (!isSameLeaf(before, after)) this.add(steps, before, after)
    } else if (steps.length >= DEEPEST) this.complete = false
    else if (kind === 'fields') this.fields(before as object, after as object, steps)
    else this.lists(listOf(before), listOf(after), steps)
  }

  private add(steps: Step[], before: unknown, after: unknown): void {
    if (this.found.length < this.limits.found) this.found.push({ steps, before, after })
    else this.visitsLeft = 0
    if (this.visitsLeft <= 0) this.complete = false
  }

  private mayGoOn(): boolean {
    if (--this.visitsLeft < 0) this.complete = false
    return this.visitsLeft >= 0
  }

  private fields(before: object, after: object, steps: Step[]): void {
    const has = (holder: object, key: unknown): boolean =>
      holder instanceof Map ? Map.prototype.has.call(holder, key) : Object.hasOwn(holder, key as string)
    for (const side of [after, before]) {
      for (const key of side instanceof Map ? Map.prototype.keys.call(side) : Object.keys(side)) {
        if (!this.mayGoOn()) return
        if (side === after || !has(after, key))
          this.values(memberOf(before, key), memberOf(after, key), [...steps, String(key)])
      }
    }
  }

  private lists(before: readonly unknown[], after: readonly unknown[], steps: Step[]): void {
    if (this.listsBy === 'content') return this.entities(before, after, steps, contentOf)
    const shorter = Math.min(before.length, after.length)
    if (before.includes(GETTER) || after.includes(GETTER)) this.complete = false
    let start = 0
    while (start < shorter && before[start] === after[start]) start++
    if (this.listsBy === 'id' && entityOf(after[start] ?? before[start])) {
      let end = 0
      while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++
      const middle = (list: readonly unknown[]): unknown[] =>
        list.slice(start, Math.min(list.length - end, start + this.limits.visited / 2))
      if (Math.max(before.length, after.length) - end - start > this.limits.visited / 2) this.complete = false
      return this.entities(middle(before), middle(after), steps, entityOf)
    }
    // An insertion in the middle would read as a change of every later item.
    if (before.length !== after.length && (start < shorter || shorter === 0))
      return this.add(steps, before, after)
    for (let index = start; index < Math.max(before.length, after.length) && this.mayGoOn(); index++)
      this.values(ownValue(before, index), ownValue(after, index), [...steps, index])
  }

  private entities(
    before: readonly unknown[],
    after: readonly unknown[],
    steps: Step[],
    nameOf: typeof entityOf,
  ): void {
    const [old, fresh] = [itemsByName(before, nameOf), itemsByName(after, nameOf)]
    const foundBefore = this.found.length
    for (const entity of new Set([...fresh.keys(), ...old.keys()])) {
      if (!this.mayGoOn()) return
      this.values(old.get(entity), fresh.get(entity), [...steps, { entity }])
    }
    const [oldOrder, order] = [[...old.keys()], [...fresh.keys()]]
    // Two items with one id are told apart only by the lists' lengths.
    if (this.found.length > foundBefore) return
    if (before.length !== after.length) this.add(steps, before, after)
    else if (order.some((entity, index) => entity !== oldOrder[index]))
      this.add([...steps, ORDER], oldOrder, order)
  }
}

/** Dates and errors are compared by what they say. */
function isSameLeaf(before: unknown, after: unknown): boolean {
  if (!isObject(before) || !isObject(after)) return false
  if (before instanceof Date && after instanceof Date) return Object.is(+new Date(before), +new Date(after))
  const isSameText = (key: string): boolean => textField(before, key) === textField(after, key)
  return before instanceof Error && after instanceof Error && ['name', 'message'].every(isSameText)
}

function kindOf(value: unknown): 'fields' | 'list' | 'leaf' {
  if (!isObject(value)) return 'leaf'
  if (Array.isArray(value) || value instanceof Set) return 'list'
  if (value instanceof Map || Object.getPrototypeOf(value) === Object.prototype) return 'fields'
  return describeOpaque(value) === undefined ? 'fields' : 'leaf'
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? withoutGetters(value) : [...Set.prototype.values.call(value)]
}
